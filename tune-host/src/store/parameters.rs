//! `.tune/parameters.json`: the names of the parameters that literals are passed to, as the last `--auto` build found them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Lock, cache};
use crate::Error;

const NAME: &str = "parameters.json";

/// The parameters of each call, by [its key](crate::captions). A name that is not known is empty.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameters(pub HashMap<String, Vec<String>>);

impl Parameters {
    /// Those of the last `--auto` build, or none.
    pub fn load(folder: &Path) -> Self {
        Self(cache::load(&folder.join(NAME), |names| names))
    }

    /// Replaces those in the store at `folder`.
    pub fn save(&self, lock: &Lock, folder: &Path) -> Result<(), Error> {
        cache::save(lock, &folder.join(NAME), &self.0, |names| names)
    }

    pub(crate) fn of(&self, key: &str) -> Option<&Vec<String>> {
        self.0.get(key)
    }

    /// Adds a declaration. Of several with one key, only the names that they share stay.
    pub fn add(&mut self, key: String, names: Vec<String>) {
        match self.0.entry(key) {
            Entry::Vacant(vacant) => drop(vacant.insert(names)),
            Entry::Occupied(mut known) => {
                for (known, name) in known.get_mut().iter_mut().zip(names) {
                    if *known != name {
                        known.clear();
                    }
                }
            }
        }
    }
}
