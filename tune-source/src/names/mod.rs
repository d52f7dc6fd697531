//! Finds out what a path means, in the workspace and in its dependencies.
//!
//! It reads only the files that a path leads through, and expands no macro. The compiler judges what it finds.

mod crates;
mod declarations;
mod lookup;
mod palettes;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use crates::Crates;
use declarations::{Declared, Scope, ScopeId};
use lookup::{Meaning, Namespace};

use crate::rust::is_constant_name;
use crate::{Document, Menu, Palette, Site};

/// What a name can be changed to, and how a program spells that.
#[derive(Clone, Debug)]
pub struct Offer {
    /// The names.
    pub menu: Menu,
    /// What goes before each of them, such as `css::`.
    pub prefix: String,
    /// Whether they are those of an enum that implements the runtime's `Choice`.
    pub derives_choice: bool,
}

impl Offer {
    /// For a colour, the last arguments of the agent's `choose!`, each after a comma.
    pub fn colour_arguments(&self) -> String {
        let Some(Palette { model, type_path, .. }) = self.menu.palette.as_deref() else { return String::new() };
        format!(", {type_path}::{} , {} , {}", model.with_alpha, model.is_linear, model.is_premultiplied)
    }
}

/// Why a name has no [`Offer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is the standard library's, a type, or a constant of the workspace, which is tuned where it is declared.
    NoSetting,
    /// No declaration of it was found.
    Unknown,
    /// It is a dependency's constant, and not a colour that can be read.
    ForeignConstant,
    /// Its enum has no other variant without fields.
    Alone,
    /// It is a variant that a `use` names, which would not bring in the others.
    ImportedAlone,
}

/// What is known of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function {
    /// Whether it is a `const fn`.
    pub is_const: bool,
    /// Whether it has one parameter, whose type the caller chooses without changing that of the result.
    pub takes_any_type: bool,
}

/// A crate of the workspace, and one of its files.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// The folder of the crate's package.
    pub package: &'a Path,
    /// The crate's root file.
    pub root: &'a Path,
    /// The file, with links resolved.
    pub file: &'a Path,
}

type Offered = Result<Rc<Offer>, Refusal>;

/// Keeps what it has read, so one should serve a whole build.
pub struct Resolver<'a> {
    crates: LazyCell<Crates, Box<dyn FnOnce() -> Crates + 'a>>,
    scopes: Vec<Scope>,
    /// The root module of each crate, by its root file.
    roots: HashMap<PathBuf, Option<ScopeId>>,
    /// The crates whose modules have all been read.
    whole: HashSet<ScopeId>,
    /// For a crate and a file of it, the scopes of that file in the order of their starts.
    files: HashMap<(ScopeId, PathBuf), Vec<ScopeId>>,
    /// The imports that are being followed, so that a circle of them comes to an end.
    following: HashSet<(ScopeId, Rc<str>)>,
    offers: HashMap<(ScopeId, String), Offered>,
    /// By a scope, the path before a colour's name, and its type.
    palettes: HashMap<(ScopeId, String, Meaning), Offered>,
}

impl<'a> Resolver<'a> {
    /// `crates` is called when a path first leaves its own crate.
    pub fn new(crates: impl FnOnce() -> Crates + 'a) -> Self {
        let (scopes, roots, whole, files, following, offers, palettes) = Default::default();
        Self { crates: LazyCell::new(Box::new(crates)), scopes, roots, whole, files, following, offers, palettes }
    }

    /// What the name at a site can be changed to.
    pub fn offer(&mut self, origin: Origin<'_>, document: &Document, site: &Site) -> Offered {
        let scope = self.scope_at(origin, site.span.start).ok_or(Refusal::Unknown)?;
        let key = (scope, document.qualifier(site) + document.spelling(site));
        if let Some(known) = self.offers.get(&key) {
            return known.clone();
        }
        let offered = self.work_out(scope, &document.qualifier(site), document.spelling(site));
        self.offers.insert(key, offered.clone());
        offered
    }

