//! The files that go into a pack as they are. Each keeps its place in the workspace, so that the program finds it.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use tune_host::store::Loaded;
use tune_host::{Error, Project, Workspace};
use walkdir::WalkDir;

use crate::running::runner::Invocation;
use crate::shell::Shell;

#[derive(Default)]
pub struct Assets {
    /// The names of the files and folders that were chosen.
    pub chosen: Vec<String>,
    /// All the files, by their names.
    pub files: BTreeMap<String, PathBuf>,
}

/// The name of a path, unless it lies outside the workspace. Only the links above the workspace's root are resolved.
pub fn name_in(workspace: &Workspace, path: &Path) -> Option<String> {
    let path = std::path::absolute(path).ok()?;
    let root = path.ancestors().find(|folder| folder.canonicalize().is_ok_and(|real| real == workspace.root()))?;
    let name = workspace.name_of(&workspace.path_of(path.strip_prefix(root).ok()?.to_str()?));
    Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))).then_some(name)
}

/// The variables in which cargo has named a folder of the workspace, as with `relative = true` in its `[env]`.
///
/// Its other variables stay behind, since they can hold secrets.
pub fn folder_variables(workspace: &Workspace, invocation: &Invocation, target: &Path) -> BTreeMap<String, String> {
    let is_from_cargo = |name, value| name == "CARGO_MANIFEST_DIR" || env::var_os(name).as_ref() != Some(value);
    let set = invocation.environment.iter().filter(|(name, value)| is_from_cargo(name.as_os_str(), value));
    let paths = set.map(|(name, value)| (name, Path::new(value)));
    let folders = paths.filter(|(_, path)| path.is_absolute() && path.is_dir() && !path.starts_with(target));
    let named = folders.filter_map(|(name, path)| Some((name.to_str()?.to_owned(), name_in(workspace, path)?)));
    // Ours are for the build.
    named.filter(|(name, _)| !name.starts_with("TUNE_")).collect()
}

impl Assets {
    /// Adds the `assets` of each of these folders.
    pub fn add_usual<'a>(&mut self, workspace: &Workspace, folders: impl Iterator<Item = &'a String>) -> Result<()> {
        let names: BTreeSet<String> =
            folders.map(|it| workspace.name_of(&workspace.path_of(it).join("assets"))).collect();
        names.into_iter().filter(|name| workspace.path_of(name).is_dir()).try_for_each(|name| self.add(workspace, name))
    }

    /// Adds what `--include` names.
    pub fn add_included(&mut self, workspace: &Workspace, path: &Path) -> Result<()> {
        if !path.exists() {
            bail!(Error::Unknown(format!("cannot include {}: there is no such file or folder", path.display())));
        }
        match name_in(workspace, path).filter(|name| !name.is_empty()) {
            Some(name) => self.add(workspace, name),
            None => bail!(Error::Refused(format!("cannot include {}: name a part of the workspace", path.display()))),
        }
    }

    /// Adds the files that `program` has loaded, and the `embedded` ones. Those of a server or a tool may be secret.
    pub fn add_loaded<'a>(
        &mut self,
        project: &Project,
        program: &str,
        embedded: impl Iterator<Item = &'a String>,
        shell: &Shell,
    ) -> Result<()> {
        let workspace = project.workspace();
        let (loaded, mut own, mut others) = (Loaded::read(workspace), Vec::new(), Vec::new());
        for file in project.files().filter(|file| project.is_data(&file.name)) {
            // `--auto` makes the numbers of an included shader live.
            let is_own = loaded.is_of(&file.name, program) || file.places().any(|place| project.is_auto(&place));
            if is_own { &mut own } else { &mut others }.push(file.name.to_string());
        }
        let known: BTreeSet<PathBuf> = self.files.values().flat_map(|path| path.canonicalize()).collect();
        for name in own.into_iter().chain(embedded.cloned()) {
            let path = workspace.path_of(&name);
            if name_in(workspace, &path).is_some() {
                self.add(workspace, name)?;
            } else if !known.contains(&path) {
                shell.warn(format_args!("{name} is outside the workspace, so it is not in the pack"));
            }
        }
        let taken: BTreeSet<PathBuf> = self.files.values().flat_map(|path| path.canonicalize()).collect();
        for name in others.iter().filter(|name| !taken.contains(&workspace.path_of(name))) {
            shell.status("Skipped", format_args!("{name}, which `{program}` has not loaded here; `--include` adds it"));
        }
        Ok(())
    }

    fn add(&mut self, workspace: &Workspace, name: String) -> Result<()> {
        if self.files.contains_key(&name) || self.chosen.contains(&name) {
            return Ok(());
        }
        let walk = WalkDir::new(workspace.path_of(&name)).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_private(entry.path())) {
            // An editor's lock file is a hidden link to nothing.
            if entry.as_ref().is_err_and(|error| error.depth() > 0 && error.path().is_some_and(is_private)) {
                continue;
            }
            let entry = entry.map_err(|error| anyhow!("cannot pack {name}: {error}"))?;
            if entry.file_type().is_file() {
                self.files.insert(workspace.name_of(entry.path()), entry.into_path());
            }
        }
        self.chosen.push(name);
        Ok(())
    }
}

/// Source, hidden files such as `.env` and the store, and what a build or an earlier pack has made.
fn is_private(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_made = || path.join("CACHEDIR.TAG").exists() || tune_launcher::pack::Launch::read(path).is_ok();
    name.starts_with('.')
        || name.ends_with(".rs")
        || ["Cargo.toml", "Cargo.lock"].contains(&&*name)
        || (path.is_dir() && is_made())
}
