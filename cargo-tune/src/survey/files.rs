//! Follows `mod` items from each crate's root, as the compiler does.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use tune_host::compiling::Listings;
use tune_host::{Workspace, parallel};
use tune_source::Document;

use super::file::{File, INCLUDED, Node};
use super::outline::Outline;
use super::reading;

struct Reader<'a> {
    workspace: &'a Workspace,
    files: Vec<File>,
    listings: Listings,
    /// By real path, so that a file that is reached twice is rewritten once.
    known: HashMap<PathBuf, usize>,
    /// The files that were parsed ahead of their visit, by real path.
    parsed: HashMap<PathBuf, (Document, Outline)>,
}

/// How a file was reached.
#[derive(Clone, Copy)]
struct Route {
    package: usize,
    root: Option<usize>,
    parent: Option<(Node, usize)>,
    is_in_program: bool,
}

/// A path, whether its modules lie beside it, as those of a `mod.rs` do, and how it was reached.
type Visit = (PathBuf, bool, Route);

pub fn read(workspace: &Workspace, metadata: &Metadata) -> Vec<File> {
    let mut reader = Reader {
        workspace,
        files: Vec::new(),
        listings: Listings::default(),
        known: HashMap::new(),
        parsed: HashMap::new(),
    };
    let mut level = Vec::new();
    for (package, member) in metadata.packages.iter().enumerate() {
        for target in &member.targets {
            let is_tool = target.is_test() || target.is_bench() || target.is_custom_build() || target.is_proc_macro();
            let route = Route { package, root: None, parent: None, is_in_program: !is_tool };
            level.push((target.src_path.clone().into(), true, route));
        }
    }
    while !level.is_empty() {
        reader.parse(&level);
        level =
            level.into_iter().flat_map(|(path, owns_folder, route)| reader.visit(&path, owns_folder, route)).collect();
    }
    reader.files
}

impl Reader<'_> {
    /// Parses the new files of one level of modules on every core. One that cannot be read is left to the compiler.
    fn parse(&mut self, level: &[Visit]) {
        let real = level.iter().filter_map(|(path, ..)| path.canonicalize().ok());
        let new: HashSet<PathBuf> = real.filter(|real| !self.known.contains_key(real)).collect();
        let parsed = parallel::map(&Vec::from_iter(new), |path| {
            let document = Document::rust(fs::read_to_string(path).ok()?).ok()?;
            let outline = reading::outline(&document.text);
            Some((path.clone(), (document, outline)))
        });
        self.parsed.extend(parsed.into_iter().flatten());
    }

    /// Gives the files that this one may bring in.
    fn visit(&mut self, path: &Path, owns_folder: bool, mut route: Route) -> Vec<Visit> {
        let Some(index) = self.load(path, route.package) else { return Vec::new() };
        let file = &mut self.files[index];
        let root = *route.root.get_or_insert(index);
        file.parents.extend(route.parent.filter(|parent| !file.parents.contains(parent)));
        file.is_in_program |= route.is_in_program;
        if file.roots.contains(&root) {
            return Vec::new();
        }
        file.roots.push(root);
        let beside = path.parent().unwrap_or(path);
        let mut found = Vec::new();
        let mut folders = vec![(if owns_folder { beside.to_owned() } else { path.with_extension("") }, true)];
        let mut inline = HashMap::new();
        for (scope_index, scope) in file.outline.scopes.iter().enumerate() {
            if let Some(parent) = scope.parent {
                folders.push(inline.remove(&scope_index).unwrap_or_else(|| folders[parent].clone()));
            }
            let (folder, is_in_program) = &folders[scope_index];
            for (position, module) in scope.modules.iter().enumerate() {
                let is_in_program = route.is_in_program && *is_in_program && !module.is_test;
                let is_nested = scope_index > 0 && *folder != folders[0].0;
                let named = module.paths.iter().map(|name| if is_nested { folder } else { beside }.join(name));
                if let Some(scope) = module.scope {
                    let folder = named.clone().next().unwrap_or_else(|| folder.join(&module.name));
                    inline.insert(scope, (folder, is_in_program));
                    continue;
                }
                let route = Route { parent: Some(((index, scope_index), position)), is_in_program, ..route };
                found.extend(named.map(|path| (path, true, route)));
                found.push((folder.join(format!("{}.rs", module.name)), false, route));
                found.push((folder.join(&module.name).join("mod.rs"), true, route));
            }
        }
        let included = Route { parent: Some(((index, 0), INCLUDED)), ..route };
        found.extend(file.outline.included_code.iter().map(|name| (beside.join(name), true, included)));
        found
    }

    fn load(&mut self, path: &Path, package: usize) -> Option<usize> {
        let real = path.canonicalize().ok()?;
        let path = self.workspace.path_of(path.to_str()?);
        if let Some(&index) = self.known.get(&real) {
            let file = &mut self.files[index];
            if !file.paths().any(|known| *known == path) {
                file.aliases.push(path);
            }
            return Some(index);
        }
        let (document, outline) = self.parsed.remove(&real)?;
        // The host names a file as its folder lists it, whatever the case of its `mod` item.
        let (written, path) = (path.clone(), self.listings.respell(&path));
        let aliases = Vec::from_iter(Some(written).filter(|written| *written != path));
        let name = self.workspace.name_of(&path);
        let (roots, parents) = Default::default();
        self.files.push(File { path, aliases, name, document, outline, package, roots, is_in_program: false, parents });
        self.known.insert(real, self.files.len() - 1);
        Some(self.files.len() - 1)
    }
}
