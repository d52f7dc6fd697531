//! What can go wrong, sorted by what the caller does about it.

use std::fmt;
use std::path::Path;

/// A sentence that names the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A value or a name was refused. Nothing changed.
    Refused(String),
    /// No value or preset has that id or name. Nothing changed.
    Unknown(String),
    /// A file could not be read or written. No edit was lost.
    Failed(String),
}

impl Error {
    /// For `map_err`: "cannot `action` `path`: cause".
    pub fn io<'a>(action: &'a str, path: &'a Path) -> impl Fn(std::io::Error) -> Self + 'a {
        move |cause| Self::Failed(format!("cannot {action} {}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(message) | Self::Unknown(message) | Self::Failed(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for Error {}
