//! The uses of constants that have run, and the edits that each has yet to read.

use std::collections::{HashMap, HashSet};
use std::ptr::from_ref;

use crate::read::protocol::{Word, Writer};
use crate::read::{Slot, Use};

struct Record {
    used: &'static Use,
    /// The epoch of the trap that the last look has set. Batches set traps too, so a trap alone shows nothing.
    trapped_at: u32,
}

/// What a use got for one literal, before the change of epoch `since`.
struct Got {
    bits: u64,
    since: u32,
}

/// Slots and constants go by their addresses, and uses by their numbers.
#[derive(Default)]
pub struct Uses {
    all: Vec<Record>,
    /// For each literal in a constant, that constant.
    owners: HashMap<usize, u64>,
    /// For each constant, its uses. Some are in the values of other constants.
    by_constant: HashMap<u64, Vec<usize>>,
    /// For each literal that has changed, and each use in a function that it reaches.
    got: HashMap<usize, HashMap<usize, Got>>,
}

impl Uses {
    pub fn adopt(&mut self, used: &'static Use, writer: &mut Writer<'_>) {
        let Some(home) = used.home.get() else { return };
        writer.adopt_use(&used.word);
        let others = self.by_constant.entry(home.address()).or_default();
        if others.is_empty() {
            self.owners.extend(home.slots.iter().map(|slot| (from_ref(slot).addr(), home.address())));
        }
        others.push(self.all.len());
        self.all.push(Record { used, trapped_at: 0 });
    }

    pub fn words(&self) -> impl Iterator<Item = &'static Word> {
        self.all.iter().map(|record| &record.used.word)
    }

    /// Has `set_traps` set new ones in the uses that have run since the last look, and gives its epoch.
    pub fn look(&mut self, set_traps: impl FnOnce(Vec<&'static Word>) -> u32) -> u32 {
        let has_run = |record: &&mut Record| record.used.word.was_read_since(record.trapped_at);
        let run: Vec<&mut Record> = self.all.iter_mut().filter(has_run).collect();
        let epoch = set_traps(run.iter().map(|record| &record.used.word).collect());
        run.into_iter().for_each(|record| record.trapped_at = epoch);
        epoch
    }

    /// Notes that a literal is about to lose its value, in the batch of this epoch.
    pub fn note_change(&mut self, slot: &Slot, epoch: u32) {
        let address = from_ref(slot).addr();
        for number in self.reached_by(address) {
            let got = self.got.entry(address).or_default();
            if got.get(&number).is_none_or(|got| self.all[number].used.word.was_read_since(got.since)) {
                got.insert(number, Got { bits: slot.cells.value(), since: epoch });
            }
        }
    }

    /// Whether some use got another value for this literal when it last ran.
    pub fn any_waits_for(&self, slot: &Slot) -> bool {
        let mut all = self.got.get(&from_ref(slot).addr()).into_iter().flatten();
        all.any(|(&number, got)| {
            got.bits != slot.cells.value() && !self.all[number].used.word.was_read_since(got.since)
        })
    }

    /// The uses in functions of a literal's constant, and of all that are made from that.
    fn reached_by(&self, slot: usize) -> Vec<usize> {
        let mut constants = Vec::from_iter(self.owners.get(&slot).copied());
        let (mut visited, mut reached) = (HashSet::new(), Vec::new());
        while let Some(constant) = constants.pop() {
            for &number in self.by_constant.get(&constant).into_iter().flatten() {
                match self.all[number].used.outer.get() {
                    Some(outer) => constants.extend(visited.insert(outer.address()).then(|| outer.address())),
                    None => reached.push(number),
                }
            }
        }
        reached
    }
}
