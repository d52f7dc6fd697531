//! The read path: one static for each compiled site, and one load for each read.
//!
//! A slot's `hot` word holds either its value or a *mark*, which sends the next read down the cold
//! path. That is how a change is delivered, and how we learn that it was read. A batch of changes
//! shares an *epoch*: its marks are put in place first, and take effect together when the global
//! epoch reaches theirs.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, SeqCst};

use tune_source::slot::{MARK, State, UNREAD, Value};

/// No batch has epoch zero, which is that of a slot that was never read.
const EPOCHS: u32 = 1 << 31;

static EPOCH: AtomicU32 = AtomicU32::new(1);
static MARKS_READ: AtomicU32 = AtomicU32::new(0);

/// One compiled site.
#[derive(Debug)]
#[repr(transparent)]
pub struct Slot(State);

/// Reads a site. rustc prints this name when `tune!` is used in a constant.
#[inline]
pub fn use_tunable_for_constants<T: Value>(slot: &'static Slot, compiled: T) -> T {
    let mut bits = slot.0.hot.load(Acquire);
    if bits >> 32 == MARK {
        bits = slot.read_marked(T::NAME, &[], compiled.to_bits());
    }
    // SAFETY: the macros pair each slot with one literal, which has one type even in generic code.
    // The slot's first read reports that type, and all its bits are made for it.
    #[expect(unsafe_code)]
    unsafe {
        T::from_bits(bits, compiled)
    }
}

impl Slot {
    /// `description` is what [`tune_source::Compiled`] parses.
    #[must_use]
    pub const fn new(description: &'static str) -> Self {
        Self(State::new(description))
    }

    /// Reads a site whose type has the name `ty`.
    #[inline]
    pub(super) fn read(&'static self, ty: &&'static str, variants: &'static [&'static str], compiled: u64) -> u64 {
        let bits = self.0.hot.load(Acquire);
        if bits >> 32 == MARK { self.read_marked(ty, variants, compiled) } else { bits }
    }

    #[cold]
    #[inline(never)]
    fn read_marked(&'static self, ty: &&'static str, variants: &'static [&'static str], compiled: u64) -> u64 {
        loop {
            let word = self.0.hot.load(SeqCst);
            if word == UNREAD {
                super::first_read::register(self, ty, variants, compiled);
                continue;
            }
            if word >> 32 != MARK {
                return word;
            }
            let (epoch, cell) = (word as u32 >> 1, word as usize & 1);
            let now = EPOCH.load(SeqCst);
            let is_due = epoch != following(now);
            let bits = self.0.cells[if is_due { cell } else { cell ^ 1 }].load(SeqCst);
            // If a writer got in between, the cell may hold a value whose time has not come.
            let is_valid = match is_due && bits >> 32 != MARK {
                true => self.0.hot.compare_exchange(word, bits, SeqCst, SeqCst).is_ok(),
                false => self.0.hot.load(SeqCst) == word && EPOCH.load(SeqCst) == now,
            };
            if is_valid {
                if is_due && self.0.read_at.load(SeqCst) != epoch {
                    self.0.read_at.fetch_max(epoch, SeqCst);
                    MARKS_READ.fetch_add(1, SeqCst);
                }
                return bits;
            }
        }
    }

    pub(super) fn description(&self) -> &'static str {
        self.0.description
    }

    pub(super) fn is_registered(&self) -> bool {
        self.0.hot.load(SeqCst) != UNREAD
    }

    pub(super) fn is_marked(&self) -> bool {
        self.0.hot.load(SeqCst) >> 32 == MARK
    }

    pub(super) fn has_gate(&self) -> bool {
        self.0.gate.is_some()
    }

    /// The bits that a read would get.
    pub(super) fn value(&self) -> u64 {
        self.0.cells[self.0.latest_mark.load(SeqCst) as usize & 1].load(SeqCst)
    }

    /// Whether it was read since its value last changed.
    pub(super) fn is_current(&self) -> bool {
        self.0.read_at.load(SeqCst) >= self.0.changed_at.load(SeqCst)
    }

    /// A number that is different after each change that reads can see.
    pub(super) fn version(&self) -> u32 {
        self.0.changed_at.load(SeqCst).min(EPOCH.load(SeqCst))
    }

    pub(super) fn was_read_since(&self, epoch: u32) -> bool {
        self.0.read_at.load(SeqCst) >= epoch
    }
}

/// The right to change slots. There is one, behind the board's lock.
#[derive(Debug)]
pub struct Writer(pub ());

impl Writer {
    /// Gives an unread slot its first value.
    pub fn register(&mut self, slot: &Slot, bits: u64) {
        slot.0.cells[0].store(bits, SeqCst);
        slot.0.latest_mark.store(EPOCH.load(SeqCst) << 1, SeqCst);
        slot.0.hot.store(UNREAD | u64::from(slot.0.latest_mark.load(SeqCst)), SeqCst);
    }

    /// Changes slots, each at most once, so that no thread sees some of the changes without the rest.
    /// A slot given its present value is only marked. Gives the batch's epoch.
    pub fn change<'a>(&mut self, changes: impl IntoIterator<Item = (&'a Slot, u64)>) -> u32 {
        let epoch = following(EPOCH.load(SeqCst));
        for (slot, bits) in changes {
            if bits != slot.value() {
                slot.0.changed_at.store(epoch, SeqCst);
            }
            let mark = epoch << 1 | (!slot.0.latest_mark.load(SeqCst) & 1);
            slot.0.cells[mark as usize & 1].store(bits, SeqCst);
            slot.0.latest_mark.store(mark, SeqCst);
            slot.0.hot.store(UNREAD | u64::from(mark), SeqCst);
            // A new even number also fails a thread that saw the slot unmarked and is about to open the gate.
            slot.0.gate.map(|gate| gate.fetch_update(SeqCst, SeqCst, |word| Some((word | 1).wrapping_add(1))));
        }
        EPOCH.store(epoch, SeqCst);
        epoch
    }
}

fn following(epoch: u32) -> u32 {
    ((epoch + 1) % EPOCHS).max(1)
}

/// A number that is different after each read of a newly marked slot.
pub fn marks_read() -> u32 {
    MARKS_READ.load(SeqCst)
}
