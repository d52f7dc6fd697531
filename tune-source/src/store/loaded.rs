//! `.tune/loaded.json`: the JSON files that programs have loaded, for use when none runs.
//!
//! It is only a cache, so a file that cannot be read counts as empty.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::Lock;
use crate::{Error, Format, Workspace, files};

/// The format of each file, by its name.
#[derive(Debug)]
pub struct Loaded(pub(crate) BTreeMap<String, Format>);

impl Loaded {
    pub(crate) fn read(workspace: &Workspace) -> Self {
        let bytes = std::fs::read(workspace.store_folder().join("loaded.json")).unwrap_or_default();
        let json: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let files = json["files"].as_object().filter(|_| json["format"] == 1).into_iter().flatten();
        let format = |json: &Value| if json == "catalog" { Format::Catalog } else { Format::Data };
        Self(files.map(|(name, json)| (name.clone(), format(json))).collect())
    }

    /// Enters files by their names, and forgets those that are gone. Takes the lock only for news.
    pub fn enter(workspace: &Workspace, loaded: &[(String, Format)]) -> Result<(), Error> {
        let Self(known) = Self::read(workspace);
        // A catalog that is also loaded as data stays a catalog.
        let is_news = |(name, format): &&(String, Format)| {
            crate::json::is_json(name)
                && known.get(name).is_none_or(|known| ![*format, Format::Catalog].contains(known))
        };
        let news: Vec<_> = loaded.iter().filter(is_news).cloned().collect();
        if news.is_empty() {
            return Ok(());
        }
        let _lock = Lock::take(&workspace.store_folder())?;
        let Self(mut files) = Self::read(workspace);
        files.retain(|name, _| workspace.path_of(name).is_file());
        files.extend(news);
        let word = |format| Value::from(if format == Format::Catalog { "catalog" } else { "data" });
        let files: Map<String, Value> = files.into_iter().map(|(name, format)| (name, word(format))).collect();
        let path = workspace.store_folder().join("loaded.json");
        files::write(&path, &json!({ "format": 1, "files": files }).to_string()).map_err(Error::io("write", &path))
    }
}
