//! Writes a plan into copies of the files, for `kit/patch` to carry out.
//!
//! An item that changes gets a macro at its [`Entrance`], and the instructions go after the file's
//! end. So the code keeps its lines and columns.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use tune_host::{CompiledIn, parallel};
use tune_source::names::Offer;
use tune_source::patch::Patch;
use tune_source::rust::{Tokens, arithmetic_loops};

use super::entrance::{CALL, Entrance, PATCH_CRATE, has_wrapper};
use super::instructions::{Action, Need, Role, Writer};
use super::plan::{Plan, quoted_files};
use super::shaders::{Shader, Text};
use crate::survey::{ConstantId, File, Survey};

/// The methods that a use of a constant may call first.
pub const GETTERS: &[&str] = &["__tune_place", "__tune_here", "__tune_part", "__tune_compiled"];

/// The patches for each of the survey's files. They include each file's `edits`.
///
/// `compiled_in` gives what a root file says of those, and `kit` is the hash of what they are compiled with.
pub fn patches(
    survey: &Survey,
    plan: &Plan<'_>,
    edits: &[Vec<Patch>],
    compiled_in: &(dyn Fn(usize) -> CompiledIn + Sync),
    kit: &str,
) -> Vec<Vec<Patch>> {
    let (actions, hooks) = (actions(survey, plan), &plan.hooks);
    let (root, is_quoted) = (survey.workspace.root().display().to_string(), quoted_files(survey));
    let of_file = |&index: &usize| {
        let (file, actions, hooks) = (&survey.files[index], &actions[index], &hooks[index]);
        let mut ending = String::from("\n");
        if file.roots.contains(&index) && !is_quoted[index] {
            // A root may be a module of another crate too, as `tests/common.rs` is, and may have no prelude.
            // The attribute keeps a lint from asking for `use`.
            let agent = hand_over(survey, index, &root, &compiled_in(index).spell());
            let _ = writeln!(
                ending,
                "const _: () = {{ extern crate {PATCH_CRATE} as _; #[doc(hidden)] extern crate __tune;\n\
                 __tune::follow_root!(); {agent} }};\n// {kit}"
            );
        } else if hooks.is_empty() && actions.values().all(|action| matches!(action, Action::Loop)) {
            return edits[index].clone();
        }
        mark(Writer::new(file, &root, actions, hooks, &edits[index]), ending)
    };
    parallel::map(&Vec::from_iter(0..survey.files.len()), of_file)
}

/// For each file, what to do at each of some bytes.
fn actions(survey: &Survey, plan: &Plan<'_>) -> Vec<BTreeMap<usize, Action>> {
    let role = |file: usize, offset: usize| {
        let outline = &survey.files[file].outline;
        let index = outline.constant_at(offset).filter(|&it| !outline.constants[it].is_in_function(offset));
        let is_part = index.is_some_and(|index| plan.conversion.constants.contains(&ConstantId { file, index }));
        if is_part { Role::Part } else { Role::Free }
    };
    let mut actions: Vec<BTreeMap<usize, Action>> = parallel::map(&survey.files, loops);
    for (file, sites) in plan.sites.iter().enumerate() {
        for &site in sites {
            let start = survey.files[file].document.sites[site].span.start;
            let is_structural = plan.structural[file].binary_search(&site).is_ok();
            let role = if is_structural { Role::Structural } else { role(file, start) };
            if let Some(offer) = plan.offers.get(&(file, site)) {
                actions[file].insert(start, Action::Name { role, site, offer: Offer::clone(offer) });
            } else if let Some(path) = plan.fractions.get(&(file, site)) {
                let name =
                    survey.files[file].document.text[path.clone()].rsplit([':', ' ', '\n']).next().unwrap_or_default();
                actions[file].insert(path.end - name.len(), Action::Fraction { role, site });
            } else {
                actions[file].insert(start, Action::Literal { role, site });
            }
        }
        for (body, variables) in &plan.loops[file] {
            let start_of = |number: usize| survey.files[file].outline.variables[number].start;
            actions[file].extend(variables.iter().map(|&number| (start_of(number), Action::Variable { number })));
            actions[file].insert(*body, Action::Again { variables: variables.clone() });
        }
    }
    for Shader { file, span, key, text } in &plan.shaders {
        let form = match text {
            Text::InString(_) => "String",
            Text::Included { call, .. } if call.is_wgpus => "Descriptor",
            Text::Included { .. } => "Included",
        };
        actions[*file].insert(span.start, Action::Shader { role: role(*file, span.start), key: *key, form });
    }
    for &id in &plan.conversion.constants {
        actions[id.file].insert(survey.constant(id).ty.start, Action::Constant);
        actions[id.file].extend(survey.constant(id).borrowed_arrays.iter().map(|&offset| (offset, Action::Keep)));
    }
    for index in &plan.conversion.uses {
        let used = &survey.uses[*index];
        let mention = survey.mention(used);
        if !mention.is_capture {
            let need = match plan.conversion.kept.places.contains(index) {
                true => Need::Place,
                false if used.constants.iter().all(|&id| survey.primitive_type(id).is_some()) => Need::Primitive,
                false => Need::Copy,
            };
            let Range { start, end } = mention.span;
            actions[used.file].insert(start, Action::Use { role: role(used.file, start), length: end - start, need });
        }
    }
    actions
}

