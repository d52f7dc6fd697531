//! `.tune/seen.json`: the types that running programs have learned, for use when none runs.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tune_source::{Id, Type};

use super::{Lock, cache, spelled};
use crate::Error;

const NAME: &str = "seen.json";

/// For each file, its sites that were read.
#[derive(Debug, Default)]
pub(crate) struct Seen(pub HashMap<String, HashMap<Id, Sighting>>);

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sighting {
    #[serde(with = "spelled")]
    pub types: Vec<Type>,
    /// If it names a variant of an enum, all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
}

impl Seen {
    pub fn load(folder: &Path) -> Self {
        Self(cache::load(&folder.join(NAME), |sites: HashMap<String, Sighting>| {
            sites.into_iter().filter_map(|(id, sighting)| Some((id.parse().ok()?, sighting))).collect()
        }))
    }

    pub fn save(&self, lock: &Lock, folder: &Path) -> Result<(), Error> {
        cache::save(lock, &folder.join(NAME), &self.0, |sites| {
            sites.iter().map(|(id, sighting)| (id.to_string(), sighting)).collect::<HashMap<_, _>>()
        })
    }

    pub fn of(&self, file: &str, id: Id) -> Option<&Sighting> {
        self.0.get(file)?.get(&id)
    }

    pub fn types(&self, file: &str, id: Id) -> Option<&[Type]> {
        Some(&self.of(file, id)?.types)
    }
}
