//! Reads the source of a dependency.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use cargo_metadata::MetadataCommand;
use walkdir::WalkDir;

/// Counts the changes to what is learned from a dependency.
const FORMAT: u32 = 3;

pub struct Dependencies {
    /// Asks cargo for them, which is slow.
    pub list: MetadataCommand,
    pub lock_file: PathBuf,
}

impl Dependencies {
    /// Stays the same for as long as what was learned from them holds.
    pub fn version(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (FORMAT, &self.lock_file, fs::read(&self.lock_file).ok()).hash(&mut hasher);
        hasher.finish()
    }
}

/// The text of each Rust file under a folder. One that cannot be read is passed over.
pub fn texts_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"));
    files.flat_map(|file| fs::read_to_string(file.path()))
}
