//! Decides which constants and literals an `--auto` build makes live.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use tune_host::parallel;
use tune_source::rust::{Tokens, structural_literals};
use tune_source::{Kind, Position, Site};

use super::crates;
use super::entrance::Entrance;
use super::wanted::Wanted;
use crate::conversion::{self, Conversion, Places, Subject, Suspect};
use crate::survey::{BEHIND_REFERENCE, ConstantId, File, IN_QUOTING_MACRO, MAX_ELEMENTS, Outline, Survey};

pub struct Plan {
    pub conversion: Conversion,
    /// The live sites of each file, in order.
    pub sites: Vec<Vec<usize>>,
    /// Those of them that an optimised build leaves as they are, in order.
    pub structural: Vec<Vec<usize>>,
    /// The sites of each file that stay constant, and take an edit by being compiled again. They are in order.
    pub fixed: Vec<Vec<usize>>,
    /// The literals that stay as they are: each one's file, its bytes and the reason.
    pub left: Vec<(usize, Range<usize>, String)>,
}

impl Plan {
    /// `macros` are those in whose arguments literals can be live.
    pub fn new(
        survey: &Survey,
        wanted: &Wanted,
        macros: &HashSet<String>,
        rejected: &HashMap<Subject, String>,
    ) -> Self {
        let is_quoted = quoted_files(survey);
        let has_entrance =
            |file: &File| file.outline.items.iter().map(|item| Entrance::of(file, item).is_some()).collect();
        let has_entrance: Vec<Vec<bool>> = survey.files.iter().map(has_entrance).collect();
        let obstacle = |file: usize, offset| match survey.files[file].outline.item_at(offset) {
            _ if is_quoted[file] => Some("in a file that the program includes as data"),
            _ if survey.files[file].outline.is_echoed(offset) => Some(IN_QUOTING_MACRO),
            None => Some("outside any item"),
            Some(item) => (!has_entrance[file][item]).then_some("in an item that does not start a line of its own"),
        };
        let mut refused = rejected.clone();
        for id in survey.constants() {
            let constant = survey.constant(id);
            let reason = obstacle(id.file, constant.span.start).map(|place| format!("it is declared {place}"));
            let reason = reason.or_else(|| constant.borrows.then(|| "it holds a `'static` reference".to_owned()));
            refused.extend(reason.map(|reason| (Subject::Constant(id), reason)));
        }
        let build_steps = crates::run_by_the_build(survey);
        for used in &survey.uses {
            let offset = survey.mention(used).span.start;
            let is_in_build = survey.files[used.file].roots.iter().any(|root| build_steps.contains(root));
            let in_build = is_in_build.then_some("in a build script or a procedural macro");
            if let Some(place) = in_build.or_else(|| obstacle(used.file, offset)) {
                let reason = format!("it is used {place} ({})", survey.location(used.file, offset));
                refused.extend(used.constants.iter().map(|&id| (Subject::Constant(id), reason.clone())));
            }
        }
        let literals =
            |id: ConstantId| conversion::literals(survey, id).filter(move |&(it, _)| wanted.has(id.file, it));
        let is_chosen = |id: ConstantId| wanted.files[id.file] && literals(id).next().is_some();
        let conversion = Conversion::new(survey, &is_chosen, &refused, Places::WhereverPossible);

        let (mut sites, mut left) = (vec![Vec::new(); survey.files.len()], Vec::new());
        let is_wanted = |file: usize| wanted.files[file] && survey.files[file].is_in_program;
        for &id in conversion.constants.iter().filter(|id| is_wanted(id.file)) {
            let usable = literals(id).filter(|(_, site)| site.literal.is_ok() && !site.is_unsafe);
            sites[id.file].extend(usable.map(|(index, _)| index));
        }
        let mut fixed = vec![Vec::new(); survey.files.len()];
        for &id in conversion.left.keys().filter(|id| !is_quoted[id.file]) {
            let usable = literals(id).filter(|(_, site)| is_scalar(site) && !site.is_unsafe);
            let usable: Vec<usize> = usable.map(|(index, _)| index).collect();
            if usable.len() <= MAX_ELEMENTS {
                fixed[id.file].extend(usable);
            }
        }
        for file in (0..survey.files.len()).filter(|&file| is_wanted(file)) {
            let outline = &survey.files[file].outline;
            let all = survey.files[file].document.sites.iter().enumerate();
            for (index, site) in all.filter(|&(index, site)| is_bare_value(site) && wanted.has(file, index)) {
                let place = own_obstacle(outline, site).or_else(|| obstacle(file, site.span.start));
                let mut reason = place.map(|place| format!("it is {place}"));
                if site.position == Position::Macro {
                    reason = reason.or_else(|| macro_obstacle(outline, site, macros));
                }
                let is_in_long_array = outline.long_arrays.iter().any(|array| array.contains(&site.span.start));
                if is_in_long_array {
                    reason = Some(format!("it is in an array of over {MAX_ELEMENTS} values"));
                }
                let Some(reason) = reason.or_else(|| rejected.get(&Subject::Literal(file, index)).cloned()) else {
                    sites[file].push(index);
                    continue;
                };
                left.extend((!site.position.is_structure()).then(|| (file, site.span.clone(), reason)));
                if !is_in_long_array && !is_quoted[file] && is_worth_a_rebuild(outline, site) {
                    fixed[file].push(index);
                }
            }
            sites[file].sort_unstable();
            fixed[file].sort_unstable();
            let reason = "it is in an attribute; move it into a function that the attribute calls";
            left.extend(outline.attribute_numbers.iter().map(|span| (file, span.clone(), reason.to_owned())));
        }
        let files: Vec<_> = survey.files.iter().zip(&sites).collect();
        let structural = parallel::map(&files, |(file, sites)| structural_sites(file, sites, wanted));
        Self { conversion, sites, structural, fixed, left }
    }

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
            let free = sites.filter(|(_, site)| site.position != Position::Constant);
            suspects.extend(free.map(|(index, site)| Suspect {
                file,
                span: site.span.clone(),
                subject: Subject::Literal(file, index),
            }));
        }
        suspects
    }
}

