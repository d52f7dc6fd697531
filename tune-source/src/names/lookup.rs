//! Follows a path through blocks, modules, imports, globs and crates.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::declarations::{Crate, Declared, Reader, Scope, ScopeId, Visibility};
use super::{Origin, Resolver};
use crate::Type;
use crate::rust::Tokens;

/// The names of the standard library that need no import, and that a variant or a constant can follow.
const STANDARD: [&str; 5] = ["std", "core", "alloc", "Option", "Result"];

/// What a path may stand for. It has several where a `cfg` chooses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Module(ScopeId),
    /// A scope, and one of its items.
    Item(ScopeId, usize),
    /// Anything of the standard library.
    Standard,
    /// An import of something that was not found. It still hides what a glob would bring.
    Unknown,
}

/// A module and a function can have one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Namespace {
    Types,
    Values,
}

impl Resolver<'_> {
    /// The innermost scope around a byte that has any say in what names mean.
    pub(super) fn scope_at(&mut self, origin: Origin<'_>, offset: usize) -> Option<ScopeId> {
        let root = self.root(origin.root, "", origin.package, true)?;
        if self.whole.insert(root) {
            self.read_all_modules(root);
        }
        let opened = self.files.get(&(root, origin.file.to_owned()))?;
        let last = opened[opened.partition_point(|&scope| self.scopes[scope].span.start <= offset).checked_sub(1)?];
        let matters = |scope: &Scope| scope.span.contains(&offset) && !scope.is_transparent();
        self.outwards(last).find(|&scope| matters(&self.scopes[scope]))
    }

    pub(super) fn declared(&self, meaning: &Meaning) -> Option<&Declared> {
        if let Meaning::Item(scope, index) = *meaning { Some(&self.scopes[scope].items[index].declared) } else { None }
    }

    pub(super) fn is_in_workspace(&self, scope: ScopeId) -> bool {
        self.scopes[scope].owner.is_in_workspace
    }

    /// A scope and those around it, up to its module.
    pub(super) fn blocks_around(&self, scope: ScopeId) -> Vec<ScopeId> {
        let count = self.outwards(scope).position(|scope| self.scopes[scope].folder.is_some());
        self.outwards(scope).take(count.unwrap_or(0) + 1).collect()
    }

    /// What a path means in a scope.
    pub(super) fn resolve(&mut self, from: ScopeId, path: &[Rc<str>], namespace: Namespace) -> Vec<Meaning> {
        let Some((last, before)) = path.split_last() else { return Vec::new() };
        if before.is_empty() {
            return self.resolve_first(from, last, namespace);
        }
        let mut found = Vec::new();
        for owner in self.resolve(from, before, Namespace::Types) {
            match self.inside(&owner) {
                Some(scope) if &**last == "super" => found.extend(self.module_above(scope).map(Meaning::Module)),
                Some(scope) => found.extend(self.member(scope, last, namespace, from)),
                None => found.extend(Some(owner).filter(|owner| *owner == Meaning::Standard)),
            }
        }
        found.dedup();
        found
    }

    /// The scope of a module, or that of a type's members.
    pub(super) fn inside(&self, meaning: &Meaning) -> Option<ScopeId> {
        match *meaning {
            Meaning::Module(scope) => Some(scope),
            Meaning::Item(scope, index) => {
                self.scopes[scope].members.get(&self.scopes[scope].items[index].name).copied()
            }
            Meaning::Standard | Meaning::Unknown => None,
        }
    }

    fn resolve_first(&mut self, from: ScopeId, name: &Rc<str>, namespace: Namespace) -> Vec<Meaning> {
        let blocks = self.blocks_around(from);
        let root = self.scopes[from].owner.root;
        match &**name {
            "crate" => return vec![Meaning::Module(root)],
            "self" => return Vec::from_iter(blocks.last().copied().map(Meaning::Module)),
            "super" => return Vec::from_iter(self.module_above(from).map(Meaning::Module)),
            "Self" => {
                let own_type = blocks.iter().find_map(|&block| self.scopes[block].own_type.clone());
                return own_type
                    .filter(|it| it != name)
                    .map_or_else(Vec::new, |it| self.resolve(from, &[it], namespace));
            }
            _ => {}
        }
        // A crate goes before a glob, so that following `use bevy::prelude::*` needs no other glob.
        let is_crate = namespace == Namespace::Types && name.starts_with(char::is_lowercase);
        for &block in blocks.iter().filter(|_| is_crate) {
            let found = self.own_member(block, name, namespace, from);
            if !found.is_empty() {
                return found;
            }
        }
        if let Some(library) = is_crate.then(|| self.library(from, name)).flatten() {
            return vec![library];
        }
        // The members of a type are not in scope for each other.
        let scopes = blocks.into_iter().filter(|&block| !self.scopes[block].span.is_empty());
        // In the 2015 edition an import starts at the crate's root, and an `extern crate` there is seen everywhere.
        for scope in scopes.chain(is_crate.then_some(root)).collect::<Vec<_>>() {
            let found = self.member(scope, name, namespace, from);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::from_iter(STANDARD.contains(&&**name).then_some(Meaning::Standard))
    }

    /// What a scope has under a name, by itself or through its globs, for the code of `asker`.
    pub(super) fn member(&mut self, scope: ScopeId, name: &Rc<str>, space: Namespace, asker: ScopeId) -> Vec<Meaning> {
        let (mut found, mut waiting, mut seen) = (Vec::new(), vec![scope], HashSet::from([scope]));
        while let Some(scope) = waiting.pop() {
            let own = self.own_member(scope, name, space, asker);
            if own.is_empty() {
                waiting.extend(self.globs(scope, asker).into_iter().map(|glob| glob.0).filter(|&it| seen.insert(it)));
            }
            for meaning in own {
                if !found.contains(&meaning) {
                    found.push(meaning);
                }
            }
        }
        // Another glob may bring a macro of the same name.
        if found.len() > 1 {
            found.retain(|meaning| *meaning != Meaning::Unknown);
        }
        found
    }

    fn own_member(&mut self, scope: ScopeId, name: &Rc<str>, namespace: Namespace, asker: ScopeId) -> Vec<Meaning> {
        let visible = self.scopes[scope].items_named(name).filter(|(_, item)| self.sees(asker, scope, item.visibility));
        let mut found = Vec::new();
        for index in visible.map(|(index, _)| index).collect::<Vec<_>>() {
            match (&self.scopes[scope].items[index].declared, namespace) {
                (Declared::Import(path), _) | (Declared::Alias(path), Namespace::Types) => {
                    found.extend(self.follow(scope, name, &path.clone(), namespace));
                }
                (Declared::ExternCrate(library), Namespace::Types) => {
                    found.extend(self.library(scope, &library.clone()))
                }
                (Declared::Module(_) | Declared::Unread(_), Namespace::Types) => {
                    found.extend(self.module(scope, index).map(Meaning::Module));
                }
                // A struct with no fields is a value too.
                (Declared::Type, _)
                | (Declared::Variant { .. } | Declared::Constant(_) | Declared::Function(_), Namespace::Values) => {
                    found.push(Meaning::Item(scope, index));
                }
                _ => {}
            }
        }
        found
    }

    /// What the import of `name` in a scope brings in.
    fn follow(&mut self, scope: ScopeId, name: &Rc<str>, path: &[Rc<str>], namespace: Namespace) -> Vec<Meaning> {
        if !self.following.insert((scope, name.clone())) {
            return Vec::new();
        }
        let mut found = self.resolve(scope, path, namespace);
        let other = if namespace == Namespace::Types { Namespace::Values } else { Namespace::Types };
        if found.is_empty() && self.resolve(scope, path, other).is_empty() {
            found.push(Meaning::Unknown);
        }
        self.following.remove(&(scope, name.clone()));
        found
    }

    /// The scopes that the globs of `scope` show to `asker`, each with the last name of its glob's path.
    pub(super) fn globs(&mut self, scope: ScopeId, asker: ScopeId) -> Vec<(ScopeId, Rc<str>)> {
        // A private glob of a dependency would have its whole crate read for nothing.
        if !self.scopes[scope].globs.iter().any(|&(_, visibility)| self.sees(asker, scope, visibility)) {
            return Vec::new();
        }
        if self.scopes[scope].glob_targets.is_none() {
            // The path of one glob may come from an earlier one.
            self.scopes[scope].glob_targets = Some(Vec::new());
            let following = std::mem::take(&mut self.following);
            for (path, visibility) in self.scopes[scope].globs.clone() {
                for meaning in self.resolve(scope, &path, Namespace::Types) {
                    let target =
                        self.inside(&meaning).zip(path.last()).map(|(it, name)| (it, visibility, name.clone()));
                    self.scopes[scope].glob_targets.get_or_insert_default().extend(target);
                }
            }
            self.following = following;
        }
        let all = self.scopes[scope].glob_targets.iter().flatten();
        all.filter(|glob| self.sees(asker, scope, glob.1)).map(|glob| (glob.0, glob.2.clone())).collect()
    }

    /// Whether the code of `asker` can name what `scope` declares.
    fn sees(&self, asker: ScopeId, scope: ScopeId, visibility: Visibility) -> bool {
        let is_same_crate = self.scopes[asker].owner.root == self.scopes[scope].owner.root;
        match visibility {
            Visibility::Public => true,
            Visibility::Crate => is_same_crate,
            Visibility::Private => {
                let module = self.outwards(scope).find(|&scope| self.scopes[scope].folder.is_some());
                is_same_crate && self.outwards(asker).any(|scope| Some(scope) == module)
            }
        }
    }

    fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    fn module_above(&self, scope: ScopeId) -> Option<ScopeId> {
        self.outwards(scope).filter(|&scope| self.scopes[scope].folder.is_some()).nth(1)
    }

    /// The crate that the code of a scope knows by a name.
    fn library(&mut self, from: ScopeId, name: &str) -> Option<Meaning> {
        if STANDARD.contains(&name) || Type::from_name(name).is_some() {
            return Some(Meaning::Standard);
        }
        let nameable = self.crates.nameable(&self.scopes[from].owner.package);
        let (_, package) = nameable.into_iter().find(|(known, _)| *known == name)?;
        let ((name, root), folder, is_member) = (package.library.clone(), package.folder.clone(), package.is_member);
        self.root(&root, &name, &folder, is_member).map(Meaning::Module)
    }

    fn root(&mut self, file: &Path, name: &str, package: &Path, is_in_workspace: bool) -> Option<ScopeId> {
        if let Some(&known) = self.roots.get(file) {
            return known;
        }
        let owner = Crate { root: self.scopes.len(), name: name.to_owned(), package: package.into(), is_in_workspace };
        let root = self.read_file(file, file.parent()?.to_owned(), Rc::new(owner), None);
        self.roots.insert(file.to_owned(), root);
        root
    }

    /// The module that is an item of a scope. Its file is read if it has not been.
    fn module(&mut self, scope: ScopeId, index: usize) -> Option<ScopeId> {
        let paths = match &mut self.scopes[scope].items[index].declared {
            Declared::Module(module) => return Some(*module),
            Declared::Unread(paths) => std::mem::take(paths),
            _ => return None,
        };
        let owner = self.scopes[scope].owner.clone();
        let module =
            paths.into_iter().find_map(|(file, folder)| self.read_file(&file, folder, owner.clone(), Some(scope)))?;
        self.scopes[scope].items[index].declared = Declared::Module(module);
        Some(module)
    }

    fn read_all_modules(&mut self, root: ScopeId) {
        let mut scope = root;
        while scope < self.scopes.len() {
            if self.scopes[scope].owner.root == root {
                for index in 0..self.scopes[scope].items.len() {
                    self.module(scope, index);
                }
            }
            scope += 1;
        }
    }

    /// `folder` holds the files of its modules. A file that is its own module twice over is read once.
    fn read_file(
        &mut self,
        file: &Path,
        folder: PathBuf,
        owner: Rc<Crate>,
        parent: Option<ScopeId>,
    ) -> Option<ScopeId> {
        let key = (owner.root, file.canonicalize().ok()?);
        if let Some(known) = self.files.get(&key) {
            return known.first().copied();
        }
        let text = std::fs::read_to_string(file).ok()?;
        let tokens = Tokens::new(&text).ok()?;
        let module = self.scopes.len();
        self.scopes.push(Scope::new(owner, parent, Some(folder), 0..text.len() + 1));
        let mut reader = Reader { tokens: &tokens, file, scopes: &mut self.scopes, opened: vec![module] };
        reader.read(0..tokens.all.len(), module);
        self.files.insert(key, reader.opened);
        Some(module)
    }
}
