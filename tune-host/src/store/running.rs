//! `.tune/running/`: the addresses of the programs that run now.
//!
//! Each program keeps an empty file locked, and the system frees that lock however it ends. The
//! address is in a file beside it, because Windows lets nobody else read a locked file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::Lock;
use crate::{Error, files};

/// A program's entry. It counts as running until this is dropped.
#[derive(Debug)]
pub struct Running {
    _locked: File,
}

impl Running {
    /// Enters this program, and clears away those that have ended.
    pub fn announce(_: &Lock, store: &Path, address: &str) -> Result<Self, Error> {
        for ended in entries(store).filter(|entry| !is_held(entry)) {
            let _ = fs::remove_file(ended.with_extension("url")).and(fs::remove_file(ended));
        }
        let path = store.join("running").join(format!("{}.lock", std::process::id()));
        let enter = || {
            fs::create_dir_all(store.join("running"))?;
            files::write_secret(&path.with_extension("url"), address)?;
            let file = File::create(&path)?;
            file.lock()?;
            Ok(Self { _locked: file })
        };
        enter().map_err(Error::io("write", &path))
    }

    /// The panel addresses of running programs, the latest to start first.
    pub fn addresses(store: &Path) -> Vec<String> {
        let started = |entry: &PathBuf| entry.metadata().and_then(|data| data.modified()).ok();
        let running = entries(store).filter(|entry| is_held(entry)).map(|entry| (started(&entry), entry));
        let running = tune_source::sorted(running, |left, right| right.cmp(left));
        running.iter().flat_map(|(_, entry)| fs::read_to_string(entry.with_extension("url"))).collect()
    }
}

fn entries(store: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(store.join("running")).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock"))
}

fn is_held(entry: &Path) -> bool {
    File::open(entry).is_ok_and(|file| file.try_lock_shared().is_err())
}
