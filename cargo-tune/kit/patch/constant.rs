//! Writes a live constant, or a kept one, which is computed once for each change.

use std::ops::Range;

use proc_macro::{Span, TokenStream, TokenTree};

use crate::tokens::{braced, is_punct, parenthesised, parsed, written};

pub struct Constant<'a> {
    pub ty: Vec<TokenTree>,
    /// The initialiser as a constant expression, and with live reads.
    pub compiled: TokenStream,
    pub live: TokenStream,
    /// The table that has its literals, and their slots there.
    pub table: &'a str,
    pub slots: Range<usize>,
    /// The paths of the constants that it is made from.
    pub parts: Vec<Vec<TokenTree>>,
    pub span: Span,
}

/// `__tune::Live<Type> = __tune::Live::constructor(arguments)`
pub fn live(
    ty: &[TokenTree],
    constructor: &str,
    arguments: impl Iterator<Item = TokenTree>,
    span: Span,
) -> Vec<TokenTree> {
    let call = written(&format!("> = __tune :: Live :: {constructor}"), span);
    [written("__tune :: Live <", span), ty.to_vec(), call, vec![parenthesised(arguments, span)]].concat()
}

impl Constant<'_> {
    /// `… = __tune::Live::with_stamp(|| live, || compiled, || stamp)`
    pub fn live_with_stamp(&self) -> Vec<TokenTree> {
        let mut arguments = Vec::new();
        for body in [self.live.clone(), self.compiled.clone(), self.stamp().into_iter().collect()] {
            arguments
                .extend(parsed("#[inline(always)]").chain(written("||", self.span)).chain(body).chain(parsed(",")));
        }
        live(&self.ty, "with_stamp", arguments.into_iter(), self.span)
    }

    /// `__tune::Kept<Type> = __tune::Kept::new(compiled, || live, || stamp, || &VERSIONS)`
    pub fn kept(&self, is_static: bool) -> Vec<TokenTree> {
        let mut arguments = self.reference(is_static);
        arguments.extend(parsed(", ||").chain(self.place(&self.live)));
        arguments.extend(parsed(", #[inline(always)] ||").chain(self.stamp()));
        arguments.extend(parsed(", || { static VERSIONS: __tune::Versions = __tune::Versions::new(); &VERSIONS }"));
        let mut tokens = written("__tune :: Kept <", self.span);
        tokens.extend(self.ty.iter().cloned());
        tokens.extend(written("> = __tune :: Kept :: new", self.span));
        tokens.push(parenthesised(arguments, self.span));
        tokens
    }

    /// A reference to the real constant. The compiler refuses it if the value has interior mutability.
    fn reference(&self, is_static: bool) -> Vec<TokenTree> {
        if !is_static {
            let reference = written("&", self.span).into_iter().chain(self.place(&self.compiled));
            return parsed("const").chain([braced(reference.collect(), self.span)]).collect();
        }
        // Unlike a constant, a static shares its address with no other.
        let mut items = written("const __TUNE_VALUE :", self.span);
        items.extend([self.place_type(), written("=", self.span), self.place(&self.compiled)].concat());
        items.extend([written("; static __TUNE_OWN :", self.span), self.place_type()].concat());
        items.extend([written("= __TUNE_VALUE ; const _ : &", self.span), self.place_type()].concat());
        items.extend(written("= & __TUNE_VALUE ; & __TUNE_OWN", self.span));
        vec![braced(items.into_iter().collect(), self.span)]
    }

    fn place_type(&self) -> Vec<TokenTree> {
        [written("__tune :: Place :: <", self.span), self.ty.clone(), written(">", self.span)].concat()
    }

    fn place(&self, value: &TokenStream) -> Vec<TokenTree> {
        let field = written("value :", self.span).into_iter().chain(value.clone());
        [self.place_type(), vec![braced(field.collect(), self.span)]].concat()
    }

    /// `PART.__tune_stamp(__tune::stamp(&TABLE, first, count))`
    fn stamp(&self) -> Vec<TokenTree> {
        let own = match self.slots.len() {
            0 => "0".to_owned(),
            count => format!("__tune::stamp(&{}, {}, {count})", self.table, self.slots.start),
        };
        let mut stamp: Vec<TokenTree> = parsed(&own).collect();
        for part in &self.parts {
            let call = [part.clone(), written(". __tune_stamp", self.span)].concat();
            stamp = [call, vec![parenthesised(stamp, self.span)]].concat();
        }
        stamp
    }
}

/// The path that `tokens` end with, such as `Grid::<u8>::SIZE` or `<T as Shape>::SIDES`.
pub fn last_path(tokens: &[TokenTree]) -> &[TokenTree] {
    const KEYWORDS: [&str; 8] = ["break", "else", "if", "in", "match", "mut", "return", "while"];
    let mut start = tokens.len() - 1;
    while let [before @ .., first, second] = &tokens[..start]
        && is_punct(first, ':')
        && is_punct(second, ':')
    {
        start = match before.last() {
            Some(TokenTree::Ident(name)) if !KEYWORDS.contains(&&*name.to_string()) => before.len() - 1,
            _ => start_of_generics(before).unwrap_or(before.len()),
        };
        if start == before.len() {
            break;
        }
    }
    &tokens[start..]
}

/// The `<` that matches a `>` at the end of `tokens`.
fn start_of_generics(tokens: &[TokenTree]) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().rev() {
        let is_arrow = index > 0 && (is_punct(&tokens[index - 1], '-') || is_punct(&tokens[index - 1], '='));
        depth += i32::from(is_punct(token, '>') && !is_arrow) - i32::from(is_punct(token, '<'));
        if depth <= 0 {
            return Some(index).filter(|_| index + 1 < tokens.len());
        }
    }
    None
}

/// Whether `tokens` end with `static NAME:`.
pub fn is_static(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Ident(keyword), _, _] if keyword.to_string() == "static")
}
