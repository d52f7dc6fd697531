//! Reads the source of a dependency.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use walkdir::WalkDir;

use crate::survey::Survey;

/// Counts the changes to what is learned from a dependency.
const FORMAT: u32 = 3;

/// Stays the same for as long as what was learned from the dependencies holds.
pub fn lock_version(survey: &Survey) -> u64 {
    let mut hasher = DefaultHasher::new();
    (FORMAT, survey.workspace.root(), fs::read(survey.workspace.path_of("Cargo.lock")).ok()).hash(&mut hasher);
    hasher.finish()
}

/// The text of each Rust file under a folder. One that cannot be read is passed over.
pub fn texts_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"));
    files.flat_map(|file| fs::read_to_string(file.path()))
}
