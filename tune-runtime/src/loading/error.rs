//! Why a file could not be loaded.

use std::fmt;
use std::path::{Path, PathBuf};

use tune_source::data::{self, Fault};

/// Why a file could not be loaded, as in ``assets/tuning.json:7:15: `waves[1].size`: expected u8``.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    file: PathBuf,
    position: Option<(usize, usize)>,
    field: String,
    pub(crate) reason: String,
}

impl LoadError {
    pub(crate) fn of(file: &Path, reason: String) -> Self {
        Self { file: file.to_owned(), position: None, field: String::new(), reason }
    }

    pub(crate) fn at(file: &Path, text: &str, fault: Fault, field: String) -> Self {
        Self { position: Some(data::position(text, fault.offset)), field, ..Self::of(file, fault.reason) }
    }

    /// The file, as the program named it.
    #[must_use]
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line and the column in characters, both from 1, if the cause is inside the file.
    #[must_use]
    pub fn position(&self) -> Option<(usize, usize)> {
        self.position
    }

    /// The path of the value that was refused, such as `waves[1].size`.
    #[must_use]
    pub fn field(&self) -> Option<&str> {
        Some(&*self.field).filter(|field| !field.is_empty())
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.position.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        let field = self.field().map(|field| format!(" `{field}`:")).unwrap_or_default();
        let message = format!("{}{position}:{field} {}", self.file.display(), self.reason);
        formatter.write_str(&tune_source::printable(&message))
    }
}

/// The message, since this is what `unwrap` and a failed `main` print.
impl fmt::Debug for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for LoadError {}
