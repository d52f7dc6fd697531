//! The few facts that are needed from `Cargo.toml` files.
//!
//! Every user compiles this crate, and a TOML parser would add seconds to their first build. These
//! are searches for one key, in files that cargo has already accepted.

use std::path::{Path, PathBuf};

/// The text of the manifest in `folder`, or nothing if there is none.
pub fn read(folder: &Path) -> String {
    std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default()
}

/// Whether a manifest is the root of a workspace.
pub fn is_workspace(manifest: &str) -> bool {
    lines(manifest).any(|line| {
        let header = line.strip_prefix('[').and_then(|line| line.trim_start().strip_prefix("workspace"));
        header.is_some_and(|rest| rest.trim_start().starts_with([']', '.']))
    })
}

/// The root of the workspace that `folder` lies in.
pub fn workspace_root(folder: &Path) -> Option<&Path> {
    let package = folder.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?;
    let owns = |root: &&Path| {
        let manifest = read(root);
        is_workspace(&manifest) && !excluded(&manifest).any(|folder| package.starts_with(root.join(folder)))
    };
    Some(package.ancestors().find(owns).unwrap_or(package))
}

/// The folders of the packages that the manifest in `folder` names by `path` or as `members`.
pub fn linked_packages(folder: &Path, manifest: &str) -> Vec<PathBuf> {
    let paths = values(manifest, "path").chain(list(manifest, "members"));
    let folders = paths.map(|path| folder.join(path.replace("\\\\", "/")));
    folders.filter(|folder| folder.join("Cargo.toml").is_file()).collect()
}

/// Whether cargo put a package in `folder`: from a registry, from git, or by vendoring it.
pub fn is_downloaded(folder: &Path) -> bool {
    let cache = folder.ancestors().nth(2).unwrap_or(folder);
    // Project templates leave a `.cargo-ok` behind, so that counts only in cargo's own folders.
    let is_cached = cache.ends_with("registry/src") || cache.ends_with("git/checkouts");
    (is_cached && folder.join(".cargo-ok").exists()) || folder.join(".cargo-checksum.json").exists()
}

fn lines(manifest: &str) -> impl Iterator<Item = &str> {
    manifest.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.starts_with('#'))
}

/// The text of every `key = "text"`.
fn values<'a>(manifest: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    lines(manifest).flat_map(move |line| {
        line.match_indices(key).filter_map(move |(offset, _)| {
            let starts_key = offset == 0 || line[..offset].ends_with([' ', '\t', '{', ',', '.']);
            let value = line[offset + key.len()..].trim_start().strip_prefix('=').filter(|_| starts_key)?;
            quoted(value.trim_start())
        })
    })
}

fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    Some(text[1..].split_once(quote)?.0)
}

fn excluded(manifest: &str) -> impl Iterator<Item = &str> {
    let table = manifest.split_once("[workspace]").map_or("", |(_, rest)| rest);
    list(table.split("\n[").next().unwrap_or(""), "exclude")
}

/// The strings of `key = ["a", "b"]`, which may span lines.
fn list<'a>(manifest: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let starts = move |line: &&str| line.strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with('='));
    let mut ended = false;
    let lines = lines(manifest).skip_while(move |line| !starts(line));
    let lines = lines.take_while(move |line| !std::mem::replace(&mut ended, line.contains(']')));
    lines.flat_map(|line| line.split(['[', ','])).filter_map(|item| quoted(item.trim_start()))
}
