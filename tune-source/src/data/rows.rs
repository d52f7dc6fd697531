//! Tells which arrays and records are colours or vectors, and so share a row.

use std::sync::Arc;

use super::{Node, Value};
use crate::Row;

const FIELD_SETS: [&[&str]; 8] = [
    &["x", "y"],
    &["x", "y", "z"],
    &["x", "y", "z", "w"],
    &["r", "g", "b"],
    &["r", "g", "b", "a"],
    &["red", "green", "blue"],
    &["red", "green", "blue", "alpha"],
    &["red", "green", "blue", "a"],
];
const COLOR_WORDS: [&str; 9] = ["color", "colour", "tint", "rgb", "rgba", "srgb", "srgba", "hsla", "hsl"];
const VECTOR_WORDS: [&str; 18] = [
    "vec",
    "ivec",
    "uvec",
    "vector",
    "point",
    "pos",
    "position",
    "size",
    "offset",
    "translation",
    "scale",
    "velocity",
    "direction",
    "origin",
    "anchor",
    "center",
    "centre",
    "gravity",
];

/// The rows of a node's numbers, in their order. `key` is the nearest key above it, `type_name` the
/// name that the file gives it, and `first` what the rows are to have as theirs.
pub(super) fn of(node: &Node<'_>, path: &str, key: &str, type_name: &str, first: usize) -> Option<Vec<Row>> {
    let is_number = |node: &Node<'_>| matches!(node.value, Value::Number(_));
    let (call, parts): (&str, Vec<String>) = match &node.value {
        Value::Array(items) if (2..=4).contains(&items.len()) && items.iter().all(is_number) => {
            (call_of(key, type_name, items.len())?, (0..items.len()).map(|index| index.to_string()).collect())
        }
        Value::Object(members) if members.len() <= 4 && members.iter().all(|member| is_number(&member.node)) => {
            let has = |field: &&str| members.iter().any(|member| member.key == *field);
            let fields = FIELD_SETS.iter().find(|fields| fields.len() == members.len() && fields.iter().all(has))?;
            let call = if fields[0] == "x" { "vec" } else { type_name };
            (call, members.iter().map(|member| member.key.to_string()).collect())
        }
        _ => return None,
    };
    let (name, call) = (Arc::<str>::from(if path.is_empty() { "value" } else { path }), Arc::<str>::from(call));
    Some(parts.into_iter().map(|part| Row { first, name: name.clone(), part, call: call.clone() }).collect())
}

/// What the panel takes an array for. A colour's own type may also give its space, as `Hsla` does.
fn call_of<'a>(key: &str, type_name: &'a str, length: usize) -> Option<&'a str> {
    if length > 2 && has_word(type_name, &COLOR_WORDS) {
        Some(type_name)
    } else if length > 2 && has_word(key, &COLOR_WORDS) {
        Some("color")
    } else if has_word(type_name, &VECTOR_WORDS) || has_word(key, &VECTOR_WORDS) {
        Some("vec")
    } else {
        None
    }
}

/// Whether `sky_colors`, `skyColor` or `Vec2` has one of these words.
fn has_word(name: &str, words: &[&str]) -> bool {
    // This runs unoptimised for each short array, so it makes no string.
    let (name, mut start, mut end) = (name.as_bytes(), 0, 1);
    while end <= name.len() {
        let is_letter = name[end - 1].is_ascii_alphabetic();
        let goes_on = end < name.len()
            && (name[end].is_ascii_lowercase()
                || (name[end].is_ascii_uppercase() && name[end - 1].is_ascii_uppercase()));
        if is_letter && !goes_on && is_among(&name[start..end], words) {
            return true;
        }
        if !is_letter || !goes_on {
            start = end;
        }
        end += 1;
    }
    false
}

fn is_among(word: &[u8], words: &[&str]) -> bool {
    let singular = if let [rest @ .., b's' | b'S'] = word { rest } else { word };
    let mut rest = words;
    while let [known, later @ ..] = rest {
        let known = known.as_bytes();
        if (known.len() == word.len() || known.len() == singular.len())
            && known.eq_ignore_ascii_case(&word[..known.len()])
        {
            return true;
        }
        rest = later;
    }
    false
}
