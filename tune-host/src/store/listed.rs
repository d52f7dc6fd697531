//! `.tune/auto.json`: the bare literals that the last `--auto` build made live.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use tune_source::Id;

use super::spelled::Spelled;
use super::{Lock, cache};
use crate::Error;

const NAME: &str = "auto.json";

/// The ids of each file's live literals.
#[derive(Debug, Default)]
pub struct Listed(pub HashMap<String, HashSet<Id>>);

impl Listed {
    pub(crate) fn load(folder: &Path) -> Self {
        Self(cache::load(&folder.join(NAME), |ids: String| HashSet::read(&ids).unwrap_or_default()))
    }

    /// Replaces the list in the store at `folder`.
    pub fn save(&self, lock: &Lock, folder: &Path) -> Result<(), Error> {
        cache::save(lock, &folder.join(NAME), &self.0, Spelled::spell)
    }

    /// Adds ids to a file's list in the store at `folder`.
    pub(crate) fn add(lock: &Lock, folder: &Path, file: &str, ids: &[Id]) -> Result<(), Error> {
        let mut listed = Self::load(folder);
        listed.0.entry(file.to_owned()).or_default().extend(ids);
        listed.save(lock, folder)
    }

    pub(crate) fn contains(&self, file: &str, id: Id) -> bool {
        self.0.get(file).is_some_and(|ids| ids.contains(&id))
    }
}
