//! Finds out which sites the program reads, while the host asks.
//!
//! A read leaves no trace unless its slot is marked. So each look marks again the slots that were
//! read since the last, which costs each of them one cold read.

use std::collections::HashMap;

use crate::message::Trace;
use crate::slot::Writer;
use crate::state::State;

#[derive(Default)]
pub struct Tracer {
    pub trace: Trace,
    /// The traced slots by their sites' numbers, each with the epoch of its mark.
    marked: HashMap<u32, (&'static State, u32)>,
    /// The sites that were read, and have not been reported.
    read: Vec<u32>,
    /// How many sites it has been shown.
    pub known: usize,
}

impl Tracer {
    /// Goes on with another trace. `sites` are all that are known, each with its key.
    pub fn set(&mut self, trace: Trace, sites: impl Iterator<Item = (u64, &'static State)>, writer: &mut Writer<'_>) {
        let (mut old, mut new) = (std::mem::take(&mut self.marked), Vec::new());
        self.known = 0;
        for (number, (key, slot)) in (0..).zip(sites) {
            self.known += 1;
            if !trace.is_all && trace.keys.binary_search(&key).is_err() {
                continue;
            }
            match old.remove(&number) {
                Some(marked) => drop(self.marked.insert(number, marked)),
                None => new.push((number, slot)),
            }
        }
        if !trace.is_on {
            self.read.clear();
        }
        self.trace = trace;
        self.mark(new, writer);
    }

    /// Takes in the sites that were read for the first time. The host could not have asked for them yet.
    pub fn add(&mut self, slots: impl Iterator<Item = &'static State>, writer: &mut Writer<'_>) {
        let new: Vec<_> = (self.known as u32..).zip(slots).collect();
        self.known += new.len();
        self.read.extend(new.iter().map(|&(number, _)| number));
        if self.trace.is_all {
            self.mark(new, writer);
        }
    }

    /// The numbers of the sites that were read since the last call.
    pub fn take_read(&mut self, writer: &mut Writer<'_>) -> Vec<u32> {
        let was_read = self.marked.iter().filter(|(_, (slot, epoch))| slot.was_read_since(*epoch));
        let again: Vec<_> = was_read.map(|(&number, &(slot, _))| (number, slot)).collect();
        self.read.extend(again.iter().map(|&(number, _)| number));
        self.mark(again, writer);
        std::mem::take(&mut self.read)
    }

    fn mark(&mut self, sites: Vec<(u32, &'static State)>, writer: &mut Writer<'_>) {
        if !sites.is_empty() {
            let epoch = writer.change(sites.iter().map(|&(_, slot)| (slot, slot.value())));
            self.marked.extend(sites.into_iter().map(|(number, slot)| (number, (slot, epoch))));
        }
    }
}
