//! Finds the workspace that this program was built from.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use tune_project::Workspace;
use tune_source::{Compiled, Document, manifest};

/// The workspace of a site, if its source is on this machine.
pub fn of_site(site: &Compiled<'_>) -> Option<Workspace> {
    match site.root {
        Some(root) => {
            let root = relocated(root, site).unwrap_or_else(|| root.to_owned());
            root.join("Cargo.toml").is_file().then(|| Workspace::new(&root).ok())?
        }
        None => of_outside_file(site.file),
    }
}

/// Cargo does not rebuild a project that was moved or copied with its target folder, so the
/// compiled root may be gone, or be somebody else's checkout.
fn relocated(compiled_root: &Path, site: &Compiled<'_>) -> Option<PathBuf> {
    let file = site.file.strip_prefix(compiled_root).ok()?;
    let has_site = |root: &PathBuf| {
        let document = std::fs::read_to_string(root.join(file)).ok().and_then(|text| Document::rust(text).ok());
        document.is_some_and(|document| document.locate_compiled(&site.anchor).is_some())
    };
    let run_from = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).into_iter().chain(env::current_exe());
    let elsewhere = run_from.take_while(|path| !path.starts_with(compiled_root));
    elsewhere.filter_map(|path| manifest::workspace_root(&path).map(Path::to_owned)).find(has_site)
}

/// The workspace of a call that no macro saw. `file` is as `file!()` gives it.
pub fn of_caller(file: &Path) -> Option<Workspace> {
    if let Some(root) = super::auto::root() {
        return Workspace::new(Path::new(root)).ok();
    }
    if file.is_absolute() {
        return of_outside_file(&file.canonicalize().ok()?);
    }
    let sources = compiled_files();
    let exact = sources
        .iter()
        .filter(|source| source.ends_with(file))
        .filter_map(|source| source.ancestors().nth(file.components().count()));
    // Nearly every project has a `src/main.rs`, so a guess must at least depend on us.
    let uses_us = |root: &PathBuf| {
        std::fs::read_to_string(root.join("Cargo.lock")).is_ok_and(|lock| lock.contains("\"tune-runtime\""))
    };
    let exact: Vec<PathBuf> =
        exact.map(Path::to_owned).filter(|root| manifest::workspace_root(root) == Some(root)).collect();
    // A dependency can have a file of the same name, but its lock file lists fewer packages.
    let lock_size = |root: &PathBuf| root.join("Cargo.lock").metadata().map_or(0, |lock| lock.len());
    let exact = tune_source::sorted(exact, |left, right| lock_size(right).cmp(&lock_size(left)));
    let root = exact.into_iter().chain(guesses()).find(|root| root.join(file).is_file() && uses_us(root))?;
    Workspace::new(&root).ok()
}

/// A path dependency outside the workspace is compiled with no hint of who uses it.
fn of_outside_file(file: &Path) -> Option<Workspace> {
    let own = manifest::workspace_root(file.parent().filter(|_| file.is_file())?)?;
    let sources = compiled_files();
    let folders: HashSet<&Path> = sources.iter().filter_map(|source| source.parent()).collect();
    let mut roots: HashSet<PathBuf> =
        folders.into_iter().filter_map(manifest::workspace_root).map(Path::to_owned).collect();
    if roots.is_empty() {
        roots.extend(guesses());
    }
    let workspaces = roots.iter().flat_map(|root| Workspace::new(root)).filter(|workspace| workspace.root() != own);
    let users = workspaces.map(|workspace| (workspace.walk(), workspace)).filter(|(tree, _)| tree.owns(file));
    // The program's workspace reaches everything that any of its dependencies does.
    let outermost = users.max_by_key(|(tree, _)| tree.packages.len()).map(|(_, workspace)| workspace);
    outermost.or_else(|| Workspace::new(own).ok())
}

/// The local source files of this program, from the list that cargo writes beside it.
fn compiled_files() -> Vec<PathBuf> {
    let list =
        env::current_exe().and_then(|program| std::fs::read_to_string(program.with_extension("d"))).unwrap_or_default();
    let files = list.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, files)| files);
    files
        .replace("\\ ", "\0")
        .split(' ')
        .filter(|file| !file.is_empty())
        .map(|file| file.replace('\0', " ").into())
        .collect()
}

fn guesses() -> impl Iterator<Item = PathBuf> {
    let folders =
        [env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from), env::current_exe().ok(), env::current_dir().ok()];
    folders.into_iter().flatten().filter_map(|folder| manifest::workspace_root(&folder).map(Path::to_owned))
}
