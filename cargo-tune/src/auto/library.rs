//! Reads the source of a dependency.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The text of each Rust file under a folder. One that cannot be read is passed over.
pub fn texts_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"));
    files.flat_map(|file| fs::read_to_string(file.path()))
}
