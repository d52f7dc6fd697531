//! Decides in which macros' arguments a literal can become a read.
//!
//! The compiler reports a macro that no longer matches. This finds those that would still compile and
//! mean something else, such as one that prints its argument or has a rule for literals.

mod dependencies;
mod rules;

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use rules::Treatments;
use tune_source::rust::Grammar;

use crate::survey::{SCENE_MACROS, Survey};

/// Those of the macros around the survey's literals that take any expression in their place.
///
/// The dependencies are read only if they are needed, with `metadata`, and are remembered in `cache`.
pub fn taking_expressions(survey: &Survey, metadata: &super::Dependencies, cache: &Path) -> HashSet<String> {
    let mut own = Treatments::new();
    for file in &survey.files {
        rules::read(&file.document.text, false, &mut own);
    }
    let foreign = LazyCell::new(|| dependencies::treatments(metadata, cache));
    let takes_expressions = |name: &str| {
        let (mut waiting, mut seen) = (vec![name], HashSet::from([name]));
        while let Some(name) = waiting.pop() {
            let treatment = match (own.get(name), known(name)) {
                (Some(treatment), _) => Some(treatment),
                (None, Some(true)) => continue,
                (None, Some(false)) => None,
                (None, None) => foreign.get(name),
            };
            let Some(treatment) = treatment.filter(|treatment| !treatment.tells_literals) else { return false };
            waiting.extend(treatment.passes_to.iter().map(String::as_str).filter(|&other| seen.insert(other)));
        }
        true
    };
    let files = survey.files.iter().filter(|file| file.is_in_program);
    let around_shaders = files.clone().flat_map(|file| &file.outline.included_shaders).map(|it| &it.macro_calls);
    let around_literals = files.flat_map(|file| file.outline.macro_values.values());
    let names: BTreeSet<&String> = around_literals.chain(around_shaders).flatten().collect();
    names.into_iter().filter(|name| takes_expressions(name)).cloned().collect()
}

/// The answer for the standard library's macros, and for common ones whose rules are too intricate to judge.
fn known(name: &str) -> Option<bool> {
    match Grammar::of(name) {
        _ if name.contains("assert") => Some(false),
        _ if matches!(name, "dbg" | "ensure" | "tune" | "thread_local") => Some(false),
        Grammar::Literals => Some(false),
        Grammar::Expressions | Grammar::Format(_) | Grammar::Matches | Grammar::Logging => Some(true),
        Grammar::Unknown => (matches!(name, "json" | "plot") || SCENE_MACROS.contains(&name)).then_some(true),
    }
}
