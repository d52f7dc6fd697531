//! Which files are data files and catalogs, and so how each file is scanned.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tune_source::{Document, Format, Syntax};

use crate::store::Target;

#[derive(Debug, Default)]
pub(crate) struct Formats {
    /// For each catalog, the keys that are listed even if the file lacks them.
    catalogs: HashMap<Arc<str>, HashSet<Arc<str>>>,
    /// The files that a program has loaded as data. An extension such as `.ldtk` does not tell.
    data: HashSet<Arc<str>>,
    /// Those that must be scanned again, although their text is the same.
    pub(super) outdated: HashSet<Arc<str>>,
}

impl Formats {
    /// Notes how a program has loaded a file, and the keys that it asked a catalog for in vain.
    pub fn enter(&mut self, name: &Arc<str>, format: Format, missing: &[Arc<str>]) {
        let before = self.of(name);
        let mut has_new_key = false;
        match format {
            Format::Rust | Format::Shader => {}
            Format::Data => drop(self.data.insert(name.clone())),
            Format::Catalog => {
                let wanted = self.catalogs.entry(name.clone()).or_default();
                missing.iter().for_each(|key| has_new_key |= wanted.insert(key.clone()));
            }
        }
        if has_new_key || self.of(name) != before {
            self.outdated.insert(name.clone());
        }
    }

    /// Makes sure that the next scan of its file can find a remembered site.
    pub fn expect(&mut self, target: &Target) {
        let missing = target.literal.is_empty().then(|| target.name.clone());
        self.enter(&target.file, target.format, missing.as_slice());
    }

    /// Whether a program has loaded a data file or a shader.
    pub fn is_loaded(&self, name: &str) -> bool {
        self.data.contains(name)
    }

    /// A catalog that is also loaded as data stays a catalog, and source stays source.
    pub fn of(&self, name: &str) -> Format {
        if name.ends_with(".rs") {
            Format::Rust
        } else if Syntax::named_by(name).is_some_and(Syntax::is_shader) {
            Format::Shader
        } else if self.catalogs.contains_key(name) {
            Format::Catalog
        } else if self.data.contains(name) || Syntax::named_by(name).is_some() {
            Format::Data
        } else {
            Format::Rust
        }
    }

    pub(super) fn scan(&self, name: &str, text: String) -> Result<Document, String> {
        match self.of(name) {
            Format::Catalog => Document::catalog(text, Syntax::of(name), self.catalogs[name].iter().cloned().collect()),
            Format::Data => Document::data(text, Syntax::of(name)),
            Format::Shader => Document::shader(text, Syntax::of(name)),
            Format::Rust => Document::rust(text),
        }
    }
}
