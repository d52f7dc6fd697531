//! `.tune/auto.json` and `.tune/fixed.json`: the bare literals that the last `--auto` build offers for tuning.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use tune_source::Id;

use super::spelled::Spelled;
use super::{Lock, cache};
use crate::Error;

/// Which of the two lists.
#[derive(Clone, Copy, Debug)]
pub enum List {
    /// The literals that it made live.
    Live,
    /// Those that had to stay constant, whose edits are compiled in.
    Fixed,
}

impl List {
    fn file_name(self) -> &'static str {
        match self {
            Self::Live => "auto.json",
            Self::Fixed => "fixed.json",
        }
    }
}

/// The ids of each file's literals.
#[derive(Debug, Default)]
pub struct Listed(pub HashMap<String, HashSet<Id>>);

impl Listed {
    /// Reads a list of the store at `folder`.
    pub fn load(folder: &Path, list: List) -> Self {
        Self(cache::load(&folder.join(list.file_name()), |ids: String| HashSet::read(&ids).unwrap_or_default()))
    }

    /// Replaces a list in the store at `folder`.
    pub fn save(&self, lock: &Lock, folder: &Path, list: List) -> Result<(), Error> {
        cache::save(lock, &folder.join(list.file_name()), &self.0, Spelled::spell)
    }

    /// Adds ids to a file's list in the store at `folder`.
    pub(crate) fn add(lock: &Lock, folder: &Path, list: List, file: &str, ids: &[Id]) -> Result<(), Error> {
        let mut listed = Self::load(folder, list);
        listed.0.entry(file.to_owned()).or_default().extend(ids);
        listed.save(lock, folder, list)
    }

    pub(crate) fn contains(&self, file: &str, id: Id) -> bool {
        self.0.get(file).is_some_and(|ids| ids.contains(&id))
    }
}
