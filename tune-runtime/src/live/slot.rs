//! The read path: one static for each compiled site, and one load for each read.
//!
//! A slot's `hot` word holds either its value or a *mark*, which sends the next read down the cold
//! path. That is how a change is delivered, and how we learn that it was read. A batch of changes
//! shares an *epoch*: its marks are put in place first, and take effect together when the global
//! epoch reaches theirs.

use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use tune_source::Type;

use super::bits::Value;

/// The top half of every mark: a NaN as an `f64`, and no address. The bottom half is an epoch and
/// a cell. A 64-bit integer that looks like a mark is still read correctly, by the cold path.
const MARK: u64 = 0xfff7_54e5;
/// The mark of a slot that was never read. No batch has epoch zero.
const UNREAD: u64 = MARK << 32;
const EPOCHS: u32 = 1 << 31;

static EPOCH: AtomicU32 = AtomicU32::new(1);
/// Set whenever a marked slot is read.
static WAS_READ: AtomicBool = AtomicBool::new(false);

/// The state of one compiled site. `--auto` makes slots of its own with the same layout.
#[derive(Debug)]
#[repr(C)]
pub struct Slot {
    hot: AtomicU64,
    /// The value and the one before it. The latest mark says which is which.
    cells: [AtomicU64; 2],
    latest_mark: AtomicU32,
    /// The epochs of its last change, and of the last mark that a read has met.
    changed_at: AtomicU32,
    read_at: AtomicU32,
    description: &'static str,
    /// Under `--auto`, a word that is odd while the slot's function runs on its compiled values.
    gate: Option<&'static AtomicU32>,
}

/// Reads a site. rustc prints this name when `tune!` is used in a constant.
#[inline]
pub fn use_tunable_for_constants<T: Value>(slot: &'static Slot, compiled: T) -> T {
    let mut bits = slot.hot.load(Acquire);
    if bits >> 32 == MARK {
        bits = slot.read_marked(T::TYPE, &[], compiled.to_bits());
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
        Self {
            hot: AtomicU64::new(UNREAD),
            cells: [AtomicU64::new(0), AtomicU64::new(0)],
            latest_mark: AtomicU32::new(0),
            changed_at: AtomicU32::new(0),
            read_at: AtomicU32::new(0),
            description,
            gate: None,
        }
    }

    /// Reads a site that is not a literal.
    #[inline]
    pub(super) fn read(&'static self, ty: Type, variants: &'static [&'static str], compiled: u64) -> u64 {
        let bits = self.hot.load(Acquire);
        if bits >> 32 == MARK { self.read_marked(ty, variants, compiled) } else { bits }
    }

    #[cold]
    #[inline(never)]
    fn read_marked(&'static self, ty: Type, variants: &'static [&'static str], compiled: u64) -> u64 {
        loop {
            let word = self.hot.load(SeqCst);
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
            let bits = self.cells[if is_due { cell } else { cell ^ 1 }].load(SeqCst);
            // If a writer got in between, the cell may hold a value whose time has not come.
            let is_valid = match is_due && bits >> 32 != MARK {
                true => self.hot.compare_exchange(word, bits, SeqCst, SeqCst).is_ok(),
                false => self.hot.load(SeqCst) == word && EPOCH.load(SeqCst) == now,
            };
            if is_valid {
                if is_due && self.read_at.load(SeqCst) != epoch {
                    self.read_at.fetch_max(epoch, SeqCst);
                    WAS_READ.store(true, SeqCst);
                }
                return bits;
            }
        }
    }

    pub(super) fn description(&self) -> &'static str {
        self.description
    }

    pub(super) fn is_registered(&self) -> bool {
        self.hot.load(SeqCst) != UNREAD
    }

    /// The bits that a read would get.
    pub(super) fn value(&self) -> u64 {
        self.cells[self.latest_mark.load(SeqCst) as usize & 1].load(SeqCst)
    }

    /// Whether it was read since its value last changed.
    pub(super) fn is_current(&self) -> bool {
        self.read_at.load(SeqCst) >= self.changed_at.load(SeqCst)
    }

    /// A number that is different after each change that reads can see.
    pub(super) fn version(&self) -> u32 {
        self.changed_at.load(SeqCst).min(EPOCH.load(SeqCst))
    }

    pub(super) fn was_read_since(&self, epoch: u32) -> bool {
        self.read_at.load(SeqCst) >= epoch
    }
}

/// The right to change slots. There is one, behind the board's lock.
#[derive(Debug)]
pub struct Writer(pub ());

impl Writer {
    /// Gives an unread slot its first value.
    pub fn register(&mut self, slot: &Slot, bits: u64) {
        slot.cells[0].store(bits, SeqCst);
        slot.latest_mark.store(EPOCH.load(SeqCst) << 1, SeqCst);
        slot.hot.store(UNREAD | u64::from(slot.latest_mark.load(SeqCst)), SeqCst);
    }

    /// Changes slots, each at most once, so that no thread sees some of the changes without the rest.
    /// A slot given its present value is only marked. Gives the batch's epoch.
    pub fn change<'a>(&mut self, changes: impl IntoIterator<Item = (&'a Slot, u64)>) -> u32 {
        let epoch = following(EPOCH.load(SeqCst));
        for (slot, bits) in changes {
            if bits != slot.value() {
                slot.changed_at.store(epoch, SeqCst);
            }
            let mark = epoch << 1 | (!slot.latest_mark.load(SeqCst) & 1);
            slot.cells[mark as usize & 1].store(bits, SeqCst);
            slot.latest_mark.store(mark, SeqCst);
            slot.hot.store(UNREAD | u64::from(mark), SeqCst);
            // A new even number also fails a thread that saw the slot unmarked and is about to open the gate.
            slot.gate.map(|gate| gate.fetch_update(SeqCst, SeqCst, |word| Some((word | 1).wrapping_add(1))));
        }
        EPOCH.store(epoch, SeqCst);
        epoch
    }
}

fn following(epoch: u32) -> u32 {
    ((epoch + 1) % EPOCHS).max(1)
}

/// Whether any marked slot was read since the last call.
pub fn take_was_read() -> bool {
    WAS_READ.swap(false, SeqCst)
}
