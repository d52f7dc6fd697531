//! A likeness of the workspace in which some files say something else.
//!
//! A file `/a/b.rs` is at `BASE/a/b.rs`. Around the files that are written, everything else is a
//! link to the original, so that `include_str!`, `#[path]` and path dependencies find what they did.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

pub struct Mirror {
    pub base: PathBuf,
}

impl Mirror {
    /// Where the file at the absolute `path` is mirrored.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        let parts = path.components().filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
        self.base.join(parts.collect::<PathBuf>())
    }

    /// Makes the mirror of the workspace at `root` hold `texts`. A file that is right already keeps its time.
    pub fn update(&self, root: &Path, texts: &BTreeMap<PathBuf, String>) -> Result<()> {
        let folders: BTreeSet<&Path> = texts.keys().flat_map(|path| path.ancestors().skip(1)).collect();
        // Above the workspace, where anything may lie, only what some relative path names is linked.
        let escapes = texts.values().flat_map(|text| text.split(['"', '\'']).filter(|piece| piece.contains("../")));
        let named: HashSet<&OsStr> = escapes.flat_map(|path| Path::new(path).iter()).collect();
        for &folder in &folders {
            let is_inside = folder.starts_with(root) || !root.starts_with(folder);
            let is_linked = |path: &PathBuf| {
                let is_wanted = is_inside || path.file_name().is_some_and(|name| named.contains(name));
                is_wanted && !texts.contains_key(path) && !folders.contains(&**path) && !self.base.starts_with(path)
            };
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            let links = entries.filter(is_linked).collect();
            let is_kept = |path: &Path| texts.contains_key(path) || folders.contains(path);
            self.fill(folder, links, is_inside, is_kept)
                .with_context(|| format!("cannot mirror {} in {}", folder.display(), self.base.display()))?;
        }
        for (path, text) in texts.iter().map(|(path, text)| (self.path_of(path), text)) {
            if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
                fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        Ok(())
    }

    /// Folders come parents first, and no link is left where a file or folder of ours goes, so
    /// nothing is ever written through a link.
    fn fill(
        &self,
        folder: &Path,
        mut links: HashSet<PathBuf>,
        is_inside: bool,
        is_kept: impl Fn(&Path) -> bool,
    ) -> io::Result<()> {
        let mirrored = self.path_of(folder);
        fs::create_dir_all(&mirrored)?;
        for entry in fs::read_dir(&mirrored)? {
            let entry = entry?;
            let (original, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            let is_right = if kind.is_symlink() { links.remove(&original) } else { is_kept(&original) };
            if !is_right && (is_inside || kind.is_symlink() || links.contains(&original)) {
                fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()))?;
            }
        }
        links.iter().try_for_each(|original| link(original, &self.path_of(original)))
    }
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(windows)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if original.is_dir() { symlink_dir(original, link) } else { symlink_file(original, link) }
}
