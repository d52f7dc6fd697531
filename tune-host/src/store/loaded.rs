//! `.tune/loaded.json`: the data files and catalogs that programs have loaded, for use when none runs.

use std::collections::HashMap;

use tune_source::Format;

use super::{Lock, cache};
use crate::{Error, Workspace};

const NAME: &str = "loaded.json";

/// The format of each file, by its name.
#[derive(Debug)]
pub struct Loaded(pub(crate) HashMap<String, Format>);

impl Loaded {
    pub(crate) fn read(workspace: &Workspace) -> Self {
        let format = |word: String| if word == "catalog" { Format::Catalog } else { Format::Data };
        Self(cache::load(&workspace.store_folder().join(NAME), format))
    }

    /// Enters files by their names, and forgets those that are gone. Takes the lock only for news.
    pub fn enter(workspace: &Workspace, loaded: &[(String, Format)]) -> Result<(), Error> {
        let Self(known) = Self::read(workspace);
        // A catalog that is also loaded as data stays a catalog.
        let is_news = |(name, format): &&(String, Format)| {
            known.get(name).is_none_or(|known| ![*format, Format::Catalog].contains(known))
        };
        let news: Vec<_> = loaded.iter().filter(is_news).cloned().collect();
        if news.is_empty() {
            return Ok(());
        }
        let lock = Lock::take(&workspace.store_folder())?;
        let Self(mut files) = Self::read(workspace);
        files.retain(|name, _| workspace.path_of(name).is_file());
        files.extend(news);
        let word = |format: &Format| if *format == Format::Catalog { "catalog" } else { "data" };
        cache::save(&lock, &workspace.store_folder().join(NAME), &files, word)
    }
}
