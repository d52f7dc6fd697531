//! Follows `mod` items from each crate's root, as the compiler does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use tune_host::Workspace;
use tune_source::Document;
use tune_source::rust::Tokens;

use super::file::{File, INCLUDED, Node};
use super::walk;

struct Reader<'a> {
    workspace: &'a Workspace,
    files: Vec<File>,
    /// By real path, so that a file that is reached twice is rewritten once.
    known: HashMap<PathBuf, usize>,
}

/// How a file was reached.
#[derive(Clone, Copy)]
struct Route {
    package: usize,
    root: Option<usize>,
    parent: Option<(Node, usize)>,
    is_in_program: bool,
}

pub fn read(workspace: &Workspace, metadata: &Metadata) -> Vec<File> {
    let mut reader = Reader { workspace, files: Vec::new(), known: HashMap::new() };
    for (package, member) in metadata.packages.iter().enumerate() {
        for target in &member.targets {
            let is_tool = target.is_test() || target.is_bench() || target.is_custom_build() || target.is_proc_macro();
            let route = Route { package, root: None, parent: None, is_in_program: !is_tool };
            reader.visit(target.src_path.as_std_path(), true, route);
        }
    }
    reader.files
}

impl Reader<'_> {
    /// `owns_folder` says whether its modules lie beside it, as those of a `mod.rs` do.
    fn visit(&mut self, path: &Path, owns_folder: bool, mut route: Route) {
        let Some(index) = self.load(path, route.package) else { return };
        let file = &mut self.files[index];
        let root = *route.root.get_or_insert(index);
        file.parents.extend(route.parent.filter(|parent| !file.parents.contains(parent)));
        file.is_in_program |= route.is_in_program;
        if file.roots.contains(&root) {
            return;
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
        for (path, owns_folder, route) in found {
            self.visit(&path, owns_folder, route);
        }
    }

    /// A file that cannot be read is left to the compiler to report.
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
        let document = Document::rust(std::fs::read_to_string(&real).ok()?).ok()?;
        let outline = walk::outline(&Tokens::new(&document.text).ok()?);
        let name = self.workspace.name_of(&path);
        let (aliases, roots, parents) = Default::default();
        self.files.push(File { path, aliases, name, document, outline, package, roots, is_in_program: false, parents });
        self.known.insert(real, self.files.len() - 1);
        Some(self.files.len() - 1)
    }
}
