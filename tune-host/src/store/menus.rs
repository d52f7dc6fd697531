//! `.tune/menus.json`: what the bare names of the last `--auto` build can be changed to.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tune_source::{Document, Menu, Site};

use super::{Lock, cache};
use crate::Error;

const NAME: &str = "menus.json";

/// Those of each file. They do not go by ids, since a name is part of its own.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Menus(HashMap<String, Vec<Known<Arc<Menu>>>>);

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Known<M> {
    /// What stands before its names, and the items in which it was met.
    qualifier: String,
    scopes: BTreeSet<String>,
    menu: M,
}

impl<M> Known<M> {
    fn with<Other>(&self, menu: Other) -> Known<Other> {
        Known { qualifier: self.qualifier.clone(), scopes: self.scopes.clone(), menu }
    }
}

impl Menus {
    /// Those of the last `--auto` build, or none.
    pub fn load(folder: &Path) -> Self {
        let read = |all: Vec<Known<String>>| all.iter().map(|it| it.with(Arc::new(Menu::parse(&it.menu)))).collect();
        Self(cache::load(&folder.join(NAME), read))
    }

    /// Replaces those in the store at `folder`.
    pub fn save(&self, lock: &Lock, folder: &Path) -> Result<(), Error> {
        cache::save(lock, &folder.join(NAME), &self.0, |all| {
            Vec::from_iter(all.iter().map(|it| it.with(it.menu.spell())))
        })
    }

    /// Replaces a file's. Each menu comes with the index of its site.
    pub fn set<'a>(&mut self, file: &str, document: &Document, menus: impl Iterator<Item = (usize, &'a Menu)>) {
        let mut all: Vec<Known<Arc<Menu>>> = Vec::new();
        for (index, menu) in menus {
            let site = &document.sites[index];
            let (qualifier, scope) = (document.qualifier(site), site.scope.to_string());
            match all.iter_mut().find(|known| known.qualifier == qualifier && *known.menu == *menu) {
                Some(known) => drop(known.scopes.insert(scope)),
                None => all.push(Known { qualifier, scopes: BTreeSet::from([scope]), menu: Arc::new(menu.clone()) }),
            }
        }
        self.0.insert(file.to_owned(), all);
    }

    /// The one that has a site's name. In an item that is new, the file's other items must agree on it.
    pub(crate) fn of(&self, file: &str, document: &Document, site: &Site) -> Option<&Arc<Menu>> {
        let (qualifier, name) = (document.qualifier(site), document.spelling(site));
        let has_it =
            |known: &&Known<Arc<Menu>>| known.qualifier == qualifier && known.menu.names.iter().any(|it| it == name);
        let fitting: Vec<_> = self.0.get(file)?.iter().filter(has_it).collect();
        let own = fitting.iter().find(|known| known.scopes.contains(&*site.scope));
        own.or(fitting.first().filter(|_| fitting.len() == 1)).map(|known| &known.menu)
    }
}
