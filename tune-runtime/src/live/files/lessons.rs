//! What a type showed of itself while it read a file: the values' types, and the keys that it passed over.

use std::collections::HashSet;
use std::path::Path;

use tune_agent::message::TypeNotes;
use tune_source::data::{self, Value};
use tune_source::{Digest, Type};

use crate::loading::{Asked, Followed};

/// A file that is shared with another program can have any number of ignored keys.
const MAX_REPORTS: usize = 20;

pub fn type_notes(followed: &Followed<'_>, digest: Digest) -> TypeNotes {
    let mut notes =
        TypeNotes { digest: digest.to_string(), types: Vec::new(), choices: Vec::new(), ignored: Vec::new() };
    for (step, node) in followed.steps.iter().zip(&followed.nodes) {
        let Some(node) = node else { continue };
        let content = node.content();
        let offset = content.span.start as u32;
        match (step.asked, &content.value) {
            // YAML's `1.10` and `true` are text to a type that asks for text.
            (Asked::Type(ty), Value::Number(_)) | (Asked::Type(ty @ Type::Str), Value::Bool(_)) => {
                notes.types.push((offset, ty.name().to_owned()));
            }
            (Asked::UnitVariant(variants), Value::String(_)) => {
                notes.choices.push((offset, variants.iter().map(|&variant| variant.to_owned()).collect()));
            }
            (Asked::Nothing, _) => notes.ignored.push(node.span.start as u32),
            _ => {}
        }
    }
    notes
}

/// Gives a message for each ignored key, usually a typo, that is not in `reported`, and adds it there.
pub fn ignored_keys(followed: &Followed<'_>, name: &Path, text: &str, reported: &mut HashSet<String>) -> Vec<String> {
    let mut messages = Vec::new();
    for (index, step) in followed.steps.iter().enumerate() {
        if !matches!(step.asked, Asked::Nothing) || followed.nodes[index].is_none() || reported.len() == MAX_REPORTS {
            continue;
        }
        let path = followed.path(index);
        let key = path.rsplit('.').next().unwrap_or_default();
        // One typo in every element is one typo.
        if data::is_comment_key(key) || !reported.insert(path.replace(|c: char| c.is_ascii_digit(), "")) {
            continue;
        }
        let fields = if let Asked::Struct(fields) = followed.steps[step.parent].asked { fields } else { &[] };
        let (line, column) = data::position(text, followed.offset(index));
        let hint = tune_source::nearest(key, fields.iter().copied()).map(|field| format!("; did you mean `{field}`?"));
        let hint = hint.unwrap_or_default();
        messages.push(format!("{}:{line}:{column}: the program ignores `{path}`{hint}", name.display()));
    }
    messages
}
