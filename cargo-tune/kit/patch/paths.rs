//! Finds where the path of a constant starts.

use proc_macro::TokenTree;

use crate::tokens::is_punct;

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
