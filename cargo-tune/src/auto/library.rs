//! Reads the source of a dependency.

use std::cell::OnceCell;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand};
use walkdir::WalkDir;

use crate::child;

/// Counts the changes to what is learned from a dependency.
const FORMAT: u32 = 3;

pub struct Dependencies {
    /// Asks cargo for them, which is slow.
    list: MetadataCommand,
    lock_file: PathBuf,
    json: OnceCell<Option<String>>,
}

impl Dependencies {
    pub fn new(list: MetadataCommand, lock_file: PathBuf) -> Self {
        Self { list, lock_file, json: OnceCell::new() }
    }

    /// Stays the same for as long as what was learned from them holds.
    pub fn version(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (FORMAT, &self.lock_file, fs::read(&self.lock_file).ok()).hash(&mut hasher);
        self.list.cargo_command().get_args().for_each(|argument| argument.hash(&mut hasher));
        hasher.finish()
    }

    /// What `cargo metadata` prints. If it fails, the build will say why.
    pub fn json(&self) -> Option<&str> {
        self.json.get_or_init(|| child::output(&mut self.list.cargo_command()).ok()).as_deref()
    }

    pub fn metadata(&self) -> Option<Metadata> {
        MetadataCommand::parse(self.json()?).ok()
    }
}

/// The text of each Rust file under a folder. One that cannot be read is passed over.
pub fn texts_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"));
    files.flat_map(|file| fs::read_to_string(file.path()))
}
