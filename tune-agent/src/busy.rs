//! Notices when the agent is entered from within itself.
//!
//! That happens if the program's global allocator reads a live value, since the agent allocates.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

thread_local!(static IS_BUSY: Cell<bool> = const { Cell::new(false) });
static HAS_LIVE_ALLOCATOR: AtomicBool = AtomicBool::new(false);

/// While it lives, a first read on this thread gives its compiled value at once.
pub struct Busy {
    was_busy: bool,
}

impl Busy {
    pub fn enter() -> Self {
        Self { was_busy: IS_BUSY.replace(true) }
    }

    /// `None` if this thread is inside the agent already.
    pub fn enter_from_outside() -> Option<Self> {
        if IS_BUSY.get() {
            note_live_allocator();
            return None;
        }
        Some(Self::enter())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        IS_BUSY.set(self.was_busy);
    }
}

pub fn note_live_allocator() {
    HAS_LIVE_ALLOCATOR.store(true, Relaxed);
}

/// Whether a first read may come with the allocator's lock held, so that it must not allocate or wait.
pub fn has_live_allocator() -> bool {
    HAS_LIVE_ALLOCATOR.load(Relaxed)
}
