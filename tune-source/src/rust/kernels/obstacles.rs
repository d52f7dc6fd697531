//! Counts, along a file, the tokens that no kernel may hold and those that repeat code.

use std::ops::Range;

use super::calls::QuietCalls;
use super::closures;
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
        // A stream or a parser has an iterator's methods, but calls its closures later.
        let is_lazy = |word: &str| word.contains("Stream") || matches!(word, "chumsky" | "futures" | "winnow");
        let keeps_closures = tokens.all.iter().any(|token| is_lazy(token.text));
        let loud_calls = quiet.loud_calls(tokens);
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
                || loud_calls.contains(&index)
                || (is_closure && (keeps_closures || !closures::is_used_up(tokens, index, &brackets)));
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

/// Whether the group at `open` holds a macro's arguments or rules.
pub fn is_macro_body(tokens: &Tokens<'_>, open: usize) -> bool {
    let name = open.wrapping_sub(2);
    let is_call = tokens.before(open) == "!" && tokens.is(name, TokenKind::Word) && !is_keyword(tokens.text(name));
    is_call || tokens.before(name) == "macro_rules"
}
