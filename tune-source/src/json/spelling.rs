//! Spells new JSON values as the old ones were spelled.

use std::fmt::Write;

use super::catalog::SEPARATOR;
use super::{Node, Value};
use crate::{Kind, Literal};

/// A value of a data file.
pub(crate) fn value(kind: Kind, original: &str, value: &str) -> String {
    let is_plain = !original.contains(['.', 'e', 'E']);
    match kind {
        Kind::Bool => value.to_owned(),
        Kind::Char | Kind::String | Kind::Choice => string(original, value),
        Kind::Int if original.contains('.') => format!("{value}.0"),
        Kind::Int => value.to_owned(),
        Kind::Float => {
            let spelled = Literal::spell(kind, original, value, "");
            spelled.strip_suffix(".0").filter(|_| is_plain).unwrap_or(&spelled).to_owned()
        }
    }
}

fn string(original: &str, value: &str) -> String {
    // `\u0007` is an escape that any file needs, and says nothing about its author's taste.
    let is_taste = |(at, _)| original.as_bytes().get(at + 2..at + 5).is_some_and(|digits| digits >= b"008".as_slice());
    let ascii_only = original.is_ascii() && original.match_indices("\\u").any(is_taste);
    let mut spelled = String::from('"');
    for character in value.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => spelled.extend(character.escape_default()),
            _ if crate::literal::is_hidden(character) || (ascii_only && !character.is_ascii()) => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    let _ = write!(spelled, "\\u{unit:04x}");
                }
            }
            _ => spelled.push(character),
        }
    }
    spelled + "\""
}

/// The value of a catalog's key. The variants that stay keep their bytes, and so does their layout.
pub(crate) fn variants(original: &str, value: &str) -> String {
    let new: Vec<&str> = value.split(SEPARATOR).collect();
    let (old, is_list) = match super::parse(original) {
        Ok(Node { value: Value::Array(items), .. }) => (items, true),
        other => (other.into_iter().collect(), false),
    };
    let holds = |node: &Node<'_>, text: &str| matches!(&node.value, Value::String(old) if old == text);
    let spell = |text: &str| match old.iter().find(|node| holds(node, text)) {
        Some(node) => original[node.span.clone()].to_owned(),
        None => string(original, text),
    };
    let Some((first, last)) = old.first().zip(old.last()).filter(|_| is_list) else {
        let joined = new.iter().map(|text| spell(text)).collect::<Vec<_>>().join(", ");
        return if is_list || new.len() > 1 { format!("[{joined}]") } else { joined };
    };

    let gap = |index: usize| &original[index.checked_sub(1).map_or(1, |it| old[it].span.end)..old[index].span.start];
    let last_gap = gap(old.len() - 1);
    let indent = &last_gap[last_gap.trim_end().len()..];
    let new_gap = format!(",{}", if indent.is_empty() && old.len() == 1 { " " } else { indent });
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(node, text)| holds(node, text)).count();
    let mut spelled = original[..first.span.start].to_owned();
    for (index, text) in new.iter().enumerate() {
        // A gap may hold a comment, so it stays with the variant that it stood before.
        let was = match new.len() - index {
            from_end if from_end <= same_end => Some(old.len() - from_end),
            _ => Some(index).filter(|&index| index < old.len() - same_end),
        };
        if index > 0 {
            spelled += was.filter(|&was| was > 0).map_or(&*new_gap, gap);
        }
        spelled += &spell(text);
    }
    spelled + &original[last.span.end..]
}

/// A member for a key that a catalog lacks, laid out like the last one that it has.
pub(crate) fn new_member(last_line: Option<&str>, key: &str, value: &str, line_end: &str) -> String {
    let lead = match last_line {
        Some(line) if line.trim_start().starts_with('{') => " ".to_owned(),
        Some(line) => format!("{line_end}{}", &line[..line.len() - line.trim_start().len()]),
        None => format!("{line_end}  "),
    };
    format!(",{lead}{}: {}", string("", key), variants("", value))
}
