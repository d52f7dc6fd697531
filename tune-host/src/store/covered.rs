//! `.tune/covered.json`: the files in which the next `--auto` build would take a new literal.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use tune_source::{Kind, Position, Site};

use super::{Lock, cache};
use crate::Error;

const NAME: &str = "covered.json";

/// Each such file, with the scope and name of each literal that the last build passed over, as in a long table.
/// Their ids would not do, since a change to the table gives them all new ones.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Covered(pub HashMap<String, HashSet<String>>);

impl Covered {
    /// Those of the last `--auto` build, or none.
    pub fn load(folder: &Path) -> Self {
        Self(cache::load(&folder.join(NAME), |names| names))
    }

    /// Replaces those in the store at `folder`.
    pub fn save(&self, lock: &Lock, folder: &Path) -> Result<(), Error> {
        cache::save(lock, &folder.join(NAME), &self.0, |names| names)
    }

    /// Adds a file, with the sites that a build has not listed.
    pub fn add<'a>(&mut self, file: &str, unlisted: impl Iterator<Item = &'a Site>) {
        self.0.insert(file.to_owned(), unlisted.filter(|site| is_usually_taken(site)).map(key).collect());
    }

    /// Whether the next build is likely to list a site.
    pub(crate) fn expects(&self, file: &str, site: &Site) -> bool {
        let is_new = |passed: &HashSet<String>| passed.is_empty() || !passed.contains(&key(site));
        is_usually_taken(site) && self.0.get(file).is_some_and(is_new)
    }
}

fn key(site: &Site) -> String {
    format!("{}::{}", site.scope, site.name)
}

/// Only a build can tell which macros take any expression.
fn is_usually_taken(site: &Site) -> bool {
    let is_value = |kind: Kind| kind.is_number() || kind == Kind::Bool || site.position == Position::Constant;
    site.literal.as_ref().is_ok_and(|literal| is_value(literal.kind))
        && site.wrapper.is_none()
        && !site.is_name()
        && !site.is_unsafe
        && !matches!(site.position, Position::Test | Position::Macro)
}