    /// The function that `path` names at a byte of a file.
    pub fn function(&mut self, origin: Origin<'_>, offset: usize, path: &str) -> Option<Function> {
        let scope = self.scope_at(origin, offset)?;
        let meanings = self.resolve(scope, &segments(path), Namespace::Values);
        let functions = meanings.into_iter().map(|meaning| match self.declared(&meaning)? {
            Declared::Function(function) => Some(*function),
            Declared::Type | Declared::Variant { .. } => Some(Function { is_const: true, takes_any_type: false }),
            _ => None,
        });
        functions.reduce(|first, other| first.filter(|_| first == other))?
    }

    /// Whether `path` names, at a byte of a file, a struct with no parameters that is one of Bevy's components or resources.
    pub fn is_component(&mut self, origin: Origin<'_>, offset: usize, path: &str) -> bool {
        let Some(scope) = self.scope_at(origin, offset) else { return false };
        let meanings = self.resolve(scope, &segments(path), Namespace::Types);
        let is_one = |meaning| self.inside(meaning).is_some_and(|members| self.scopes[members].is_component);
        !meanings.is_empty() && meanings.iter().all(is_one)
    }

    fn work_out(&mut self, scope: ScopeId, qualifier: &str, name: &str) -> Offered {
        let meanings = self.resolve(scope, &segments(&format!("{qualifier}{name}")), Namespace::Values);
        let first = meanings.first().unwrap_or(&Meaning::Unknown);
        match (first, self.declared(first)) {
            // Such as `None`, or a type.
            (Meaning::Unknown, _) if qualifier.is_empty() && !is_constant_name(name) => Err(Refusal::NoSetting),
            (Meaning::Unknown, _) => Err(Refusal::Unknown),
            // It is a function, as in `map(Event::Key)`.
            (_, Some(Declared::Variant { has_fields: true, .. })) => Err(Refusal::NoSetting),
            (_, Some(Declared::Variant { .. }))
                if qualifier.is_empty() && !self.imported_from(scope, name).is_empty() =>
            {
                Err(Refusal::ImportedAlone)
            }
            (_, Some(Declared::Variant { .. })) => self.variants(scope, &meanings, qualifier, name),
            (&Meaning::Item(owner, _), Some(Declared::Constant(_))) if !self.is_in_workspace(owner) => {
                self.palette(scope, qualifier, name, first)
            }
            _ => Err(Refusal::NoSetting),
        }
    }

    /// Where a `cfg` chooses between several enums, only the variants that they all have.
    fn variants(&mut self, scope: ScopeId, meanings: &[Meaning], qualifier: &str, own: &str) -> Offered {
        let owner = |meaning: &Meaning| if let Meaning::Item(owner, _) = *meaning { Some(owner) } else { None };
        let enums: Vec<ScopeId> = meanings.iter().filter_map(owner).collect();
        let has = |owner: ScopeId, name: &str| {
            let mut items = self.scopes[owner].items_named(name);
            items.any(|(_, item)| matches!(item.declared, Declared::Variant { has_fields: false, is_plain } if is_plain || name == own))
        };
        let mut seen = HashSet::new();
        let all = self.scopes[enums[0]].items.iter().map(|item| &*item.name);
        let shared = all.filter(|&name| enums.iter().all(|&owner| has(owner, name)) && seen.insert(name));
        let mut names: Vec<String> = shared.map(str::to_owned).collect();
        // Something else may hide a variant that a glob brings in.
        names.retain(|name| {
            let found = self.resolve(scope, &segments(&format!("{qualifier}{name}")), Namespace::Values);
            found.iter().map(owner).eq(meanings.iter().map(owner))
        });
        if names.len() < 2 {
            return Err(Refusal::Alone);
        }
        let menu = Menu { names, is_own: self.is_in_workspace(enums[0]), palette: None };
        Ok(Rc::new(Offer { menu, prefix: qualifier.to_owned(), derives_choice: self.scopes[enums[0]].is_choice }))
    }
}

fn segments(path: &str) -> Vec<Rc<str>> {
    path.split("::").filter(|segment| !segment.is_empty()).map(Rc::from).collect()
}
