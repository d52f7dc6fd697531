//! Reads make a small function look too large to inline, which would slow its callers.

use proc_macro::{Delimiter, Group, TokenTree};

use crate::tokens::{is_punct, is_word, parsed};

/// Up to this many tokens, the optimiser would likely have inlined a function.
const SMALL: usize = 80;

/// Adds `#[inline]` if `body` is that of a small function, whose header ends `before`.
pub fn keep_inlined(before: &mut Vec<TokenTree>, body: &Group) {
    let is_braced = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
    let header = before.rsplit(|token| is_braced(token) || is_punct(token, ';')).next().unwrap_or_default();
    let is_function = header.windows(2).any(|pair| is_word(&pair[0], "fn") && matches!(pair[1], TokenTree::Ident(_)));
    // The author's own attributes decide.
    let is_harmless = |attribute: &TokenTree| {
        ["[doc", "[must_use", "[allow"].iter().any(|start| attribute.to_string().starts_with(start))
    };
    let is_free = || header.windows(2).all(|pair| !is_punct(&pair[0], '#') || is_harmless(&pair[1]));
    if body.delimiter() == Delimiter::Brace && is_function && size(body) <= SMALL && is_free() {
        let start = before.len() - header.len();
        before.splice(start..start, parsed("#[inline]"));
    }
}

fn size(group: &Group) -> usize {
    group.stream().into_iter().map(|token| if let TokenTree::Group(inner) = token { size(&inner) } else { 1 }).sum()
}
