//! Writes a plan into copies of the files, for `kit/patch` to carry out.
//!
//! An item that changes gets a macro at its [`Entrance`], and the instructions go after the file's
//! end. So the code keeps its lines and columns.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use tune_source::patch::Patch;
use tune_source::rust::{Kernels, QuietCalls, Tokens};
use tune_source::{Compiled, Document, Kind, Type};

use super::entrance::{CALL, Entrance, PATCH_CRATE, has_wrapper};
use super::plan::{Plan, quoted_files};
use crate::survey::{ConstantId, File, Survey};

/// The methods that a use of a constant calls: for its value, and for its place.
pub const GETTERS: [&str; 2] = ["__tune_get", "__tune_kept"];

enum Step {
    Literal(usize),
    Constant { is_kept: bool },
    Use { length: usize, is_place: bool, is_integer: bool },
}

impl Step {
    fn is_integer(&self, file: &File) -> bool {
        match *self {
            Self::Literal(index) => file.document.sites[index].literal.as_ref().is_ok_and(|it| it.kind == Kind::Int),
            Self::Use { is_integer, .. } => is_integer,
            Self::Constant { .. } => false,
        }
    }
}

/// The patches for each of the survey's files. They include each file's `edits`.
///
/// `kit` is the hash of what they are compiled with.
pub fn patches<'a>(survey: &'a Survey, plan: &Plan, edits: &[Vec<Patch>], kit: &str) -> Vec<Vec<Patch>> {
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
            let is_integer = used.constants.iter().all(|&id| is_integer(survey, id));
            let step = Step::Use { length: mention.span.len(), is_place, is_integer };
            steps[used.file].insert(mention.span.start, step);
        }
    }
    let (root, is_quoted) = (survey.workspace.root().display().to_string(), quoted_files(survey));
    let lex = |file: &'a File| Tokens::new(&file.document.text).expect("the survey has scanned it");
    let tokens: Vec<Tokens<'_>> = survey.files.iter().map(lex).collect();
    let quiet = QuietCalls::new(&tokens);
    let of_file = |(index, (file, steps)): (usize, (&File, BTreeMap<usize, Step>))| {
        let mut ending = String::from("\n");
        if file.roots.contains(&index) && !is_quoted[index] {
            // A root may be a module of another crate too, as `tests/common.rs` is, and may have no prelude.
            // The attribute keeps a lint from asking for `use`.
            let agent = hand_over(survey, index, &root);
            let _ = writeln!(
                ending,
                "const _: () = {{ extern crate {PATCH_CRATE} as _; #[doc(hidden)] extern crate __tune;\n\
                 __tune::follow_root!(); {agent} }};\n// {kit}"
            );
        } else if steps.is_empty() {
            return edits[index].clone();
        }
        mark(file, &root, &steps, &Kernels::find(&tokens[index], &quiet), &edits[index], ending)
    };
    survey.files.iter().zip(steps).enumerate().map(of_file).collect()
}

fn is_integer(survey: &Survey, id: ConstantId) -> bool {
    let ty = &survey.files[id.file].document.text[survey.constant(id).ty.clone()];
    Type::from_name(ty).is_some_and(|ty| ty.kind() == Kind::Int)
}

/// What makes the crate with this root file bring in the agent.
fn hand_over(survey: &Survey, crate_root: usize, root: &str) -> String {
    let mentions = |file: &File, word| file.document.text.contains(word);
    let mut files = survey.files.iter().filter(|file| file.roots.contains(&crate_root));
    // One from a dependency has no live literals.
    let has_allocator = files.any(|file| mentions(file, "global_allocator"))
        && survey.files.iter().any(|file| mentions(file, "GlobalAlloc"));
    let may_lack_std =
        survey.files[crate_root].document.text.lines().any(|line| line.contains("#![") && line.contains("no_std"));
    let condition = if may_lack_std { "#[cfg(test)]" } else { "" };
    let command = std::env::current_exe().unwrap_or_default().display().to_string();
    format!("{condition} __tune::agent!({root:?}, {command:?}, {has_allocator});")
}

