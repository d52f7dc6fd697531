//! How a value gets into a slot with no lock, and how we learn that it was read.
//!
//! A slot's `hot` word holds either its value or a *mark*, which sends the next read down the cold
//! path. A batch of changes shares an *epoch*: its marks are put in place first, and take effect
//! together when the clock reaches their epoch.

use std::sync::atomic::Ordering::SeqCst;

use crate::state::{AtomicU32, MARK, State, UNREAD};

/// No batch has epoch zero, which is that of a slot that was never read.
const EPOCHS: u32 = 1 << 31;

/// What all the slots of a program share.
#[derive(Debug)]
pub struct Clock {
    /// Starts at one.
    pub epoch: AtomicU32,
    /// Is different after each read of a newly marked slot.
    pub marks_read: AtomicU32,
    /// How many calls of `track` are running. Each must see the marks, so only a thread that is in all may take one.
    pub tracks: AtomicU32,
}

impl State {
    /// The cold path of a read. Gives `None` if the slot has no value yet.
    pub(crate) fn read_marked(&self, clock: &Clock, own_tracks: u32) -> Option<u64> {
        loop {
            let word = self.hot.load(SeqCst);
            if word == UNREAD {
                return None;
            }
            if word >> 32 != MARK {
                return Some(word);
            }
            let (epoch, cell) = (word as u32 >> 1, word as usize & 1);
            let now = clock.epoch.load(SeqCst);
            let is_due = epoch != following(now);
            let bits = self.cells[if is_due { cell } else { cell ^ 1 }].load(SeqCst);
            // If a writer got in between, the cell may hold a value whose time has not come.
            let is_valid = if is_due && bits >> 32 != MARK && clock.tracks.load(SeqCst) == own_tracks {
                self.hot.compare_exchange(word, bits, SeqCst, SeqCst).is_ok()
            } else {
                self.hot.load(SeqCst) == word && clock.epoch.load(SeqCst) == now
            };
            if is_valid {
                if is_due && self.read_at.load(SeqCst) != epoch {
                    self.read_at.fetch_max(epoch, SeqCst);
                    clock.marks_read.fetch_add(1, SeqCst);
                }
                return Some(bits);
            }
        }
    }

    pub(crate) fn is_registered(&self) -> bool {
        self.hot.load(SeqCst) != UNREAD
    }

    /// The bits that a read would get.
    pub(crate) fn value(&self) -> u64 {
        self.cells[self.latest_mark.load(SeqCst) as usize & 1].load(SeqCst)
    }

    /// Whether it was read since its value last changed.
    pub(crate) fn is_current(&self) -> bool {
        self.was_read_since(self.changed_at.load(SeqCst))
    }

    pub(crate) fn was_read_since(&self, epoch: u32) -> bool {
        self.read_at.load(SeqCst) >= epoch
    }

    /// A number that is different after each change that reads can see.
    pub(crate) fn version(&self, clock: &Clock) -> u32 {
        self.changed_at.load(SeqCst).min(clock.epoch.load(SeqCst))
    }
}

/// The right to change slots. A clock has only one.
#[derive(Debug)]
pub struct Writer<'a>(pub &'a Clock);

impl Writer<'_> {
    /// Gives an unread slot its first value.
    pub fn register(&mut self, slot: &State, bits: u64) {
        let mark = self.0.epoch.load(SeqCst) << 1;
        slot.cells[0].store(bits, SeqCst);
        slot.latest_mark.store(mark, SeqCst);
        slot.hot.store(UNREAD | u64::from(mark), SeqCst);
    }

    /// Changes slots, each at most once, so that no thread sees some of the changes without the rest.
    /// A slot given its present value is only marked. Gives the batch's epoch.
    pub fn change<'a>(&mut self, changes: impl IntoIterator<Item = (&'a State, u64)>) -> u32 {
        let epoch = following(self.0.epoch.load(SeqCst));
        for (slot, bits) in changes {
            if bits != slot.value() {
                slot.changed_at.store(epoch, SeqCst);
            }
            let mark = epoch << 1 | (!slot.latest_mark.load(SeqCst) & 1);
            slot.cells[mark as usize & 1].store(bits, SeqCst);
            slot.latest_mark.store(mark, SeqCst);
            slot.hot.store(UNREAD | u64::from(mark), SeqCst);
            if let Some(gate) = slot.gate {
                // A new even number also fails a thread that saw the slot unmarked and is about to open the gate.
                let _ = gate.fetch_update(SeqCst, SeqCst, |word| Some((word | 1).wrapping_add(1)));
            }
        }
        self.0.epoch.store(epoch, SeqCst);
        epoch
    }
}

fn following(epoch: u32) -> u32 {
    ((epoch + 1) % EPOCHS).max(1)
}
