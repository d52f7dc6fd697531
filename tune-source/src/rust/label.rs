//! Finds a name for a literal in the code around it. A label is a range of tokens.

use std::ops::Range;

use super::outline::Role;
use super::tokens::is_keyword;
use super::{TokenKind, Tokens};

/// What a statement binds or assigns to.
pub(super) fn of_statement(tokens: &Tokens<'_>, range: Range<usize>) -> Option<Range<usize>> {
    if tokens.text(range.start) == "let" {
        let name = range.start + 1 + usize::from(tokens.text(range.start + 1) == "mut");
        let end = tokens.find(name..range.end, &[":", "="])?;
        return Some(name..end).filter(|pattern| !pattern.is_empty() && tokens.text(name) != "_");
    }
    let start = range.start + usize::from(tokens.text(range.start) == "*");
    let mut end = start;
    while end < range.end && !is_keyword(tokens.text(end)) && tokens.text(end) != "for" {
        match tokens.text(end) {
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "^=" | "&=" | "|=" if end > start => {
                return Some(without_owner(tokens, start..end));
            }
            "." | "[" | "(" => {}
            _ if tokens.is(end, TokenKind::Word) || tokens.is(end, TokenKind::Inert) => {}
            _ => break,
        }
        end = tokens.after(end);
    }
    None
}

/// `player.speed` is `speed`, but `velocity.x` stays whole.
fn without_owner(tokens: &Tokens<'_>, path: Range<usize>) -> Range<usize> {
    let has_field = path.len() >= 3 && tokens.text(path.start + 1) == ".";
    let field_says_enough = path.len() > 3 || tokens.before(path.end).len() > 1 || tokens.text(path.start) == "self";
    if has_field && field_says_enough { path.start + 2..path.end } else { path }
}

/// The function that the parenthesis at `open` calls.
pub(super) fn of_call(tokens: &Tokens<'_>, open: usize) -> Option<Range<usize>> {
    let name = open.checked_sub(1).filter(|&name| tokens.is(name, TokenKind::Word))?;
    if is_keyword(tokens.text(name)) || matches!(tokens.text(name), "Some" | "Ok" | "Err") {
        return None;
    }
    let has_type = tokens.before(name) == "::" && tokens.text(name.wrapping_sub(2)).starts_with(char::is_uppercase);
    Some(if has_type { name - 2..open } else { name..open })
}

/// The path that an expression starts with, as in `Color::rgb(…)` or `Vec2 { … }`.
pub(super) fn leading_call(tokens: &Tokens<'_>, range: Range<usize>) -> Option<Range<usize>> {
    let end = range.clone().find(|&index| !tokens.is(index, TokenKind::Word) && tokens.text(index) != "::")?;
    (end > range.start && tokens.is(end, TokenKind::Open)).then_some(range.start..end)
}

/// What a literal is compared or combined with, as in `distance < 5.0`. The operator is part of the
/// label, which keeps it apart from the constant or binding of that name.
pub(super) fn of_operand(tokens: &Tokens<'_>, roles: &[Role], literal: usize) -> Option<Range<usize>> {
    let mut before = (0..literal).rev().take(16).filter(|&index| roles[index].counts());
    let operator = before.next()?;
    let is_at_least = tokens.text(operator) == "=" && tokens.before(operator) == ">";
    if !is_at_least && !matches!(tokens.text(operator), "<" | ">" | "<=" | "==" | "!=" | "*" | "/" | "+" | "-" | "%") {
        return None;
    }
    let name = before.find(|&index| tokens.text(index) != ">")?;
    let ends_a_call = tokens.text(name + 1) == ")";
    (tokens.is(name, TokenKind::Word) && !is_keyword(tokens.text(name)) && !ends_a_call).then_some(name..operator + 1)
}

/// A label as it is shown. The `0` of `self.0` is no name without its owner.
pub(super) fn name(tokens: &Tokens<'_>, label: Range<usize>) -> String {
    let is_index = tokens.before(label.start) == "." && tokens.text(label.start).starts_with(char::is_numeric);
    text(tokens, if is_index { label.start.saturating_sub(2)..label.end } else { label })
}

/// The text of a label, which is part of an anchor. It is the same however the code is formatted.
pub(super) fn text(tokens: &Tokens<'_>, label: Range<usize>) -> String {
    let mut text = String::new();
    let last = label.end.saturating_sub(1);
    for index in label.take(24) {
        match tokens.text(index) {
            "mut" | "ref" => {}
            "," if tokens.is(index + 1, TokenKind::Close) => {}
            "," => text += ", ",
            operator if index == last && tokens.is(index, TokenKind::Punctuation) && !text.ends_with('>') => {
                text = format!("{text} {operator}")
            }
            ">" if index + 1 == last => text += " >",
            word => text += word.strip_prefix("r#").unwrap_or(word),
        }
    }
    text
}
