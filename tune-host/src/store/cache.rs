//! The files of `.tune/` that only remember what a program or a build found out about each source
//! file. They can be made again, so one that cannot be read counts as empty.

use std::collections::HashMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Lock, line};
use crate::{Error, files};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Cache<T> {
    format: u64,
    files: HashMap<String, T>,
}

/// `read` turns the stored form of a file's entry into the one in memory.
pub(super) fn load<Stored: DeserializeOwned, T>(path: &Path, read: fn(Stored) -> T) -> HashMap<String, T> {
    let bytes = std::fs::read(path).unwrap_or_default();
    let cache = line::parse::<Cache<Stored>>(&bytes).filter(|cache| cache.format == FORMAT);
    let files = cache.map(|cache| cache.files).unwrap_or_default();
    files.into_iter().map(|(file, stored)| (file, read(stored))).collect()
}

/// `write` is the opposite of [`load`]'s `read`.
pub(super) fn save<'a, T, Stored: Serialize>(
    _: &Lock,
    path: &Path,
    files: &'a HashMap<String, T>,
    write: fn(&'a T) -> Stored,
) -> Result<(), Error> {
    let files = files.iter().map(|(file, value)| (file.clone(), write(value))).collect();
    files::write(path, &line::to_json(&Cache { format: FORMAT, files })).map_err(Error::io("write", path))
}
