//! A game's own functions, for the messages of a Fluent [`Catalog`](crate::Catalog).

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use fluent_bundle::{FluentArgs, FluentValue};

type Function = dyn for<'a> Fn(&[FluentValue<'a>], &FluentArgs<'_>) -> FluentValue<'a> + Send + Sync;

/// The functions that messages can call, beside `NUMBER`. Clones are cheap.
///
/// ```
/// use tune_runtime::fluent::{FluentValue, Functions};
/// use tune_runtime::{Catalog, Tokens};
///
/// let functions = Functions::new().with("SHOUT", |positional, _named| match positional {
///     [FluentValue::String(text)] => text.to_uppercase().into(),
///     _ => FluentValue::Error,
/// });
/// let strings = Catalog::from_text_with_functions("en.ftl", "call = { SHOUT($name) }!", &functions)?;
/// assert_eq!(strings.text("call", &Tokens::new().with("name", "Mara")), "MARA!");
/// # Ok::<(), tune_runtime::LoadError>(())
/// ```
#[derive(Clone, Default)]
pub struct Functions(pub(crate) BTreeMap<String, Arc<Function>>);

impl Functions {
    /// A set with no functions.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a function, or replaces the one of that name. Fluent calls only names in capitals.
    ///
    /// It takes a call's positional and named arguments, as in fluent-bundle.
    #[must_use]
    pub fn with(
        mut self,
        name: &str,
        function: impl for<'a> Fn(&[FluentValue<'a>], &FluentArgs<'_>) -> FluentValue<'a> + Send + Sync + 'static,
    ) -> Self {
        self.0.insert(name.to_owned(), Arc::new(function));
        self
    }
}

impl fmt::Debug for Functions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}
