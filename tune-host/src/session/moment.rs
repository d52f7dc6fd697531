//! The source and the edits as they were when a program was built or started, and what has changed since.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use tune_source::Id;

use crate::Project;
use crate::project::{Entry, Place, SourceFile, State};

pub struct Moment {
    pub time: SystemTime,
    files: HashMap<Arc<str>, Arc<SourceFile>>,
    edits: HashMap<Id, String>,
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

    /// Whether a value is another now.
    pub fn differs(&self, entry: &Entry) -> bool {
        let old = entry.place.as_ref().and_then(|place| self.place_of(place));
        let edit = self.edits.get(&old.as_ref().map_or(entry.id, Place::id));
        let literal = old.as_ref().and_then(|old| old.site().literal.as_ref().ok());
        let then = edit.or(literal.map(|literal| &literal.value)).unwrap_or(&entry.target.source);
        !entry.target.rules().same(then, &entry.value)
    }

    fn place_of(&self, place: &Place) -> Option<Place> {
        let file = self.files.get(&place.file.name)?.clone();
        if Arc::ptr_eq(&file.document, &place.file.document) {
            return Some(Place { file, index: place.index });
        }
        Some(Place { index: file.document.locate_compiled(&place.site().anchor)?, file })
    }

    /// Every value that is another now.
    pub fn changed_values(&self, project: &Project) -> Vec<Entry> {
        let is_known = |file: &SourceFile| {
            self.files.get(&file.name).is_some_and(|old| Arc::ptr_eq(&old.document, &file.document))
        };
        let saved = project.files().filter(|file| file.name.ends_with(".rs") && !is_known(file));
        let saved_ids = saved.flat_map(SourceFile::places).map(|place| place.id());
        let mut entries = project.pending();
        entries.extend(project.entries_of(self.edits.keys().copied().chain(saved_ids)));
        entries.retain(|entry| self.differs(entry));
        entries
    }

    /// Whether a Rust file has changed in more than its live literals.
    pub fn has_code_changed(&self, project: &Project) -> bool {
        project.files().filter(|file| file.name.ends_with(".rs")).any(|new| match self.files.get(&new.name) {
            Some(old) if old.is_scanned() && new.is_scanned() => !self.is_same_code(old, new, project),
            Some(old) => old.modified() != new.modified(),
            None => new.modified() > self.time,
        })
    }

    fn is_same_code(&self, old: &Arc<SourceFile>, new: &Arc<SourceFile>, project: &Project) -> bool {
        if Arc::ptr_eq(&old.document, &new.document) {
            return true;
        }
        code_around_sites(old) == code_around_sites(new)
            && old.places().zip(new.places()).all(|(old, new)| self.needs_no_build(&old, &new, project))
    }

    /// Whether a program that was compiled from the literal at `old` will have the one at `new`.
    fn needs_no_build(&self, old: &Place, new: &Place, project: &Project) -> bool {
        if old.spelling() == new.spelling() {
            return true;
        }
        let (Ok(was), Ok(is)) = (&old.site().literal, &new.site().literal) else { return false };
        let is_live = old.site().is_wrapped() || project.is_auto(old);
        // A pattern or a length is part of the ids around it, and the program knows only the old ones.
        let is_compiled_in = self.edits.get(&old.id()) == Some(&is.value) && !old.site().position.is_structure();
        (was.kind, was.suffix) == (is.kind, is.suffix) && (is_live || is_compiled_in)
    }
}

fn code_around_sites(file: &SourceFile) -> Vec<&str> {
    let text = &file.document.text;
    let mut pieces = Vec::new();
    let mut start = 0;
    for site in &file.document.sites {
        pieces.push(text.get(start..site.span.start).unwrap_or_default());
        start = site.span.end;
    }
    pieces.push(&text[start..]);
    pieces
}
