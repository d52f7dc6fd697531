//! The values that a program has been given, and those that are on their way to it.

use std::collections::{HashMap, HashSet};

use tune_agent::message::Setting;

use crate::project::Place;

#[derive(Default)]
pub struct Settings {
    /// By build key. The other sites have their compiled values.
    given: HashMap<u64, String>,
    /// The sites that may still hold what an earlier host gave them.
    unknown: HashSet<u64>,
    unsent: Vec<Setting>,
}

impl Settings {
    pub fn given(&self, key: u64) -> Option<&str> {
        self.given.get(&key).map(String::as_str)
    }

    /// Notes that a site does not hold its compiled value, whoever saw to that.
    pub fn note_changed(&mut self, key: u64) {
        if !self.given.contains_key(&key) {
            self.unknown.insert(key);
        }
    }

    /// `None` is the compiled value. The site at `place` gives the names that `frame()` reports.
    pub fn set(&mut self, key: u64, value: Option<&str>, name: &str, place: Option<&Place>) {
        self.set_named(key, value, || {
            let mut names = vec![name.to_owned()];
            if let Some(site) = place.map(Place::site) {
                names.extend(site.row.as_ref().map(|row| row.name.to_string()));
                names.extend(site.options.group.clone());
            }
            names
        });
    }

    /// The same, with any `names`.
    pub fn set_named(&mut self, key: u64, value: Option<&str>, names: impl FnOnce() -> Vec<String>) {
        if !self.unknown.remove(&key) && self.given(key) == value {
            return;
        }
        match value {
            Some(value) => self.given.insert(key, value.to_owned()),
            None => self.given.remove(&key),
        };
        self.unsent.push(Setting { key, value: value.map(str::to_owned), names: names() });
    }

    pub fn take_unsent(&mut self) -> Vec<Setting> {
        std::mem::take(&mut self.unsent)
    }
}
