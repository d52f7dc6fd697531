//! Finds the checkout that a program is run for.
//!
//! That need not be the one it was compiled in. Cargo builds nothing again for a project that was
//! copied with its target folder, nor for a second worktree that shares one.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use tune_agent::message::{Clues, Origin};
use tune_agent::read::Description;
use tune_source::{Document, Location, manifest};

use crate::Workspace;

/// The workspace of a program, if its source is on this machine.
pub fn workspace_of(clues: &Clues) -> Option<Workspace> {
    match &clues.origin {
        Origin::Site { description } => {
            let site = Description::parse(description)?;
            let anchor = site.anchor.parse().ok()?;
            let has_site = |text| Document::rust(text).is_ok_and(|it| it.locate_compiled(&anchor).is_some());
            of_file(Location::new(site.root, site.file), has_site, clues)
        }
        Origin::File { location } => of_file(Location::parse(location)?, |_| true, clues),
        Origin::Caller { file } => of_caller(Path::new(file), clues),
        Origin::Root { root } => Workspace::new(Path::new(root)).ok(),
        Origin::Data { file } => {
            let places = [file, &clues.executable].into_iter().chain(&clues.working_folder).map(Path::new);
            places.filter(|place| place.is_absolute()).find_map(Workspace::around)
        }
    }
}

/// The workspace of a compiled file. `is_copy` says whether the text of some file is a version of it.
fn of_file(location: Location<'_>, is_copy: impl Fn(String) -> bool, clues: &Clues) -> Option<Workspace> {
    let Some(compiled_root) = location.root else { return of_outside_file(location.file, clues) };
    let root = match location.file.strip_prefix(compiled_root) {
        Ok(file) => checkout(compiled_root, file, is_copy, clues),
        Err(_) => compiled_root.to_owned(),
    };
    root.join("Cargo.toml").is_file().then(|| Workspace::new(&root).ok())?
}

fn checkout(compiled_root: &Path, file: &Path, is_copy: impl Fn(String) -> bool, clues: &Clues) -> PathBuf {
    let build = LastBuild::read(clues);
    let has_copy = |root: &PathBuf| root == compiled_root || fs::read_to_string(root.join(file)).is_ok_and(&is_copy);
    let mut built_for = build.roots_of(file);
    // The list of an `--auto` build names its mirror, which repeats the whole path of the root.
    let mirrored: PathBuf = compiled_root.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    if built_for.iter().any(|root| root.ends_with(&mirrored)) {
        built_for = vec![compiled_root.to_owned()];
    }
    if let Some(root) = run_by_cargo_in(clues).filter(|root| built_for.first() == Some(root) || has_copy(root)) {
        return root;
    }
    let chosen = if build.is_in_place { built_for.into_iter().next() } else { around_program(clues).filter(has_copy) };
    chosen.unwrap_or_else(|| compiled_root.to_owned())
}

/// The workspace of a call that no macro saw. `file` is as `file!()` gives it.
fn of_caller(file: &Path, clues: &Clues) -> Option<Workspace> {
    if file.is_absolute() {
        return of_outside_file(&file.canonicalize().ok()?, clues);
    }
    let build = LastBuild::read(clues);
    let built_for = build.roots_of(file);
    // Cargo's variables may be those of another program, which started this one.
    let package = clues.package.as_deref().unwrap_or_default();
    let is_our_package = built_for.first().is_some_and(|root| has_package(root, package));
    let mut roots: Vec<PathBuf> = run_by_cargo_in(clues).filter(|_| is_our_package).into_iter().collect();
    if !build.is_in_place {
        roots.extend(run_by_cargo_in(clues).into_iter().chain(around_program(clues)));
    }
    roots.extend(built_for.iter().cloned().chain(guesses(clues)));
    // Nearly every project has a `src/main.rs`, so a guess must at least depend on us.
    let uses_us = |root: &PathBuf| built_for.contains(root) || has_package(root, "tune-runtime");
    let root = roots.iter().find(|root| root.join(file).is_file() && uses_us(root))?;
    Workspace::new(root).ok()
}

fn has_package(root: &Path, name: &str) -> bool {
    fs::read_to_string(root.join("Cargo.lock")).is_ok_and(|lock| lock.contains(&format!("name = \"{name}\"")))
}

/// A path dependency outside the workspace is compiled with no hint of who uses it.
fn of_outside_file(file: &Path, clues: &Clues) -> Option<Workspace> {
    let own = manifest::workspace_root(file.parent().filter(|_| file.is_file())?)?;
    let sources = LastBuild::read(clues).sources;
    let folders: HashSet<&Path> = sources.iter().filter_map(|source| source.parent()).collect();
    let mut roots: HashSet<PathBuf> = folders.into_iter().filter_map(manifest::workspace_root).collect();
    if roots.is_empty() {
        roots.extend(guesses(clues));
    }
    let workspaces = roots.iter().flat_map(|root| Workspace::new(root)).filter(|workspace| workspace.root() != own);
    let users = workspaces.map(|workspace| (workspace.walk(), workspace)).filter(|(tree, _)| tree.owns(file));
    // The program's workspace reaches everything that any of its dependencies does.
    let outermost = users.max_by_key(|(tree, _)| tree.packages.len()).map(|(_, workspace)| workspace);
    outermost.or_else(|| Workspace::new(&own).ok())
}

/// The list that cargo writes beside a program at every build, even one that compiles nothing.
struct LastBuild {
    /// The program's local source files.
    sources: Vec<PathBuf>,
    /// Whether the program is where that build put it, and not in a copy of its folder.
    is_in_place: bool,
}

impl LastBuild {
    fn read(clues: &Clues) -> Self {
        let program = Path::new(&clues.executable);
        let list = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
        let (target, sources) = list.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default();
        let target = Path::new(&target.replace("\\ ", " ")).canonicalize();
        let sources = sources.replace("\\ ", "\0");
        Self {
            sources: sources.split_terminator(' ').map(|file| file.replace('\0', " ").into()).collect(),
            is_in_place: target.is_ok_and(|target| program.canonicalize().is_ok_and(|program| program == target)),
        }
    }

    /// The workspaces that gave it a file of this relative name. The program's own comes first.
    fn roots_of(&self, file: &Path) -> Vec<PathBuf> {
        let sources = self.sources.iter().filter(|source| source.ends_with(file));
        let folders = sources.filter_map(|source| source.ancestors().nth(file.components().count()));
        let roots = folders.filter(|&folder| manifest::workspace_root(folder).as_deref() == Some(folder));
        // A dependency can have a file of the same name, but its lock file lists fewer packages.
        let lock_size = |root: &PathBuf| root.join("Cargo.lock").metadata().map_or(0, |lock| lock.len());
        let mut roots: Vec<PathBuf> = roots.flat_map(Path::canonicalize).collect();
        roots.sort_by_key(|root| std::cmp::Reverse(lock_size(root)));
        roots
    }
}

fn guesses(clues: &Clues) -> impl Iterator<Item = PathBuf> {
    let around_user = clues.working_folder.as_ref().and_then(|folder| root_around(Path::new(folder)));
    [run_by_cargo_in(clues), around_program(clues), around_user].into_iter().flatten()
}

fn run_by_cargo_in(clues: &Clues) -> Option<PathBuf> {
    root_around(Path::new(clues.package_folder.as_ref()?))
}

fn around_program(clues: &Clues) -> Option<PathBuf> {
    root_around(Path::new(&clues.executable))
}

fn root_around(path: &Path) -> Option<PathBuf> {
    manifest::workspace_root(path)?.canonicalize().ok()
}
