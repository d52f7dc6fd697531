//! What `frame()` reports.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

/// What landed at one [`frame`](crate::frame), so that set-up code can run again.
#[derive(Clone, Debug, Default)]
pub struct Changes(pub(crate) Option<Box<Landed>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Landed {
    pub names: HashSet<String>,
    /// The name that the program gave each file, and where it was found.
    pub files: Vec<(PathBuf, PathBuf)>,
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

    /// The names of the values that changed, and of their groups, in no particular order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|landed| landed.names.iter().map(|name| &**name))
    }

    /// Whether a file was reloaded, after a save or an edit in the panel.
    ///
    /// `path` is the one that it was loaded or watched by, or its absolute path.
    #[inline]
    #[must_use]
    pub fn was_reloaded(&self, path: impl AsRef<Path>) -> bool {
        fn parts(path: &Path) -> impl Iterator<Item = Component<'_>> {
            path.components().filter(|part| *part != Component::CurDir)
        }
        let is_it = |known: &Path| parts(known).eq(parts(path.as_ref()));
        self.0.as_ref().is_some_and(|landed| landed.files.iter().any(|(name, found)| is_it(name) || is_it(found)))
    }

    /// The files that were reloaded, by the paths that they were loaded or watched by.
    pub fn reloaded_files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().flat_map(|landed| landed.files.iter().map(|(name, _)| name.as_path()))
    }
}
