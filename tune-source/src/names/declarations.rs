//! Reads what the modules, blocks and types of a file declare.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Function;
use crate::Literal;
use crate::rust::item::{self, ItemKind};
use crate::rust::{TokenKind, Tokens};

pub(super) type ScopeId = usize;
pub(super) type Segments = Vec<Rc<str>>;

/// What all the scopes of a crate share.
#[derive(Debug)]
pub(super) struct Crate {
    pub root: ScopeId,
    pub name: String,
    /// The folder of its package.
    pub package: PathBuf,
    pub is_in_workspace: bool,
}

/// A module, a block, or the variants and associated items of a type.
#[derive(Debug)]
pub(super) struct Scope {
    pub owner: Rc<Crate>,
    pub parent: Option<ScopeId>,
    /// For a module, the folder that holds the files of its own modules.
    pub folder: Option<PathBuf>,
    /// Its bytes in its file.
    pub span: Range<usize>,
    /// The type that `Self` means in it.
    pub own_type: Option<Rc<str>>,
    /// Whether these are the members of a type that implements `Choice`.
    pub is_choice: bool,
    /// Or of a struct with no parameters that derives Bevy's `Component` or `Resource`.
    pub is_component: bool,
    pub items: Vec<Item>,
    by_name: HashMap<Rc<str>, Vec<usize>>,
    pub globs: Vec<(Segments, Visibility)>,
    /// The scopes that those lead to, once they are known.
    pub glob_targets: Option<Vec<(ScopeId, Visibility, Rc<str>)>>,
    /// The members of each type that it declares or implements.
    pub members: HashMap<Rc<str>, ScopeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Visibility {
    Private,
    Crate,
    Public,
}

#[derive(Debug)]
pub(super) struct Item {
    pub name: Rc<str>,
    pub visibility: Visibility,
    pub declared: Declared,
}

#[derive(Debug)]
pub(super) enum Declared {
    Module(ScopeId),
    /// A module in a file that has yet to be read: the paths that it may have, each with the folder of its modules.
    Unread(Vec<(PathBuf, PathBuf)>),
    Import(Segments),
    ExternCrate(Rc<str>),
    Alias(Segments),
    Type,
    /// It is plain if every build can name it without a warning.
    Variant {
        has_fields: bool,
        is_plain: bool,
    },
    Constant(Constant),
    Function(Function),
}

#[derive(Clone, Debug)]
pub(super) struct Constant {
    pub ty: Segments,
    /// The numbers of its value, if that is made of nothing else, and the name before them.
    pub numbers: Vec<f32>,
    pub constructor: Rc<str>,
    pub is_plain: bool,
}

impl Scope {
    pub fn new(owner: Rc<Crate>, parent: Option<ScopeId>, folder: Option<PathBuf>, span: Range<usize>) -> Self {
        let (own_type, is_choice, is_component, items, by_name, globs, glob_targets, members) = Default::default();
        Self {
            owner,
            parent,
            folder,
            span,
            own_type,
            is_choice,
            is_component,
            items,
            by_name,
            globs,
            glob_targets,
            members,
        }
    }

    pub fn items_named(&self, name: &str) -> impl Iterator<Item = (usize, &Item)> {
        self.by_name.get(name).into_iter().flatten().map(|&index| (index, &self.items[index]))
    }

    /// Whether names mean in it what they mean around it.
    pub fn is_transparent(&self) -> bool {
        self.folder.is_none() && self.own_type.is_none() && self.items.is_empty() && self.globs.is_empty()
    }

    fn add(&mut self, name: &str, visibility: Visibility, declared: Declared) {
        let name = Rc::<str>::from(name);
        self.by_name.entry(name.clone()).or_default().push(self.items.len());
        self.items.push(Item { name, visibility, declared });
    }
}

pub(super) struct Reader<'a> {
    pub tokens: &'a Tokens<'a>,
    pub file: &'a Path,
    pub scopes: &'a mut Vec<Scope>,
    /// The scopes that code can stand in, in the order of their starts.
    pub opened: Vec<ScopeId>,
}

