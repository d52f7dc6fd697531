//! Which files of the game's folder are served.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

/// As deep as `target/tune/auto/TARGET/debug/game.wasm`.
const DEPTH_OF_MODULES: usize = 6;

#[derive(Clone)]
pub struct Folder {
    /// With its links resolved.
    root: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self> {
        let root = path.canonicalize().with_context(|| format!("cannot serve {}", path.display()))?;
        ensure!(root.is_dir(), "cannot serve {}: it is not a folder", path.display());
        Ok(Self { root })
    }

    /// The file or folder that the path of a URL means, if it may be served.
    pub fn find(&self, url_path: &str) -> Option<PathBuf> {
        let mut path = self.root.clone();
        for part in percent_decode_str(url_path).decode_utf8().ok()?.split('/').filter(|part| !part.is_empty()) {
            // Windows would take these for another folder, drive or machine, or for a stream of a file.
            if is_private(part.as_ref()) || part.contains(['\\', ':']) {
                return None;
            }
            path.push(part);
        }
        // A link may lead out, and Windows has a second, short name for each file.
        let real = path.canonicalize().ok()?;
        let is_public = !real.strip_prefix(&self.root).ok()?.iter().any(is_private);
        is_public.then_some(real)
    }

    /// When its newest wasm module was written.
    pub fn last_built(&self) -> Option<SystemTime> {
        let entries = WalkDir::new(&self.root).max_depth(DEPTH_OF_MODULES).into_iter();
        let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_private(entry.file_name())).flatten();
        let modules = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "wasm"));
        modules.filter_map(|module| module.metadata().ok()?.modified().ok()).max()
    }
}

/// The folder may be the project's own, with the token in `.tune`, the history in `.git`, and the source.
fn is_private(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_lowercase();
    // Editors and merges leave copies beside a file.
    let original = ["~", "#", ".bak", ".bk", ".orig"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    name.starts_with('.') || original.ends_with(".rs") || original == "cargo.toml"
}
