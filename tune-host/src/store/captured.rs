//! `.tune/capture.json`: what the last capture found, so that it outlasts its host.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tune_source::Id;

use super::{Lock, cache};
use crate::Error;

const NAME: &str = "capture.json";

/// How a value came to be in a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Finding {
    /// It was read only during the capture.
    Action,
    /// The program was reading it anyway.
    Background,
}

/// For each file, its values that were read.
#[derive(Debug, Default)]
pub(crate) struct Captured(pub HashMap<String, HashMap<Id, Finding>>);

impl Captured {
    pub fn load(folder: &Path) -> Self {
        Self(cache::load(&folder.join(NAME), |values: HashMap<String, Finding>| {
            values.into_iter().filter_map(|(id, finding)| Some((id.parse().ok()?, finding))).collect()
        }))
    }

    pub fn save(&self, lock: &Lock, folder: &Path) -> Result<(), Error> {
        cache::save(lock, &folder.join(NAME), &self.0, |values| {
            values.iter().map(|(id, finding)| (id.to_string(), finding)).collect::<HashMap<_, _>>()
        })
    }
}