impl Reader<'_> {
    /// Reads the items among some tokens into `scope`. In the workspace, it also reads the blocks.
    pub fn read(&mut self, range: Range<usize>, scope: ScopeId) {
        let tokens = self.tokens;
        let mut index = range.start;
        while index < range.end {
            let starts_statement = index == range.start || matches!(tokens.before(index), ";" | "}");
            let start = tokens.after_attributes(index).min(range.end);
            if let Some(item) = item::at(tokens, start).filter(|item| starts_statement && item.name < range.end) {
                index = self.item(item, index..start, range.end, scope);
                continue;
            }
            if tokens.is(index, TokenKind::Open) {
                self.block(index, scope);
            }
            index = tokens.after(index);
        }
    }

    fn block(&mut self, open: usize, around: ScopeId) {
        if self.scopes[around].owner.is_in_workspace {
            let scope = self.open(open, around, None);
            self.read(self.tokens.inside(open), scope);
        }
    }

    fn open(&mut self, bracket: usize, parent: ScopeId, folder: Option<PathBuf>) -> ScopeId {
        let all = &self.tokens.all;
        let span = all[bracket].start..all[all[bracket].partner].end();
        self.scopes.push(Scope::new(self.scopes[parent].owner.clone(), Some(parent), folder, span));
        self.opened.push(self.scopes.len() - 1);
        self.scopes.len() - 1
    }

    /// Gives the index at which to go on. A function's body and a constant's value are read from there.
    fn item(&mut self, item: item::Item, attributes: Range<usize>, end: usize, scope: ScopeId) -> usize {
        let tokens = self.tokens;
        let (name, visibility) = (tokens.text(item.name), self.visibility(attributes.end));
        let stop = tokens.find(item.name..end, &["{", ";"]).unwrap_or(end - 1);
        let declared = match (item.kind, tokens.before(item.name)) {
            (ItemKind::Alias, "use") => return self.imports(item.name, end, visibility, scope),
            (ItemKind::Alias, "extern") => {
                let library = Declared::ExternCrate(tokens.text(item.name + 1).into());
                self.scopes[scope].add(tokens.before(stop), visibility, library);
                return stop + 1;
            }
            (ItemKind::Alias, _) => {
                let target = tokens.find(item.name..stop, &["="]).map(|equals| self.path(equals + 1..stop));
                Declared::Alias(target.unwrap_or_default())
            }
            (ItemKind::Module, _) => self.module(name, attributes, stop, scope),
            (ItemKind::Impl, _) if tokens.text(stop) == "{" => return self.implementation(item.name..stop, scope),
            (ItemKind::Type, keyword) => {
                let members = self.members(name, scope);
                let derives = |name| attributes.clone().any(|index| tokens.text(index) == name);
                self.scopes[members].is_choice |= derives("Choice");
                let is_one_struct = keyword == "struct" && tokens.text(item.name + 1) != "<";
                self.scopes[members].is_component |= is_one_struct && (derives("Component") || derives("Resource"));
                if keyword == "enum" && tokens.text(stop) == "{" {
                    self.variants(stop, members);
                }
                Declared::Type
            }
            (ItemKind::Trait, _) => Declared::Type,
            (ItemKind::Impl | ItemKind::Macro, _) => return item.name,
            _ => self.value(item, attributes, end),
        };
        let is_read = matches!(declared, Declared::Module(_));
        self.scopes[scope].add(name, visibility, declared);
        if is_read { tokens.after(stop) } else { item.name + 1 }
    }

    fn visibility(&self, start: usize) -> Visibility {
        match (self.tokens.text(start), self.tokens.text(start + 1)) {
            ("pub", "(") => Visibility::Crate,
            ("pub", _) => Visibility::Public,
            _ => Visibility::Private,
        }
    }

    /// The path that some tokens start with.
    fn path(&self, range: Range<usize>) -> Segments {
        let tokens = self.tokens;
        let parts = range.take_while(|&index| tokens.is(index, TokenKind::Word) || tokens.text(index) == "::");
        parts.map(|index| tokens.text(index)).filter(|&part| part != "::").map(Rc::from).collect()
    }

    fn imports(&mut self, start: usize, end: usize, visibility: Visibility, scope: ScopeId) -> usize {
        let semicolon = self.tokens.find(start..end, &[";"]).unwrap_or(end);
        for import in self.tokens.imports(start..semicolon) {
            let path = import.path.into_iter().map(Rc::from).collect();
            match import.name {
                "*" => self.scopes[scope].globs.push((path, visibility)),
                name => self.scopes[scope].add(name, visibility, Declared::Import(path)),
            }
        }
        semicolon + 1
    }

    fn module(&mut self, name: &str, attributes: Range<usize>, stop: usize, scope: ScopeId) -> Declared {
        let tokens = self.tokens;
        let around = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        let outer = around.filter_map(|scope| self.scopes[scope].folder.clone()).next().unwrap_or_default();
        let folder = outer.join(name.trim_start_matches("r#"));
        if tokens.text(stop) == "{" {
            let module = self.open(stop, scope, Some(folder));
            self.read(tokens.inside(stop), module);
            return Declared::Module(module);
        }
        let beside = if scope == self.opened[0] { self.file.parent().unwrap_or(self.file) } else { &outer };
        let is_path = |&index: &usize| tokens.before(index) == "=" && tokens.before(index - 1) == "path";
        let named = attributes.filter(is_path).filter_map(|index| Literal::parse(tokens.text(index)).ok());
        let named = named.map(|literal| beside.join(literal.value));
        let named = named.map(|path| (path.clone(), path.parent().map(Path::to_owned).unwrap_or_default()));
        let usual = [folder.with_extension("rs"), folder.join("mod.rs")].map(|path| (path, folder.clone()));
        Declared::Unread(named.chain(usual).collect())
    }

    fn members(&mut self, name: &str, scope: ScopeId) -> ScopeId {
        if let Some(&members) = self.scopes[scope].members.get(name) {
            return members;
        }
        let mut members = Scope::new(self.scopes[scope].owner.clone(), Some(scope), None, 0..0);
        members.own_type = Some(name.into());
        let id = self.scopes.len();
        self.scopes.push(members);
        self.scopes[scope].members.insert(name.into(), id);
        id
    }

    fn variants(&mut self, open: usize, members: ScopeId) {
        let tokens = self.tokens;
        for variant in tokens.arguments(tokens.inside(open)) {
            let name = tokens.after_attributes(variant.start);
            let has_fields = tokens.is(name + 1, TokenKind::Open);
            let is_plain = self.are_plain(variant.start..name) && crate::literal::is_variant(tokens.text(name));
            self.scopes[members].add(tokens.text(name), Visibility::Public, Declared::Variant { has_fields, is_plain });
        }
    }

    /// Whether these attributes leave an item in every build, for all to use.
    fn are_plain(&self, attributes: Range<usize>) -> bool {
        let mut names = attributes.filter(|&index| self.tokens.before(index) == "[");
        !names.any(|index| match self.tokens.text(index) {
            "doc" => self.tokens.text(index + 2) == "hidden",
            name => matches!(name, "cfg" | "deprecated" | "non_exhaustive"),
        })
    }

    /// `header` runs from after `impl` to the brace.
    fn implementation(&mut self, header: Range<usize>, scope: ScopeId) -> usize {
        let tokens = self.tokens;
        let (name, open) = (item::implemented_type(tokens, header.clone()), header.end);
        let for_trait = tokens.find(header, &["for"]).map(|keyword| tokens.before(keyword));
        let body = self.open(open, scope, None);
        self.scopes[body].own_type = Some(name.into());
        self.read(tokens.inside(open), body);
        // Its items are reached through the type, and not by their names alone.
        let items = std::mem::take(&mut self.scopes[body].items);
        self.scopes[body].by_name.clear();
        let members = self.members(name, scope);
        self.scopes[members].is_choice |= for_trait == Some("Choice");
        for item in items.into_iter().filter(|_| for_trait.is_none()) {
            self.scopes[members].add(&item.name, item.visibility, item.declared);
        }
        tokens.after(open)
    }

    /// A function, a constant or a static.
    fn value(&self, item: item::Item, attributes: Range<usize>, end: usize) -> Declared {
        let tokens = self.tokens;
        if matches!(item.kind, ItemKind::Function | ItemKind::ConstFunction) {
            let signature = item.name + 1..tokens.find(item.name..end, &["{", ";", "where"]).unwrap_or(end);
            let (is_const, takes_any_type) = (item.kind == ItemKind::ConstFunction, self.takes_any_type(signature));
            return Declared::Function(Function { is_const, takes_any_type });
        }
        let semicolon = tokens.find(item.name..end, &[";"]).unwrap_or(end);
        let open = tokens.all[semicolon - 1].partner;
        let is_call = open < semicolon - 1 && tokens.before(tokens.path_start(open - 1)) == "=";
        let number = |argument: Range<usize>| {
            let is_alone = argument.len() == 1 || (argument.len() == 3 && tokens.text(argument.start + 1) == ":");
            Literal::parse(tokens.before(argument.end)).ok().filter(|_| is_alone)?.value.parse().ok()
        };
        let numbers = is_call.then(|| tokens.arguments(tokens.inside(open)).into_iter().map(number).collect());
        Declared::Constant(Constant {
            ty: self.path(item.name + 2..semicolon),
            numbers: Option::flatten(numbers).unwrap_or_default(),
            constructor: tokens.before(open).into(),
            is_plain: self.are_plain(attributes),
        })
    }

    /// Whether a signature is like `<T: Bound>(value: T) -> Other`, or `(value: impl Bound) -> Other`.
    fn takes_any_type(&self, signature: Range<usize>) -> bool {
        let tokens = self.tokens;
        let is_generic = tokens.text(signature.start) == "<";
        let open = if is_generic { tokens.after_generics(signature.start, signature.end) } else { signature.start };
        if tokens.text(open) != "(" || tokens.arguments(tokens.inside(open)).len() != 1 {
            return false;
        }
        let (ty, result) = (tokens.text(open + 3), tokens.after(open)..signature.end);
        let is_parameter = is_generic && tokens.text(signature.start + 1) == ty && tokens.inside(open).len() <= 4;
        (ty == "impl" || is_parameter) && result.into_iter().all(|index| ![ty, "impl"].contains(&tokens.text(index)))
    }
}
