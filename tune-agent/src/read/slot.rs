//! The memory of one compiled literal, and its read.

use core::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use super::list::{Link, Linked};
use super::protocol::{Cells, TRAP, UNREAD, Word};
use super::{Common, Description, Kind, Text, Value};

/// One compiled literal.
#[repr(C)]
pub struct Slot {
    pub(crate) word: Word,
    pub(crate) cells: Cells,
    /// These two are known from the first read on.
    pub(crate) kind: Link<Kind>,
    pub(crate) compiled: AtomicU64,
    /// What the last read on the cold path got. Each change sends one there.
    pub(crate) seen: AtomicU64,
    /// A bit for each running call of `track` that has read it.
    pub(crate) tracked_by: AtomicU64,
    /// Set when the program asks whether it has changed.
    pub(crate) was_polled: AtomicBool,
    next: Link<Slot>,
    /// The text of its [`Description`].
    pub description: &'static str,
}

impl Linked for Slot {
    fn next(&self) -> &Link<Self> {
        &self.next
    }
}

impl Slot {
    /// A slot that was never read.
    pub const fn new(description: &'static str) -> Self {
        Self {
            word: Word { hot: AtomicU64::new(UNREAD), read_at: AtomicU32::new(0) },
            cells: Cells { both: [AtomicU64::new(0), AtomicU64::new(0)], latest_trap: AtomicU32::new(0) },
            kind: Link::new(),
            compiled: AtomicU64::new(0),
            seen: AtomicU64::new(0),
            tracked_by: AtomicU64::new(0),
            was_polled: AtomicBool::new(false),
            next: Link::new(),
            description,
        }
    }

    /// Its bits, unless a read has to take the cold path. They are made for the kind that first took that path.
    #[inline(always)]
    pub fn peek(&self) -> Option<u64> {
        let bits = self.word.hot.load(Acquire);
        if bits >> 32 == TRAP { None } else { Some(bits) }
    }

    /// Reads it as any type. While it has its compiled value, the optimiser goes on with that constant.
    #[inline(always)]
    pub fn read<T: Value>(&'static self, compiled: T) -> T {
        let bits = compiled.to_bits();
        if self.word.hot.load(Acquire) == bits && bits >> 32 != TRAP {
            return compiled;
        }
        // SAFETY: the bits are made for the kind that is asked for.
        unsafe { T::from_bits(self.read_bits(T::KIND, bits), compiled) }
    }

    /// The way of an edited value, and of a trap. Its ABI tells the compiler that it never unwinds, which keeps
    /// callers small.
    #[cold]
    #[inline(never)]
    pub extern "C" fn read_bits(&'static self, kind: &'static Kind, compiled: u64) -> u64 {
        match (self.peek(), self.kind.get()) {
            (Some(bits), Some(own)) if core::ptr::eq(own, kind) => bits,
            _ => self.read_cold(kind, compiled),
        }
    }

    #[inline(never)]
    extern "C" fn read_cold(&'static self, kind: &'static Kind, compiled: u64) -> u64 {
        let Some(common) = crate::common() else { return compiled };
        (common.start)();
        let own_tracks = common.tracks();
        if own_tracks != 0 {
            self.tracked_by.fetch_or(own_tracks, SeqCst);
        }
        let bits = match self.kind.get() {
            None if self.kind.replace(None, Some(kind)) => self.read_first(kind, compiled, common, own_tracks),
            Some(own) if own.name == kind.name => {
                let bits = self.word.read_cell(&self.cells, &common.clock, own_tracks);
                bits.unwrap_or_else(|| self.look_up(kind, compiled, common))
            }
            // Another first read is under way, or an attribute has copied the literal to where it has another type.
            _ => return self.look_up(kind, compiled, common),
        };
        self.seen.store(bits, Relaxed);
        bits
    }

    fn read_first(&'static self, kind: &Kind, compiled: u64, common: &Common, own_tracks: u64) -> u64 {
        self.compiled.store(compiled, Relaxed);
        self.seen.store(compiled, Relaxed);
        // The agent looks at the list after each change to the edits. So if we miss one, it overrules us.
        common.new_slots.push(self);
        let bits = self.look_up(kind, compiled, common);
        self.seen.store(bits, Relaxed);
        self.word.replace_trap(UNREAD, bits, &common.clock, own_tracks);
        (common.wake)();
        bits
    }

    pub(crate) fn look_up(&self, kind: &Kind, compiled: u64, common: &Common) -> u64 {
        let Some(description) = Description::parse(self.description) else { return compiled };
        bits_of(common.edits.get(description.key), &description, kind, compiled).unwrap_or(compiled)
    }
}

/// The bits of a value, if it fits the site. An untouched site keeps the compiler's own.
pub(crate) fn bits_of(text: Option<&'static Text>, site: &Description<'_>, kind: &Kind, compiled: u64) -> Option<u64> {
    match text {
        Some(text) if text.text != site.value => kind.bits(text),
        _ => Some(compiled),
    }
}
