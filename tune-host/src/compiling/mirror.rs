//! A likeness of the workspace in which some files say something else.
//!
//! A file `/a/b.rs` is at `BASE/a/b.rs`. Everything around the files that are written is there too,
//! so that `include_str!`, `#[path]` and path dependencies find what they did: files as copies, and
//! folders as links. On Windows those are junctions, which need no special right.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsStr;
#[cfg(unix)]
use std::os::unix::fs::symlink as link_folder;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

#[cfg(windows)]
use junction::create as link_folder;
use tune_agent::dial::STORE;

use crate::Error;
use crate::files::Stamp;

/// A larger file gets a hard link, if it is on the mirror's drive.
const LARGEST_COPY: u64 = 1024 * 1024;

/// A folder that holds changed source.
#[derive(Debug)]
pub struct Mirror {
    /// The folder.
    pub base: PathBuf,
}

impl Mirror {
    /// Where the file at the absolute `path` is mirrored.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        let parts = path.components().filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
        self.base.join(parts.collect::<PathBuf>())
    }

    /// Makes the mirror of the workspace at `root` hold `texts`. A file that is right already keeps its time.
    pub fn update(&self, root: &Path, texts: &BTreeMap<PathBuf, String>) -> Result<(), Error> {
        // On Windows, cargo's `C:\a` and our `\\?\C:\a` must compare equal.
        let (root, base) = (dunce::simplified(root), dunce::simplified(&self.base));
        let files: HashSet<&Path> = texts.keys().map(|path| dunce::simplified(path)).collect();
        let folders: BTreeSet<&Path> = files.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let is_ours = |path: &Path| files.contains(path) || folders.contains(path);
        // Above the workspace, where anything may lie, only what some relative path names is taken.
        let escapes = texts.values().flat_map(|text| text.split(['"', '\'']).filter(|piece| piece.contains("../")));
        let named: HashSet<&OsStr> = escapes.flat_map(|path| Path::new(path).iter()).collect();
        for &folder in &folders {
            let is_inside = folder.starts_with(root) || !root.starts_with(folder);
            let is_neighbour = |path: &PathBuf| {
                let is_wanted = is_inside || path.file_name().is_some_and(|name| named.contains(name));
                is_wanted && !is_ours(path) && !base.starts_with(path) && !path.ends_with(STORE)
            };
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            let neighbours = entries.filter(is_neighbour).collect();
            self.fill(folder, neighbours, is_inside, is_ours).map_err(Error::io("mirror", folder))?;
        }
        for (path, text) in texts {
            let path = self.path_of(path);
            write_anew(&path, text.as_bytes()).map_err(Error::io("write", &path))?;
        }
        Ok(())
    }

    /// Folders come parents first, and no link is left where a folder of ours goes, so nothing is
    /// ever written through a link.
    fn fill(
        &self,
        folder: &Path,
        mut neighbours: HashSet<PathBuf>,
        is_inside: bool,
        is_ours: impl Fn(&Path) -> bool,
    ) -> io::Result<()> {
        let mirrored = self.path_of(folder);
        fs::create_dir_all(&mirrored)?;
        for entry in fs::read_dir(&mirrored)? {
            let entry = entry?;
            let (original, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            let is_right = if kind.is_symlink() {
                original.is_dir() && neighbours.remove(&original)
            } else if neighbours.contains(&original) {
                kind.is_file() && original.is_file()
            } else if is_ours(&original) {
                kind.is_dir() == original.is_dir()
            } else {
                // Another workspace may share this mirror.
                !is_inside
            };
            if !is_right {
                // Neither call follows a link.
                fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()))?;
            }
        }
        for original in &neighbours {
            if original.is_dir() {
                link_folder(original, self.path_of(original))?;
            } else {
                copy(original, &self.path_of(original))?;
            }
        }
        Ok(())
    }
}

/// Leaves out what is no plain file or cannot be read, since the compiler cannot use that either.
fn copy(original: &Path, copy: &Path) -> io::Result<()> {
    let Some(stamp) = Stamp::of(original) else { return Ok(()) };
    if stamp.length <= LARGEST_COPY {
        let Ok(bytes) = fs::read(original) else { return Ok(()) };
        write_anew(copy, &bytes)?;
        // A build script may run it.
        #[cfg(unix)]
        fs::set_permissions(copy, fs::metadata(original)?.permissions())?;
    } else if Stamp::of(copy).is_none_or(|old| old.length != stamp.length || old.modified < stamp.modified) {
        remove(copy)?;
        fs::hard_link(original.canonicalize()?, copy).or_else(|_| fs::copy(original, copy).map(drop))?;
    }
    Ok(())
}

/// The old file is removed and not overwritten, since it may be a hard link to the user's.
fn write_anew(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    remove(path)?;
    fs::write(path, bytes)
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
