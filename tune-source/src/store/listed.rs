//! `.tune/auto.json`: the bare literals that the last `--auto` build made live.
//!
//! It is only a cache, so a file that cannot be read counts as empty.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::Lock;
use crate::{Error, Id, files};

const NAME: &str = "auto.json";

/// The ids of each file's live literals.
#[derive(Debug, Default)]
pub struct Listed(pub BTreeMap<String, BTreeSet<Id>>);

impl Listed {
    pub(crate) fn load(folder: &Path) -> Self {
        let json: Value =
            serde_json::from_slice(&std::fs::read(folder.join(NAME)).unwrap_or_default()).unwrap_or_default();
        let ids = |ids: &Value| ids.as_str().unwrap_or_default().split(' ').flat_map(str::parse).collect();
        let files = json["files"].as_object().filter(|_| json["format"] == 1).into_iter().flatten();
        Self(files.map(|(file, json)| (file.clone(), ids(json))).collect())
    }

    /// Replaces the list in the store at `folder`.
    pub fn save(&self, _: &Lock, folder: &Path) -> Result<(), Error> {
        let ids = |ids: &BTreeSet<Id>| ids.iter().map(Id::to_string).collect::<Vec<_>>().join(" ").into();
        let files: Map<String, Value> = self.0.iter().map(|(file, all)| (file.clone(), ids(all))).collect();
        let path = folder.join(NAME);
        files::write(&path, &json!({ "format": 1, "files": files }).to_string()).map_err(Error::io("write", &path))
    }

    pub(crate) fn contains(&self, file: &str, id: Id) -> bool {
        self.0.get(file).is_some_and(|ids| ids.contains(&id))
    }
}
