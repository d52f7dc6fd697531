//! What is known about sites beyond their text: whether they are listed, and their types and variants.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use tune_agent::lock;
use tune_source::{Digest, Format, Id, Kind, Menu, Options, Position, Type};

use crate::Error;
use crate::captions::{Caption, captions, is_captioned};
use crate::sources::{Place, Sources};
use crate::store::{Covered, Listed, Lock, Menus, Parameters, Seen, Sighting, Target};

/// The captions of one version of a file.
type Captions = (Digest, Vec<Option<Caption>>);

#[derive(Debug, Default)]
pub(super) struct Knowledge {
    /// The types of the sites that running programs have read. They outrank what the source declares.
    pub types: HashMap<Id, Vec<Type>>,
    /// The variants that running programs were compiled with. They outrank the source's.
    pub variants: HashMap<Id, Vec<String>>,
    /// Sites that a program still runs, but which the source no longer shows.
    pub retained: HashMap<Id, Target>,
    /// What earlier programs have read.
    pub seen: Seen,
    /// The bare literals that `--auto` made live.
    pub auto: Listed,
    /// Those that it had to leave constant.
    pub fixed: Listed,
    /// Where it would take a literal that has been added since.
    pub covered: Covered,
    /// What its bare names can be changed to. They are read when the first is asked about.
    pub menus: OnceLock<Menus>,
    /// Whether the files outside the `--auto` build are left unscanned for now.
    pub skips_other_files: bool,
    parameters: Parameters,
    /// They are worked out when one of a file's is first asked for.
    captions: Mutex<HashMap<Arc<str>, Captions>>,
}

impl Knowledge {
    /// Whether the bare literals of an `--auto` build are listed.
    pub fn lists_auto(&self) -> bool {
        !self.auto.0.is_empty() || !self.fixed.0.is_empty()
    }

    /// Whether a file may have values, whatever its text mentions. Bare literals can have moved to any file.
    pub fn may_have_sites_in(&self, file: &str) -> bool {
        let is_known =
            self.seen.0.contains_key(file) || self.auto.0.contains_key(file) || self.fixed.0.contains_key(file);
        is_known || (self.lists_auto() && !self.skips_other_files)
    }

    /// Whether a file that was left unscanned could hold moved code, or a copy.
    pub fn has_skipped_files(&self) -> bool {
        self.lists_auto() && self.skips_other_files
    }

    /// Says whether they are new.
    pub fn set_parameters(&mut self, parameters: Parameters) -> bool {
        let is_new = self.parameters != parameters;
        if is_new {
            self.parameters = parameters;
            lock(&self.captions).clear();
        }
        is_new
    }

    /// Whether the last `--auto` build made a site live.
    pub fn is_auto(&self, place: &Place) -> bool {
        self.auto.contains(&place.file.name, place.id())
    }

    /// Whether the last `--auto` build left a site constant, and takes its edits when it is built again.
    pub fn is_fixed(&self, place: &Place) -> bool {
        self.fixed.contains(&place.file.name, place.id())
    }

    /// How a site is shown, unless it was wrapped by hand.
    pub fn caption(&self, place: &Place) -> Option<Caption> {
        if let Some(packed) = place.packed() {
            return packed.caption.clone();
        }
        let document = &place.file.document;
        // A macro that `--auto` did not look into may be `tune!` under another name.
        let may_be_wrapped = place.site().position == Position::Macro && !self.is_auto(place) && !self.is_fixed(place);
        if !document.format.is_code() || !is_captioned(place.site()) || may_be_wrapped {
            return None;
        }
        let mut known = lock(&self.captions);
        if known.get(&place.file.name).is_none_or(|(digest, _)| *digest != document.digest()) {
            known.insert(place.file.name.clone(), (document.digest(), captions(document, &self.parameters)));
        }
        known[&place.file.name].1[place.index].clone()
    }

    /// Whether a site is listed: it is wrapped, `--auto` offers it or is about to, or a program has read it through some other macro.
    pub fn is_listed(&self, place: &Place, id: Id, sources: &Sources) -> bool {
        if let Some(pack) = sources.workspace.pack() {
            return pack.shows(place, id);
        }
        let site = place.site();
        (site.is_wrapped() && (!site.is_name() || self.menu_of(place, id, sources).is_some()))
            || (site.is_in_shader() && sources.formats.is_loaded(&place.file.name))
            || self.types.contains_key(&id)
            || self.auto.contains(&place.file.name, id)
            || self.fixed.contains(&place.file.name, id)
            || self.covered.expects(&place.file.name, site)
            || (site.position == Position::Macro && self.seen.types(&place.file.name, id).is_some())
    }

    /// The types that a site is known to have.
    fn types_of(&self, place: &Place, id: Id) -> Vec<Type> {
        let (site, format) = (place.site(), place.file.document.format);
        let is_current = |types: &&[Type]| {
            let fits =
                |kind: Kind, ty: Type| format.allows(kind, ty.kind()) || (ty == Type::Number && kind == Kind::Int);
            site.literal.as_ref().is_ok_and(|literal| types.iter().all(|&ty| fits(literal.kind, ty)))
        };
        // Only a program knows how wide the `usize` is that the source declares.
        let is_declared = |seen: &[Type]| site.declared.is_some_and(|ty| seen == [ty.with_pointer_bits(32)]);
        let outranks_source = |seen: &&[Type]| is_bare_text(place, seen) || is_declared(seen);
        (self.types.get(&id).cloned())
            .or_else(|| self.seen.types(&place.file.name, id).filter(outranks_source).map(<[Type]>::to_vec))
            .or_else(|| site.declared.map(|ty| vec![ty]))
            .or_else(|| self.seen.types(&place.file.name, id).filter(is_current).map(<[Type]>::to_vec))
            .unwrap_or_default()
    }

