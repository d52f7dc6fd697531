//! The source and the edits as they were when a program was built or started, and what has changed since.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::SystemTime;

use tune_source::{Document, Id, Kind, Position};

use crate::Project;
use crate::project::{Entry, Place, SourceFile, State};

#[derive(Clone)]
pub struct Moment {
    pub time: SystemTime,
    files: HashMap<Arc<str>, Arc<SourceFile>>,
    pub edits: HashMap<Id, String>,
}

impl Moment {
    /// A moment that has passed. Of a file that was saved since, it knows nothing.
    pub fn at(time: SystemTime, edits: HashMap<Id, String>, project: &Project) -> Self {
        let files = project.files().filter(|file| file.modified() <= time);
        Self { time, files: files.map(|file| (file.name.clone(), file.clone())).collect(), edits }
    }

    pub fn now(project: &Project) -> Self {
        let edited = project.pending().into_iter().filter(|entry| entry.state == State::Edited);
        Self::at(SystemTime::now(), edited.map(|entry| (entry.id, entry.value)).collect(), project)
    }

    /// Takes in a data file that was not known at the time, unless it was saved since.
    pub fn add(&mut self, file: &Arc<SourceFile>) {
        if file.modified() <= self.time {
            self.files.entry(file.name.clone()).or_insert_with(|| file.clone());
        }
    }

    /// Takes a value to have been what it is now.
    pub fn take_value(&mut self, entry: &Entry) {
        let old = entry.place.as_ref().and_then(|place| self.place_of(place));
        self.edits.insert(old.as_ref().map_or(entry.id, Place::id), entry.value.clone());
    }

    /// Whether a value is another now.
    pub fn differs(&self, entry: &Entry) -> bool {
        self.other_value(entry).is_some()
    }

    /// What a value was, if it is another now.
    pub fn other_value(&self, entry: &Entry) -> Option<String> {
        let old = entry.place.as_ref().and_then(|place| self.place_of(place));
        let edit = self.edits.get(&old.as_ref().map_or(entry.id, Place::id));
        let literal = old.as_ref().and_then(|old| old.site().literal.as_ref().ok());
        let then = edit.or(literal.map(|literal| &literal.value)).unwrap_or(&entry.target.source);
        (!entry.target.rules().same(then, &entry.value)).then(|| then.clone())
    }

    fn place_of(&self, place: &Place) -> Option<Place> {
        let file = self.files.get(&place.file.name)?.clone();
        Some(Place { index: index_in(&file.document, place)?, file })
    }

    /// Every value that is another now.
    pub fn changed_values(&self, project: &Project) -> Vec<Entry> {
        let is_known = |file: &SourceFile| {
            self.files.get(&file.name).is_some_and(|old| Arc::ptr_eq(&old.document, &file.document))
        };
        let saved = project.files().filter(|file| project.is_build_input(file) && !is_known(file));
        let saved_ids = saved.flat_map(SourceFile::places).map(|place| place.id());
        let mut entries = project.pending();
        entries.extend(project.entries_of(self.edits.keys().copied().chain(saved_ids)));
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert(entry.id) && self.differs(entry));
        entries
    }

    /// Whether one of the Rust files that count has changed in more than its live literals.
    pub fn has_code_changed(&self, project: &Project, counts: impl Fn(&SourceFile) -> bool) -> bool {
        project.files().filter(|file| file.name.ends_with(".rs") && counts(file)).any(|new| {
            match self.files.get(&new.name) {
                Some(old) if old.is_scanned() && new.is_scanned() => !self.is_same_code(old, new, project),
                Some(old) => old.modified() != new.modified(),
                None => new.modified() > self.time,
            }
        })
    }

    fn is_same_code(&self, old: &Arc<SourceFile>, new: &Arc<SourceFile>, project: &Project) -> bool {
        if Arc::ptr_eq(&old.document, &new.document) {
            return true;
        }
        differ_only_in_literals(&old.document, &new.document)
            && old.places().zip(new.places()).all(|(old, new)| self.needs_no_build(&old, &new, project))
    }

    /// Whether a program that was compiled from the literal at `old` will have the one at `new`.
    fn needs_no_build(&self, old: &Place, new: &Place, project: &Project) -> bool {
        if old.spelling() == new.spelling() {
            return true;
        }
        let (Ok(was), Ok(is)) = (&old.site().literal, &new.site().literal) else { return false };
        // A bare string or name is part of the ids around it, and the program knows only the old ones.
        let keeps_ids =
            !old.site().is_name() && (was.kind != Kind::String || old.site().position == Position::Constant);
        let is_live = old.site().is_wrapped() || (project.is_auto(old) && keeps_ids);
        let is_compiled_in = || {
            let compiled = self.edits.get(&old.id()).unwrap_or(&was.value);
            // So is a pattern or a length.
            keeps_ids
                && !old.site().position.is_structure()
                && project.entry(new.id()).is_some_and(|now| now.is_fixed && now.value == *compiled)
        };
        (was.kind, was.suffix) == (is.kind, is.suffix) && (is_live || is_compiled_in())
    }
}

/// The index that a site has in another version of its file.
pub fn index_in(other: &Arc<Document>, place: &Place) -> Option<usize> {
    let own = &place.file.document;
    if Arc::ptr_eq(other, own) {
        return Some(place.index);
    }
    // A length or a pattern is part of its own anchor, so that finds none whose literal has changed.
    other.locate_compiled(&place.site().anchor).or_else(|| differ_only_in_literals(other, own).then_some(place.index))
}

fn differ_only_in_literals(left: &Document, right: &Document) -> bool {
    left.sites.len() == right.sites.len() && code_around_sites(left).eq(code_around_sites(right))
}

fn code_around_sites(document: &Document) -> impl Iterator<Item = &str> {
    let starts = std::iter::once(0).chain(document.sites.iter().map(|site| site.span.end));
    let ends = document.sites.iter().map(|site| site.span.start).chain([document.text.len()]);
    starts.zip(ends).map(|(start, end)| document.text.get(start..end).unwrap_or_default())
}
