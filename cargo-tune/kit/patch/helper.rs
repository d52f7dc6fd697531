//! Writes what a kernel needs of a helper `f`, beside it.
//!
//! | Function | Does |
//! |---|---|
//! | `__tune_twin_take_f(way, frame)` | Reads its values into the frame, on the way into the kernel |
//! | `__tune_twin_written_f(…)` | Runs as it was written |
//! | `__tune_twin_hoisted_f(…, frame)` | Runs on the values in the frame |

use proc_macro::{Group, Ident, Span, TokenStream, TokenTree};

use crate::tokens::{at, braced, is_punct, is_word, parenthesised, parsed};

pub fn twin_name(kind: &str, name: &str) -> String {
    format!("__tune_twin_{kind}_{}", name.trim_start_matches("r#"))
}

/// Arguments or parameters, with one more at the end.
pub fn with_last(list: &Group, last: &str) -> TokenTree {
    let mut tokens = Vec::from_iter(list.stream());
    if tokens.last().is_some_and(|token| !is_punct(token, ',')) {
        tokens.extend(parsed(","));
    }
    parenthesised(tokens.into_iter().chain(parsed(last)), list.span())
}

pub struct Header {
    /// Only `#[inline]` and its kin matter.
    attributes: Vec<TokenTree>,
    keyword: TokenTree,
    name: TokenTree,
    parameters: Group,
    /// `-> Type`
    output: Vec<TokenTree>,
}

impl Header {
    pub fn parse(header: &[TokenTree]) -> Option<Self> {
        let start = header.iter().position(|token| is_word(token, "fn"))?;
        let [keyword, name, TokenTree::Group(parameters), output @ ..] = &header[start..] else { return None };
        let is_kept = |pair: &&[TokenTree]| is_punct(&pair[0], '#') && !pair[1].to_string().starts_with("[doc");
        Some(Self {
            attributes: header[..start].windows(2).filter(is_kept).flatten().cloned().collect(),
            keyword: keyword.clone(),
            name: name.clone(),
            parameters: parameters.clone(),
            output: output.to_vec(),
        })
    }

    fn name_of(&self, kind: &str) -> TokenTree {
        Ident::new(&twin_name(kind, &self.name.to_string()), Span::call_site()).into()
    }

    fn function(&self, kind: &str, parameters: TokenTree, body: TokenTree) -> Vec<TokenTree> {
        let start = vec![self.keyword.clone(), self.name_of(kind), parameters];
        [self.attributes.clone(), start, self.output.clone(), vec![body]].concat()
    }

    /// `span` is that of the function's body.
    pub fn written(&self, code: TokenStream, span: Span) -> Vec<TokenTree> {
        self.function("written", self.parameters.clone().into(), braced(code, span))
    }

    /// `reads` take its values from the frame.
    pub fn hoisted(&self, reads: Vec<TokenTree>, code: TokenStream, span: Span) -> Vec<TokenTree> {
        // As one more reference, it would leave the lifetime of a returned one ambiguous.
        let parameters = with_last(&self.parameters, "__tune_frame: impl __tune::Deref<Target = [__tune::Room]>");
        let code = parsed("let __tune_frame = &*__tune_frame;").chain(reads).chain(code);
        self.function("hoisted", parameters, braced(code.collect(), span))
    }

    /// `takes` name the literals. Only their uses give them types, so `in_place` follows as a closure that never runs.
    pub fn take(&self, takes: Vec<TokenTree>, in_place: TokenStream) -> Vec<TokenTree> {
        let mut closure = Vec::new();
        for parameter in split(&self.parameters) {
            closure.extend(parsed("let").chain(as_variable(&parameter)).chain(parsed("= __tune::never();")));
        }
        closure.extend(in_place);
        let mut body = takes;
        body.extend(parsed("let _ = ||").chain(self.output.clone()));
        // In this crate's edition, the temporaries of the result are dropped before those variables.
        body.push(braced(without_self(closure.into_iter().collect()), Span::call_site()));
        body.extend(parsed(";"));
        let parameters = "(__tune_way: &mut __tune::Way, __tune_frame: &mut [__tune::Room])";
        let allowed = self.attributes.chunks(2).filter(|pair| pair[1].to_string().starts_with("[allow"));
        let start = allowed
            .flatten()
            .cloned()
            .chain(parsed("#[inline] fn"))
            .chain([self.name_of("take")])
            .chain(parsed(parameters));
        start.chain([braced(body.into_iter().collect(), Span::call_site())]).collect()
    }
}

/// At the commas outside every `<…>`.
fn split(parameters: &Group) -> Vec<Vec<TokenTree>> {
    let (mut all, mut depth) = (vec![Vec::new()], 0);
    for token in parameters.stream() {
        let last = all.len() - 1;
        let is_arrow = all[last].last().is_some_and(|before| is_punct(before, '-'));
        depth += i32::from(is_punct(&token, '<')) - i32::from(is_punct(&token, '>') && !is_arrow);
        if depth == 0 && is_punct(&token, ',') { all.push(Vec::new()) } else { all[last].push(token) }
    }
    all.retain(|parameter| !parameter.is_empty());
    all
}

/// `&mut self` becomes `self: &mut Self`.
fn as_variable(parameter: &[TokenTree]) -> Vec<TokenTree> {
    match parameter {
        [reference @ .., name] if is_word(name, "self") && is_punct(&parameter[0], '&') => {
            [name.clone()].into_iter().chain(parsed(":")).chain(reference.to_vec()).chain(parsed("Self")).collect()
        }
        [.., name] if is_word(name, "self") => parameter.iter().cloned().chain(parsed(": Self")).collect(),
        _ => parameter.to_vec(),
    }
}

/// Gives the variable `self` a name that a `let` can have.
fn without_self(code: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(code);
    let is_path =
        |index: usize| tokens.get(index + 1..index + 3).is_some_and(|it| it.iter().all(|it| is_punct(it, ':')));
    let rename = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => at(Group::new(group.delimiter(), without_self(group.stream())), group.span()),
        _ if is_word(token, "self") && !is_path(index) => Ident::new("__tune_self", token.span()).into(),
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(rename).collect()
}
