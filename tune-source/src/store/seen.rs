//! `.tune/seen.json`: the types that running programs have learned, for use when none runs.
//!
//! It is only a cache, so a file that cannot be read counts as empty.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::Lock;
use super::json::{read_types, write_types};
use crate::{Error, Id, Type, files};

const NAME: &str = "seen.json";

/// For each file, the types of its sites that were read.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Seen(pub BTreeMap<String, HashMap<Id, Vec<Type>>>);

impl Seen {
    pub fn load(folder: &Path) -> Self {
        let json: Value =
            serde_json::from_slice(&std::fs::read(folder.join(NAME)).unwrap_or_default()).unwrap_or_default();
        let site = |(id, types): (&String, &Value)| Some((id.parse().ok()?, read_types(types.as_str()?)?));
        let sites = |sites: &Value| sites.as_object().into_iter().flatten().filter_map(site).collect();
        let files = json["files"].as_object().filter(|_| json["format"] == 1).into_iter().flatten();
        Self(files.map(|(file, json)| (file.clone(), sites(json))).collect())
    }

    pub fn save(&self, _: &Lock, folder: &Path) -> Result<(), Error> {
        let sites = |sites: &HashMap<Id, Vec<Type>>| -> Map<String, Value> {
            sites.iter().map(|(id, types)| (id.to_string(), write_types(types).into())).collect()
        };
        let files: Map<String, Value> = self.0.iter().map(|(file, all)| (file.clone(), sites(all).into())).collect();
        let path = folder.join(NAME);
        files::write(&path, &json!({ "format": 1, "files": files }).to_string()).map_err(Error::io("write", &path))
    }

    pub fn types(&self, file: &str, id: Id) -> Option<&[Type]> {
        self.0.get(file)?.get(&id).map(Vec::as_slice)
    }
}
