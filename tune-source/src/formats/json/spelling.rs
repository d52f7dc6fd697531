//! Spells new JSON values as the old ones were spelled.

use std::fmt::Write;

use crate::{Kind, Literal};

/// A value of a data file.
pub(super) fn value(kind: Kind, original: &str, value: &str) -> String {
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

pub(super) fn string(original: &str, value: &str) -> String {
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
