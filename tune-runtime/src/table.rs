//! The values by name, for a game's own console or editor.
//!
//! These calls do what the panel does, on the same pending edits. They read and write files, so
//! call them when the player asks, not in a hot loop. Where values are not live the table is empty.
//!
//! ```
//! use tune_runtime::table;
//!
//! for value in table::values() {
//!     println!("{} = {}", value.name, value.value);
//! }
//! if let Err(reason) = table::set("speed", 6.5) {
//!     println!("{reason}");
//! }
//! ```

use std::fmt;
use std::panic::Location;

use crate::engine::table as engine;

/// One value, as it was when it was listed. Values are in plain form: `5.5`, `true`, or the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// Names it to [`set`] and [`reset`] even if others share its name.
    pub id: String,
    /// Its name, with its part if its wrapper holds several literals: `sky.1`.
    pub name: String,
    /// Its `group` option, else the function around it, else its file.
    pub group: String,
    /// Its file, relative to the workspace.
    pub file: String,
    /// Its line, from 1.
    pub line: u32,
    /// Which sort of control suits it.
    pub kind: Kind,
    /// What the source says.
    pub source: String,
    /// What the program reads.
    pub value: String,
    /// Whether it has a pending edit.
    pub is_edited: bool,
    /// The lower end of its declared range.
    pub min: Option<String>,
    /// The upper end of its declared range.
    pub max: Option<String>,
    /// Its declared step.
    pub step: Option<String>,
}

/// What sort of value something is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An integer.
    Int,
    /// A float.
    Float,
    /// `true` or `false`.
    Bool,
    /// A string or a char.
    Text,
    /// One of these variants.
    Choice(Vec<String>),
}

/// What [`apply`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// How many edits were written into the source.
    pub written: usize,
    /// How many were refused and kept. `cargo tune status` says why.
    pub conflicts: usize,
}

/// Why a call was refused, as a sentence to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn not_live() -> Self {
        Self("values are not live in this program".to_owned())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Every value, in the order of the source, also those that have not been read yet.
#[must_use]
#[inline]
#[track_caller]
pub fn values() -> Vec<Value> {
    engine::values(Location::caller())
}

/// Edits the value with this name or id. Sets of one value in a row are one step of the panel's undo.
///
/// # Errors
///
/// If the name means no value or several, or the value does not fit its type or range.
#[inline]
#[track_caller]
pub fn set(name: &str, value: impl fmt::Display) -> Result<(), Error> {
    engine::set(Location::caller(), name, &value)
}

/// Drops the pending edit of the value with this name or id.
///
/// # Errors
///
/// If the name means no value or several.
#[inline]
#[track_caller]
pub fn reset(name: &str) -> Result<(), Error> {
    engine::reset(Location::caller(), name)
}

/// Writes the pending edits into the source, as `cargo tune apply` does.
///
/// If an edit could break the build, as any integer can, this waits for the compiler's verdict. That
/// takes seconds, so call it on another thread to keep a game moving. Edits that could not be checked
/// are written, with a [message](crate::on_message).
///
/// # Errors
///
/// If a file cannot be written. Its edits stay pending.
#[inline]
#[track_caller]
pub fn apply() -> Result<Applied, Error> {
    engine::apply(Location::caller())
}
