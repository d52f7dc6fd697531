//! Finds the closures and functions in a constant's value. Their code runs later, and is no part of that value.

use proc_macro2::{Delimiter, Spacing, TokenTree};

use crate::arguments::is_punct;

/// How many tokens make up the one that starts at `index`.
pub fn length_at(tokens: &[TokenTree], index: usize) -> Option<usize> {
    let rest = &tokens[index..];
    if matches!(rest, [TokenTree::Ident(keyword), TokenTree::Ident(_), ..] if keyword == "fn") {
        let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        return Some(rest.iter().position(is_body)? + 1);
    }
    let starts_operand = match index.checked_sub(1).map(|before| &tokens[before]) {
        None => true,
        Some(TokenTree::Ident(word)) => word == "move",
        Some(TokenTree::Punct(before)) => !(before.as_char() == '|' && before.spacing() == Spacing::Joint),
        Some(_) => false,
    };
    if !starts_operand || !is_punct(rest.first(), '|') {
        return None;
    }
    let parameters = rest[1..].iter().position(|token| is_punct(Some(token), '|'))? + 2;
    let is_end = |token: &TokenTree| is_punct(Some(token), ',') || is_punct(Some(token), ';');
    Some(rest[parameters..].iter().position(is_end).map_or(rest.len(), |body| parameters + body))
}
