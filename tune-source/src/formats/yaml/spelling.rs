//! Spells new YAML scalars in the style of the old ones, where that style can hold them.

use std::fmt::Write;

use super::wrapping::keep_unchanged;
use super::{Yaml, not_text};
use crate::data::Value;
use crate::formats::{Language, Old, indent_of};
use crate::literal::is_hidden;

pub(super) fn boolean(original: &str, value: &str) -> String {
    match original {
        "TRUE" | "FALSE" => value.to_uppercase(),
        "True" | "False" => value.replacen('t', "T", 1).replacen('f', "F", 1),
        _ => value.to_owned(),
    }
}

/// Tries the old scalar's style, with its line breaks and then without. The parser says whether that holds the value.
pub(super) fn string(old: Old<'_>, value: &str) -> String {
    let is_bare = |text: &str| matches!(not_text(text), Some(Value::Number(_) | Value::Bool(_)));
    if is_bare(old.spelling) && is_bare(value) {
        // Whoever took `1.10` for text does the same with `1.20`.
        return value.to_owned();
    }
    let fresh = in_old_style(old, value);
    let like_old = old.value.and_then(|before| keep_unchanged(old.spelling, &in_old_style(old, before), &fresh));
    let fitting = like_old.into_iter().chain([fresh]).find(|spelled| reads_as(old, spelled, value));
    fitting.filter(|_| suits_old_style(old, value)).unwrap_or_else(|| quoted(value) + header(old).1)
}

fn in_old_style(old: Old<'_>, value: &str) -> String {
    match old.spelling.as_bytes().first() {
        Some(b'|' | b'>') => block(old, value),
        Some(b'\'') => format!("'{}'", value.replace('\'', "''")),
        Some(b'"') => quoted(value),
        _ => value.to_owned(),
    }
}

/// Rules out what our parser reads back, but a person or another reader of YAML would not.
fn suits_old_style(old: Old<'_>, value: &str) -> bool {
    let is_old_bool = |text: &str| ["y", "n", "yes", "no", "on", "off"].iter().any(|it| it.eq_ignore_ascii_case(text));
    let hides = |letter: char| match letter {
        '\n' => false,
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => true,
        _ => needs_escape(letter) && !old.spelling.contains(letter),
    };
    match old.spelling.as_bytes().first() {
        Some(b'"') => true,
        _ if value.contains(hides) => false,
        Some(b'|' | b'>' | b'\'') => true,
        _ if old.is_in_brackets && value.starts_with(['?', ':']) => false,
        _ => !is_old_bool(value) || is_old_bool(old.spelling),
    }
}

/// Whether `spelled` is this text, and no more, where the old scalar stands.
fn reads_as(old: Old<'_>, spelled: &str, value: &str) -> bool {
    // A digit among a block's marks counts from the indent of its key.
    let depth = header(old).0.chars().find_map(|mark| mark.to_digit(10));
    let margin = " ".repeat(depth.map_or(0, |depth| block_indent(old).saturating_sub(depth as usize)));
    let (open, close) = if old.is_in_brackets { ("{", "}") } else { ("", "") };
    let before = format!("{margin}{open}key: ");
    let trial = format!("{before}{spelled}{close}{}", if old.ends_file { "" } else { old.line_end });
    Yaml.scan(&trial).is_ok_and(|root| {
        let node = &root["key"];
        node.as_str() == Some(value) && node.span == (before.len()..before.len() + spelled.len())
    })
}

fn needs_escape(letter: char) -> bool {
    is_hidden(letter) || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

fn quoted(value: &str) -> String {
    let mut spelled = String::from('"');
    for letter in value.chars() {
        match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => spelled.extend(letter.escape_default()),
            _ if needs_escape(letter) => drop(write!(spelled, "\\u{:04x}", u32::from(letter))),
            _ => spelled.push(letter),
        }
    }
    spelled + "\""
}

/// The marks that start a block, such as `>-`, and any comment beside them.
fn header(old: Old<'_>) -> (&str, &str) {
    let line = old.spelling.lines().next().filter(|line| line.starts_with(['|', '>'])).unwrap_or_default();
    line.split_at(line.find([' ', '\t']).unwrap_or(line.len()))
}

/// How many spaces before each line of a block are not text.
fn block_indent(old: Old<'_>) -> usize {
    let first_indent = |text: &str, skipped: usize| {
        let first = text.lines().skip(skipped).find(|line| !line.trim().is_empty());
        first.map_or(0, |line| indent_of(line).len())
    };
    first_indent(old.spelling, 1).saturating_sub(first_indent(old.value.unwrap_or_default(), 0))
}

/// Keeps the marks, the indent and the comment. Each paragraph of a folded block is one line.
fn block(old: Old<'_>, value: &str) -> String {
    let ((marks, comment), indent) = (header(old), " ".repeat(block_indent(old)));
    let (text, has_line_end) = value.strip_suffix('\n').map_or((value, false), |text| (text, true));
    let mut spelled = marks.to_owned();
    if has_line_end != old.value.map_or(!marks.contains('-'), |before| before.ends_with('\n')) {
        spelled = marks.replace(['+', '-'], "") + if has_line_end { "" } else { "-" };
    }
    spelled += comment;
    let folds = |line: &str| marks.starts_with('>') && !line.starts_with([' ', '\t']);
    let mut last_folds = false;
    for line in text.split('\n') {
        spelled += old.line_end;
        if !line.is_empty() {
            // Between two such lines, one line end would read as a space.
            let gap = if last_folds && folds(line) { old.line_end } else { "" };
            spelled.extend([gap, &indent, line]);
            last_folds = folds(line);
        }
    }
    spelled
}
