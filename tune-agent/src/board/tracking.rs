//! Notes what one thread reads for a while, for `track`.
//!
//! Every slot gets a trap first, so that its next read takes the cold path, which leaves the track's bit in it.
//! Other threads leave those traps alone meanwhile. So a read costs nothing more while nobody tracks.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::{COMMON, board_unless_forked, pulse};
use crate::read::{Description, Slot};

/// Says whether a file has changed since it was read.
type FileCheck = Arc<dyn Fn() -> bool + Send + Sync>;
/// By their addresses.
type Files = HashMap<usize, FileCheck>;

thread_local! {
    /// The files that each of this thread's tracks has read, the innermost last. With no destructor, it is still
    /// there for a track in that of another thread-local.
    static FILES: RefCell<ManuallyDrop<Vec<Files>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
    static OWN_TRACKS: Cell<u64> = const { Cell::new(0) };
}

/// The values and files that were read, as they were then.
#[derive(Clone, Default)]
pub struct Reads {
    slots: Vec<(&'static Slot, u64)>,
    files: Files,
    /// Whether a value changed meanwhile. Then a read of it may be out of date, whatever it is now.
    is_mixed: bool,
}

impl Reads {
    /// Whether another read would give something else.
    pub fn changed(&self) -> bool {
        // An edit to these shows at once, as if they were being read.
        if self.slots.iter().any(|(slot, _)| !slot.was_polled.load(Relaxed)) {
            self.slots.iter().for_each(|(slot, _)| pulse::raise(&slot.was_polled));
            COMMON.clock.traps_met.fetch_add(1, SeqCst);
        }
        self.is_mixed
            || self.slots.iter().any(|(slot, bits)| slot.cells.value() != *bits)
            || self.files.values().any(|check| check())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.files.is_empty()
    }

    /// Those of its values, in the order in which the program first read them.
    pub(crate) fn keys(&self) -> Vec<u64> {
        self.slots.iter().filter_map(|(slot, _)| Some(Description::parse(slot.description)?.key)).collect()
    }
}

impl fmt::Debug for Reads {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reads").field("values", &self.slots.len()).field("files", &self.files.len()).finish()
    }
}

struct Track {
    /// Zero if 64 others are running. It is then taken to have read every value.
    bit: u64,
    epoch: u32,
    /// Its part of `FILES`, and those of the tracks around it.
    depth: usize,
}

impl Track {
    fn begin() -> Self {
        let depth = FILES.with_borrow_mut(|files| {
            files.push(Files::new());
            files.len()
        });
        let Some(mut board) = board_unless_forked() else { return Self { bit: 0, epoch: 0, depth } };
        let running = COMMON.clock.tracks.load(SeqCst);
        let bit = !running & running.wrapping_add(1);
        COMMON.clock.tracks.fetch_or(bit, SeqCst);
        let epoch = board.sites.trap_all();
        OWN_TRACKS.set(OWN_TRACKS.get() | bit);
        Self { bit, epoch, depth }
    }

    /// Gives nothing the second time.
    fn end(&mut self) -> Reads {
        let files = FILES.with_borrow_mut(|all| {
            let own = all.drain(self.depth - 1..).next();
            all.shrink_to_fit();
            own
        });
        let Some(files) = files else { return Reads::default() };
        OWN_TRACKS.set(OWN_TRACKS.get() & !self.bit);
        let mut reads = Reads { files, ..Reads::default() };
        let Some(mut board) = board_unless_forked() else {
            COMMON.clock.tracks.fetch_and(!self.bit, SeqCst);
            return reads;
        };
        board.sites.adopt_new();
        for site in &board.sites.all {
            if site.slot.tracked_by.fetch_and(!self.bit, SeqCst) & self.bit == self.bit {
                reads.slots.push((site.slot, site.slot.cells.value()));
                reads.is_mixed |= site.changed_at > self.epoch;
            }
        }
        COMMON.clock.tracks.fetch_and(!self.bit, SeqCst);
        reads
    }
}

/// It also ends if its code panics.
impl Drop for Track {
    fn drop(&mut self) {
        self.end();
    }
}

/// Runs `code`, and gives what it read on this thread.
pub fn track<T>(code: impl FnOnce() -> T) -> (T, Reads) {
    let mut track = Track::begin();
    (code(), track.end())
}

/// A bit for each track that this thread is in.
pub(super) fn own_tracks() -> u64 {
    OWN_TRACKS.get()
}

/// Whether this thread is in one.
#[inline]
pub fn is_on() -> bool {
    COMMON.clock.tracks.load(Relaxed) != 0 && FILES.with_borrow(|files| !files.is_empty())
}

/// Notes a read of the file that `address` stands for. Call it only if [`is_on`].
pub fn note_file(address: usize, has_changed: impl Fn() -> bool + Send + Sync + 'static) {
    let check: FileCheck = Arc::new(has_changed);
    FILES.with_borrow_mut(|all| all.iter_mut().for_each(|files| _ = files.entry(address).or_insert(check.clone())));
}
