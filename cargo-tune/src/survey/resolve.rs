//! Decides which constant a name means, through blocks, imports, globs and crates.

use std::collections::{HashMap, HashSet};

use cargo_metadata::{Metadata, Package};

use super::file::{ConstantId, File, INCLUDED, Node, Use};
use super::outline::{Constant, Mention, Scope};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Module(Node),
    Constant(ConstantId),
    /// An import of something else, which still hides what a glob would bring.
    Other,
}

/// The lookups that are under way or done, so that imports in a circle come to an end.
type Asked<'a> = HashSet<(Node, &'a str)>;

struct Resolver<'a> {
    files: &'a [File],
    constants: HashMap<&'a str, Vec<ConstantId>>,
    /// For each name of a type alias, the files that declare it and the types that it stands for there.
    type_aliases: HashMap<&'a str, Vec<(usize, &'a str)>>,
    /// The files of each `mod` item.
    children: HashMap<(Node, usize), Vec<usize>>,
    /// The root of each library, by the names that it goes by.
    libraries: HashMap<String, usize>,
    /// The modules that each scope imports whole, and whether it passes them on.
    globs: HashMap<Node, Vec<(Node, bool)>>,
}

/// Gives the uses of constants, and the constants that published libraries offer.
pub fn resolve(files: &[File], metadata: &Metadata) -> (Vec<Use>, HashSet<ConstantId>) {
    let resolver = Resolver::new(files, metadata);
    let imports = files.iter().flat_map(|file| &file.outline.scopes).flat_map(|scope| &scope.imports);
    let aliases = imports.filter(|import| import.path.last() != Some(&import.name)).map(|import| &*import.name);
    let names: HashSet<&str> = resolver.constants.keys().copied().chain(aliases).collect();
    let mut uses = Vec::new();
    for (file, outline) in files.iter().map(|file| &file.outline).enumerate() {
        for (index, mention) in outline.mentions.iter().enumerate().filter(|(_, found)| names.contains(found.name())) {
            let constants = resolver.constants_of((file, mention.scope), mention);
            let is_local = resolver.is_local(file, mention, &constants);
            uses.extend((!constants.is_empty()).then_some(Use { file, mention: index, constants, is_local }));
        }
    }
    let published = metadata.packages.iter().filter(|package| is_published(package));
    let roots = published.filter_map(|package| resolver.libraries.get(&library(package)?.name));
    (uses, resolver.exported(roots.map(|&root| (root, 0)).collect()))
}

/// Many games have a `lib.rs` and never say `publish = false`. crates.io demands a description and a licence.
fn is_published(package: &Package) -> bool {
    let is_acceptable = package.description.is_some() && (package.license.is_some() || package.license_file.is_some());
    package.publish.as_ref().map_or(is_acceptable, |registries| !registries.is_empty())
}

fn library(package: &Package) -> Option<&cargo_metadata::Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib() || target.is_dylib())
}

impl<'a> Resolver<'a> {
    fn new(files: &'a [File], metadata: &Metadata) -> Self {
        let (constants, type_aliases, children, libraries, globs) = Default::default();
        let mut resolver = Self { files, constants, type_aliases, children, libraries, globs };
        for (file, source) in files.iter().enumerate() {
            for (index, constant) in source.outline.constants.iter().enumerate() {
                resolver.constants.entry(&constant.name).or_default().push(ConstantId { file, index });
            }
            for (alias, target) in &source.outline.type_aliases {
                resolver.type_aliases.entry(alias).or_default().push((file, target));
            }
            source.parents.iter().for_each(|&parent| resolver.children.entry(parent).or_default().push(file));
        }
        for (package, target) in metadata.packages.iter().filter_map(|package| Some((package, library(package)?))) {
            let Some(root) =
                files.iter().position(|file| file.paths().any(|path| tune_host::paths::plain(path) == target.src_path))
            else {
                continue;
            };
            let dependencies = metadata.packages.iter().flat_map(|package| &package.dependencies);
            let renames = dependencies.filter(|it| it.name == *package.name).filter_map(|it| it.rename.as_ref());
            resolver.libraries.extend(renames.chain([&target.name]).map(|name| (name.replace('-', "_"), root)));
        }
        // The path of one glob may itself come from another.
        for _ in 0..4 {
            let nodes =
                (0..files.len()).flat_map(|file| (0..files[file].outline.scopes.len()).map(move |at| (file, at)));
            let globs = nodes.map(|node| (node, resolver.globs_of(node))).filter(|(_, globs)| !globs.is_empty());
            let globs = globs.collect();
            if std::mem::replace(&mut resolver.globs, globs) == resolver.globs {
                break;
            }
        }
        resolver
    }

