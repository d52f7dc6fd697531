//! The memory of one compiled literal, and its read.

use core::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use super::list::{Listed, Pointer};
use super::protocol::{Cells, TRAP, UNREAD, Word};
use super::{Common, Description, SlotType, Text, Value};

/// One compiled literal.
#[repr(C)]
pub struct Slot {
    pub(crate) word: Word,
    pub(crate) cells: Cells,
    /// These two are known from the first read on.
    pub(crate) ty: Pointer<SlotType>,
    pub(crate) compiled: AtomicU64,
    /// What the last read on the cold path got. Each change sends one there.
    pub(crate) seen: AtomicU64,
    /// A bit for each running call of `track` that has read it.
    pub(crate) tracked_by: AtomicU64,
    /// Set when the program asks whether it has changed.
    pub(crate) was_polled: AtomicBool,
    next: Pointer<Slot>,
    /// The text of its [`Description`].
    pub description: &'static str,
}

impl Listed for Slot {
    fn next(&self) -> &Pointer<Self> {
        &self.next
    }
}

impl Slot {
    /// A slot that was never read.
    pub const fn new(description: &'static str) -> Self {
        Self {
            word: Word { hot: AtomicU64::new(UNREAD), read_at: AtomicU32::new(0) },
            cells: Cells { both: [AtomicU64::new(0), AtomicU64::new(0)], latest_trap: AtomicU32::new(0) },
            ty: Pointer::new(),
            compiled: AtomicU64::new(0),
            seen: AtomicU64::new(0),
            tracked_by: AtomicU64::new(0),
            was_polled: AtomicBool::new(false),
            next: Pointer::new(),
            description,
        }
    }

    /// Its word. Unless that is a trap, it is bits that are made for the type that first took the cold path.
    #[inline(always)]
    pub fn hot(&self) -> u64 {
        self.word.hot.load(Acquire)
    }

    /// Reads it as any type. While it has its compiled value, the optimiser goes on with that constant.
    #[inline(always)]
    pub fn read<T: Value>(&'static self, compiled: T) -> T {
        let bits = compiled.to_bits();
        if self.word.hot.load(Acquire) == bits && bits >> 32 != TRAP {
            return compiled;
        }
        // SAFETY: the bits are made for the type that is asked for.
        unsafe { T::from_bits(self.read_bits(T::TYPE, bits), compiled) }
    }

    /// The way of an edited value, and of a trap. Its ABI tells the compiler that it never unwinds, which keeps
    /// callers small.
    #[cold]
    #[inline(never)]
    pub extern "C" fn read_bits(&'static self, ty: &'static SlotType, compiled: u64) -> u64 {
        let bits = self.hot();
        let is_own = self.ty.get().is_some_and(|own| core::ptr::eq(own, ty));
        if is_own && bits >> 32 != TRAP { bits } else { self.read_cold(ty, compiled) }
    }

    #[inline(never)]
    extern "C" fn read_cold(&'static self, ty: &'static SlotType, compiled: u64) -> u64 {
        let Some(common) = crate::common() else { return compiled };
        (common.start)();
        let own_tracks = common.tracks();
        if own_tracks != 0 {
            self.tracked_by.fetch_or(own_tracks, SeqCst);
        }
        let bits = match self.ty.get() {
            None if self.ty.replace(None, Some(ty)) => self.read_first(ty, compiled, common, own_tracks),
            Some(own) if own.name == ty.name => {
                let bits = self.word.read_cell(&self.cells, &common.clock, own_tracks);
                bits.unwrap_or_else(|| self.look_up(ty, compiled, common))
            }
            // Another first read is under way, or an attribute has copied the literal to where it has another type.
            _ => return self.look_up(ty, compiled, common),
        };
        self.seen.store(bits, Relaxed);
        bits
    }

    fn read_first(&'static self, ty: &SlotType, compiled: u64, common: &Common, own_tracks: u64) -> u64 {
        self.compiled.store(compiled, Relaxed);
        self.seen.store(compiled, Relaxed);
        // The agent looks at the list after each change to the edits. So if we miss one, it overrules us.
        common.new_slots.push(self);
        let bits = self.look_up(ty, compiled, common);
        self.seen.store(bits, Relaxed);
        self.word.replace_trap(UNREAD, bits, &common.clock, own_tracks);
        (common.wake)();
        bits
    }

    pub(crate) fn look_up(&self, ty: &SlotType, compiled: u64, common: &Common) -> u64 {
        let Some(description) = Description::parse(self.description) else { return compiled };
        common.edits.with(description.key, |text| bits_of(text, &description, ty, compiled).unwrap_or(compiled))
    }
}

/// The bits of a value, if it fits the site. An untouched site keeps the compiler's own.
pub(crate) fn bits_of(
    text: Option<&'static Text>,
    site: &Description<'_>,
    ty: &SlotType,
    compiled: u64,
) -> Option<u64> {
    match text {
        Some(text) if text.text != site.value => ty.bits(text),
        _ => Some(compiled),
    }
}
