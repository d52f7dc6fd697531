//! What `Cargo.toml` files say about a workspace.
//!
//! A program needs these answers at its first read, where cargo would be too slow and may not be
//! installed. The parser is toml-spanner because `toml` demands a recent serde of the user's lock file.

use std::path::{Path, PathBuf};

use toml_spanner::{Arena, Item, MaybeItem};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "build-dependencies", "build_dependencies"];
const DEV_DEPENDENCY_TABLES: [&str; 2] = ["dev-dependencies", "dev_dependencies"];

/// One `Cargo.toml`. Its paths are relative to its folder.
#[derive(Debug)]
pub struct Manifest {
    /// The folder that it is in.
    pub folder: PathBuf,
    /// The name of its package.
    pub name: Option<String>,
    /// Whether it is the root of a workspace.
    pub is_workspace: bool,
    /// The workspace's members, as glob patterns.
    pub members: Vec<String>,
    /// The entries of `[patch]` and `[replace]`.
    pub patches: Vec<Dependency>,
    /// Whether its package has a build script, or is a procedural macro.
    pub runs_in_build: bool,
    excluded: Vec<String>,
    /// The root that `package.workspace` names.
    named_root: Option<String>,
    dependencies: Vec<Dependency>,
    /// The entries of `[workspace.dependencies]`.
    shared: Vec<Dependency>,
}

/// An entry in a table of dependencies.
#[derive(Clone, Debug)]
pub struct Dependency {
    /// The name that the user's code knows it by.
    pub name: String,
    /// The name of its package.
    pub package: String,
    /// Its folder, if it is given by `path`.
    pub folder: Option<PathBuf>,
    /// Whether only tests, examples and benchmarks use it.
    pub is_dev: bool,
    is_inherited: bool,
}

impl Manifest {
    /// The manifest in `folder`, if there is one. Lines that are half typed are passed over.
    pub fn read(folder: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        let arena = Arena::new();
        let toml = toml_spanner::parse_recoverable(&text, &arena);

        let mut sections = vec![toml.table().as_item()];
        sections.extend(entries(&toml["target"]).map(|(_, section)| section));
        let mut dependencies = Vec::new();
        for (tables, is_dev) in [(&DEPENDENCY_TABLES[..], false), (&DEV_DEPENDENCY_TABLES[..], true)] {
            for table in sections.iter().flat_map(|section| tables.iter().map(|&table| &section[table])) {
                dependencies.extend(entries(table).map(|entry| Dependency { is_dev, ..dependency(folder, entry) }));
            }
        }
        let registries = entries(&toml["patch"]).map(|(registry, _)| &toml["patch"][registry]);
        let patches = registries.chain([&toml["replace"]]).flat_map(entries);
        let workspace = &toml["workspace"];
        let (script, library) = (&toml["package"]["build"], &toml["lib"]);
        let has_script = script.item().map_or(folder.join("build.rs").exists(), |it| it.as_bool() != Some(false));
        let is_macro = ["proc-macro", "proc_macro"].iter().any(|&key| library[key].as_bool() == Some(true))
            || strings(&library["crate-type"]).iter().any(|kind| kind == "proc-macro");
        Some(Self {
            folder: folder.to_owned(),
            name: toml["package"]["name"].as_str().map(str::to_owned),
            is_workspace: workspace.as_table().is_some(),
            members: strings(&workspace["members"]),
            patches: patches.map(|entry| dependency(folder, entry)).collect(),
            runs_in_build: has_script || is_macro,
            excluded: strings(&workspace["exclude"]),
            named_root: toml["package"]["workspace"].as_str().map(str::to_owned),
            dependencies,
            shared: entries(&workspace["dependencies"]).map(|entry| dependency(folder, entry)).collect(),
        })
    }

    /// The manifest at the root of its workspace, unless that is this one.
    pub fn root(&self) -> Option<Self> {
        if self.is_workspace {
            return None;
        }
        if let Some(root) = &self.named_root {
            return Self::read(&self.folder.join(root).canonicalize().ok()?);
        }
        for outer in self.folder.ancestors().skip(1).filter_map(Self::read) {
            if outer.named_root.is_some() {
                return outer.root();
            }
            if outer.is_workspace && !outer.excludes(&self.folder) {
                return Some(outer);
            }
        }
        None
    }

    /// Whether its workspace leaves out the package in `folder`.
    pub fn excludes(&self, folder: &Path) -> bool {
        let is_under = |paths: &[String]| paths.iter().any(|path| folder.starts_with(self.folder.join(path)));
        is_under(&self.excluded) && !is_under(&self.members)
    }

    /// Its package's dependencies on every platform, with what they inherit filled in.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut dependencies = self.dependencies.clone();
        if dependencies.iter().any(|dependency| dependency.is_inherited) {
            let root = self.root();
            let shared = &root.as_ref().unwrap_or(self).shared;
            for dependency in dependencies.iter_mut().filter(|dependency| dependency.is_inherited) {
                if let Some(shared) = shared.iter().find(|shared| shared.name == dependency.name) {
                    *dependency = Dependency { is_dev: dependency.is_dev, ..shared.clone() };
                }
            }
        }
        dependencies
    }
}

/// The root of the workspace that `path` lies in.
pub fn workspace_root(path: &Path) -> Option<PathBuf> {
    let package = path.ancestors().find_map(Manifest::read)?;
    Some(package.root().unwrap_or(package).folder)
}

/// Whether cargo put a package in `folder`: from a registry, from git, or by vendoring it.
pub fn is_downloaded(folder: &Path) -> bool {
    let cache = folder.ancestors().nth(2).unwrap_or(folder);
    // Project templates leave a `.cargo-ok` behind, so that counts only in cargo's own folders.
    let is_cached = cache.ends_with("registry/src") || cache.ends_with("git/checkouts");
    (is_cached && folder.join(".cargo-ok").exists()) || folder.join(".cargo-checksum.json").exists()
}

fn dependency(folder: &Path, (name, details): (&str, &Item<'_>)) -> Dependency {
    Dependency {
        name: name.to_owned(),
        package: details["package"].as_str().unwrap_or(name).to_owned(),
        folder: details["path"].as_str().map(|path| folder.join(path)),
        is_dev: false,
        is_inherited: details["workspace"].as_bool() == Some(true),
    }
}

fn entries<'a, 'text>(table: &'a MaybeItem<'text>) -> impl Iterator<Item = (&'text str, &'a Item<'text>)> {
    table.as_table().into_iter().flatten().map(|(key, item)| (key.name, item))
}

fn strings(array: &MaybeItem<'_>) -> Vec<String> {
    array.as_array().into_iter().flatten().filter_map(Item::as_str).map(str::to_owned).collect()
}