    fn globs_of(&self, node: Node) -> Vec<(Node, bool)> {
        let mut globs = Vec::new();
        for import in self.scope(node).imports.iter().filter(|import| import.name == "*") {
            globs.extend(modules(self.path(node, &import.path, &mut Asked::new())).map(|it| (it, import.is_public)));
        }
        // An included file shares its scope with the file that includes it.
        globs.extend(self.children.get(&(node, INCLUDED)).into_iter().flatten().map(|&file| ((file, 0), true)));
        let includers = self.files[node.0].parents.iter().filter(|(_, item)| node.1 == 0 && *item == INCLUDED);
        globs.extend(includers.map(|&(parent, _)| (parent, false)));
        globs
    }

    fn scope(&self, (file, scope): Node) -> &'a Scope {
        &self.files[file].outline.scopes[scope]
    }

    fn constant(&self, id: ConstantId) -> &'a Constant {
        &self.files[id.file].outline.constants[id.index]
    }

    fn named(&self, name: &str) -> impl Iterator<Item = ConstantId> {
        self.constants.get(name).into_iter().flatten().copied()
    }

    fn is_local(&self, file: usize, mention: &'a Mention, constants: &[ConstantId]) -> bool {
        let (outline, offset) = (&self.files[file].outline, mention.span.start);
        let user = outline.constant_at(offset).map(|index| &outline.constants[index]);
        let Some(user) = user.filter(|user| !user.is_in_function(offset)) else { return false };
        if constants.iter().any(|&id| id.file == file && user.value.contains(&self.constant(id).span.start)) {
            return true;
        }
        let blocks = self.blocks_around((file, mention.scope)).take_while(|&(_, scope)| scope != user.scope);
        blocks.flat_map(|block| &self.scope(block).imports).any(|import| match &*import.name {
            "*" => constants.len() > 1 || self.constants_of((file, user.scope), mention) != constants,
            name => name == mention.path[0],
        })
    }

    fn constants_of(&self, node @ (file, _): Node, mention: &'a Mention) -> Vec<ConstantId> {
        if let [.., owner, name] = &mention.path[..]
            && owner.starts_with(|first: char| first == '<' || first.is_uppercase())
        {
            let mut imports = self.blocks_around(node).flat_map(|block| &self.scope(block).imports);
            let original = imports.find(|import| import.name == *owner).and_then(|import| import.path.last());
            let types = self.types_named(file, original.unwrap_or(owner));
            let fits = |it: &String| owner == "<" || types.contains(&it.as_str());
            let all = || self.named(name).filter(|&id| self.constant(id).owner.as_ref().is_some_and(fits));
            let is_here = all().any(|id| id.file == file) && owner != "<";
            return all().filter(|id| !is_here || id.file == file).collect();
        }
        let mut meanings = self.path(node, &mention.path, &mut Asked::new());
        if meanings.is_empty() && mention.is_in_macro && mention.path.len() == 1 {
            return self.named(mention.name()).filter(|&id| self.constant(id).owner.is_none()).collect();
        }
        meanings.sort_unstable();
        meanings.dedup();
        meanings
            .into_iter()
            .filter_map(|meaning| if let Meaning::Constant(id) = meaning { Some(id) } else { None })
            .collect()
    }

    /// The name itself, and the types that aliases of that name stand for. The file's own alias hides the others.
    fn types_named(&self, file: usize, name: &'a str) -> Vec<&'a str> {
        let aliases = || self.type_aliases.get(name).into_iter().flatten();
        let is_here = aliases().any(|&(place, _)| place == file);
        let targets = aliases().filter(|&&(place, _)| !is_here || place == file).map(|&(_, target)| target);
        targets.chain([name]).collect()
    }

    /// A scope and those around it, up to its module.
    fn blocks_around(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| {
            let scope = self.scope(node);
            Some((node.0, scope.parent.filter(|_| !scope.is_module)?))
        })
    }

    fn path(&self, node: Node, path: &'a [String], asked: &mut Asked<'a>) -> Vec<Meaning> {
        let Some((first, rest)) = path.split_first() else { return Vec::new() };
        let roots = self.files[node.0].roots.iter().map(|&root| (root, 0));
        let module = self.blocks_around(node).last().unwrap_or(node);
        let mut found = match first.as_str() {
            "crate" => roots.map(Meaning::Module).collect(),
            "self" => vec![Meaning::Module(module)],
            "super" => self.member(module, first, asked),
            name => {
                let mut nearby = self.blocks_around(node).map(|block| self.member(block, name, asked));
                let library = || self.libraries.get(name).map(|&root| vec![Meaning::Module((root, 0))]);
                let found = nearby.find(|found| !found.is_empty());
                // In the 2015 edition an import starts at the crate's root.
                let at_root = |asked: &mut _| roots.flat_map(|root| self.member(root, name, asked)).collect();
                found.or_else(library).unwrap_or_else(|| if rest.is_empty() { Vec::new() } else { at_root(asked) })
            }
        };
        for name in rest {
            found = modules(found).flat_map(|module| self.member(module, name, asked)).collect();
        }
        found
    }

    fn member(&self, node: Node, name: &'a str, asked: &mut Asked<'a>) -> Vec<Meaning> {
        if name == "super" {
            let inline = self.scope(node).parent.map(|parent| (node.0, parent));
            let files = self.files[node.0].parents.iter().map(|&(parent, _)| parent).filter(|_| inline.is_none());
            return inline
                .into_iter()
                .chain(files)
                .filter_map(|it| self.blocks_around(it).last())
                .map(Meaning::Module)
                .collect();
        }
        // Each glob is searched once, however many others lead to it.
        let (mut found, mut waiting, mut seen) = (Vec::new(), vec![node], HashSet::from([node]));
        while let Some(node) = waiting.pop() {
            let own = self.own_member(node, name, asked);
            if own.is_empty() {
                let globs = self.globs.get(&node).into_iter().flatten().map(|&(module, _)| module);
                waiting.extend(globs.filter(|&module| seen.insert(module)));
            }
            found.extend(own);
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn own_member(&self, node: Node, name: &'a str, asked: &mut Asked<'a>) -> Vec<Meaning> {
        let scope = self.scope(node);
        let is_here =
            |&id: &ConstantId| (id.file, self.constant(id).scope) == node && self.constant(id).owner.is_none();
        let mut found: Vec<Meaning> = self.named(name).filter(is_here).map(Meaning::Constant).collect();
        for position in (0..scope.modules.len()).filter(|&position| scope.modules[position].name == name) {
            found.extend(self.module(node, position).map(Meaning::Module));
        }
        for import in scope.imports.iter().filter(|import| import.name == name) {
            if asked.insert((node, name)) {
                found.extend(self.path(node, &import.path, asked).into_iter().chain([Meaning::Other]));
                asked.remove(&(node, name));
            }
        }
        found
    }

    fn module(&self, node: Node, position: usize) -> impl Iterator<Item = Node> {
        let files = self.children.get(&(node, position)).into_iter().flatten().map(|&file| (file, 0));
        self.scope(node).modules[position].scope.map(|scope| (node.0, scope)).into_iter().chain(files)
    }

    fn exported(&self, roots: Vec<Node>) -> HashSet<ConstantId> {
        let (mut waiting, mut reached, mut exported) = (roots.clone(), HashSet::new(), HashSet::new());
        while let Some(node) = waiting.pop() {
            if !reached.insert(node) {
                continue;
            }
            let scope = self.scope(node);
            let public = (0..scope.modules.len()).filter(|&position| scope.modules[position].is_public);
            waiting.extend(public.flat_map(|position| self.module(node, position)));
            waiting.extend(self.globs.get(&node).into_iter().flatten().filter(|glob| glob.1).map(|glob| glob.0));
            for import in scope.imports.iter().filter(|import| import.is_public) {
                for meaning in self.path(node, &import.path, &mut Asked::new()) {
                    match meaning {
                        Meaning::Module(module) => waiting.push(module),
                        Meaning::Constant(id) => drop(exported.insert(id)),
                        Meaning::Other => {}
                    }
                }
            }
        }
        exported.extend(self.constants.values().flatten().filter(|&&id| {
            let constant = self.constant(id);
            // A type can reach other crates in ways that no path shows.
            let in_library = self.files[id.file].roots.iter().any(|&root| roots.contains(&(root, 0)));
            constant.is_public
                && (reached.contains(&(id.file, constant.scope)) || (constant.owner.is_some() && in_library))
        }));
        exported
    }
}

fn modules(meanings: Vec<Meaning>) -> impl Iterator<Item = Node> {
    meanings.into_iter().filter_map(|meaning| if let Meaning::Module(node) = meaning { Some(node) } else { None })
}
