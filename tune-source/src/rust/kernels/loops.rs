//! Finds where a loop ends, and tells those that may be a program's main loop.

use std::ops::Range;

use crate::rust::{TokenKind, Tokens};

/// A queue or a map that another thread reads has the methods of any other.
const HANDING_OVER: &[&str] = &["append", "extend", "insert", "push", "push_back"];

/// The loop that starts at `start`, with its label.
pub fn loop_at(tokens: &Tokens<'_>, start: usize, end: usize) -> Option<Range<usize>> {
    let keyword =
        if tokens.is(start, TokenKind::Lifetime) && tokens.text(start + 1) == ":" { start + 2 } else { start };
    Some(start..tokens.after(body(tokens, keyword, end)?))
}

/// The brace before the body of the loop at `keyword`. `None` too if its head has braces that could be taken for that.
fn body(tokens: &Tokens<'_>, keyword: usize, end: usize) -> Option<usize> {
    let head = match (tokens.text(keyword), tokens.text(keyword + 1)) {
        ("for", _) => tokens.find(keyword..end, &["in", ";", "fn", "impl"]).filter(|&it| tokens.text(it) == "in")?,
        ("while", "let") => tokens.find(keyword..end, &["="])?,
        ("while" | "loop", _) => keyword,
        _ => return None,
    };
    let body = tokens.find(head + 1..end, &["{", ";", "if", "match", "unsafe", "let", "loop", "const"])?;
    let ends_head =
        tokens.text(keyword) == "loop" || !tokens.starts_operand(body) || matches!(tokens.before(body), ">" | "..");
    (tokens.text(body) == "{" && ends_head).then_some(body)
}

/// Whether a loop starts at `keyword` that may be there for some effect that its calls' names hide.
/// It has no way out, or it has no count and hands values over.
pub fn may_be_main_loop(tokens: &Tokens<'_>, keyword: usize) -> bool {
    let (word, end) = (tokens.text(keyword), tokens.all.len());
    if !matches!(word, "for" | "loop" | "while") {
        return false;
    }
    let Some(body) = body(tokens, keyword, end) else {
        // Neither `impl A for B` nor `for<'a>` is a loop.
        return word != "for" || tokens.find(keyword..end, &["in", ";", "{"]).is_some_and(|it| tokens.text(it) == "in");
    };
    let is_exit = |index| matches!(tokens.text(index), "break" | "return" | "?");
    if matches!(tokens.before(body), "loop" | "true" | "..") && !tokens.inside(body).any(is_exit) {
        return true;
    }
    let is_open_ended = |index| match tokens.text(index) {
        ".." => matches!(tokens.text(index + 1), ")" | "{"),
        word => matches!(word, "MAX" | "repeat"),
    };
    let hands_over = |index| tokens.before(index) == "." && HANDING_OVER.contains(&tokens.text(index));
    (word != "for" || (keyword..body).any(is_open_ended)) && (keyword..tokens.after(body)).any(hands_over)
}
