//! Tells the closures that are used up where they stand from those that may be called later.

use std::ops::Range;

use crate::rust::{TokenKind, Tokens};

/// The methods that wrap a closure in their result.
const ADAPTERS: &[&str] = &[
    "and_then",
    "filter",
    "filter_map",
    "flat_map",
    "inspect",
    "map",
    "map_while",
    "scan",
    "skip_while",
    "take_while",
];
/// The methods that are done with a closure or an iterator when they return.
const CONSUMERS: &str = "\
    all any collect count extend fill_with find find_map fold for_each is_none_or is_some_and last map_or max max_by \
    max_by_key min min_by min_by_key partition position product reduce resize_with retain retain_mut sort_by sort_by_key \
    sort_unstable_by sort_unstable_by_key sum try_fold try_for_each unwrap_or unwrap_or_else unzip";

pub fn is_consumer(name: &str) -> bool {
    CONSUMERS.split_whitespace().any(|consumer| consumer == name)
}

pub fn takes_closure(name: &str) -> bool {
    ADAPTERS.contains(&name) || is_consumer(name)
}

/// Whether a closure's parameters start at `index`.
pub fn starts_at(tokens: &Tokens<'_>, index: usize) -> bool {
    match (tokens.before(index), tokens.text(index)) {
        (">", _) => false,
        // It may be the value of a block. If not, it is between two patterns.
        ("}", "|") => {
            tokens.find(index + 1..tokens.all.len(), &["|", "=>", "=", ";"]).is_some_and(|it| tokens.text(it) == "|")
        }
        ("}", "||") => true,
        (_, text) => matches!(text, "|" | "||") && tokens.starts_operand(index),
    }
}

/// The name in `let name = |…|`, where `index` is that of the first bar.
pub fn name_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<&'a str> {
    if !starts_at(tokens, index) {
        return None;
    }
    let equals = index.checked_sub(1 + usize::from(tokens.before(index) == "move"))?;
    let name = equals.checked_sub(1)?;
    (tokens.text(equals) == "=" && matches!(tokens.before(name), "let" | "mut")).then(|| tokens.text(name))
}

/// Whether the closure at `start` can no longer be called after its statement, or for a named one after its block.
/// `brackets` are those that are open there.
pub fn is_used_up(tokens: &Tokens<'_>, start: usize, brackets: &[usize]) -> bool {
    if let Some(name) = name_at(tokens, start) {
        let end = brackets.last().map_or(start, |&block| tokens.all[block].partner);
        return (start..end).all(|index| tokens.text(index) != name || tokens.text(index + 1) == "(");
    }
    if brackets.last().is_some_and(|&open| open + 1 == start && tokens.text(tokens.after(open)) == "(") {
        return tokens.starts_operand(start - 1);
    }
    let mut outwards = brackets.iter().rev().map_while(|&open| Some((open, method_before(tokens, open)?)));
    outwards.next().is_some_and(|(open, method)| takes_closure(method) && ends_in_consumer(tokens, open, method))
        || outwards.next().is_some_and(|(open, method)| {
            matches!(method, "chain" | "extend" | "zip") && ends_in_consumer(tokens, open, method)
        })
}

/// The arguments of a call of the name at `index`.
pub fn arguments_after(tokens: &Tokens<'_>, index: usize) -> Option<Range<usize>> {
    let has_generics = tokens.text(index + 1) == "::" && tokens.text(index + 2) == "<";
    let open = if has_generics { tokens.after_generics(index + 2, tokens.all.len()) } else { index + 1 };
    (tokens.text(open) == "(").then(|| tokens.inside(open))
}

/// The method whose arguments start at `open`.
fn method_before<'a>(tokens: &Tokens<'a>, open: usize) -> Option<&'a str> {
    let is_method = tokens.text(open) == "(" && tokens.text(open.wrapping_sub(2)) == ".";
    is_method.then(|| tokens.before(open))
}

/// Whether the chain of calls from `method` on comes to a consumer, or to the body of a loop.
fn ends_in_consumer(tokens: &Tokens<'_>, open: usize, method: &str) -> bool {
    let (mut method, mut next) = (method, tokens.after(open));
    while !is_consumer(method) {
        if tokens.text(next) != "." || !tokens.is(next + 1, TokenKind::Word) {
            return tokens.text(next) == "{";
        }
        let Some(arguments) = arguments_after(tokens, next + 1) else { return false };
        (method, next) = (tokens.text(next + 1), arguments.end + 1);
    }
    true
}
