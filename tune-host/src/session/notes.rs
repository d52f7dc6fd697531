//! The pins and the notations, as the panels are sent them.

use super::state::{Session, ShownNotes};
use crate::api::Written;
use crate::store::{Notes, Shown};
use crate::{Error, Project};

impl Session {
    pub fn notes(&mut self) -> ShownNotes {
        let project = &mut self.project;
        let mut list = |file| {
            let notes = project.follow_notes(file).unwrap_or_default();
            Written::new(&notes.into_iter().map(|note| note.shown).collect::<Vec<Shown>>())
        };
        let find = || ShownNotes { pins: list(Notes::Pins), notations: list(Notes::Notations) };
        self.notes.get_or_insert_with(find).clone()
    }

    pub fn change_notes(&mut self, change: impl FnOnce(&mut Project) -> Result<(), Error>) -> Result<(), Error> {
        self.notes = None;
        self.feed.status_changed();
        change(&mut self.project)
    }
}
