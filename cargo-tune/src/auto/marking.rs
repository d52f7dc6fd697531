//! Writes a plan into copies of the files, for `kit/patch` to carry out.
//!
//! An item that changes gets a macro at its [`Entrance`], and the instructions go after the file's
//! end. So the code keeps its lines and columns.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use tune_host::{CompiledIn, parallel};
use tune_source::Kind;
use tune_source::patch::Patch;
use tune_source::rust::{Kernels, QuietCalls, Tokens};

use super::entrance::{CALL, Entrance, PATCH_CRATE};
use super::instructions::{Step, Writer};
use super::plan::{Plan, quoted_files};
use crate::survey::{File, Survey};

/// The methods that a use of a constant calls: for its value, and for its place.
pub const GETTERS: [&str; 2] = ["__tune_get", "__tune_kept"];

/// The patches for each of the survey's files. They include each file's `edits`.
///
/// `compiled_in` gives what a root file says of those. `mistaken` are the names that are no helpers, and `kit` is the
/// hash of what they are compiled with.
pub fn patches<'a>(
    survey: &'a Survey,
    plan: &Plan,
    edits: &[Vec<Patch>],
    compiled_in: &(dyn Fn(usize) -> CompiledIn + Sync),
    mistaken: &BTreeSet<String>,
    kit: &str,
) -> Vec<Vec<Patch>> {
    let mut steps: Vec<BTreeMap<usize, Step>> = survey.files.iter().map(|_| BTreeMap::new()).collect();
    for (file, sites) in plan.sites.iter().enumerate() {
        let start = |index: usize| survey.files[file].document.sites[index].span.start;
        steps[file].extend(sites.iter().map(|&index| (start(index), Step::Literal(index))));
    }
    for &id in &plan.conversion.constants {
        steps[id.file].insert(
            survey.constant(id).ty.start,
            Step::Constant { is_kept: plan.conversion.kept.constants.contains(&id) },
        );
    }
    for index in &plan.conversion.uses {
        let used = &survey.uses[*index];
        let mention = survey.mention(used);
        if !mention.is_capture {
            let is_place = plan.conversion.kept.places.contains(index);
            let is_integer =
                used.constants.iter().all(|&id| survey.primitive_type(id).is_some_and(|ty| ty.kind() == Kind::Int));
            let step = Step::Use { length: mention.span.len(), is_place, is_integer };
            steps[used.file].insert(mention.span.start, step);
        }
    }
    let (root, is_quoted) = (survey.workspace.root().display().to_string(), quoted_files(survey));
    let lex = |file: &'a File| Tokens::new(&file.document.text).expect("the survey has scanned it");
    let tokens: Vec<Tokens<'_>> = parallel::map(&survey.files, lex);
    let quiet = QuietCalls::new(&tokens);
    let of_file = |&index: &usize| {
        let (file, steps) = (&survey.files[index], &steps[index]);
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
        } else if steps.is_empty() {
            return edits[index].clone();
        }
        let kernels = Kernels::find(&tokens[index], &quiet);
        mark(Writer::new(file, &root, steps, &edits[index], &kernels, mistaken), ending)
    };
    parallel::map(&Vec::from_iter(0..survey.files.len()), of_file)
}

/// What makes the crate with this root file bring in the agent.
fn hand_over(survey: &Survey, crate_root: usize, root: &str, compiled_in: &str) -> String {
    let mentions = |file: &File, word| file.document.text.contains(word);
    let mut files = survey.files.iter().filter(|file| file.roots.contains(&crate_root));
    // One from a dependency has no live literals.
    let has_allocator = files.any(|file| mentions(file, "global_allocator"))
        && survey.files.iter().any(|file| mentions(file, "GlobalAlloc"));
    let may_lack_std =
        survey.files[crate_root].document.text.lines().any(|line| line.contains("#![") && line.contains("no_std"));
    let condition = if may_lack_std { "#[cfg(test)]" } else { "" };
    let command = std::env::current_exe().unwrap_or_default().display().to_string();
    let id = tune_source::Digest::of(&survey.files[crate_root].path.to_string_lossy()).to_string();
    format!("{condition} __tune::agent!({root:?}, {command:?}, {has_allocator}, {id:?}, {compiled_in:?});")
}

fn mark(mut writer: Writer<'_>, mut ending: String) -> Vec<Patch> {
    let (file, steps, edits) = (writer.file, writer.steps, writer.edits);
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
                for (&offset, step) in steps.range(item.span.clone()) {
                    let Step::Use { length, is_place, .. } = step else { continue };
                    let [get, kept] = GETTERS;
                    let text = if *is_place { format!(".{kept}().value") } else { format!(".{get}()") };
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
