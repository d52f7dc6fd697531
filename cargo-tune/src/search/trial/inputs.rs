//! Names what a program is made of, the same on any machine and with any line ends.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tune_host::{Workspace, paths};
use tune_source::Digest;

use crate::running::inputs::{holds_products, listed_for};

/// The files that cargo has built `program` from: Rust files, those that they include, manifests and the lock file.
pub fn files_of(program: &Path, workspace: &Workspace) -> BTreeSet<PathBuf> {
    let root = paths::plain(workspace.root());
    let mut files = listed_for(program, &root).unwrap_or_default();
    // What a build writes may hold this machine's paths, and a build script may watch git's files or the system's.
    files.retain(|file| {
        let is_own = file.strip_prefix(&root).is_ok_and(|inside| !inside.starts_with(".git"));
        (is_own || file.extension() == Some("rs".as_ref())) && !file.ancestors().any(holds_products)
    });
    let folders = files.iter().flat_map(|file| file.ancestors()).filter(|folder| folder.starts_with(&root));
    let manifests: Vec<PathBuf> = folders.map(|folder| folder.join("Cargo.toml")).collect();
    files.extend(manifests);
    files.extend([root.join("Cargo.toml"), root.join("Cargo.lock")]);
    files
}

/// Neither the files' places nor their order have a part in it.
pub fn fingerprint<'a>(texts: impl Iterator<Item = &'a String>, files: impl Iterator<Item = &'a PathBuf>) -> Digest {
    let digest = |bytes: &[u8]| {
        let text: String = bytes.iter().copied().map(char::from).collect();
        Digest::of(&text.replace("\r\n", "\n")).to_string()
    };
    let mut digests: Vec<String> = texts.map(|text| digest(text.as_bytes())).collect();
    digests.extend(files.filter_map(|file| fs::read(file).ok()).map(|bytes| digest(&bytes)));
    digests.sort_unstable();
    Digest::of(&digests.concat())
}
