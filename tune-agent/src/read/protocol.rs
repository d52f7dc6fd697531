//! How a value gets into a slot with no lock, and how we learn that it was read.
//!
//! A `hot` word holds either what a read is after or a *trap*, which sends the next read down the cold
//! path. A batch of changes shares an *epoch*: its traps are put in place first, and take effect
//! together when the clock reaches their epoch.

use core::sync::atomic::Ordering::SeqCst;

use super::{AtomicU32, AtomicU64};

/// The top half of a trap: a NaN as an `f64`, and no address. A 64-bit integer that looks like a trap is
/// still read correctly, by the cold path.
pub const TRAP: u64 = 0xfff7_54e5;
/// The trap of a word that was never read. No batch has its epoch, which is zero.
pub const UNREAD: u64 = TRAP << 32;
const EPOCHS: u32 = 1 << 31;

#[repr(C)]
pub struct Clock {
    /// Starts at one.
    pub epoch: AtomicU32,
    /// Is different after each read that meets a new trap.
    pub traps_met: AtomicU32,
    /// A bit for each call of `track` that is running. Each must meet the traps, so only a thread that is in all
    /// of them may take one away.
    pub tracks: AtomicU64,
}

/// The part of a slot or a use that a read looks at.
#[repr(C)]
pub struct Word {
    /// A trap's bottom half is an epoch, and for a slot the number of a cell.
    pub hot: AtomicU64,
    /// The epoch of the last trap that a read has met.
    pub read_at: AtomicU32,
}

/// The value of a slot and the one before it. Only the writer changes them.
#[repr(C)]
pub struct Cells {
    pub both: [AtomicU64; 2],
    /// Says which is which.
    pub latest_trap: AtomicU32,
}

impl Word {
    /// The cold path of a slot. Gives `None` until the writer has adopted it.
    pub fn read_cell(&self, cells: &Cells, clock: &Clock, own_tracks: u64) -> Option<u64> {
        loop {
            let word = self.hot.load(SeqCst);
            if word == UNREAD {
                return None;
            }
            if word >> 32 != TRAP {
                return Some(word);
            }
            let (epoch, cell) = (word as u32 >> 1, word as usize & 1);
            let now = clock.epoch.load(SeqCst);
            let is_due = epoch != following(now);
            let bits = cells.both[if is_due { cell } else { cell ^ 1 }].load(SeqCst);
            // If a writer got in between, the cell may hold a value whose time has not come.
            let is_valid = (is_due && self.replace_trap(word, bits, clock, own_tracks))
                || (self.hot.load(SeqCst) == word && clock.epoch.load(SeqCst) == now);
            if is_valid {
                if is_due {
                    self.note_read(epoch, clock);
                }
                return Some(bits);
            }
        }
    }

    /// The cold path of a use. What it has to `work_out` is kept until the next trap.
    ///
    /// The word must be on its way to the writer by now. That adopts it after each batch, and so nothing
    /// stays here that was worked out before the batch.
    pub fn refresh(&self, clock: &Clock, own_tracks: u64, work_out: impl FnOnce() -> u64) -> u64 {
        let word = self.hot.load(SeqCst);
        let epoch = word as u32 >> 1;
        let is_due = word >> 32 == TRAP && epoch != following(clock.epoch.load(SeqCst));
        let answer = work_out();
        if is_due {
            self.replace_trap(word, answer, clock, own_tracks);
            self.note_read(epoch, clock);
        }
        answer
    }

    /// Says whether it did.
    pub fn replace_trap(&self, trap: u64, bits: u64, clock: &Clock, own_tracks: u64) -> bool {
        bits >> 32 != TRAP
            && clock.tracks.load(SeqCst) == own_tracks
            && self.hot.compare_exchange(trap, bits, SeqCst, SeqCst).is_ok()
    }

    fn note_read(&self, epoch: u32, clock: &Clock) {
        if !self.was_read_since(epoch) {
            self.read_at.fetch_max(epoch, SeqCst);
            clock.traps_met.fetch_add(1, SeqCst);
        }
    }

    pub fn was_read_since(&self, epoch: u32) -> bool {
        self.read_at.load(SeqCst) >= epoch
    }

    fn set_trap(&self, trap: u32) {
        self.hot.store(UNREAD | u64::from(trap), SeqCst);
    }
}

impl Cells {
    /// The bits that a read would get.
    pub fn value(&self) -> u64 {
        self.both[self.latest_trap.load(SeqCst) as usize & 1].load(SeqCst)
    }
}

/// The right to set traps. A clock has only one.
pub struct Writer<'a>(pub &'a Clock);

impl Writer<'_> {
    /// Takes charge of a slot that has been read, and gives it its value.
    pub fn adopt_slot(&mut self, word: &Word, cells: &Cells, bits: u64) {
        let trap = self.0.epoch.load(SeqCst) << 1;
        cells.both[0].store(bits, SeqCst);
        cells.latest_trap.store(trap, SeqCst);
        word.set_trap(trap);
    }

    /// Has a use that has run look at its constant again.
    pub fn adopt_use(&mut self, word: &Word) {
        word.set_trap(self.0.epoch.load(SeqCst) << 1);
    }

    /// Changes slots, each at most once, so that no thread sees some of the changes without the rest.
    /// A slot given its present value only gets a trap, as `uses` do. Gives the batch's epoch.
    pub fn change<'a>(
        &mut self,
        slots: impl IntoIterator<Item = (&'a Word, &'a Cells, u64)>,
        uses: impl IntoIterator<Item = &'a Word>,
    ) -> u32 {
        let epoch = following(self.0.epoch.load(SeqCst));
        for (word, cells, bits) in slots {
            let trap = epoch << 1 | (!cells.latest_trap.load(SeqCst) & 1);
            cells.both[trap as usize & 1].store(bits, SeqCst);
            cells.latest_trap.store(trap, SeqCst);
            word.set_trap(trap);
        }
        uses.into_iter().for_each(|word| word.set_trap(epoch << 1));
        self.0.epoch.store(epoch, SeqCst);
        epoch
    }
}

fn following(epoch: u32) -> u32 {
    ((epoch + 1) % EPOCHS).max(1)
}
