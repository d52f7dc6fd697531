//! Lets code that is over at once run as it was written, while that makes no difference.
//!
//! Such code is often a table that the optimiser folds into its callers, which reads would prevent.

use core::ops::Range;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};

use crate::tune_agent::state::{GATE_READ, UNREAD};
use crate::{IS_EXACT, Slot, agent};

/// Stands before the body of a function or the value of a constant.
pub struct Gate {
    /// Odd while each of its slots has been read and holds its compiled value. The agent makes it
    /// even whenever it marks one.
    word: AtomicU32,
    table: &'static [Slot],
    slots: Range<usize>,
}

impl Gate {
    /// A gate that is shut, for some `slots` of an item's `table`.
    pub const fn new(table: &'static [Slot], slots: Range<usize>) -> Self {
        Self { word: AtomicU32::new(0), table, slots }
    }

    /// Tells the same `slots` of their gate.
    pub const fn over<const COUNT: usize>(
        &'static self,
        mut slots: Range<usize>,
        mut table: [Slot; COUNT],
    ) -> [Slot; COUNT] {
        while slots.start < slots.end {
            table[slots.start].state.gate = Some(&self.word);
            table[slots.start].gate = Some(self);
            slots.start += 1;
        }
        table
    }

    /// Whether the code may run as it was written.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.word.load(Acquire) & 1 == 1
    }

    /// Opens it if its slots allow. Only the read of a marked slot can make them.
    pub(crate) fn try_to_open(&self) {
        let word = self.word.load(SeqCst);
        // The last is usually read last, so most tries end at once.
        if self.table[self.slots.clone()].iter().rev().all(Slot::comes_to_hold_compiled) {
            let _ = self.word.compare_exchange(word, word | 1, SeqCst, SeqCst);
        }
    }
}

impl Slot {
    /// A mark that only asks whether the slot is read would keep the gate shut for as long as its
    /// branch is not taken. So this reads it.
    fn comes_to_hold_compiled(&'static self) -> bool {
        let compiled = self.compiled.load(Relaxed);
        let is_asked =
            self.state.hot.load(SeqCst) != UNREAD && self.state.cells.iter().all(|it| it.load(SeqCst) == compiled);
        if is_asked && !self.holds(compiled) && !IS_EXACT.load(Relaxed) {
            agent::reader()(self, &GATE_READ, compiled);
        }
        self.holds(compiled)
    }
}

/// Keeps the live copy of gated code out of its callers.
#[inline(never)]
pub fn apart<Output>(code: impl FnOnce() -> Output) -> Output {
    code()
}
