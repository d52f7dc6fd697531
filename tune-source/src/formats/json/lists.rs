//! Spells the variants of a catalog's key. Those that stay keep their bytes and their comments.

use super::spelling::string;
use crate::data::variants::{NO_TEXT, SEPARATOR, origins};
use crate::data::{Node, Value};
use crate::formats::Old;

/// What stands between two variants, or between one and a bracket.
#[derive(Clone, Copy, Default)]
struct Gap<'a> {
    has_comma: bool,
    /// These two belong to the variant before it: a comment on its line, on either side of its comma.
    before_comma: &'a str,
    after_comma: &'a str,
    /// This belongs to the next: the line end, any comments above it, and its indent.
    lead: &'a str,
}

pub(super) fn variants(old: Old<'_>, value: &str) -> String {
    if value == NO_TEXT {
        return "null".to_owned();
    }
    let original = old.spelling;
    let new: Vec<&str> = value.split(SEPARATOR).collect();
    let (items, is_list) = match super::parse(original) {
        Ok(Node { value: Value::Array(items), .. }) => (items, true),
        other => (other.into_iter().collect(), false),
    };
    let spell = |text: &str| match items.iter().find(|item| item.as_str() == Some(text)) {
        Some(item) => original[item.span.clone()].to_owned(),
        None => string(original, text),
    };
    if !is_list || items.is_empty() {
        let joined = new.iter().map(|text| spell(text)).collect::<Vec<_>>().join(", ");
        return if is_list || new.len() > 1 { format!("[{joined}]") } else { joined };
    }

    let starts = std::iter::once(1).chain(items.iter().map(|item| item.span.end));
    let ends = items.iter().map(|item| item.span.start).chain([original.len() - 1]);
    let gaps: Vec<Gap<'_>> = starts.zip(ends).map(|(start, end)| Gap::of(&original[start..end])).collect();
    let (opening, closing) = (gaps[0], gaps[items.len()]);
    let usual_lead = match blank_end(gaps[items.len() - 1].lead) {
        "" if items.len() == 1 => " ",
        blank => blank,
    };

    let texts: Vec<&str> = items.iter().map(|item| item.as_str().unwrap_or_default()).collect();
    let mut spelled = format!("[{}", opening.after_comma);
    let mut previous = opening;
    for (index, (text, origin)) in new.iter().zip(origins(&texts, &new)).enumerate() {
        let lead = match origin {
            Some(origin) if (origin == 0) == (index == 0) || !gaps[origin].lead.trim().is_empty() => gaps[origin].lead,
            _ if index == 0 => blank_end(opening.lead),
            _ => usual_lead,
        };
        previous.add_lead(&mut spelled, lead, old.line_end);
        previous = origin.map(|origin| gaps[origin + 1]).unwrap_or_default();
        let comma = if index + 1 < new.len() || closing.has_comma { "," } else { "" };
        spelled.extend([&spell(text), previous.before_comma, comma, previous.after_comma]);
    }
    previous.add_lead(&mut spelled, closing.lead, old.line_end);
    spelled + "]"
}

impl<'a> Gap<'a> {
    fn of(text: &'a str) -> Self {
        let comma = find_outside_comments(text, ',');
        let (before_comma, rest) = comma.map_or(("", text), |comma| (&text[..comma], &text[comma + 1..]));
        let own_line = match find_outside_comments(rest, '\n') {
            Some(end) => rest[..end].trim_end_matches('\r').len(),
            None if comma.is_none() && text.starts_with([' ', '/']) => rest.trim_end().len(),
            None => 0,
        };
        let (after_comma, lead) = rest.split_at(own_line);
        Self { has_comma: comma.is_some(), before_comma, after_comma, lead }
    }

    /// Ends this gap with `lead`, which a comment must not swallow.
    fn add_lead(self, spelled: &mut String, lead: &str, line_end: &str) {
        if self.after_comma.contains("//") && !lead.starts_with(['\r', '\n']) {
            spelled.push_str(line_end);
        }
        spelled.push_str(lead);
    }
}

fn blank_end(text: &str) -> &str {
    &text[text.trim_end().len()..]
}

/// `gap` holds only blanks, comments and a comma.
fn find_outside_comments(gap: &str, wanted: char) -> Option<usize> {
    let mut offset = 0;
    while let Some(next) = gap[offset..].chars().next() {
        let rest = &gap[offset..];
        offset += match rest.as_bytes() {
            _ if next == wanted => return Some(offset),
            [b'/', b'/', ..] => rest.find('\n')?,
            [b'/', b'*', ..] => rest[2..].find("*/")? + 4,
            _ => next.len_utf8(),
        };
    }
    None
}
