//! Keeps pins and notations on their values while the source changes.

use std::collections::HashSet;

use tune_source::{Digest, Id, Kind};

use super::editing::unknown;
use super::{Entry, Plan, Project};
use crate::Error;
use crate::store::{Lock, Notation, Note, Notes, Shown};

impl Project {
    /// The notes of one file, each at its value as that is now. One whose value is gone stays as it was.
    pub(crate) fn notes(&self, file: Notes) -> Result<Vec<Note>, Error> {
        let follow = |note: Note| {
            let Some(entry) = self.entry_for(&note) else { return Some(note) };
            let now = self.note_at(&entry, note.shown.notation.clone());
            let is_outdated = file == Notes::Notations && note.call.is_some() && note.call != now.call;
            match &entry.place {
                // Half-typed text is a poor start for the next search.
                Some(place) if place.file.document.is_whole => (!is_outdated).then_some(now),
                _ => Some(Note { shown: now.shown, ..note }),
            }
        };
        Ok(file.load(&self.workspace().store_folder())?.into_iter().filter_map(follow).collect())
    }

    /// Stores where the notes are now, since each change is easier to follow than all of them together.
    pub(crate) fn follow_notes(&mut self, file: Notes) -> Result<Vec<Note>, Error> {
        let notes = self.notes(file)?;
        let place = |note: &Note| (note.shown.id, text_of(note));
        if !file.load(&self.workspace().store_folder())?.iter().map(place).eq(notes.iter().map(place)) {
            // A store that cannot be written is reported at the first edit.
            let _ = self.begin().and_then(|lock| self.save_notes(&lock, file, self.notes(file)?));
        }
        Ok(notes)
    }

    pub(crate) fn pin(&mut self, ids: &[Id], is_pinned: bool) -> Result<(), Error> {
        // A pin can outlast its value, so only a new one must be known.
        self.replace_notes(Notes::Pins, ids, if is_pinned { ids } else { &[] }, None)
    }

    pub(crate) fn choose_notation(&mut self, ids: &[Id], notation: Notation) -> Result<(), Error> {
        self.replace_notes(Notes::Notations, ids, ids, Some(notation))
    }

    /// The panel guesses a colour's notation from its numbers, and could guess another from those that `plan` writes.
    pub(super) fn note_colours(&mut self, lock: &Lock, plan: &Plan) -> Result<(), Error> {
        let mut rows: Vec<Vec<Id>> = plan.replacements.iter().map(|replacement| self.row_of(replacement.id)).collect();
        rows.dedup();
        let rows = rows.into_iter().map(|ids| self.entries_of(ids));
        let colours: Vec<Vec<Entry>> = rows.filter(|parts| may_be_colour(parts)).collect();
        if colours.is_empty() {
            return Ok(());
        }
        let mut notes = self.notes(Notes::Notations)?;
        let known: HashSet<Id> = notes.iter().map(|note| note.shown.id).collect();
        for parts in colours.iter().filter(|parts| !known.contains(&parts[0].id)) {
            let source = parts.iter().map(|part| &*part.target.source).collect::<Vec<_>>().join(" ");
            notes.push(self.note_at(&parts[0], Some(Notation { source, ..Notation::default() })));
        }
        self.save_notes(lock, Notes::Notations, notes)
    }

    /// The versions of files that notes were made against.
    pub(super) fn note_texts(&self) -> Vec<Digest> {
        let folder = self.workspace().store_folder();
        Notes::ALL.iter().flat_map(|file| file.load(&folder)).flatten().filter_map(|note| text_of(&note)).collect()
    }

    fn replace_notes(&mut self, file: Notes, old: &[Id], new: &[Id], notation: Option<Notation>) -> Result<(), Error> {
        let lock = self.begin()?;
        let mut notes = self.notes(file)?;
        notes.retain(|note| !old.contains(&note.shown.id));
        for &id in new {
            notes.push(self.note_at(&self.entry(id).ok_or_else(|| unknown(id))?, notation.clone()));
        }
        self.save_notes(&lock, file, notes)
    }

    fn save_notes(&mut self, lock: &Lock, file: Notes, mut notes: Vec<Note>) -> Result<(), Error> {
        let spots = notes.iter_mut().filter_map(|note| note.target.as_mut()?.spot.as_mut());
        self.journal.texts.keep(lock, spots.map(|spot| &mut spot.text))?;
        file.save(lock, &self.workspace().store_folder(), notes)?;
        self.sweep_texts(lock);
        Ok(())
    }

    fn note_at(&self, entry: &Entry, notation: Option<Notation>) -> Note {
        let target = entry.place.as_ref().and_then(|place| self.target(place).ok());
        let target = target.unwrap_or_else(|| entry.target.clone());
        let [file, scope, name] = [&target.file, &target.scope, &target.name].map(|text| text.to_string());
        let call = notation.as_ref().map(|_| entry.row().map_or("", |row| &row.call).to_owned());
        Note { shown: Shown { id: entry.id, file, scope, name, notation }, target: Some(target), call }
    }

    /// A likely value will do, since a note changes no number and a wrong one is plain to see.
    fn entry_for(&self, note: &Note) -> Option<Entry> {
        let id = match &note.target {
            Some(target) => self.locate(target).1.map(|place| place.id()),
            None => Some(note.shown.id),
        };
        id.and_then(|id| self.entry(id)).or_else(|| self.only_namesake(&note.shown))
    }

    /// The first value of the only row with the name that a note has.
    fn only_namesake(&self, shown: &Shown) -> Option<Entry> {
        let places = self.sources.file(&shown.file)?.places();
        let named = places.filter(|place| *place.site().name == shown.name && *place.site().scope == shown.scope);
        let mut entries = named.filter_map(|place| self.entry(place.id()));
        let first = entries.next()?;
        let row = self.row_of(first.id);
        entries.all(|other| row.contains(&other.id)).then_some(first)
    }
}

fn text_of(note: &Note) -> Option<Digest> {
    Some(note.target.as_ref()?.spot.as_ref()?.text.digest())
}

/// Three or four integers are always bytes.
fn may_be_colour(parts: &[Entry]) -> bool {
    match parts {
        [Entry { target, .. }] => {
            target.kind == Kind::Int && (target.options.color || target.literal.starts_with("0x"))
        }
        [_, _, _] | [_, _, _, _] => parts.iter().any(|part| part.target.kind == Kind::Float),
        _ => false,
    }
}
