//! Reads a macro's arguments or rules: as Rust where they parse, and else as bare tokens.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Expr, ExprLit, ExprPath, Lit, LitStr, Macro, Pat, Stmt, Token, token};
use tune_source::Syntax;
use tune_source::rust::Grammar;

use super::walk::{Context, Walk, last_name};
use crate::survey::outline::{Access, IN_QUOTING_MACRO, Inclusion, MAX_ELEMENTS, SCENE_MACROS};

impl Walk<'_> {
    pub fn macro_call(&mut self, call: &Macro) {
        let name = last_name(&call.path);
        let file =
            || call.parse_body_with(Punctuated::<LitStr, Token![,]>::parse_terminated).ok()?.first().map(LitStr::value);
        match name.as_str() {
            "include" => self.outline.included_code.extend(file()),
            "include_str" | "include_bytes" => self.outline.included_data.extend(file()),
            _ => {}
        }
        let span = call.delimiter.span().join().byte_range();
        if matches!(&*name, "include_str" | "include_wgsl")
            && !self.context.in_macro_rules
            && let Some((path, is_from_package)) = included_path(call)
            && Syntax::of(&path).is_shader()
        {
            let start = call.path.segments[call.path.segments.len() - 1].ident.span().byte_range().start;
            let (is_wgpus, macro_calls) = (name == "include_wgsl", self.context.macro_calls.clone());
            let span = start..span.end;
            self.outline.included_shaders.push(Inclusion { span, is_wgpus, path, is_from_package, macro_calls });
        }
        if name == "vec" && count_literals(call.tokens.clone()) > MAX_ELEMENTS {
            self.outline.long_arrays.push(span.clone());
        }
        if reports(&name) {
            self.outline.messages.push(span.clone());
        }
        if self.echoes(&name, call) && !self.outline.is_echoed(span.start) {
            self.outline.echoed.push(span);
        }
        let matched = if name == "matches" { call.parse_body_with(parse_matches).ok() } else { None };
        let mut context = self.context.clone();
        context.macro_calls.push(name);
        self.within(context, |walk| match matched {
            Some((value, pattern, guard)) => {
                walk.visit_expr(&value);
                walk.visit_pat(&pattern);
                walk.fragments(guard);
            }
            None => walk.fragments(call.tokens.clone()),
        });
    }

    /// Records a literal or a path if it is a value among a macro's arguments, and need not be constant.
    pub fn macro_value(&mut self, value: &Expr) {
        let Context { macro_calls, in_macro_rules, need, .. } = &self.context;
        let span = match value {
            _ if macro_calls.is_empty() || *in_macro_rules || need.is_some() => return,
            Expr::Lit(ExprLit { lit, .. }) => match lit {
                // A macro may cast it, and the hint of a cast is what makes a larger one fit.
                Lit::Int(number) if number.suffix().is_empty() && number.base10_parse::<i32>().is_err() => return,
                Lit::Int(_) | Lit::Float(_) | Lit::Bool(_) | Lit::Str(_) => lit.span(),
                _ => return,
            },
            Expr::Path(path) if last_name(&path.path).starts_with(char::is_uppercase) => {
                path.path.segments[path.path.segments.len() - 1].ident.span()
            }
            _ => return,
        };
        self.outline.macro_values.insert(span.byte_range().end, macro_calls.clone());
    }

    /// Records the numbers among an attribute's tokens.
    pub fn attribute_numbers(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.attribute_numbers(group.stream()),
                TokenTree::Literal(literal)
                    if literal.to_string().starts_with(|first: char| first.is_ascii_digit()) =>
                {
                    self.outline.attribute_numbers.push(literal.span().byte_range());
                }
                _ => {}
            }
        }
    }

    /// Whether the call prints its arguments' source.
    fn echoes(&self, name: &str, call: &Macro) -> bool {
        let arguments = || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let has_message = || arguments().is_ok_and(|arguments| arguments.len() > 1);
        match name {
            "dbg" => true,
            "ensure" => !has_message(),
            // Elsewhere the kit gives an assertion the message that it would have had.
            "assert" | "debug_assert" => self.context.in_macro_rules && !has_message(),
            _ => false,
        }
    }

    pub fn macro_rules(&mut self, name: &Ident, rules: &TokenStream) {
        // With one rule, what no longer matches is an error, which the compiler reports.
        let has_choice = rules.clone().into_iter().filter(|token| matches!(token, TokenTree::Group(_))).count() > 2;
        let need = if rules.to_string().replace(' ', "").contains("stringify!") {
            Some(IN_QUOTING_MACRO)
        } else {
            (has_choice && takes_one_token(rules.clone(), false))
                .then_some("in a macro that chooses a rule by its tokens")
        };
        self.outline.observant_macros.extend(need.map(|need| (name.to_string(), need)));
        let context = Context { in_macro_rules: true, ..self.context.clone() };
        self.within(context, |walk| walk.fragments(without_variables(rules.clone())));
    }

    fn fragments(&mut self, tokens: TokenStream) {
        let read = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if !self.fragment(input) {
                    self.bare_tokens(input, |token| match token {
                        TokenTree::Punct(punct) => ",;:=>".contains(punct.as_char()),
                        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                        _ => false,
                    })?;
                }
            }
            Ok(())
        };
        // Every token is taken. An error can only be left over from an attempt that was dropped.
        let _ = read.parse2(tokens);
    }

    /// Takes an expression or a statement, if one is next.
    fn fragment(&mut self, input: ParseStream<'_>) -> bool {
        let ahead = input.fork();
        if let Ok(expression) = ahead.parse()
            && (ahead.is_empty() || ahead.peek(Token![,]) || ahead.peek(Token![;]) || ahead.peek(Token![=>]))
            && self.is_whole::<Expr>(input, &ahead)
        {
            input.advance_to(&ahead);
            // A macro that is not known may borrow its argument.
            let is_known = self.context.macro_calls.last().is_none_or(|name| takes_values(name));
            if !is_known && matches!(expression, Expr::Path(_) | Expr::Field(_) | Expr::Index(_)) {
                self.lend(&expression);
            }
            // A lone `true` also matches `$name:ident`.
            if is_known || !matches!(expression, Expr::Lit(ExprLit { lit: Lit::Bool(_), .. })) {
                self.visit_expr(&expression);
            }
            // A lone string may be a format string, and a lone path a type or a pattern.
            if !is_known && matches!(expression, Expr::Path(_) | Expr::Lit(ExprLit { lit: Lit::Str(_), .. })) {
                self.outline.macro_values.remove(&expression.span().byte_range().end);
            }
            return true;
        }
        let ahead = input.fork();
        let Some(statement) = ahead.parse().ok().filter(|_| self.is_whole::<Stmt>(input, &ahead)) else { return false };
        input.advance_to(&ahead);
        self.visit_stmt(&statement);
        true
    }

    /// On a fork, syn does not mind what is left over in a bracket. A scene has much of that, as in `(Button Node)`.
    fn is_whole<T: Parse>(&self, start: ParseStream<'_>, end: ParseStream<'_>) -> bool {
        let is_scene = self.context.macro_calls.last().is_some_and(|name| SCENE_MACROS.contains(&name.as_str()));
        let steps = std::iter::successors(start.cursor().token_tree(), |(_, next)| {
            next.token_tree().filter(|_| *next < end.cursor())
        });
        !is_scene || syn::parse2::<T>(steps.map(|(token, _)| token).collect()).is_ok()
    }

    /// Takes tokens up to one that `is_last`, and records the names among them.
    pub fn bare_tokens(&mut self, input: ParseStream<'_>, is_last: impl Fn(&TokenTree) -> bool) -> syn::Result<()> {
        let mut before = String::new();
        while !input.is_empty() {
            let previous = std::mem::take(&mut before);
            if input.peek(Token![#]) && input.fork().call(Attribute::parse_outer).is_ok() {
                input.call(Attribute::parse_outer)?;
            } else if input.fork().parse::<Macro>().is_ok() {
                self.macro_call(&input.parse()?);
            } else if input.cursor().ident().is_some() && input.fork().parse::<ExprPath>().is_ok() {
                let path: ExprPath = input.parse()?;
                let is_declared = matches!(&*previous, "const" | "static" | "ref" | "struct" | "enum" | "type" | "fn");
                // The macro decides what these tokens mean.
                let end = path.path.segments.last().map(|last| last.ident.span().byte_range().end);
                if previous == "&" || (input.peek(Token![.]) && !input.peek(Token![..])) || input.peek(token::Bracket) {
                    self.accesses.extend(end.map(|end| (end, Access::Borrow)));
                }
                if !is_declared && previous != "." && !input.peek(Token![:]) {
                    self.visit_expr_path(&path);
                }
            } else if input.parse::<Option<Token![..]>>()?.is_none() {
                let token = input.parse()?;
                match &token {
                    TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                        self.scope(group.span(), false, |walk| walk.fragments(group.stream()));
                    }
                    TokenTree::Group(group) => self.fragments(group.stream()),
                    TokenTree::Literal(literal) => self.captures(literal.span()),
                    _ => before = token.to_string(),
                }
                self.references += usize::from(before == "&");
                if is_last(&token) {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Whether a macro is known to keep no reference to its arguments.
pub fn takes_values(name: &str) -> bool {
    Grammar::of(name) != Grammar::Unknown || matches!(name, "tune" | "plot" | "text") || SCENE_MACROS.contains(&name)
}

/// The path that a call names, and whether it does so as `concat!(env!("CARGO_MANIFEST_DIR"), "/path")`.
fn included_path(call: &Macro) -> Option<(String, bool)> {
    let arguments = |call: &Macro| call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok();
    match arguments(call)?.first()? {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some((path.value(), false)),
        Expr::Macro(joined) => match Vec::from_iter(arguments(&joined.mac)?).as_slice() {
            [Expr::Macro(folder), Expr::Lit(ExprLit { lit: Lit::Str(path), .. })] => {
                let is_package = included_path(&folder.mac)?.0 == "CARGO_MANIFEST_DIR";
                is_package.then(|| (format!(".{}", path.value()), true))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether a macro logs, panics or asserts.
fn reports(name: &str) -> bool {
    let is_error = matches!(name, "eprint" | "eprintln" | "panic" | "unreachable" | "todo" | "unimplemented");
    is_error || name.contains("assert") || Grammar::of(name.trim_end_matches("_once")) == Grammar::Logging
}

fn count_literals(tokens: TokenStream) -> usize {
    let count = |token| match token {
        TokenTree::Group(group) => count_literals(group.stream()),
        TokenTree::Literal(_) => 1,
        _ => 0,
    };
    tokens.into_iter().map(count).sum()
}

/// The value, the pattern and the guard of a `matches!`.
fn parse_matches(input: ParseStream<'_>) -> syn::Result<(Expr, Pat, TokenStream)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    Ok((value, Pat::parse_multi_with_leading_vert(input)?, input.parse()?))
}

/// Whether the rules match an `ident`, a `path` or a `tt`. A `tt` that ends a repetition takes any number.
fn takes_one_token(rules: TokenStream, is_repeated: bool) -> bool {
    let tokens: Vec<TokenTree> = rules.into_iter().collect();
    let follows = |index: usize, back, sign| index.checked_sub(back).is_some_and(|index| is_sign(&tokens[index], sign));
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Group(group) => takes_one_token(group.stream(), follows(index, 1, '$')),
        TokenTree::Ident(kind) if follows(index, 1, ':') && follows(index, 3, '$') => {
            kind == "ident" || kind == "path" || (kind == "tt" && !(is_repeated && index + 1 == tokens.len()))
        }
        _ => false,
    })
}

/// Turns each `$name` into a plain name, so that most rules parse.
fn without_variables(rules: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = Vec::new();
    for token in rules {
        let plain = match token {
            TokenTree::Ident(name) if tokens.pop_if(|last| is_sign(last, '$')).is_some() && name != "crate" => {
                Ident::new("macro_variable", name.span()).into()
            }
            TokenTree::Group(group) => {
                let mut changed = Group::new(group.delimiter(), without_variables(group.stream()));
                changed.set_span(group.span());
                changed.into()
            }
            token => token,
        };
        tokens.push(plain);
    }
    tokens.into_iter().collect()
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}
