//! `.tune/seen.json`: the types that running programs have learned, for use when none runs.

use std::collections::HashMap;
use std::path::Path;

use tune_source::json::{Member, Node, Object};
use tune_source::{Id, Type};

use super::json::{read_types, write_types};
use super::{Lock, cache};
use crate::Error;

const NAME: &str = "seen.json";

/// For each file, its sites that were read.
#[derive(Debug, Default)]
pub(crate) struct Seen(pub HashMap<String, HashMap<Id, Sighting>>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Sighting {
    pub types: Vec<Type>,
    /// If it names a variant of an enum, all of them.
    pub variants: Vec<String>,
}

impl Seen {
    pub fn load(folder: &Path) -> Self {
        Self(cache::load(&folder.join(NAME), |sites| {
            let site = |Member { key: id, node: json, .. }: &Member<'_>| {
                let variants =
                    json["variants"].as_array().unwrap_or_default().iter().filter_map(Node::as_str).map(str::to_owned);
                Some((
                    id.parse().ok()?,
                    Sighting { types: read_types(json["types"].as_str()?)?, variants: variants.collect() },
                ))
            };
            sites.as_object().unwrap_or_default().iter().filter_map(site).collect()
        }))
    }

    pub fn save(&self, lock: &Lock, folder: &Path) -> Result<(), Error> {
        cache::save(lock, &folder.join(NAME), &self.0, |sites| {
            let add = |object: Object, (id, Sighting { types, variants }): (&Id, &Sighting)| {
                let site = Object::default().text("types", &write_types(types));
                let site = if variants.is_empty() {
                    site
                } else {
                    site.texts("variants", variants.iter().map(String::as_str))
                };
                object.raw(&id.to_string(), site.end())
            };
            sites.iter().fold(Object::default(), add).end()
        })
    }

    pub fn of(&self, file: &str, id: Id) -> Option<&Sighting> {
        self.0.get(file)?.get(&id)
    }

    pub fn types(&self, file: &str, id: Id) -> Option<&[Type]> {
        Some(&self.of(file, id)?.types)
    }
}
