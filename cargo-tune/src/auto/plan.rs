//! Decides which constants, literals and names an `--auto` build makes live.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use tune_host::parallel;
use tune_source::names::Offer;
use tune_source::rust::{Tokens, structural_literals};
use tune_source::{Kind, Position};

use super::bevy::{self, Hook, Hooks, Types};
use super::entrance::Entrance;
use super::names::Names;
use super::scenes::Scenes;
use super::shaders::{Shader, Text};
use super::wanted::Wanted;
use super::{again, crates, obstacles};
use crate::conversion::{self, Conversion, Places, Refused, Subject, Suspect};
use crate::survey::{ConstantId, File, IN_QUOTING_MACRO, MAX_ELEMENTS, Survey};

pub struct Plan<'a> {
    pub conversion: Conversion,
    /// The live sites of each file, in order.
    pub sites: Vec<Vec<usize>>,
    /// Those of them that an optimised build leaves as they are, in order.
    pub structural: Vec<Vec<usize>>,
    /// By file and site, what the names among them can be changed to.
    pub offers: BTreeMap<(usize, usize), Rc<Offer>>,
    /// By file and site, the integers among them that may take a fraction, with the path of the function that takes it.
    pub fractions: HashMap<(usize, usize), Range<usize>>,
    /// For each file, the loops that compute variables again: where each one's body starts, and those variables.
    pub loops: Vec<Vec<(usize, Vec<usize>)>>,
    /// For each file, its calls of Bevy's plugin.
    pub hooks: Vec<Vec<Hook>>,
    /// The shaders whose text is live.
    pub shaders: Vec<&'a Shader<'a>>,
    /// The sites of each file that stay constant, and take an edit by being compiled again. They are in order.
    pub fixed: Vec<Vec<usize>>,
    /// The values that stay as they are: each one's file, its bytes and the reason.
    pub left: Vec<(usize, Range<usize>, String)>,
}

/// All that a plan is made from.
pub struct Planner<'a> {
    survey: &'a Survey,
    shaders: &'a [Shader<'a>],
    pub wanted: &'a Wanted,
    names: Names<'a>,
    /// The macros in whose arguments literals can be live.
    macros: &'a HashSet<String>,
    is_quoted: Vec<bool>,
    has_entrance: Vec<Vec<bool>>,
}

