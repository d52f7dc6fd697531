//! Notes what one thread reads for a while, for `track`.
//!
//! Every slot is marked first, so that its next read takes the cold path, where it is noted. Other
//! threads leave those marks alone meanwhile. So a read costs nothing more while nobody tracks.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::board::board;
use crate::busy::Busy;
use crate::sites::CLOCK;
use crate::state::State;

/// Says whether a file has changed since it was read.
type FileCheck = Arc<dyn Fn() -> bool + Send + Sync>;

thread_local! {
    /// What each of this thread's tracks has read, the innermost last. With no destructor, it is still
    /// there for a track in that of another thread-local.
    static TRACKS: RefCell<ManuallyDrop<Vec<Reads>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
    /// Their number, which can be asked for while the list is borrowed.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// The values and files that were read, each by its address, as they were at the first read.
#[derive(Clone, Default)]
pub struct Reads {
    slots: HashMap<usize, (&'static State, u64)>,
    files: HashMap<usize, FileCheck>,
    /// Whether a value changed between two of its reads. Then one of them is out of date, whatever it is now.
    is_mixed: bool,
}

impl Reads {
    /// Whether another read would give something else.
    pub fn changed(&self) -> bool {
        self.is_mixed
            || self.slots.values().any(|(slot, bits)| slot.value() != *bits)
            || self.files.values().any(|check| check())
    }
}

impl fmt::Debug for Reads {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reads").field("values", &self.slots.len()).field("files", &self.files.len()).finish()
    }
}

/// Ends a track, also if its code panics.
struct Track;

impl Drop for Track {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        CLOCK.tracks.fetch_sub(1, SeqCst);
        let busy = Busy::enter();
        let abandoned = TRACKS.with_borrow_mut(|tracks| {
            let last = tracks.pop();
            tracks.shrink_to_fit();
            last
        });
        drop(busy);
        // After a panic it may own the contents of a file, whose `Drop` is the program's code.
        drop(abandoned);
    }
}

/// Runs `code`, and gives what it read on this thread.
pub fn track<T>(code: impl FnOnce() -> T) -> (T, Reads) {
    let mut board = board();
    TRACKS.with_borrow_mut(|tracks| tracks.push(Reads::default()));
    DEPTH.set(DEPTH.get() + 1);
    CLOCK.tracks.fetch_add(1, SeqCst);
    let _track = Track;
    board.sites.mark_all();
    drop(board);
    let value = code();
    (value, TRACKS.with_borrow_mut(|tracks| tracks.last_mut().map(std::mem::take)).unwrap_or_default())
}

/// How many tracks this thread is in.
pub(crate) fn depth() -> u32 {
    DEPTH.get()
}

/// Whether this thread is in one.
#[inline]
pub fn is_on() -> bool {
    CLOCK.tracks.load(Relaxed) != 0 && depth() != 0
}

fn note(add: impl Fn(&mut Reads)) {
    // The allocator's own values are no part of what is built.
    if let Some(_busy) = Busy::enter_from_outside() {
        TRACKS.with_borrow_mut(|tracks| tracks.iter_mut().for_each(add));
    }
}

pub(crate) fn note_slot(slot: &'static State, bits: u64) {
    slot.is_tracked.store(true, SeqCst);
    note(|reads| {
        let (_, first) = *reads.slots.entry(std::ptr::from_ref(slot).addr()).or_insert((slot, bits));
        reads.is_mixed |= first != bits;
    });
}

/// Notes a read of the file that `address` stands for. Call it only if [`is_on`].
pub fn note_file(address: usize, has_changed: impl Fn() -> bool + Send + Sync + 'static) {
    let check: FileCheck = Arc::new(has_changed);
    note(|reads| _ = reads.files.entry(address).or_insert_with(|| check.clone()));
}
