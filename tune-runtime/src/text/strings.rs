//! What one version of a catalog's file holds.

use std::collections::HashMap;

use tune_source::Syntax;
use tune_source::data::catalog;

use super::Tokens;
use super::template::{self, Mistake};
use crate::loading::{Input, Rejection};

pub struct Strings {
    /// The variants of each key. None has an empty list.
    pub keys: HashMap<String, Vec<String>>,
    #[cfg(feature = "fluent")]
    messages: Option<super::fluent::Messages>,
}

impl Strings {
    /// `language` is for Fluent's plurals.
    #[cfg_attr(not(feature = "fluent"), expect(unused_variables, reason = "only Fluent has plurals"))]
    pub fn new(input: &Input<'_>, language: Option<&str>) -> Result<Self, Rejection> {
        let is_fluent = input.syntax == Syntax::Fluent;
        let mut keys = HashMap::new();
        for entry in catalog::entries(input.tree()?)? {
            let is_term = is_fluent && entry.key.starts_with('-');
            if !entry.variants.is_empty() && !is_term {
                keys.insert(entry.key, entry.variants.into_iter().map(str::to_owned).collect());
            }
        }
        Ok(Self {
            keys,
            #[cfg(feature = "fluent")]
            messages: is_fluent.then(|| super::fluent::Messages::new(input.text, language)).transpose()?,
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
