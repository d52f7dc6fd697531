//! `.tune/loaded.json`: the data files and catalogs that programs have loaded, for use when none runs.

use std::collections::{BTreeSet, HashMap};

use tune_source::Format;

use super::{Lock, cache};
use crate::{Error, Workspace};

const NAME: &str = "loaded.json";

/// How each file was loaded, by its name.
#[derive(Debug)]
pub struct Loaded(pub(crate) HashMap<String, Use>);

#[derive(Debug, Default)]
pub(crate) struct Use {
    is_catalog: bool,
    programs: BTreeSet<String>,
}

impl Use {
    pub fn format(&self) -> Format {
        if self.is_catalog { Format::Catalog } else { Format::Data }
    }

    /// No program has a slash in its name.
    fn parse(words: String) -> Self {
        let mut words = words.split('/');
        Self { is_catalog: words.next() == Some("catalog"), programs: words.map(str::to_owned).collect() }
    }

    fn spell(&self) -> String {
        let format = if self.is_catalog { "catalog" } else { "data" };
        self.programs.iter().fold(format.to_owned(), |words, program| words + "/" + program)
    }
}

impl Loaded {
    /// That of a workspace.
    pub fn read(workspace: &Workspace) -> Self {
        Self(cache::load(&workspace.store_folder().join(NAME), Use::parse))
    }

    /// Whether the program of this name has loaded a file.
    pub fn is_of(&self, file: &str, program: &str) -> bool {
        self.0.get(file).is_some_and(|it| it.programs.contains(program))
    }

    /// Enters files by their names, and forgets those that are gone. Takes the lock only for news.
    pub fn enter(workspace: &Workspace, program: Option<&str>, loaded: &[(String, Format)]) -> Result<(), Error> {
        let known = Self::read(workspace);
        // A catalog that is also loaded as data stays a catalog.
        let is_known = |(name, format): &(String, Format)| {
            known.0.get(name).is_some_and(|known| known.is_catalog || *format != Format::Catalog)
                && program.is_none_or(|program| known.is_of(name, program))
        };
        if loaded.iter().all(is_known) {
            return Ok(());
        }
        let lock = Lock::take(&workspace.store_folder())?;
        let Self(mut files) = Self::read(workspace);
        files.retain(|name, _| workspace.path_of(name).is_file());
        for (name, format) in loaded {
            let entry = files.entry(name.clone()).or_default();
            entry.is_catalog |= *format == Format::Catalog;
            entry.programs.extend(program.map(str::to_owned));
        }
        cache::save(&lock, &workspace.store_folder().join(NAME), &files, Use::spell)
    }
}