impl<'a> Planner<'a> {
    pub fn new(
        survey: &'a Survey,
        shaders: &'a [Shader<'a>],
        wanted: &'a Wanted,
        names: Names<'a>,
        macros: &'a HashSet<String>,
    ) -> Self {
        let has_entrance =
            |file: &File| file.outline.items.iter().map(|item| Entrance::of(file, item).is_some()).collect();
        let has_entrance = survey.files.iter().map(has_entrance).collect();
        Self { survey, shaders, wanted, names, macros, is_quoted: quoted_files(survey), has_entrance }
    }

    pub fn plan(&self, rejected: &Refused) -> Plan<'a> {
        let (survey, wanted) = (self.survey, self.wanted);
        let usable = self.shaders.iter().filter(|shader| self.shader_obstacle(shader, rejected).is_none());
        let with_shaders: HashSet<ConstantId> = usable.filter_map(|shader| self.constant_of(shader)).collect();
        let is_chosen =
            |id: ConstantId| wanted.files[id.file] && (!self.parts(id).is_empty() || with_shaders.contains(&id));
        let conversion = Conversion::new(survey, &is_chosen, &self.refusals(rejected), Places::WhereverPossible);
        let lists = || vec![Vec::new(); survey.files.len()];
        let (offers, fractions, structural, loops, hooks, shaders, left) = Default::default();
        let mut plan = Plan {
            conversion,
            sites: lists(),
            structural,
            offers,
            fractions,
            loops,
            hooks,
            shaders,
            fixed: lists(),
            left,
        };
        self.add_shaders(&mut plan, rejected);

        let is_wanted = |file: usize| wanted.files[file] && survey.files[file].is_in_program;
        let site = |id: ConstantId, index: usize| &survey.files[id.file].document.sites[index];
        for &id in plan.conversion.constants.iter().filter(|id| is_wanted(id.file)) {
            let is_usable = |&index: &usize| site(id, index).literal.is_ok() && !site(id, index).is_unsafe;
            plan.sites[id.file].extend(self.parts(id).into_iter().filter(is_usable));
        }
        for &id in plan.conversion.left.keys().filter(|id| !self.is_quoted[id.file]) {
            let mut usable = self.parts(id);
            usable.retain(|&index| obstacles::is_scalar(site(id, index)) && !site(id, index).is_unsafe);
            if usable.len() <= MAX_ELEMENTS {
                plan.fixed[id.file].extend(usable);
            }
        }
        let mut reads = vec![BTreeSet::new(); survey.files.len()];
        for used in plan.conversion.uses.iter().map(|&index| &survey.uses[index]) {
            reads[used.file].insert(survey.mention(used).span.start);
        }
        let types = &Types::of(survey);
        for (file, mut reads) in reads.into_iter().enumerate() {
            if is_wanted(file) {
                self.add_bare_values(&mut plan, file, rejected);
                self.add_menus_and_fractions(&mut plan, file, rejected);
            }
            reads.extend(plan.sites[file].iter().map(|&site| survey.files[file].document.sites[site].span.start));
            plan.loops.push(again::loops(survey, file, &self.names, &reads, rejected));
            let hooks = Hooks { survey, file, names: &self.names, types, macros: self.macros, reads: &reads };
            let mut hooks = if bevy::is_of_game(survey, file) { hooks.all() } else { Vec::new() };
            let is_refused = |start| rejected.contains_key(&Subject::Hook(file, start));
            hooks.retain(|hook| self.obstacle(file, hook.span.start).is_none() && !is_refused(hook.span.start));
            plan.hooks.push(hooks);
        }
        let is_own = |(&place, offer): (&(usize, usize), &Rc<Offer>)| offer.menu.is_own.then_some(place);
        let own_variants: HashSet<(usize, usize)> = plan.offers.iter().filter_map(is_own).collect();
        let files: Vec<_> = plan.sites.iter().enumerate().collect();
        plan.structural = parallel::map(&files, |&(file, sites)| {
            structural_sites(&survey.files[file], sites, wanted, |site| own_variants.contains(&(file, site)))
        });
        plan
    }

    /// The sites in a constant's value that are asked for.
    fn parts(&self, id: ConstantId) -> Vec<usize> {
        let sites = conversion::sites(self.survey, id).filter(|&(index, _)| self.wanted.has(id.file, index));
        let values = sites.filter(|&(index, site)| !site.is_name() || self.names.offer(id.file, index).is_ok());
        values.map(|(index, _)| index).collect()
    }

    /// What keeps every change from a place.
    fn obstacle(&self, file: usize, offset: usize) -> Option<&'static str> {
        let outline = &self.survey.files[file].outline;
        match outline.item_at(offset) {
            _ if self.is_quoted[file] => Some("in a file that the program includes as data"),
            _ if outline.is_echoed(offset) => Some(IN_QUOTING_MACRO),
            None => Some("outside any item"),
            Some(item) => {
                (!self.has_entrance[file][item]).then_some("in an item that does not start a line of its own")
            }
        }
    }

    /// What the compiler has rejected, and the constants that cannot be live for their place or that of a use.
    fn refusals(&self, rejected: &Refused) -> Refused {
        let (survey, mut refused) = (self.survey, rejected.clone());
        for id in survey.constants() {
            let constant = survey.constant(id);
            let reason = self.obstacle(id.file, constant.span.start).map(|place| format!("it is declared {place}"));
            let reason = reason.or_else(|| constant.borrows.then(|| "it holds a `'static` reference".to_owned()));
            refused.extend(reason.map(|reason| (Subject::Constant(id), reason)));
        }
        let build_steps = crates::run_by_the_build(survey);
        for used in &survey.uses {
            let offset = survey.mention(used).span.start;
            let is_in_build = survey.files[used.file].roots.iter().any(|root| build_steps.contains(root));
            let in_build = is_in_build.then_some("in a build script or a procedural macro");
            if let Some(place) = in_build.or_else(|| self.obstacle(used.file, offset)) {
                let reason = format!("it is used {place} ({})", survey.location(used.file, offset));
                refused.extend(used.constants.iter().map(|&id| (Subject::Constant(id), reason.clone())));
            }
        }
        refused
    }

    fn add_shaders(&self, plan: &mut Plan<'a>, rejected: &Refused) {
        for shader in self.shaders.iter().filter(|shader| self.wanted.files[shader.file]) {
            match (self.shader_obstacle(shader, rejected), self.constant_of(shader)) {
                (Some(reason), _) => plan.left.push((shader.file, shader.span.clone(), reason)),
                // The constant has a reason of its own.
                (None, Some(constant)) if !plan.conversion.constants.contains(&constant) => {}
                (None, _) => plan.shaders.push(shader),
            }
        }
    }

    fn shader_obstacle(&self, shader: &Shader<'_>, rejected: &Refused) -> Option<String> {
        if let Text::Included { call, .. } = shader.text
            && let Some(name) = call.macro_calls.iter().find(|&name| !self.macros.contains(name))
        {
            return Some(format!("it is in `{name}!`, which may need a true literal; join the texts at run time"));
        }
        let reason = self.obstacle(shader.file, shader.span.start).map(|place| format!("it is {place}"));
        reason.or_else(|| rejected.get(&Subject::Shader(shader.file, shader.span.start)).cloned())
    }

    /// The constant whose value a shader is part of.
    fn constant_of(&self, Shader { file, span, .. }: &Shader<'_>) -> Option<ConstantId> {
        let outline = &self.survey.files[*file].outline;
        let index = outline.constant_at(span.start).filter(|&it| !outline.constants[it].is_in_function(span.start))?;
        Some(ConstantId { file: *file, index })
    }

    fn add_bare_values(&self, plan: &mut Plan<'_>, file: usize, rejected: &Refused) {
        let source = &self.survey.files[file];
        let scenes = Scenes::of(&source.document.text);
        let all = source.document.sites.iter().enumerate();
        for (index, site) in
            all.filter(|&(it, site)| obstacles::is_bare_value(source, site) && self.wanted.has(file, it))
        {
            let bytes = site.start()..site.span.end;
            if let Some(Err(refusal)) = site.is_name().then(|| self.names.offer(file, index)) {
                // In a macro it may be no value at all.
                let is_value = site.position != Position::Macro || source.outline.macro_values.contains_key(&bytes.end);
                let reason = obstacles::of_name(refusal).filter(|_| is_value);
                plan.left.extend(reason.map(|reason| (file, bytes, reason.to_owned())));
                continue;
            }
            let reason = self.obstacle(file, site.span.start).map(|place| format!("it is {place}"));
            let reason = reason.or_else(|| obstacles::of_site(&source.outline, site, self.macros, &scenes));
            let Some(reason) = reason.or_else(|| rejected.get(&Subject::Literal(file, index)).cloned()) else {
                plan.sites[file].push(index);
                continue;
            };
            let is_fixed = !self.is_quoted[file] && obstacles::is_worth_a_rebuild(source, site);
            plan.fixed[file].extend(is_fixed.then_some(index));
            if !site.position.is_structure() || (site.position == Position::Template && !is_fixed) {
                plan.left.push((file, bytes, reason));
            }
        }
        plan.sites[file].sort_unstable();
        plan.fixed[file].sort_unstable();
        let reason = "it is in an attribute; move it into a function that the attribute calls";
        plan.left.extend(source.outline.attribute_numbers.iter().map(|span| (file, span.clone(), reason.to_owned())));
    }

    fn add_menus_and_fractions(&self, plan: &mut Plan<'_>, file: usize, rejected: &Refused) {
        let source = &self.survey.files[file];
        for &index in &plan.sites[file] {
            let site = &source.document.sites[index];
            if site.is_name() {
                plan.offers.extend(self.names.offer(file, index).ok().map(|offer| ((file, index), offer)));
            }
            let Some(path) = source.outline.integer_calls.get(&site.span.end) else { continue };
            let is_free =
                site.position != Position::Constant && !rejected.contains_key(&Subject::Fraction(file, index));
            if is_free && self.names.function(file, path.clone()).is_some_and(|function| function.takes_any_type) {
                plan.fractions.insert((file, index), path.clone());
            }
        }
    }
}

