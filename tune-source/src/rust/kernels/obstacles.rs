//! Counts, along a file, the tokens that no kernel may hold and those that repeat code.

use std::ops::Range;

use super::calls::{QuietCalls, callee_at};
use super::{closures, loop_body};
use crate::rust::{TokenKind, Tokens, is_keyword};

/// A kernel is compiled several times, which would copy an item. An attribute may remove a literal's only use.
const NEVER_COPIED: &[&str] =
    &["#", "$", "async", "const", "enum", "extern", "fn", "impl", "mod", "static", "struct", "trait", "type", "use"];

/// Each list holds, for each token, how many there are before it.
pub struct Obstacles {
    obstacles: Vec<u32>,
    repetitions: Vec<u32>,
}

impl Obstacles {
    pub fn new(tokens: &Tokens<'_>, quiet: &QuietCalls) -> Self {
        // A stream has an iterator's methods, but calls its closures later.
        let has_streams = tokens.all.iter().any(|token| token.text.contains("Stream") || token.text == "futures");
        let (mut obstacles, mut repetitions) = (vec![0], vec![0]);
        let mut brackets = Vec::new();
        for (index, token) in tokens.all.iter().enumerate() {
            match token.kind {
                TokenKind::Open => brackets.push(index),
                TokenKind::Close => drop(brackets.pop()),
                _ => {}
            }
            let is_closure = closures::starts_at(tokens, index);
            let is_loop = matches!(token.text, "for" | "loop" | "while");
            let is_obstacle = NEVER_COPIED.contains(&token.text)
                || callee_at(tokens, index).is_some_and(|name| !quiet.allows(name))
                || (is_closure && (has_streams || !closures::is_used_up(tokens, index, &brackets)))
                || (is_loop && is_endless(tokens, index));
            let repeats = is_loop || (is_closure && closures::name_at(tokens, index).is_none());
            obstacles.push(obstacles[index] + u32::from(is_obstacle));
            repetitions.push(repetitions[index] + u32::from(repeats));
        }
        Self { obstacles, repetitions }
    }

    pub fn is_clear(&self, range: &Range<usize>) -> bool {
        self.obstacles[range.start] == self.obstacles[range.end]
    }

    pub fn has_repetition(&self, range: &Range<usize>) -> bool {
        self.repetitions[range.start] != self.repetitions[range.end]
    }
}

/// Whether the loop at `keyword` has no way out. It must then be there for some effect that its calls' names hide.
fn is_endless(tokens: &Tokens<'_>, keyword: usize) -> bool {
    let is_open_ended = |body: &usize| matches!(tokens.before(*body), "loop" | "true" | "..");
    let end = tokens.all.len();
    let body = loop_body(tokens, keyword, end).or_else(|| tokens.find(keyword..end, &["{"])).filter(is_open_ended);
    body.is_some_and(|body| !tokens.inside(body).any(|index| matches!(tokens.text(index), "break" | "return" | "?")))
}

/// Whether the group at `open` holds a macro's arguments or rules.
pub fn is_macro_body(tokens: &Tokens<'_>, open: usize) -> bool {
    let name = open.wrapping_sub(2);
    let is_call = tokens.before(open) == "!" && tokens.is(name, TokenKind::Word) && !is_keyword(tokens.text(name));
    is_call || tokens.before(name) == "macro_rules"
}
