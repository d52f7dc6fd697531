//! Writes the line that tells `kit/patch` what to do in one item. Its `instructions.rs` reads it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use tune_source::patch::Patch;
use tune_source::rust::Kernels;
use tune_source::{Compiled, Document, Kind};

use super::kernels::{self, Note};
use crate::survey::{File, Item};

pub enum Step {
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

type Positions<'a> = Box<dyn FnMut(usize) -> (u32, i64) + 'a>;

/// Takes the items of one file in their order.
pub struct Writer<'a> {
    pub file: &'a File,
    pub steps: &'a BTreeMap<usize, Step>,
    pub edits: &'a [Patch],
    kernels: &'a Kernels,
    notes: Vec<(usize, Note)>,
    location: String,
    /// How many items have had each header.
    namesakes: HashMap<&'a str, usize>,
    of_steps: Positions<'a>,
    of_notes: Positions<'a>,
    of_kernel_ends: Positions<'a>,
}

impl<'a> Writer<'a> {
    pub fn new(
        file: &'a File,
        root: &str,
        steps: &'a BTreeMap<usize, Step>,
        edits: &'a [Patch],
        kernels: &'a Kernels,
        mistaken: &BTreeSet<String>,
    ) -> Self {
        let notes = kernels::notes(file, kernels, &Vec::from_iter(steps.keys().copied()), mistaken);
        let location = format!("{root}\0{}", file.path.canonicalize().as_ref().unwrap_or(&file.path).display());
        let [of_steps, of_notes, of_kernel_ends] = [(); 3].map(|()| positions(&file.document, edits));
        let namesakes = HashMap::new();
        Self { file, steps, edits, kernels, notes, location, namesakes, of_steps, of_notes, of_kernel_ends }
    }

    pub fn changes(&self, item: &Item) -> bool {
        self.steps.range(item.span.clone()).next().is_some() || !self.notes_in(item).is_empty()
    }

    /// The line and column in the mirror of a byte that is not before the last step written.
    pub fn position(&mut self, offset: usize) -> (u32, i64) {
        (self.of_steps)(offset)
    }

    fn notes_in(&self, item: &Item) -> Range<usize> {
        let count_before = |end: usize| self.notes.partition_point(|&(offset, _)| offset < end);
        count_before(item.span.start)..count_before(item.span.end)
    }

    /// `taken` is the text that the item's entrance has replaced.
    pub fn line(&mut self, item: &Item, label: &str, taken: &str) -> String {
        let table = self.table_name(item);
        let (descriptions, steps) = self.steps_of(item);
        let notes = self.notes_of(item);
        format!("//@{label}\t{table}\t{}\t{descriptions:?}\t{taken}{steps}{notes}\n", descriptions.len())
    }

    /// A name that outlasts edits elsewhere keeps the compiler's incremental work.
    fn table_name(&mut self, item: &Item) -> String {
        let header = self.file.document.text[item.span.clone()].split(['{', '=']).next().unwrap_or_default();
        let mut hasher = DefaultHasher::new();
        (header, *self.namesakes.entry(header).and_modify(|count| *count += 1).or_default()).hash(&mut hasher);
        format!("__TUNE_{:X}", hasher.finish())
    }

    /// With the descriptions of the slots.
    fn steps_of(&mut self, item: &Item) -> (Vec<String>, String) {
        let (mut descriptions, mut written) = (Vec::new(), String::new());
        for (&offset, step) in self.steps.range(item.span.clone()) {
            let (line, column) = self.position(offset);
            let what = match *step {
                Step::Constant { is_kept } => if is_kept { "kept" } else { "constant" }.to_owned(),
                Step::Use { is_place, .. } => if is_place { "place" } else { "use" }.to_owned(),
                Step::Literal(index) => {
                    let site = &self.file.document.sites[index];
                    let Ok(literal) = &site.literal else { continue };
                    descriptions.push(Compiled::describe(&self.location, "", site, &literal.value));
                    // A cast gives a bare literal its type, but does not reach into a call.
                    let ty = site.declared.filter(|_| literal.suffix.is_none() && literal.kind.is_number());
                    format!("{} {}", descriptions.len() - 1, ty.map_or("", |ty| ty.name()))
                }
            };
            let _ = write!(written, "\t{line} {column} {what}");
            if step.is_integer(self.file) && self.kernels.is_shaped_by(offset) {
                let _ = write!(written, "\t{line} {column} shaping");
            }
        }
        (descriptions, written)
    }

    fn notes_of(&mut self, item: &Item) -> String {
        let mut written = String::new();
        for (offset, note) in &self.notes[self.notes_in(item)] {
            let (line, column) = (self.of_notes)(*offset);
            let what = match note {
                Note::Kernel { end, frame } => {
                    let (line, column) = (self.of_kernel_ends)(*end);
                    format!("kernel {line} {column} {frame}")
                }
                Note::Helper => "helper".to_owned(),
                Note::Call { frame, owner, is_in_helper } => format!("call {is_in_helper} {frame} {owner}"),
            };
            let _ = write!(written, "\t{line} {column} {what}");
        }
        written
    }
}

/// Gives the line and column in the mirror for each of some offsets, which must ascend.
fn positions<'a>(document: &'a Document, edits: &'a [Patch]) -> Positions<'a> {
    let mut cursor = document.cursor();
    Box::new(move |offset| {
        let (line, column) = cursor.advance(offset);
        (line, i64::from(column) + growth(edits, document.line_span(line).start..offset))
    })
}

/// How many characters the `edits`, which are ASCII and in order, add to a range of the text.
fn growth(edits: &[Patch], range: Range<usize>) -> i64 {
    let first = edits.partition_point(|edit| edit.span.start < range.start);
    let inside = edits[first..].iter().take_while(|edit| edit.span.end <= range.end);
    inside.map(|edit| edit.text.len() as i64 - edit.span.len() as i64).sum()
}
