//! An `assert!` with no message prints its condition, which must read as it was written.

use proc_macro::{Group, Literal, Punct, Spacing, TokenTree};

use crate::tokens::{at, is_punct};

/// What to append to the patched `arguments` of the macro named at the end of `before`.
pub fn message(before: &[TokenTree], arguments: &Group) -> Vec<TokenTree> {
    let [.., TokenTree::Ident(name), bang] = before else { return Vec::new() };
    if !is_punct(bang, '!') || !matches!(&*name.to_string(), "assert" | "debug_assert") {
        return Vec::new();
    }
    let mut tokens = Vec::from_iter(arguments.stream());
    let has_comma = tokens.pop_if(|last| is_punct(last, ',')).is_some();
    if has_message(&tokens) {
        return Vec::new();
    }
    // Only the untouched stream knows where its spaces were.
    let condition = arguments.stream().to_string().lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let message = format!("assertion failed: {}", condition.trim_end_matches(','));
    // A lone string keeps the panic's payload a `&str`, but the editions disagree on what its braces mean.
    let strings = message.contains(['{', '}']).then_some("{}").into_iter().chain([&*message]);
    let span = arguments.span();
    let tokens = strings.flat_map(|text| [at(Punct::new(',', Spacing::Alone), span), at(Literal::string(text), span)]);
    tokens.skip(has_comma.into()).collect()
}

/// Whether there is a comma outside every `::<…>`.
fn has_message(arguments: &[TokenTree]) -> bool {
    let mut depth = 0;
    arguments.windows(2).any(|pair| {
        if is_punct(&pair[1], '<') && (depth > 0 || is_punct(&pair[0], ':')) {
            depth += 1;
        } else if is_punct(&pair[1], '>') && depth > 0 && !is_punct(&pair[0], '-') {
            depth -= 1;
        }
        depth == 0 && is_punct(&pair[1], ',')
    })
}
