//! What `frame()` reports.

use std::collections::BTreeSet;
use std::sync::Arc;

/// What landed at one [`frame`](crate::frame), so that set-up code can run again.
#[derive(Clone, Debug, Default)]
pub struct Changes(pub(crate) Option<Box<Landed>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Landed {
    pub names: BTreeSet<Arc<str>>,
}

impl Changes {
    /// Whether anything changed.
    #[inline]
    #[must_use]
    pub fn any(&self) -> bool {
        self.0.is_some()
    }

    /// Whether a value with this name changed, or one in the `group` of this name.
    #[inline]
    #[must_use]
    pub fn changed(&self, name: &str) -> bool {
        self.0.as_ref().is_some_and(|landed| landed.names.contains(name))
    }

    /// The names of the values that changed, and of their groups.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|landed| landed.names.iter().map(|name| &**name))
    }
}