fn structural_sites(file: &File, live: &[usize], wanted: &Wanted) -> Vec<usize> {
    let ends = structural_literals(&Tokens::new(&file.document.text).expect("the survey has scanned it"));
    let is_structural = |&index: &usize| {
        let site = &file.document.sites[index];
        site.literal.as_ref().is_ok_and(|literal| matches!(literal.kind, Kind::Int | Kind::Bool))
            && site.position != Position::Constant
            && ends.binary_search(&site.span.end).is_ok()
            && !wanted.insists_on(file, index)
    };
    live.iter().copied().filter(is_structural).collect()
}

/// A number or a bool that is neither wrapped by hand, nor part of a constant or a test.
fn is_bare_value(site: &Site) -> bool {
    is_scalar(site) && site.wrapper.is_none() && !matches!(site.position, Position::Constant | Position::Test)
}

fn is_scalar(site: &Site) -> bool {
    site.literal.as_ref().is_ok_and(|literal| literal.kind.is_number() || literal.kind == Kind::Bool)
}

/// Unsafe code may rely on its numbers. Those of an assertion, or of a macro's own grammar, are no settings.
fn is_worth_a_rebuild(outline: &Outline, site: &Site) -> bool {
    let is_argument = || {
        let around = outline.macro_values.get(&site.span.end);
        around.is_some_and(|names| !names.iter().any(|name| name.contains("assert") || name == "dbg"))
    };
    !site.is_unsafe && (site.position != Position::Macro || is_argument())
}

fn own_obstacle(outline: &Outline, site: &Site) -> Option<&'static str> {
    match site.position {
        Position::CompileTime => Some("in a `static mut`, a `const fn` or a `const` block"),
        Position::Pattern | Position::Length => Some("in a pattern or a length"),
        Position::Promoted => Some(BEHIND_REFERENCE),
        _ if outline.promoted.contains(&site.span.end) => Some(BEHIND_REFERENCE),
        _ => site.is_unsafe.then_some("in unsafe code"),
    }
}

fn macro_obstacle(outline: &Outline, site: &Site, macros: &HashSet<String>) -> Option<String> {
    let is_in_constant = outline.constant_at(site.span.start).is_some_and(|index| !outline.constants[index].is_static);
    let Some(around) = outline.macro_values.get(&site.span.end).filter(|_| !is_in_constant) else {
        return Some("it is in a macro, at a place that may need a true literal".to_owned());
    };
    let name = around.iter().find(|&name| !macros.contains(name))?;
    Some(format!("it is in `{name}!`, which may tell a literal from other values; give it a `let` before the call"))
}

/// For each file, whether `include_str!` or `include_bytes!` would show any change to it.
pub fn quoted_files(survey: &Survey) -> Vec<bool> {
    let names = survey.files.iter().flat_map(|file| file.outline.included_data.iter().map(move |name| (file, name)));
    let paths =
        names.filter_map(|(file, name)| Some(survey.workspace.path_of(file.path.parent()?.join(name).to_str()?)));
    let paths: HashSet<PathBuf> = paths.collect();
    survey.files.iter().map(|file| paths.contains(&file.path)).collect()
}
