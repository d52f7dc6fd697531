//! Which JSON files are catalogs, and so how each file is scanned.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tune_source::{Document, Format, json};

use crate::store::Target;

#[derive(Debug, Default)]
pub(crate) struct Catalogs {
    /// For each, the keys that are listed even if the file lacks them.
    wanted: HashMap<Arc<str>, HashSet<Arc<str>>>,
    /// Those that must be scanned again, although their text is the same.
    pub(super) outdated: HashSet<Arc<str>>,
}

impl Catalogs {
    /// Notes that a file is a catalog, and that a program asked it for the key `missing`.
    pub fn enter(&mut self, name: &Arc<str>, missing: Option<&Arc<str>>) {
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

    pub(super) fn scan(&self, name: &str, text: String) -> Result<Document, String> {
        match self.wanted.get(name) {
            Some(wanted) if json::is_json(name) => Document::catalog(text, wanted.iter().cloned().collect()),
            _ if json::is_json(name) => Document::data(text),
            _ => Document::rust(text),
        }
    }
}
