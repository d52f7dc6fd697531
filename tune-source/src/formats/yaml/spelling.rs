//! Spells new YAML scalars in the style of the old ones, where that style can hold them.

use std::fmt::Write;

use crate::formats::{Old, indent_of};
use crate::literal::is_hidden;

pub(super) fn boolean(original: &str, value: &str) -> String {
    match original {
        "TRUE" | "FALSE" => value.to_uppercase(),
        "True" | "False" => value.replacen('t', "T", 1).replacen('f', "F", 1),
        _ => value.to_owned(),
    }
}

pub(super) fn string(old: Old<'_>, value: &str) -> String {
    match old.spelling.as_bytes().first() {
        Some(b'|' | b'>') => block(old, value),
        Some(b'\'') if !value.contains(needs_escape) => format!("'{}'", value.replace('\'', "''")),
        Some(b'"' | b'\'') => quoted(value),
        _ if can_be_plain(old.spelling, value) => value.to_owned(),
        _ => quoted(value),
    }
}

fn needs_escape(letter: char) -> bool {
    is_hidden(letter) || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// A comma ends a plain scalar inside brackets, so it is safe only where the old one had one.
fn can_be_plain(original: &str, value: &str) -> bool {
    let is_safe = |letter: char| letter.is_alphanumeric() || " _-./'!()".contains(letter);
    // Older readers of YAML take these for bools.
    let is_old_bool = ["y", "n", "yes", "no", "on", "off"].iter().any(|word| word.eq_ignore_ascii_case(value));
    value.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | '/'))
        && !value.ends_with(' ')
        && value.chars().all(|letter| is_safe(letter) || (letter == ',' && original.contains(',')))
        && super::not_text(value).is_none()
        && !is_old_bool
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

/// Keeps the indent, and any comment beside the `|` or `>`.
fn block(old: Old<'_>, value: &str) -> String {
    let mut old_lines = old.spelling.lines();
    let header = old_lines.next().unwrap_or_default();
    let (marks, comment) = header.split_at(header.find([' ', '\t']).unwrap_or(header.len()));
    let indent = old_lines.find(|line| !line.trim().is_empty()).map_or("", indent_of);

    let (text, keeps_line_end) = value.strip_suffix('\n').map_or((value, false), |text| (text, true));
    let has_plain_indent = marks[1..].chars().all(|mark| mark == '-') && !indent.is_empty() && !indent.contains('\t');
    let is_visible = text.starts_with(|first: char| !first.is_whitespace())
        && text.ends_with(|last: char| !last.is_whitespace())
        && !text.contains(|letter| letter != '\n' && needs_escape(letter));
    if !has_plain_indent || !is_visible || (keeps_line_end && old.ends_file) {
        return quoted(value) + comment;
    }
    let style = if text.contains('\n') { "|" } else { &marks[..1] };
    let mut spelled = format!("{style}{}{comment}", if keeps_line_end { "" } else { "-" });
    for line in text.split('\n') {
        spelled.extend([old.line_end, if line.is_empty() { "" } else { indent }, line]);
    }
    spelled
}
