//! Finds the code that reads would make slow in an optimised build, and that can be helped.

use proc_macro::{Delimiter, Group, TokenTree};

use crate::tokens::{is_punct, is_word, parsed};

/// The item that is still open at the end of `tokens`, with its attributes.
pub fn header(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_braced =
        |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    tokens.rsplit(|token| is_braced(token) || is_punct(token, ';')).next().unwrap_or_default()
}

pub fn has_word(tokens: &[TokenTree], word: &str) -> bool {
    tokens.iter().any(|token| is_word(token, word))
}

/// Whether `body` follows a function's header.
pub fn is_function(before: &[TokenTree], body: &Group) -> bool {
    let is_start = |pair: &[TokenTree]| has_word(&pair[..1], "fn") && matches!(pair[1], TokenTree::Ident(_));
    body.delimiter() == Delimiter::Brace && header(before).windows(2).any(is_start)
}

/// Whether the optimiser would likely have inlined a function with this body.
pub fn is_small(body: &Group) -> bool {
    fn size(group: &Group) -> usize {
        group.stream().into_iter().map(|token| if let TokenTree::Group(inner) = token { size(&inner) } else { 1 }).sum()
    }
    size(body) <= 80
}

/// Reads make a function look too large to inline. The author's own attributes decide.
pub fn keep_inlined(before: &mut Vec<TokenTree>, attribute: &str) {
    let header = header(before);
    let is_harmless = |attribute: &TokenTree| {
        ["[doc", "[must_use", "[allow"].iter().any(|start| attribute.to_string().starts_with(start))
    };
    if header.windows(2).all(|pair| !is_punct(&pair[0], '#') || is_harmless(&pair[1])) {
        let start = before.len() - header.len();
        before.splice(start..start, parsed(attribute));
    }
}

/// Whether there is no loop, jump, item, closure or macro. Unless `may_call`, only constructors are called.
pub fn is_plain(tokens: &[TokenTree], may_call: bool) -> bool {
    const KEYWORDS: &str = "async const enum fn for impl loop mod move return static struct trait unsafe while";
    tokens.iter().enumerate().all(|(index, token)| match (index.checked_sub(1).map(|before| &tokens[before]), token) {
        (_, TokenTree::Ident(word)) => !KEYWORDS.split(' ').any(|keyword| word.to_string() == keyword),
        (Some(TokenTree::Ident(_)), bang) if is_punct(bang, '!') => {
            tokens.get(index + 1).is_some_and(|it| is_punct(it, '='))
        }
        (None, bar) if is_punct(bar, '|') => false,
        (Some(before @ TokenTree::Punct(_)), bar) if is_punct(bar, '|') => is_punct(before, '|'),
        (_, TokenTree::Punct(punct)) => !matches!(punct.as_char(), '?' | '#'),
        (before, TokenTree::Group(group)) => {
            let is_called = match before {
                Some(TokenTree::Ident(name)) => {
                    let name = name.to_string();
                    !name.starts_with(char::is_uppercase) && !matches!(&*name, "if" | "let" | "match")
                }
                Some(TokenTree::Group(callee)) => callee.delimiter() != Delimiter::Brace,
                // The end of `::<T>`, and not of `=>`.
                Some(angle) => is_punct(angle, '>') && !is_punct(&tokens[index.saturating_sub(2)], '='),
                None => false,
            };
            (may_call || !is_called || group.delimiter() != Delimiter::Parenthesis)
                && is_plain(&Vec::from_iter(group.stream()), may_call)
        }
        (_, TokenTree::Literal(_)) => true,
    })
}