impl Plan<'_> {
    /// What has come of it, given which files were optimised.
    pub fn into_built(mut self, is_optimised: &[bool]) -> Self {
        for (file, structural) in self.structural.iter().enumerate().filter(|&(file, _)| is_optimised[file]) {
            self.sites[file].retain(|site| structural.binary_search(site).is_err());
            self.fixed[file].extend(structural);
            self.fixed[file].sort_unstable();
        }
        self
    }

    pub fn suspects(&self, survey: &Survey) -> Vec<Suspect> {
        let mut suspects = self.conversion.suspects(survey);
        for (file, indices) in self.sites.iter().enumerate() {
            let sites = indices.iter().map(|&index| (index, &survey.files[file].document.sites[index]));
            for (index, site) in sites.filter(|(_, site)| site.position != Position::Constant) {
                suspects.push(match self.fractions.get(&(file, index)) {
                    Some(path) => {
                        Suspect { file, span: path.start..site.span.end, subject: Subject::Fraction(file, index) }
                    }
                    None => Suspect { file, span: site.start()..site.span.end, subject: Subject::Literal(file, index) },
                });
            }
            for &index in self.loops[file].iter().flat_map(|(_, variables)| variables) {
                let span = survey.files[file].outline.variables[index].name.clone();
                suspects.push(Suspect { file, span, subject: Subject::Variable(file, index) });
            }
            for Hook { span, .. } in &self.hooks[file] {
                suspects.push(Suspect { file, span: span.clone(), subject: Subject::Hook(file, span.start) });
            }
        }
        for Shader { file, span, .. } in &self.shaders {
            suspects.push(Suspect { file: *file, span: span.clone(), subject: Subject::Shader(*file, span.start) });
        }
        suspects
    }
}

