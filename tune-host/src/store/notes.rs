//! What the panel keeps about a value beside its edit: its pin, and how its colour is read.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tune_source::Id;

use super::{Lock, Row, Target, line, spelled};
use crate::{Error, files};

/// Format 1 lacks `site` and `call`.
const FORMAT: u64 = 2;
/// Nobody removes the note of a value that has gone, so the oldest give way.
const MAX_NOTES: usize = 1000;

/// One file of notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notes {
    /// The values that are pinned to the top of the panel.
    Pins,
    /// How colours are read, where the source does not settle it.
    Notations,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub shown: Shown,
    /// Its site, which is followed as an edit's is.
    pub target: Option<Target>,
    /// What took the value's row, such as `Color::rgb`. A notation holds only while that stays.
    pub call: Option<String>,
}

/// A note as the HTTP API has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shown {
    #[serde(with = "spelled")]
    pub id: Id,
    pub file: String,
    pub scope: String,
    pub name: String,
    #[serde(flatten)]
    pub notation: Option<Notation>,
}

/// Only the panel reads these texts. The first two are empty unless the user has chosen a notation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Notation {
    pub notation: String,
    pub shape: String,
    /// The colour's numbers before Apply changed them.
    pub source: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    shown: Shown,
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    site: Option<Row>,
}

impl Notes {
    pub const ALL: [Self; 2] = [Self::Pins, Self::Notations];

    /// Oldest first. A damaged file counts as empty.
    pub fn load(self, folder: &Path) -> Result<Vec<Note>, Error> {
        let path = self.path(folder);
        let bytes = match std::fs::read(&path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            bytes => bytes.map_err(Error::io("read", &path))?,
        };
        let file: Value = line::parse(&bytes).unwrap_or_default();
        if file["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return Err(Error::Failed(format!("{} is from a newer version of tune", path.display())));
        }
        let stored = file[self.name()].as_array().into_iter().flatten().flat_map(Stored::deserialize);
        let note = |Stored { shown, call, site }| Note { shown, call, target: site.map(Row::into_target) };
        Ok(stored.map(note).collect())
    }

    pub fn save(self, _: &Lock, folder: &Path, mut notes: Vec<Note>) -> Result<(), Error> {
        // What the user has chosen outlasts what Apply has noted.
        notes.sort_by_key(|note| note.shown.notation.as_ref().is_none_or(|it| !it.notation.is_empty()));
        let kept = notes.drain(notes.len().saturating_sub(MAX_NOTES)..);
        let store = |Note { shown, call, target }| Stored { shown, call, site: target.as_ref().map(Row::of_target) };
        let text = json!({ "format": FORMAT, self.name(): kept.map(store).collect::<Vec<_>>() }).to_string();
        let path = self.path(folder);
        files::write(&path, &text).map_err(Error::io("write", &path))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Pins => "pins",
            Self::Notations => "notations",
        }
    }

    fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.json", self.name()))
    }
}
