//! What a type showed of itself while it read a file: the values' types, and the keys that it passed over.

use std::any::TypeId;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use tune_agent::message::TypeNotes;
use tune_agent::{Landing, is_live};
use tune_source::data::{self, Node, Value};
use tune_source::{Digest, Type};

use super::building::Reader;
use super::file::File;
use crate::loading::{Asked, Followed, LoadError, Trace};

/// A file that is shared with another program can have any number of ignored keys.
const MAX_REPORTS: usize = 20;

#[derive(Default)]
pub struct Lessons {
    /// The types that have read the latest text.
    noted: HashSet<TypeId>,
    /// The ways that types took through texts, until the host has been told of them.
    traces: Vec<(Arc<str>, Trace)>,
    /// The ignored keys that were reported.
    reported: HashSet<String>,
    /// The entries that were passed over in the latest text, and so have been reported.
    skipped: Vec<LoadError>,
}

impl Lessons {
    /// Has every type noted again.
    pub fn start_text(&mut self) {
        self.noted.clear();
    }

    /// [`File::build`], which also notes the way that each new type takes.
    pub fn build(
        &mut self,
        file: &File,
        readers: &[Arc<dyn Reader>],
        text: &Arc<str>,
    ) -> Result<Vec<Landing>, LoadError> {
        let (input, mut landings, mut traces) = (file.input(text), Vec::new(), Vec::new());
        for reader in readers {
            let mut trace = Trace::default();
            landings.push(input.build(&file.id.name, |input| reader.clone().prepare(input, &mut trace))?);
            if is_live() && self.noted.insert(reader.makes()) {
                traces.push((text.clone(), trace));
            }
        }
        self.traces.append(&mut traces);
        Ok(landings)
    }

    /// Tells the host what the types asked for, and gives the messages about what they passed over.
    /// This takes another scan, so the new values land first.
    pub fn learn(&mut self, file: &File) -> Vec<String> {
        let mut messages = Vec::new();
        for (text, trace) in std::mem::take(&mut self.traces) {
            // An entry that has only moved to another line is no news.
            let is_known =
                |new: &LoadError| self.skipped.iter().any(|old| old.field() == new.field() && old.reason == new.reason);
            let news = trace.skipped.iter().filter(|new| !is_known(new)).take(MAX_REPORTS);
            messages.extend(news.map(|new| format!("{new}; the rest of the file is used")));
            self.skipped.clone_from(&trace.skipped);
            let input = file.input(&text);
            let Ok(root) = input.tree() else { continue };
            let followed = trace.follow(root);
            messages.extend(ignored_keys(&followed, &file.id.name, &text, &mut self.reported));
            let notes = type_notes(&followed, Digest::of(&text));
            file.tell_host(|report| {
                report.notes.retain(|older| older.digest == notes.digest);
                report.notes.push(notes);
            });
        }
        messages
    }
}

fn type_notes(followed: &Followed<'_>, digest: Digest) -> TypeNotes {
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
            (Asked::Nothing, _) => add_values(node, &mut notes.ignored),
            _ => {}
        }
    }
    notes
}

/// Adds where each value in `node` starts.
fn add_values(node: &Node<'_>, starts: &mut Vec<u32>) {
    match &node.value {
        Value::Array(items) => items.iter().for_each(|item| add_values(item, starts)),
        Value::Object(members) => members.iter().for_each(|member| add_values(&member.node, starts)),
        Value::Named(_, inner) => add_values(inner, starts),
        _ => starts.push(node.span.start as u32),
    }
}

/// Gives a message for each ignored key, usually a typo, that is not in `reported`, and adds it there.
fn ignored_keys(followed: &Followed<'_>, name: &Path, text: &str, reported: &mut HashSet<String>) -> Vec<String> {
    let mut messages = Vec::new();
    for (index, step) in followed.steps.iter().enumerate() {
        if !matches!(step.asked, Asked::Nothing) || followed.nodes[index].is_none() || reported.len() == MAX_REPORTS {
            continue;
        }
        let path = followed.path(index);
        let key = path.rsplit('.').next().unwrap_or_default();
        // A type that passes over the whole file has no typo, and one typo in every element is one typo.
        if path.is_empty()
            || data::is_comment_key(key)
            || !reported.insert(path.replace(|c: char| c.is_ascii_digit(), ""))
        {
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
