//! What one version of a catalog's file holds.

use std::collections::HashMap;

use tune_source::data::catalog;

use super::Tokens;
use super::template::{self, Mistake};
use crate::loading::{Input, LoadError, Rejection};

pub struct Strings {
    /// The variants of each key. None has an empty list.
    pub keys: HashMap<String, Vec<String>>,
    /// What is wrong with the entries that were passed over.
    pub problems: Vec<LoadError>,
    #[cfg(feature = "fluent")]
    pub(super) messages: Option<super::fluent::Messages>,
}

impl Strings {
    pub fn of_json(input: &Input<'_>) -> Result<Self, Rejection> {
        let mut keys = HashMap::new();
        for entry in catalog::entries(input.tree()?)? {
            if !entry.variants.is_empty() {
                keys.insert(entry.key, entry.variants.into_iter().map(str::to_owned).collect());
            }
        }
        Ok(Self {
            keys,
            problems: Vec::new(),
            #[cfg(feature = "fluent")]
            messages: None,
        })
    }

    /// Renders `variant`, which is one of `key`.
    #[cfg_attr(not(feature = "fluent"), expect(unused_variables, reason = "only Fluent looks the key up"))]
    pub fn render(&self, key: &str, variant: &str, tokens: &Tokens, fault: &mut dyn FnMut(Mistake<'_>)) -> String {
        #[cfg(feature = "fluent")]
        if let Some(messages) = &self.messages {
            return messages.render(key, tokens, &mut |sentence| fault(Mistake::Described(&sentence)));
        }
        template::render(variant, tokens, |written| fault(Mistake::Written(written)))
    }
}
