//! Finds what a file's tokens call, also where no name says so.

use std::collections::HashSet;

use super::variables::Variables;
use super::{closures, loops};
use crate::rust::{TokenKind, Tokens, is_keyword};

/// The name of whatever is loud and has none, such as an `await`.
const UNKNOWN: &str = "?";
/// A dependency's window or socket has these methods, whatever the workspace's own of that name do.
const OUTPUT_METHODS: &str = "\
    display draw emit flush lock play poll present read recv render send show sleep store tick update wait write";
/// They show that an atomic is used, as by `swap`.
const ORDERINGS: &[&str] = &["AcqRel", "Acquire", "Relaxed", "Release", "SeqCst"];
/// They show that an iterator is one of `std`'s.
const IN_MEMORY: &[&str] = &["..", "..=", "[", "chars", "drain", "iter", "iter_mut", "values", "values_mut", "windows"];
/// How many tokens of an iterator are looked at.
const MAX_ITERATOR: usize = 48;
/// These call the function that they are given by name.
const CALLERS: &str = "\
    all and_then any fill_with filter filter_map flat_map for_each inspect map map_while take_while try_for_each \
    unwrap_or_else";
const QUIET_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "matches",
    "panic",
    "unreachable",
    "vec",
];

/// In order, each token that calls something, with the name of that. `receivers` are the names of channels.
pub fn callees<'a>(tokens: &Tokens<'a>, receivers: &HashSet<String>) -> Vec<(usize, &'a str)> {
    let (mut callees, mut variables, mut function_end) = (Vec::new(), Variables::default(), 0);
    for index in 0..tokens.all.len() {
        if let Some((_, body)) = function_at(tokens, index).filter(|_| index >= function_end) {
            (variables, function_end) = (Variables::default(), tokens.after(body));
        }
        let callee = callee_at(tokens, index);
        let is_misleading = |name: &str| {
            let is_output = tokens.before(index) == "." && OUTPUT_METHODS.split(' ').any(|method| method == name);
            variables.is_callback(tokens, index) || (is_output && !variables.is_called_on_own_data(tokens, index))
        };
        let is_unknown = callee.is_some_and(is_misleading)
            || variables.waits_at(tokens, index, receivers)
            || loops::may_be_main_loop(tokens, index);
        callees.extend(if is_unknown { Some(UNKNOWN) } else { callee }.map(|name| (index, name)));
        if may_drive_own_iterator(tokens, index) {
            callees.push((index, "next"));
        }
        variables.note(tokens, index);
    }
    callees
}

/// Whether a `for` or a `for_each` at `index` may call the `next` of a type of the workspace.
fn may_drive_own_iterator(tokens: &Tokens<'_>, index: usize) -> bool {
    let indices: Vec<usize> = match tokens.text(index) {
        "in" => (index..).take(MAX_ITERATOR).collect(),
        "for_each" | "try_for_each" => (0..index).rev().take(MAX_ITERATOR).collect(),
        _ => return false,
    };
    let (mut iterators, mut in_memory) = (1, 0);
    for word in indices.into_iter().map(|it| tokens.text(it)).take_while(|word| !matches!(*word, ";" | "{" | "}")) {
        iterators += usize::from(matches!(word, "chain" | "zip"));
        in_memory += usize::from(IN_MEMORY.contains(&word) || word.starts_with("chunks"));
    }
    in_memory < iterators
}

/// The name of the function whose `fn` is at `index`, and the brace before its body.
pub fn function_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<(&'a str, usize)> {
    if tokens.text(index) != "fn" || !tokens.is(index + 1, TokenKind::Word) {
        return None;
    }
    let body = tokens.find_after_type(index + 1..tokens.all.len(), &["{", ";", "fn"])?;
    (tokens.text(body) == "{").then(|| (tokens.text(index + 1), body))
}

/// What the token at `index` calls.
fn callee_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<&'a str> {
    let (word, next) = (tokens.text(index), tokens.text(index + 1));
    if word == "(" && matches!(tokens.before(index), ")" | "]") {
        let is_closure = closures::starts_at(tokens, tokens.all[index - 1].partner + 1);
        return Some(UNKNOWN).filter(|_| !is_closure);
    }
    if !tokens.is(index, TokenKind::Word) || is_keyword(word) || matches!(word, "for" | "fn" | "pub") {
        return None;
    }
    if next == "!" {
        return Some(UNKNOWN).filter(|_| !QUIET_MACROS.contains(&word));
    }
    if word == "await" || ORDERINGS.contains(&word) {
        return Some(UNKNOWN);
    }
    let is_called = closures::arguments_after(tokens, index).is_some() && tokens.before(index) != "fn";
    let is_named = is_called || (next == ")" && is_given_to_caller(tokens, index));
    (is_named && !word.starts_with(char::is_uppercase)).then_some(word)
}

/// Whether the path or the field that ends at `last`, maybe borrowed, is all the arguments of one of the [`CALLERS`].
fn is_given_to_caller(tokens: &Tokens<'_>, last: usize) -> bool {
    let open = tokens.all[last + 1].partner;
    CALLERS.split(' ').any(|caller| caller == tokens.before(open))
        && (open + 1..last)
            .all(|index| matches!(tokens.text(index), "::" | "&" | ".") || tokens.is(index, TokenKind::Word))
}
