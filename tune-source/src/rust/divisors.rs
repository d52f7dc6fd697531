//! Finds what a file divides by, since an integer that reaches 0 there ends the program.
//!
//! A wrong yes only makes somebody type the 0 that they could have dragged to.

use std::collections::HashSet;
use std::sync::Arc;

use super::{TokenKind, Tokens};

/// The methods that panic when their argument is 0.
const DIVIDING_METHODS: [&str; 11] = [
    "chunks",
    "chunks_exact",
    "chunks_exact_mut",
    "chunks_mut",
    "div_ceil",
    "div_euclid",
    "next_multiple_of",
    "rchunks",
    "rem_euclid",
    "step_by",
    "windows",
];
/// How many brackets, wrappers and factors are followed.
const REACH: usize = 16;

/// Whether the operand that starts at `index` is a divisor, or a factor of one.
pub(super) fn is_divisor(tokens: &Tokens<'_>, mut index: usize) -> bool {
    // `a / b * 6` does not divide by 6, and `a / (b * 6)` does.
    let mut is_factor = false;
    for _ in 0..REACH {
        match tokens.before(index) {
            "/" | "%" | "/=" | "%=" => return !is_factor,
            "(" if DIVIDING_METHODS.contains(&tokens.before(index - 1)) => return true,
            "(" if tokens.starts_operand(index - 1) && tokens.before(index - 1) != "!" => {
                (index, is_factor) = (index - 1, false);
            }
            "(" if tokens.before(index - 1) == "!" && tokens.before(index - 2) == "tune" => {
                (index, is_factor) = (tokens.path_start(index - 3), false);
            }
            "*" if tokens.starts_operand(index - 1) => index -= 1,
            "*" => (index, is_factor) = (chain_start(tokens, index - 2), true),
            _ => break,
        }
    }
    false
}

/// The constants, variables and fields that are divisors, by their last word.
pub(super) fn names(tokens: &Tokens<'_>) -> HashSet<Arc<str>> {
    let ends_chain = |&index: &usize| {
        tokens.is(index, TokenKind::Word) && !matches!(tokens.text(index + 1), "." | "::" | "(" | "[" | "!")
    };
    let last_words = (0..tokens.all.len()).filter(ends_chain);
    last_words
        .filter(|&last| is_divisor(tokens, chain_start(tokens, last)))
        .map(|last| tokens.text(last).into())
        .collect()
}

/// The first token of `config::PERIOD` or `self.clock.period`, from the last.
fn chain_start(tokens: &Tokens<'_>, mut index: usize) -> usize {
    while matches!(tokens.before(index), "." | "::") && tokens.is(index.wrapping_sub(2), TokenKind::Word) {
        index -= 2;
    }
    index
}
