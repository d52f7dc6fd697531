//! `.tune/texts/`: the versions of files that edits were made against, each under its digest.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use tune_source::Digest;

use super::{Lock, Text};
use crate::Error;

#[derive(Debug)]
pub(crate) struct Texts {
    folder: PathBuf,
    /// Whether this process has added one since its last sweep.
    pub has_grown: bool,
}

impl Texts {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, has_grown: false }
    }

    fn path(&self, digest: Digest) -> PathBuf {
        self.folder.join(digest.to_string())
    }

    /// `None` if it is not there, or was damaged.
    pub fn read(&self, digest: Digest) -> Option<String> {
        fs::read_to_string(self.path(digest)).ok().filter(|text| Digest::of(text) == digest)
    }

    /// Moves texts from memory to the disk.
    pub fn keep<'a>(&mut self, _: &Lock, texts: impl Iterator<Item = &'a mut Text>) -> Result<(), Error> {
        let mut kept = HashSet::new();
        for text in texts {
            let Text::Scanned(document) = text else { continue };
            let digest = document.digest();
            if kept.insert(digest) {
                self.write(digest, &document.text)?;
            }
            *text = Text::Stored(digest);
        }
        Ok(())
    }

    fn write(&mut self, digest: Digest, text: &str) -> Result<(), Error> {
        let path = self.path(digest);
        if path.metadata().is_ok_and(|metadata| metadata.len() == text.len() as u64) {
            return Ok(());
        }
        self.has_grown = true;
        fs::create_dir_all(&self.folder).and_then(|()| fs::write(&path, text)).map_err(Error::io("write", &path))
    }

    /// Deletes all but the `needed`.
    pub fn sweep(&mut self, _: &Lock, needed: &HashSet<Digest>) {
        self.has_grown = false;
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let digest = entry.file_name().to_str().and_then(|name| name.parse().ok());
            if digest.is_some_and(|digest| !needed.contains(&digest)) {
                // The next sweep tries again.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
