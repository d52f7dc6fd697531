//! Plans the kernels of one file, and the helpers whose values they take on entry.
//!
//! A kernel keeps those values in one array. A helper's *frame* there holds its own values, and then
//! the frames of the helpers that it calls.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use tune_source::rust::{Call, Kernels};

use super::entrance::{Entrance, has_wrapper};
use crate::survey::File;

/// Each entry reads all of them, whether the loop gets to them or not.
const MAX_FRAME: usize = 64;

/// The helper whose copy a message of the compiler is about.
pub fn helper_named_in(message: &str) -> Option<String> {
    let (_kind, rest) = message.split_once("`__tune_twin_")?.1.split_once('_')?;
    Some(rest.split('`').next()?.to_owned())
}

/// What `kit/patch` is told about a place, after its line and column.
pub enum Note {
    /// A kernel, which ends at this byte, and the size of its frame.
    Kernel { end: usize, frame: usize },
    /// A helper's first token.
    Helper,
    /// A call of one: where its frame starts in the caller's, and its type if it has one. A kernel inside a helper
    /// has a frame of its own, so one call can have a note for each.
    Call { frame: usize, owner: String, is_in_helper: bool },
}

#[derive(Default)]
struct Frame {
    size: usize,
    /// For each call, its byte, its helper and the start of that helper's frame.
    calls: Vec<(usize, usize, usize)>,
}

struct Planner<'a> {
    file: &'a File,
    kernels: &'a Kernels,
    values: &'a [usize],
    mistaken: &'a BTreeSet<String>,
    /// By helper. One that is being planned has an empty frame, so that recursion leaves the call as it is.
    frames: HashMap<usize, Frame>,
    depth: usize,
}

/// By byte. `values` are the bytes of the live literals and uses, in order. `mistaken` are names that are no helpers.
pub fn notes(file: &File, kernels: &Kernels, values: &[usize], mistaken: &BTreeSet<String>) -> Vec<(usize, Note)> {
    let mut planner = Planner { file, kernels, values, mistaken, frames: HashMap::new(), depth: 0 };
    let (mut notes, mut calls) = (Vec::new(), Vec::new());
    for span in &kernels.spans {
        if !planner.is_usable(span) {
            continue;
        }
        let frame = planner.frame(span, 0);
        if frame.size > 0 || planner.count(span) > 0 {
            notes.push((span.start, Note::Kernel { end: span.end, frame: frame.size }));
            calls.extend(frame.calls.into_iter().map(|call| (call, false)));
        }
    }
    let mut helpers = BTreeMap::new();
    while let Some(((offset, index, frame), is_in_helper)) = calls.pop() {
        let helper = &kernels.helpers[index];
        notes.push((offset, Note::Call { frame, owner: helper.owner.clone().unwrap_or_default(), is_in_helper }));
        if helpers.insert(helper.body.start, Note::Helper).is_none() {
            calls.extend(planner.frames[&index].calls.iter().map(|&call| (call, true)));
        }
    }
    notes.extend(helpers);
    notes.sort_by_key(|&(offset, _)| offset);
    notes
}

/// In a `#[tunable]` function, that macro writes the kernels.
fn can_change(file: &File, span: &Range<usize>) -> bool {
    let entrance = file.outline.item_at(span.start).and_then(|item| Entrance::of(file, &file.outline.items[item]));
    matches!(entrance, Some(Entrance::Attribute(_) | Entrance::Call(_))) && !has_wrapper(&file.document, span)
}

impl Planner<'_> {
    /// A mistaken call is one of some unknown function, which may wait.
    fn is_usable(&self, span: &Range<usize>) -> bool {
        let is_mistaken = |call: &Call| self.mistaken.contains(&self.kernels.helpers[call.helper].name);
        can_change(self.file, span) && !self.kernels.calls_within(span).iter().any(is_mistaken)
    }

    fn count(&self, span: &Range<usize>) -> usize {
        self.values.partition_point(|&it| it < span.end) - self.values.partition_point(|&it| it < span.start)
    }

    /// The frame of some code that keeps `own` values of its own there.
    fn frame(&mut self, span: &Range<usize>, own: usize) -> Frame {
        let (mut frame, mut starts) = (Frame { size: own, calls: Vec::new() }, HashMap::new());
        for call in self.kernels.calls_within(span) {
            let size = self.size_of(call.helper);
            if size > 0 && !starts.contains_key(&call.helper) && frame.size + size <= MAX_FRAME {
                starts.insert(call.helper, frame.size);
                frame.size += size;
            }
            frame.calls.extend(starts.get(&call.helper).map(|&start| (call.offset, call.helper, start)));
        }
        frame
    }

    fn size_of(&mut self, index: usize) -> usize {
        let helper = &self.kernels.helpers[index];
        if !self.frames.contains_key(&index) && self.depth < MAX_FRAME && self.is_usable(&helper.body) {
            self.frames.insert(index, Frame::default());
            self.depth += 1;
            let frame = self.frame(&helper.body, self.count(&helper.body));
            self.depth -= 1;
            self.frames.insert(index, frame);
        }
        self.frames.get(&index).map_or(0, |frame| frame.size)
    }
}
