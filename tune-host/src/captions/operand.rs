//! What a literal is combined with, as in `ship.vel.length() >`.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens, is_keyword};

use super::nesting::Nesting;

/// The longest operand that is followed, in words and brackets.
const REACH: usize = 12;
const OPERATORS: [&str; 14] = ["+", "-", "*", "/", "%", "<", ">", "<=", "==", "!=", "&", "|", "^", "="];

/// The operator before `subject` with its operand, if that is short and has a word in it.
pub fn describe(nesting: &Nesting<'_>, subject: &Range<usize>) -> Option<String> {
    let tokens = nesting.tokens;
    let operator = operator_before(tokens, subject.start)?;
    let start = start_before(tokens, operator);
    let has_word = (start..operator).take(2 * REACH).any(|index| tokens.is(index, TokenKind::Word));
    has_word.then(|| nesting.quote(start..subject.start)).filter(|operand| !operand.contains('…'))
}

/// Whether `subject` is part of a calculation or a range.
pub fn is_operand(tokens: &Tokens<'_>, subject: &Range<usize>) -> bool {
    let after = tokens.text(subject.end);
    operator_before(tokens, subject.start).is_some()
        || matches!(tokens.before(subject.start), ".." | "..=")
        || OPERATORS.contains(&after)
        || matches!(after, ".." | "..=" | ".")
}

fn operator_before(tokens: &Tokens<'_>, end: usize) -> Option<usize> {
    let operator = end.checked_sub(1).filter(|&last| OPERATORS.contains(&tokens.text(last)))?;
    // `>=`, `<<` and `>>` are two tokens each.
    let is_joined = operator > 0 && tokens.all[operator - 1].end() == tokens.all[operator].start;
    if is_joined && matches!((tokens.before(operator), tokens.text(operator)), (">", "=" | ">") | ("<", "<")) {
        return Some(operator - 1);
    }
    Some(operator).filter(|_| tokens.text(operator) != "=")
}

/// The first token of the operand that ends before `end`.
fn start_before(tokens: &Tokens<'_>, end: usize) -> usize {
    let mut start = end;
    for _ in 0..REACH {
        let Some(last) = start.checked_sub(1) else { break };
        if matches!(tokens.text(last), ")" | "]") {
            start = tokens.all[last].partner;
        } else if is_part_of_operand(tokens, last) {
            start = last;
        } else {
            break;
        }
    }
    start
}

fn is_part_of_operand(tokens: &Tokens<'_>, index: usize) -> bool {
    let is_name = tokens.is(index, TokenKind::Word) && !is_keyword(tokens.text(index));
    let is_literal = tokens.is(index, TokenKind::Scalar) || tokens.is(index, TokenKind::Inert);
    is_name || is_literal || matches!(tokens.text(index), "." | "::" | "?")
}