/// The optimiser does much with a variant of the program's own, and with a string that is compared.
fn structural_sites(
    file: &File,
    live: &[usize],
    wanted: &Wanted,
    is_own_variant: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let ends = structural_literals(&Tokens::new(&file.document.text).expect("the survey has scanned it"));
    let is_structural = |&index: &usize| {
        let site = &file.document.sites[index];
        let gives_structure = match site.literal.as_ref().map(|literal| literal.kind) {
            Ok(Kind::Int | Kind::Bool) => ends.binary_search(&site.span.end).is_ok(),
            Ok(Kind::Choice) => is_own_variant(index) && !file.document.is_named_value(site),
            Ok(Kind::String) => file.document.is_compared(site),
            _ => false,
        };
        gives_structure && site.position != Position::Constant && !wanted.insists_on(file, index)
    };
    live.iter().copied().filter(is_structural).collect()
}

/// For each file, whether `include_str!` or `include_bytes!` would show any change to it.
pub fn quoted_files(survey: &Survey) -> Vec<bool> {
    let names = survey.files.iter().flat_map(|file| file.outline.included_data.iter().map(move |name| (file, name)));
    let paths =
        names.filter_map(|(file, name)| Some(survey.workspace.path_of(file.path.parent()?.join(name).to_str()?)));
    let paths: HashSet<PathBuf> = paths.collect();
    survey.files.iter().map(|file| paths.contains(&file.path)).collect()
}
