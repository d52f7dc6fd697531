//! Reads a library's named colours from its source.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use super::declarations::{Constant, Declared, ScopeId, Segments};
use super::lookup::{Meaning, Namespace};
use super::{Offer, Offered, Refusal, Resolver, segments};
use crate::menu::plain_colour;
use crate::rust::is_constant_name;
use crate::{Menu, Model, Palette};

/// Where, below a crate's root, to look for a type that is not in scope.
const USUAL_MODULES: [&str; 4] = ["", "color::", "prelude::", "egui::"];

impl Resolver<'_> {
    /// The colours that can stand in place of the constant `own`, which is spelled `qualifier` and `name` in `scope`.
    pub(super) fn palette(&mut self, scope: ScopeId, qualifier: &str, name: &str, own: &Meaning) -> Offered {
        let (ty, model, _) = self.colour(own).ok_or(Refusal::ForeignConstant)?;
        let prefix = if qualifier.is_empty() { self.imported_from(scope, name) } else { qualifier.to_owned() };
        let key = (scope, format!("{qualifier} {prefix}"), ty.clone());
        if !self.palettes.contains_key(&key) {
            let offered = self.gather(scope, qualifier, prefix, &ty, model).ok_or(Refusal::ForeignConstant);
            self.palettes.insert(key.clone(), offered);
        }
        let has_own = |offer: &Rc<Offer>| offer.menu.names.iter().any(|other| other == name);
        self.palettes[&key].clone().ok().filter(has_own).ok_or(Refusal::ForeignConstant)
    }

    /// The path before a name in the `use` that names it. It is empty if the name comes through a glob.
    pub(super) fn imported_from(&self, scope: ScopeId, name: &str) -> String {
        let mut items = self.blocks_around(scope).into_iter().flat_map(|block| self.scopes[block].items_named(name));
        match items.next().map(|(_, item)| &item.declared) {
            Some(Declared::Import(path)) => path[..path.len() - 1].iter().map(|part| format!("{part}::")).collect(),
            _ => String::new(),
        }
    }

    fn gather(
        &mut self,
        scope: ScopeId,
        qualifier: &str,
        prefix: String,
        ty: &Meaning,
        model: &'static Model,
    ) -> Option<Rc<Offer>> {
        let owners = self.resolve(scope, &segments(&prefix), Namespace::Types);
        let sources = match &owners[..] {
            [] => self.blocks_around(scope),
            owners => owners.iter().filter_map(|owner| self.inside(owner)).collect(),
        };
        let (mut names, mut swatches) = (Vec::new(), Vec::new());
        for name in self.names_in(sources, scope).into_iter().filter(|name| is_constant_name(name)) {
            let meanings = self.resolve(scope, &segments(&format!("{prefix}{name}")), Namespace::Values);
            let [meaning] = &meanings[..] else { continue };
            let Some((_, _, swatch)) = self.colour(meaning).filter(|colour| colour.0 == *ty) else { continue };
            // An import of it must not take the name from something else.
            let as_written = self.resolve(scope, &segments(&format!("{qualifier}{name}")), Namespace::Values);
            if as_written.is_empty() || as_written == meanings {
                names.push(name.to_string());
                swatches.push(swatch);
            }
        }
        let glob = if prefix.is_empty() { self.glob_of_only(scope, &names) } else { String::new() };
        let type_path = self.path_to(scope, ty, qualifier, model.name.1)?;
        let palette = Some(Arc::new(Palette { model, type_path, glob, swatches }));
        Some(Rc::new(Offer { menu: Menu { names, is_own: false, palette }, prefix, derives_choice: false }))
    }

    /// The names of the items of some scopes, and of those that their globs lead to.
    fn names_in(&mut self, mut scopes: Vec<ScopeId>, asker: ScopeId) -> Segments {
        let mut seen: HashSet<ScopeId> = scopes.iter().copied().collect();
        let mut visited = 0;
        while let Some(&scope) = scopes.get(visited) {
            scopes.extend(self.globs(scope, asker).into_iter().map(|glob| glob.0).filter(|&it| seen.insert(it)));
            visited += 1;
        }
        let mut listed = HashSet::new();
        let names = scopes.iter().flat_map(|&scope| &self.scopes[scope].items).map(|item| item.name.clone());
        names.filter(|name| listed.insert(name.clone())).collect()
    }

    /// The last name in the path of a glob that brings in some of `names`, and nothing but constants.
    fn glob_of_only(&mut self, scope: ScopeId, names: &[String]) -> String {
        for block in self.blocks_around(scope) {
            for (target, glob) in self.globs(block, scope) {
                let mut usable = self.names_in(vec![target], scope);
                usable.retain(|name| !self.member(target, name, Namespace::Values, scope).is_empty());
                let has_colours = usable.iter().any(|name| names.iter().any(|other| **other == **name));
                if has_colours && usable.iter().all(|name| is_constant_name(name)) {
                    return glob.to_string();
                }
            }
        }
        String::new()
    }

    /// A path that means `ty` in a scope.
    fn path_to(&mut self, scope: ScopeId, ty: &Meaning, qualifier: &str, name: &str) -> Option<String> {
        let mut paths = vec![qualifier.trim_end_matches("::").to_owned(), name.to_owned()];
        let libraries = self.crates.nameable(&self.scopes[scope].owner.package);
        for module in USUAL_MODULES {
            paths.extend(libraries.iter().map(|(library, _)| format!("{library}::{module}{name}")));
        }
        paths.into_iter().find(|path| self.resolve(scope, &segments(path), Namespace::Types) == [ty.clone()])
    }

    /// The type of a library's constant, how that is made, and the colour in plain form.
    fn colour(&mut self, meaning: &Meaning) -> Option<(Meaning, &'static Model, String)> {
        let (&Meaning::Item(scope, _), Some(Declared::Constant(constant))) = (meaning, self.declared(meaning)) else {
            return None;
        };
        let constant = Some(constant.clone()).filter(|it| it.is_plain && !self.is_in_workspace(scope))?;
        let ty = self.resolve(scope, &constant.ty, Namespace::Types).into_iter().next()?;
        let Meaning::Item(home, index) = ty else { return None };
        let model = Model::of(&self.scopes[home].owner.name, &self.scopes[home].items[index].name)?;
        Some((ty, model, swatch(&constant, model)?))
    }
}

fn swatch(Constant { numbers, constructor, .. }: &Constant, model: &Model) -> Option<String> {
    let scale = if model.has_bytes { 255.0 } else { 1.0 };
    let [red, green, blue, alpha] = match numbers[..] {
        [red, green, blue] => [red, green, blue, scale],
        _ => numbers[..].try_into().ok()?,
    };
    let is_linear = model.is_linear || constructor.contains("linear");
    let whole = if model.is_premultiplied && alpha > 0.0 { alpha } else { scale };
    let encode = |light: f32| match light {
        _ if !is_linear => light,
        ..=0.003_130_8 => light * 12.92,
        _ => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    };
    let channels = [encode(red / whole), encode(green / whole), encode(blue / whole), alpha / scale];
    plain_colour(&format!("#{:08x}", u32::from_be_bytes(channels.map(|channel| (channel * 255.0).round() as u8))))
}
