//! Where the text of a data file or a catalog comes from.

use std::path::{Path, PathBuf};

/// A file to load: any path, or what [`embed!`](crate::embed) gives.
#[derive(Clone, Debug)]
pub struct DataFile {
    pub(crate) name: PathBuf,
    pub(crate) embedded: Option<Embedded>,
}

/// A file that was compiled into the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Embedded {
    /// The name of its package, a colon and its path, by which a host knows it.
    #[cfg(live)]
    pub name: &'static str,
    pub text: &'static str,
}

impl<P: AsRef<Path>> From<P> for DataFile {
    fn from(path: P) -> Self {
        Self { name: path.as_ref().to_owned(), embedded: None }
    }
}

/// What `embed!` calls.
#[inline]
#[must_use]
#[cfg_attr(not(live), expect(unused_variables))]
pub fn embed(path: &str, name: &'static str, text: &'static str) -> DataFile {
    let embedded = Embedded {
        #[cfg(live)]
        name,
        text,
    };
    DataFile { name: path.into(), embedded: Some(embedded) }
}
