//! Follows a function's variables, to find the calls that a name alone hides: of a callback, or of an iterator that waits.

use std::collections::HashSet;
use std::ops::Range;

use super::closures;
use crate::rust::{TokenKind, Tokens};

/// The types and bounds of what may wait for its next item.
const WAITING_TYPES: &[&str] =
    &["BufRead", "Incoming", "IntoIterator", "Iterator", "Lines", "Read", "Receiver", "Stdin", "TcpStream"];
/// The functions that make such a thing.
const WAITING_CALLS: &[&str] = &[
    "bounded",
    "channel",
    "from_fn",
    "incoming",
    "lines",
    "repeat_with",
    "stdin",
    "successors",
    "sync_channel",
    "tick",
    "unbounded",
];
/// With those that take a closure, the methods that iterate over their receiver.
const ITERATING: &[&str] =
    &["by_ref", "bytes", "enumerate", "flatten", "into_iter", "iter", "next", "peekable", "skip", "take", "zip"];
/// How many tokens of a declaration are looked at.
const MAX_DECLARATION: usize = 48;

/// The fields and other names that these files declare as the receiving end of a channel.
pub fn receivers(files: &[Tokens<'_>]) -> HashSet<String> {
    let mut names = HashSet::new();
    for tokens in files {
        for index in 0..tokens.all.len() {
            if type_after(tokens, index).any(|it| tokens.text(it).ends_with("Receiver")) {
                names.insert(tokens.text(index).to_owned());
            }
        }
    }
    names
}

/// The `Type` of `name: Type`, or nothing.
fn type_after(tokens: &Tokens<'_>, name: usize) -> Range<usize> {
    if tokens.text(name + 1) != ":" || !tokens.is(name, TokenKind::Word) {
        return 0..0;
    }
    let limit = tokens.all.len().min(name + MAX_DECLARATION);
    name + 2..tokens.find_after_type(name + 2..limit, &[",", "=", ";", "|", ")", "{", "}"]).unwrap_or(limit)
}

/// The variables that one function has named so far. Blocks are not told apart.
#[derive(Default)]
pub struct Variables<'a> {
    /// All but the closures that a `let` names, whose code is known.
    unknown: HashSet<&'a str>,
    /// Those of a `for` or of a closure, which stand for one of many.
    elements: HashSet<&'a str>,
    waiting: HashSet<&'a str>,
    /// The end of the last pattern that binds elements.
    pattern_end: usize,
    /// The end of what the last `for` iterates over.
    head_end: usize,
}

impl<'a> Variables<'a> {
    /// Takes account of the token at `index`, which follows the last.
    pub fn note(&mut self, tokens: &Tokens<'a>, index: usize) {
        let (word, limit) = (tokens.text(index), tokens.all.len().min(index + MAX_DECLARATION));
        let end_at = |ends: &[&str]| tokens.find(index + 1..limit, ends).unwrap_or(limit);
        match word {
            "for" => self.pattern_end = end_at(&["in", ";", "fn"]),
            "|" if closures::starts_at(tokens, index) => self.pattern_end = end_at(&["|"]),
            "in" => self.head_end = end_at(&["{"]),
            "let" => {
                let pattern = index + 1..end_at(&["=", ";", ":"]);
                if self.makes_waiting(tokens, pattern.end..end_at(&[";", "{"])) {
                    self.waiting.extend(pattern.map(|it| tokens.text(it)));
                }
            }
            _ if is_variable(tokens, index) => {
                self.unknown.insert(word);
                if index < self.pattern_end {
                    self.elements.insert(word);
                }
                // A single capital is a generic parameter, whose bounds may come later.
                let ty = type_after(tokens, index);
                let is_generic = matches!(tokens.text(ty.end.wrapping_sub(1)).as_bytes(), [b'A'..=b'Z']);
                if is_generic || self.makes_waiting(tokens, ty) {
                    self.waiting.insert(word);
                }
            }
            _ => {}
        }
    }

    /// Whether a type or an expression is that of something that waits, and not of what was taken from it.
    fn makes_waiting(&self, tokens: &Tokens<'_>, mut range: Range<usize>) -> bool {
        let is_source = |index| match (tokens.text(index), tokens.text(index + 1)) {
            (word, "(" | "::") if WAITING_CALLS.contains(&word) => true,
            (word, _) => WAITING_TYPES.contains(&word) || (is_variable(tokens, index) && self.waiting.contains(word)),
        };
        let takes = |word: &str| word == "next" || word.contains("recv") || closures::is_consumer(word);
        range.clone().any(is_source) && !range.any(|index| takes(tokens.text(index)))
    }

    /// Whether the name that is called at `index` is a variable's, and so says nothing of the function.
    pub fn is_callback(&self, tokens: &Tokens<'_>, index: usize) -> bool {
        !matches!(tokens.before(index), "." | "::") && self.unknown.contains(tokens.text(index))
    }

    /// Whether the method at `index` is called on `self` or on one of many, as a window or a socket is not.
    pub fn is_called_on_own_data(&self, tokens: &Tokens<'_>, index: usize) -> bool {
        let receiver = tokens.text(index.wrapping_sub(2));
        matches!(receiver, "self" | "]") || self.elements.contains(receiver)
    }

    /// Whether the name at `index` is iterated over there, and may wait.
    pub fn waits_at(&self, tokens: &Tokens<'_>, index: usize, receivers: &HashSet<String>) -> bool {
        let (word, method) = (tokens.text(index), tokens.text(index + 2));
        let is_iterated = match tokens.text(index + 1) {
            "." => ITERATING.contains(&method) || closures::takes_closure(method),
            _ => index < self.head_end,
        };
        is_iterated
            && tokens.is(index, TokenKind::Word)
            && (self.waiting.contains(word)
                || receivers.contains(word)
                || matches!(word.rsplit('_').next(), Some("rx" | "receiver")))
    }
}

fn is_variable(tokens: &Tokens<'_>, index: usize) -> bool {
    let bar = index + 2 + usize::from(tokens.text(index + 2) == "move");
    tokens.is(index, TokenKind::Word)
        && !matches!(tokens.before(index), "." | "::" | "fn")
        && !matches!(tokens.text(index + 1), "(" | "::" | "!")
        && closures::name_at(tokens, bar).is_none()
}