fn mark(
    file: &File,
    root: &str,
    steps: &BTreeMap<usize, Step>,
    kernels: &Kernels,
    edits: &[Patch],
    mut ending: String,
) -> Vec<Patch> {
    let (document, text) = (&file.document, &file.document.text);
    let location = format!("{root}\0{}", file.path.canonicalize().as_ref().unwrap_or(&file.path).display());
    let mut patches: Vec<Patch> = Vec::new();
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    let (mut position_in_mirror, mut bound_of_kernel) = (positions(document, edits), positions(document, edits));
    for item in file.outline.items.iter().filter(|item| steps.range(item.span.clone()).next().is_some()) {
        let (label, taken) = match Entrance::of(file, item) {
            Some(Entrance::Attribute(offset)) => {
                let label = patches.len().to_string();
                patches.push(Patch { span: offset..offset, text: format!("#[{PATCH_CRATE}::item({label})]") });
                (label, "")
            }
            Some(Entrance::Call(header)) => {
                let (line, column) = position_in_mirror(header.start);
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

        // A name that outlasts edits elsewhere keeps the compiler's incremental work.
        let header = text[item.span.clone()].split(['{', '=']).next().unwrap_or_default();
        let mut hasher = DefaultHasher::new();
        (header, *namesakes.entry(header).and_modify(|count| *count += 1).or_default()).hash(&mut hasher);
        let table = format!("__TUNE_{:X}", hasher.finish());

        let (mut descriptions, mut written) = (Vec::new(), String::new());
        for (&offset, step) in steps.range(item.span.clone()) {
            let (line, column) = position_in_mirror(offset);
            let what = match *step {
                Step::Constant { is_kept } => if is_kept { "kept" } else { "constant" }.to_owned(),
                Step::Use { is_place, .. } => if is_place { "place" } else { "use" }.to_owned(),
                Step::Literal(index) => {
                    let site = &document.sites[index];
                    let Ok(literal) = &site.literal else { continue };
                    descriptions.push(Compiled::describe(&location, site, &literal.value));
                    // A cast gives a bare literal its type, but does not reach into a call.
                    let ty = site.declared.filter(|_| literal.suffix.is_none() && literal.kind.is_number());
                    format!("{} {}", descriptions.len() - 1, ty.map_or("", |ty| ty.name()))
                }
            };
            let _ = write!(written, "\t{line} {column} {what}");
            if step.is_integer(file) && kernels.is_shaped_by(offset) {
                let _ = write!(written, "\t{line} {column} shaping");
            }
        }
        for span in kernels.within(&item.span) {
            // In a `#[tunable]` function, its macro writes the kernels.
            if steps.range(span.clone()).next().is_some() && !has_wrapper(document, span) {
                let (start, end) = (bound_of_kernel(span.start), bound_of_kernel(span.end));
                let _ = write!(written, "\t{} {} kernel {} {}", start.0, start.1, end.0, end.1);
            }
        }
        let _ = writeln!(ending, "//@{label}\t{table}\t{}\t{descriptions:?}\t{taken}{written}", descriptions.len());
    }
    patches.extend_from_slice(edits);
    patches.sort_by_key(|patch| (patch.span.start, patch.span.end));
    patches.push(Patch { span: text.len()..text.len(), text: ending });
    patches
}

/// Gives the line and column in the mirror for each of some offsets, which must ascend.
fn positions(document: &Document, edits: &[Patch]) -> impl FnMut(usize) -> (u32, i64) {
    let mut cursor = document.cursor();
    move |offset| {
        let (line, column) = cursor.advance(offset);
        (line, i64::from(column) + growth(edits, document.line_span(line).start..offset))
    }
}

/// How many characters the `edits`, which are ASCII and in order, add to a range of the text.
fn growth(edits: &[Patch], range: Range<usize>) -> i64 {
    let first = edits.partition_point(|edit| edit.span.start < range.start);
    let inside = edits[first..].iter().take_while(|edit| edit.span.end <= range.end);
    inside.map(|edit| edit.text.len() as i64 - edit.span.len() as i64).sum()
}