    /// What an edit remembers about a site that stays in its file. Fails if its literal cannot be in force.
    pub fn target(&self, place: &Place, sources: &Sources) -> Result<Target, String> {
        let mut target = self.unchecked_target(place, sources);
        if is_bare_text(place, &target.types) {
            target.source.clone_from(&target.literal);
            return Ok(target);
        }
        let literal = place.site().literal.as_ref()?;
        // A data file's `30` may be a float's. Until a program says, it moves in whole steps and takes a
        // fraction, unless a float could not hold it.
        let is_data_number = target.format == Format::Data && literal.kind.is_number() && target.kind.is_number();
        if is_data_number && target.types.is_empty() && target.kind == Kind::Int && literal.value.len() <= 15 {
            target.kind = Kind::Float;
            target.options = Arc::new(Options { step: Some("1".to_owned()), ..Options::default() });
        }
        if target.types == [Type::Number] && literal.kind == Kind::Int {
            target.options = Arc::new(Options { step: Some("1".to_owned()), ..Options::default() });
        }
        let rules = target.rules();
        target.source = if is_data_number { rules.check_saved(&literal.value) } else { rules.check_literal(literal) }?;
        Ok(target)
    }

    /// A site as it stands, even if its literal is half typed or does not fit.
    pub fn unchecked_target(&self, place: &Place, sources: &Sources) -> Target {
        let site = place.site();
        let literal = site.literal.as_ref().ok();
        let types = self.types_of(place, place.id());
        Target {
            file: place.file.name.clone(),
            format: place.file.document.format,
            anchor: site.anchor.clone(),
            spot: place.spot(),
            name: site.name.clone(),
            scope: site.scope.clone(),
            line: site.line,
            column: site.column,
            kind: types.first().map_or(literal.map_or(Kind::Float, |literal| literal.kind), |ty| ty.kind()),
            types,
            options: self.options_of(place, place.id(), sources),
            literal: place.spelling().to_owned(),
            source: literal.map_or(place.spelling(), |literal| &literal.value).to_owned(),
            wrapped: site.is_wrapped(),
            movable: false,
            renamable: false,
        }
    }

    /// What a name can be changed to, or the variants that a string in a data file can name.
    pub fn menu_of(&self, place: &Place, id: Id, sources: &Sources) -> Option<Arc<Menu>> {
        let (site, file) = (place.site(), &place.file);
        let of_variants = |names: &Vec<String>| match site.is_name() {
            true => Arc::new(Menu::parse(&names.join(" "))),
            false => Arc::new(Menu { names: names.clone(), ..Menu::default() }),
        };
        let declared = || sources.variants_of(site.choice_of.as_ref()?);
        if let Some(names) = self.variants.get(&id).or_else(declared) {
            return Some(of_variants(names));
        }
        if place.packed().is_some() {
            return None;
        }
        if site.is_name() && site.wrapper.is_none() {
            let menus = self.menus.get_or_init(|| Menus::load(&sources.workspace.store_folder()));
            return menus.of(&file.name, &file.document, site).cloned();
        }
        // A program that runs knows better.
        let seen = self.seen.of(&file.name, id).filter(|_| !self.types.contains_key(&id))?;
        (!seen.variants.is_empty()).then(|| of_variants(&seen.variants))
    }

    /// A site's options, with its menu if it has one.
    fn options_of(&self, place: &Place, id: Id, sources: &Sources) -> Arc<Options> {
        let options = &place.site().options;
        match self.menu_of(place, id, sources) {
            Some(menu) => Arc::new(Options { menu, ..Options::clone(options) }),
            None => options.clone(),
        }
    }

    /// What running programs have told, for each site that the source shows.
    fn sightings<'a>(&'a self, sources: &'a Sources) -> impl Iterator<Item = (&'a str, Id, Sighting)> {
        self.types.iter().filter_map(|(&id, types)| {
            // A build says what a bare name can be changed to.
            let place = sources.place(id).filter(|place| !place.site().is_name() || place.site().wrapper.is_some())?;
            let variants = self.variants.get(&id).cloned().unwrap_or_default();
            Some((&*place.file.name, id, Sighting { types: types.clone(), variants }))
        })
    }

    /// Whether the store lacks something that a running program has told.
    pub fn has_news(&self, sources: &Sources) -> bool {
        self.sightings(sources).any(|(file, id, sighting)| self.seen.of(file, id) != Some(&sighting))
    }

    /// Adds what running programs have told to the store, and takes out the sites that are gone.
    pub fn save(&mut self, lock: &Lock, sources: &Sources) -> Result<(), Error> {
        let folder = sources.workspace.store_folder();
        let mut seen = Seen::load(&folder);
        for (file, id, sighting) in self.sightings(sources) {
            seen.0.entry(file.to_owned()).or_default().insert(id, sighting);
        }
        seen.0.retain(|file, sites| {
            let is_unknown = match sources.file(file) {
                // It may be broken only for the moment.
                Some(file) => file.problem.is_some(),
                // A data file may be another program's.
                None => sources.formats.of(file) != Format::Rust && sources.workspace.path_of(file).is_file(),
            };
            sites.retain(|id, _| is_unknown || sources.place(*id).is_some());
            !sites.is_empty()
        });
        self.seen = seen;
        self.seen.save(lock, &folder)
    }
}

/// Whether a site looks like a number or a bool, and a program reads it as text.
fn is_bare_text(place: &Place, types: &[Type]) -> bool {
    types == [Type::Str] && place.file.document.syntax.has_bare_strings() && place.site().declared != Some(Type::Str)
}
