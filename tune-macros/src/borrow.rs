//! Finds what a `&` in a constant's value borrows.

use proc_macro2::{Spacing, TokenTree};

use crate::arguments::is_punct;

/// If the token at `index` is a `&` that borrows an expression free of other tunable constants,
/// the tokens of that expression.
pub fn borrowed(tokens: &[TokenTree], index: usize) -> Option<&[TokenTree]> {
    let starts_operand = match index.checked_sub(1).map(|before| &tokens[before]) {
        None => true,
        Some(TokenTree::Punct(before)) => !(before.as_char() == '&' && before.spacing() == Spacing::Joint),
        Some(_) => false,
    };
    let rest = tokens.get(index + 1..).filter(|_| starts_operand && is_punct(tokens.get(index), '&'))?;
    let in_path = |token: &TokenTree| {
        matches!(token, TokenTree::Ident(word) if word != "mut")
            || is_punct(Some(token), ':')
            || is_punct(Some(token), '-')
    };
    let last = rest
        .iter()
        .position(|token| !in_path(token))
        .filter(|&last| matches!(rest[last], TokenTree::Group(_) | TokenTree::Literal(_)))?;
    let is_continued = is_punct(rest.get(last + 1), '.') || matches!(rest.get(last + 1), Some(TokenTree::Group(_)));
    Some(&rest[..=last]).filter(|operand| !is_continued && !calls_get(operand))
}

fn calls_get(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Ident(word) => (word == "get" || word == "kept") && is_punct(tokens.get(index.wrapping_sub(1)), '.'),
        TokenTree::Group(group) => calls_get(&group.stream().into_iter().collect::<Vec<_>>()),
        _ => false,
    })
}
