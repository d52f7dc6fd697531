//! What a project knows about the JSON files that programs load.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use tune_source::{Document, Format, Id, json};

use super::sources::Look;
use super::{Project, SourceFile};
use crate::Error;
use crate::store::{Edit, Loaded, Record, Target};

/// Why the program does not read a data file as it is saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The error, with its place.
    pub reason: String,
    /// The text that the program goes on reading.
    pub last_good: Arc<str>,
}

/// Which JSON files are catalogs.
#[derive(Debug, Default)]
pub(super) struct Catalogs {
    /// For each, the keys that are listed even if the file lacks them.
    wanted: HashMap<Arc<str>, HashSet<Arc<str>>>,
    /// Those that must be scanned again, although their text is the same.
    pub outdated: HashSet<Arc<str>>,
}

impl Catalogs {
    fn enter(&mut self, name: &Arc<str>, missing: Option<&Arc<str>>) {
        let is_new = !self.wanted.contains_key(name);
        let wanted = self.wanted.entry(name.clone()).or_default();
        if missing.is_some_and(|key| wanted.insert(key.clone())) || is_new {
            self.outdated.insert(name.clone());
        }
    }

    /// Makes sure that the next scan of its file can find a remembered site.
    pub fn expect(&mut self, target: &Target) {
        if target.format == Format::Catalog {
            self.enter(&target.file, target.literal.is_empty().then_some(&target.name));
        }
    }

    pub fn scan(&self, name: &str, text: String) -> Result<Document, String> {
        match self.wanted.get(name) {
            Some(wanted) if json::is_json(name) => Document::catalog(text, wanted.iter().cloned().collect()),
            _ if json::is_json(name) => Document::data(text),
            _ => Document::rust(text),
        }
    }
}

impl Project {
    /// Lists the values of a file that this process has loaded, if it is JSON and the user's own.
    /// A catalog also gets an entry for each key in `missing`.
    pub fn adopt_data(&mut self, real: &Path, format: Format, missing: &[Arc<str>]) -> Option<Arc<SourceFile>> {
        let name: Arc<str> = self.workspace.name_of(real).into();
        if !json::is_json(&name) || !self.owns(real) {
            return None;
        }
        if format == Format::Catalog {
            self.catalogs.enter(&name, None);
            missing.iter().for_each(|key| self.catalogs.enter(&name, Some(key)));
        }
        self.load(&name, Look::Text, true);
        self.place_touched();
        self.file_at(real).cloned()
    }

    /// Goes on showing a data file's last good text while a program refuses the saved one, or stops.
    pub fn set_refusal(&mut self, real: &Path, refusal: Option<Refusal>) {
        if self.refusals.get(real) != refusal.as_ref() {
            match refusal {
                Some(refusal) => self.refusals.insert(real.to_owned(), refusal),
                None => self.refusals.remove(real),
            };
            self.reload([real]);
        }
    }

    /// Takes edits out of force, each given with its value and the reason. They stay as conflicts
    /// until they are set again.
    pub fn flag(&mut self, refused: &[(Id, String, String)]) -> Result<(), Error> {
        let lock = self.begin()?;
        let put = refused.iter().filter_map(|(id, value, reason)| {
            let (edit, _) = self.pending_edit(*id).filter(|(edit, _)| edit.value == *value)?;
            Some((self.placements.key_of(*id)?, Edit { doubt: Some(reason.clone()), ..edit.clone() }))
        });
        let record = Record { put: put.collect(), ..Record::default() };
        self.commit(&lock, record)
    }

    /// The names of the user's files that some program has loaded.
    pub(super) fn loaded_files(&mut self) -> Vec<Arc<str>> {
        let mut names = Vec::new();
        for (name, format) in Loaded::read(&self.workspace).0 {
            let (name, real) = (Arc::from(&*name), self.workspace.path_of(&name).canonicalize());
            if real.is_ok_and(|real| self.owns(&real)) {
                if format == Format::Catalog {
                    self.catalogs.enter(&name, None);
                }
                names.push(name);
            }
        }
        names
    }
}
