//! Describes a literal by what it is combined with, as in `ship.vel.length() >`.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens, is_keyword};

use super::nesting::Nesting;

/// The longest operand that is followed, in words and brackets.
const REACH: usize = 12;
const OPERATORS: [&str; 16] = ["+", "-", "*", "/", "%", "<", ">", "<=", "==", "!=", "..", "..=", "&", "|", "^", "="];

/// The operator on the left of `subject` with its operand, or else those on its right.
pub fn describe(nesting: &Nesting<'_>, subject: &Range<usize>) -> Option<String> {
    let left = on_the_left(nesting.tokens, subject.start);
    left.or_else(|| on_the_right(nesting.tokens, subject.end)).map(|range| nesting.quote(range))
}

/// Like [`describe`], with the operator before the operand too, as in `+ width /`.
pub fn describe_widely(nesting: &Nesting<'_>, subject: &Range<usize>) -> Option<String> {
    let near = on_the_left(nesting.tokens, subject.start)?;
    let is_operand = OPERATORS.contains(&nesting.tokens.before(near.start)) && nesting.tokens.before(near.start) != "=";
    is_operand.then(|| nesting.quote(near.start - 1..near.end))
}

fn on_the_left(tokens: &Tokens<'_>, end: usize) -> Option<Range<usize>> {
    let mut operator = end.checked_sub(1).filter(|&last| OPERATORS.contains(&tokens.text(last)))?;
    // `>=`, `<<` and `>>` are two tokens each.
    let is_joined = operator > 0 && tokens.all[operator - 1].end() == tokens.all[operator].start;
    if is_joined && matches!((tokens.before(operator), tokens.text(operator)), (">", "=" | ">") | ("<", "<")) {
        operator -= 1;
    } else if tokens.text(operator) == "=" {
        return None;
    }
    let start = start_before(tokens, operator);
    (start < operator).then_some(start..end)
}

/// The first token of the operand that ends before `end`.
pub fn start_before(tokens: &Tokens<'_>, end: usize) -> usize {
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

fn on_the_right(tokens: &Tokens<'_>, start: usize) -> Option<Range<usize>> {
    if !OPERATORS.contains(&tokens.text(start)) && tokens.text(start) != "." {
        return None;
    }
    let mut end = start + 1 + usize::from(matches!(tokens.text(start + 1), "=" | "<" | ">" | "-"));
    for _ in 0..REACH {
        if !matches!(tokens.text(end), "(" | "[") && !is_part_of_operand(tokens, end) {
            break;
        }
        end = tokens.after(end);
    }
    Some(start..end)
}

fn is_part_of_operand(tokens: &Tokens<'_>, index: usize) -> bool {
    let is_name = tokens.is(index, TokenKind::Word) && !is_keyword(tokens.text(index));
    let is_literal = tokens.is(index, TokenKind::Scalar) || tokens.is(index, TokenKind::Inert);
    is_name || is_literal || matches!(tokens.text(index), "." | "::" | "?")
}