/// A constant's loops run at compile time. In a `#[tunable]` function, that macro hoists the values.
fn loops(file: &File) -> BTreeMap<usize, Action> {
    let tokens = Tokens::new(&file.document.text).expect("the survey has scanned it");
    let is_ours = |&start: &usize| {
        let item = file.outline.item_at(start).map(|item| &file.outline.items[item]);
        file.outline.constant_at(start).is_none() && item.is_some_and(|item| !has_wrapper(&file.document, &item.span))
    };
    arithmetic_loops(&tokens).into_iter().filter(is_ours).map(|start| (start, Action::Loop)).collect()
}

/// What makes the crate with this root file bring in the agent.
fn hand_over(survey: &Survey, crate_root: usize, root: &str, compiled_in: &str) -> String {
    let mentions = |file: &File, word| file.document.text.contains(word);
    let mut files = survey.files.iter().filter(|file| file.roots.contains(&crate_root));
    // One from a dependency has no live literals.
    let has_allocator = files.any(|file| mentions(file, "global_allocator"))
        && survey.files.iter().any(|file| mentions(file, "GlobalAlloc"));
    // A library is loaded under a lock that the agent's threads may need. The runtime must get the first start, and
    // a program that takes its messages must get the chance to ask for them.
    let mut dependencies = survey.metadata.packages.iter().flat_map(|package| &package.dependencies);
    let starts_if = match dependencies.any(|it| matches!(&*it.name, "tune-runtime" | "tune-bevy")) {
        _ if has_allocator => "all()",
        true if survey.files.iter().any(|file| mentions(file, "on_message")) => "any()",
        true => "all(__tune_executable, __tune_hosted)",
        false => "__tune_executable",
    };
    let may_lack_std =
        survey.files[crate_root].document.text.lines().any(|line| line.contains("#![") && line.contains("no_std"));
    let condition = if may_lack_std { "#[cfg(test)]" } else { "" };
    let command = std::env::current_exe().unwrap_or_default().display().to_string();
    let id = tune_source::Digest::of(&survey.files[crate_root].path.to_string_lossy()).to_string();
    format!("{condition} __tune::agent!({root:?}, {command:?}, {compiled_in:?}, {starts_if}, {id:?});")
}

fn mark(mut writer: Writer<'_>, mut ending: String) -> Vec<Patch> {
    let (file, actions, edits) = (writer.file, writer.actions, writer.edits);
    let text = &file.document.text;
    let mut patches: Vec<Patch> = Vec::new();
    for item in &file.outline.items {
        if !writer.changes(item) {
            continue;
        }
        let (label, taken) = match Entrance::of(file, item) {
            Some(Entrance::Attribute(offset)) => {
                let label = patches.len().to_string();
                patches.push(Patch { span: offset..offset, text: format!("#[{PATCH_CRATE}::item({label})]") });
                (label, "")
            }
            Some(Entrance::Call(header)) => {
                let (line, column) = writer.position(header.start);
                let taken = &text[header.clone()];
                patches.push(Patch { span: header, text: format!("{CALL:0$}{{", taken.len() - 1) });
                let last = item.span.end - 1..item.span.end;
                patches.extend((!taken.ends_with('{')).then(|| Patch { span: last, text: "}".to_owned() }));
                (format!("{line}:{column}"), taken)
            }
            Some(Entrance::Text) => {
                for (&offset, action) in actions.range(item.span.clone()) {
                    let Action::Use { length, need, .. } = action else { continue };
                    let text =
                        format!(".__tune_here(){}", if *need == Need::Place { ".value" } else { ".__tune_get()" });
                    patches.push(Patch { span: offset + length..offset + length, text });
                }
                continue;
            }
            None => continue,
        };

        ending += &writer.line(item, &label, taken);
    }
    patches.extend_from_slice(edits);
    patches.sort_by_key(|patch| (patch.span.start, patch.span.end));
    patches.push(Patch { span: text.len()..text.len(), text: ending });
    patches
}
