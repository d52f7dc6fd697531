//! Writes a plan into copies of the files, for `kit/patch.rs` to carry out.
//!
//! Each item that changes gets an attribute, on an earlier line wherever there is one, and the
//! instructions go after the file's end. So the code keeps its lines and columns.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use tune_source::Compiled;
use tune_source::patch::Patch;

use super::plan::{Plan, quoted_files};
use crate::survey::{File, Survey};

enum Step {
    Literal(usize),
    Constant,
    Use,
}

/// The patches for each of the survey's files. `kit` is the hash of what they are compiled with.
pub fn patches(survey: &Survey, plan: &Plan, kit: &str) -> Vec<Vec<Patch>> {
    let mut steps: Vec<BTreeMap<usize, Step>> = survey.files.iter().map(|_| BTreeMap::new()).collect();
    for (file, sites) in plan.sites.iter().enumerate() {
        let start = |index: usize| survey.files[file].document.sites[index].span.start;
        steps[file].extend(sites.iter().map(|&index| (start(index), Step::Literal(index))));
    }
    for &id in &plan.conversion.constants {
        steps[id.file].insert(survey.constant(id).ty.start, Step::Constant);
    }
    for used in plan.conversion.uses.iter().map(|&index| &survey.uses[index]) {
        let mention = survey.mention(used);
        steps[used.file].extend((!mention.is_capture).then_some((mention.span.start, Step::Use)));
    }
    let (root, is_quoted) = (survey.workspace.root().display().to_string(), quoted_files(survey));
    let of_file = |(index, (file, steps)): (usize, (&File, BTreeMap<usize, Step>))| {
        let mut ending = String::from("\n");
        if file.roots.contains(&index) && !is_quoted[index] {
            ending += "extern crate __tune as _;\nextern crate __tune_patch as _;\n";
            let _ = writeln!(ending, "#[cfg(__tune_hosted)]\n__tune::host!({root:?});\n// {kit}");
        } else if steps.is_empty() {
            return Vec::new();
        }
        mark(file, &root, &steps, ending)
    };
    survey.files.iter().zip(steps).enumerate().map(of_file).collect()
}

fn mark(file: &File, root: &str, steps: &BTreeMap<usize, Step>, mut ending: String) -> Vec<Patch> {
    let (document, text) = (&file.document, &file.document.text);
    let location = format!("{root}\0{}", file.path.canonicalize().as_ref().unwrap_or(&file.path).display());
    let mut patches: Vec<Patch> = Vec::new();
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    // The line of the latest attribute, and how far attributes have moved the code after it.
    let mut shift = (0, 0);
    for item in file.outline.items.iter().filter(|item| steps.range(item.span.clone()).next().is_some()) {
        let (offset, attribute) =
            (attribute_offset(text, item.after..item.span.start), format!("#[__tune_patch::item({})]", patches.len()));
        let line = document.line_of(offset);
        shift = (line, attribute.len() + if shift.0 == line { shift.1 } else { 0 });
        patches.push(Patch { span: offset..offset, text: attribute });

        // A name that outlasts edits elsewhere keeps the compiler's incremental work.
        let header = text[item.span.clone()].split(['{', '=']).next().unwrap_or_default();
        let mut hasher = DefaultHasher::new();
        (header, *namesakes.entry(header).and_modify(|count| *count += 1).or_default()).hash(&mut hasher);
        let table = format!("__TUNE_{:X}", hasher.finish());

        let (mut descriptions, mut written) = (Vec::new(), String::new());
        // The latest step's line, offset and column, so that a long line is counted once.
        let mut cursor = (0, 0, 0);
        for (&offset, step) in steps.range(item.span.clone()) {
            let line = document.line_of(offset);
            if cursor.0 != line {
                cursor = (line, document.line_span(line).start, 1 + if shift.0 == line { shift.1 } else { 0 });
            }
            cursor = (line, offset, cursor.2 + text[cursor.1..offset].chars().count());
            let what = match *step {
                Step::Constant => "constant".to_owned(),
                Step::Use => "use".to_owned(),
                Step::Literal(index) => {
                    let site = &document.sites[index];
                    let Ok(literal) = &site.literal else { continue };
                    descriptions.push(Compiled::describe(&location, site, &literal.value));
                    // A cast gives a bare literal its type, but does not reach into a call.
                    let ty = site.declared.filter(|_| literal.suffix.is_none() && literal.kind.is_number());
                    format!("{} {}", descriptions.len() - 1, ty.map_or("", |ty| ty.name()))
                }
            };
            let _ = write!(written, "\t{line} {} {what}", cursor.2);
        }
        let _ = writeln!(ending, "//@{table}\t{}\t{descriptions:?}{written}", descriptions.len());
    }
    patches.push(Patch { span: text.len()..text.len(), text: ending });
    patches
}

/// Where in the `gap` before an item its attribute goes: first, but after what only a file may start with.
fn attribute_offset(text: &str, gap: Range<usize>) -> usize {
    let between = &text[gap.clone()];
    let after = |start: &str, end: &str| {
        let start = between.rfind(start)?;
        Some(start + between[start..].find(end)? + end.len())
    };
    let mark = between.starts_with('\u{feff}').then_some('\u{feff}'.len_utf8());
    let shebang = (gap.start == 0).then(|| after("#!", "\n")).flatten();
    gap.start + [mark, shebang, after("//!", "\n"), after("/*!", "*/")].into_iter().flatten().max().unwrap_or(0)
}
