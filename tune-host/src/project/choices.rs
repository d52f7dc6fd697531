//! Which variants a choice offers.

use std::collections::HashMap;
use std::sync::Arc;

use tune_source::{Id, Options, Type};

use super::{Place, Project};
use crate::store::Sighting;

#[derive(Debug, Default)]
pub(super) struct Known {
    /// The variants of each enum that derives `Choice`, or `None` where two share a name and differ.
    declared: HashMap<Arc<str>, Option<Vec<String>>>,
    /// The variants that this process was compiled with. They outrank the source's.
    learned: HashMap<Id, Vec<String>>,
}

impl Project {
    /// Records the variants that this process can give a site. Call it before [`Project::learn`].
    pub fn learn_variants(&mut self, id: Id, variants: &[&str]) {
        if variants.is_empty() {
            self.choices.learned.remove(&id);
        } else {
            self.choices.learned.insert(id, variants.iter().map(|&variant| variant.to_owned()).collect());
        }
    }

    pub(super) fn index_enums(&mut self) {
        self.choices.declared.clear();
        for declared in self.files.values().flat_map(|file| &file.document.enums) {
            let known =
                self.choices.declared.entry(declared.name.clone()).or_insert_with(|| Some(declared.variants.clone()));
            known.take_if(|variants| *variants != declared.variants);
        }
        self.changed.extend(self.places.iter().filter(|(_, place)| place.site().choice_of.is_some()).map(|(id, _)| id));
    }

    pub(super) fn variants_of<'a>(&'a self, place: &'a Place, id: Id) -> Option<&'a Vec<String>> {
        self.choices.learned.get(&id).or_else(|| match &place.site().choice_of {
            Some(name) => self.choices.declared.get(name)?.as_ref(),
            // Only a program knows that a string in a data file names a variant.
            None if self.learned.contains_key(&id) => None,
            None => Some(&self.seen.of(&place.file.name, id)?.variants).filter(|variants| !variants.is_empty()),
        })
    }

    /// What this process has learned about a site.
    pub(super) fn sighting(&self, id: Id, types: &[Type]) -> Sighting {
        Sighting { types: types.to_vec(), variants: self.choices.learned.get(&id).cloned().unwrap_or_default() }
    }

    /// A site's options, with its variants if it is a choice.
    pub(super) fn options_of(&self, place: &Place, id: Id) -> Arc<Options> {
        let options = &place.site().options;
        match self.variants_of(place, id) {
            Some(variants) => Arc::new(Options { choices: variants.clone(), ..Options::clone(options) }),
            None => options.clone(),
        }
    }
}
