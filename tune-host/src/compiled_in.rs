//! What an `--auto` build writes into a program about its files, and the literals that it had to leave constant.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use tune_source::Id;

/// Each of a program's files, with the edits that were compiled in there, by id.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct CompiledIn(pub BTreeMap<String, BTreeMap<String, String>>);

impl CompiledIn {
    /// As the program holds it, and greets a host with it.
    pub fn spell(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// A program that `--auto` did not build says nothing, and has none.
    pub fn read(text: &str) -> Self {
        serde_json::from_str(text).unwrap_or_default()
    }

    /// The edits of all its files, in plain form.
    pub fn edits(&self) -> HashMap<Id, String> {
        self.0.values().flatten().filter_map(|(id, value)| Some((id.parse().ok()?, value.clone()))).collect()
    }
}
