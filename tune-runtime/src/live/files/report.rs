//! What a host is told about a file.
//!
//! It has a lock of its own, because the file's is held while the program's `Deserialize` runs.

use std::path::PathBuf;
use std::sync::Arc;

use tune_agent::message::{FileEdit, TypeNotes};

#[derive(Default)]
pub struct Report {
    /// The file's path with links resolved, as of the last look.
    pub real: PathBuf,
    /// Why what is saved is not in force, and the text that is.
    pub problem: Option<(String, Arc<str>)>,
    pub notes: Vec<TypeNotes>,
    pub refused: Vec<(FileEdit, String)>,
    pub missing: Vec<String>,
    /// Whether any of the above has changed since the host was told.
    pub is_news: bool,
    /// What the host was last told: whether the program had read the latest version, and whether it had read only once.
    pub reading: (bool, bool),
}
