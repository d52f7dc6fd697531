//! A text in a format, on its way to becoming a value. Nothing here needs a file.

use std::cell::OnceCell;
use std::path::Path;

use tune_source::Syntax;
use tune_source::data::{Fault, MAX_BYTES, Node, Rejection, TOO_LARGE};

use super::LoadError;
#[cfg(feature = "data")]
use super::Trace;

pub struct Input<'a> {
    pub syntax: Syntax,
    pub text: &'a str,
    tree: OnceCell<Result<Node<'a>, Fault>>,
}

/// Makes a value from a text, and records what its type asks for.
#[cfg(feature = "data")]
pub trait Build<T>: Fn(&Input<'_>, &mut Trace) -> Result<T, Rejection> + Send + Sync + 'static {}

#[cfg(feature = "data")]
impl<T, F: Fn(&Input<'_>, &mut Trace) -> Result<T, Rejection> + Send + Sync + 'static> Build<T> for F {}

impl<'a> Input<'a> {
    pub fn new(syntax: Syntax, text: &'a str) -> Self {
        Self { syntax, text, tree: OnceCell::new() }
    }

    /// Where its values are. A format's own crate does not need this, so it is found when first asked for.
    pub fn tree(&self) -> Result<&Node<'a>, Fault> {
        self.tree.get_or_init(|| self.syntax.parse(self.text)).as_ref().map_err(Fault::clone)
    }

    /// Runs `build`, and gives its rejection a place. `name` is for errors.
    pub fn build<T>(&self, name: &Path, build: impl FnOnce(&Self) -> Result<T, Rejection>) -> Result<T, LoadError> {
        if self.text.len() > MAX_BYTES {
            return Err(LoadError::of(name, TOO_LARGE.to_owned()));
        }
        build(self).map_err(|Rejection { mut fault, field }| {
            let is_guess = self.syntax == Syntax::Json && Syntax::named_by(&name.to_string_lossy()).is_none();
            if let Some(extension) = name.extension().filter(|_| is_guess && self.tree().is_err()) {
                fault.reason += &format!(
                    "; `.{}` is no known format, so it was read as JSON (the others are .ron, .toml, .yaml and \
                     .ftl, with the features `ron`, `toml`, `yaml` and `fluent`)",
                    extension.display()
                );
            }
            LoadError::at(name, self.text, fault, field)
        })
    }
}
