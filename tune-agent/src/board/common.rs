//! What reads reach of the agent. They may call these functions from a signal handler or an allocator.

use std::alloc::{GlobalAlloc, Layout, System, handle_alloc_error};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use crate::read::protocol::Clock;
use crate::read::{Arena, Common, Edits, Home, List};

#[expect(unsafe_code)]
pub static COMMON: Common = Common {
    clock: Clock { epoch: AtomicU32::new(1), traps_met: AtomicU32::new(0), tracks: AtomicU64::new(0) },
    edits: Edits::new(),
    // SAFETY: it gives new memory, and nothing frees that.
    arena: unsafe { Arena::new(allocate) },
    new_slots: List::new(),
    new_uses: List::new(),
    is_exact: AtomicBool::new(false),
    start: crate::process::auto::start,
    wake: || {
        crate::trial::note_new_slots();
        crate::calls::wake();
    },
    own_tracks: super::tracking::own_tracks,
    evaluated: || EVALUATED.get(),
    for_plugin: &crate::link::plugin::FUNCTIONS,
};

thread_local!(static EVALUATED: Cell<Option<&'static Home>> = const { Cell::new(None) });

/// Runs the initialiser of a constant that is computed at each use. The uses that first run meanwhile are its parts.
pub fn evaluate_first<T>(home: &'static Home, initialiser: fn() -> T) -> T {
    struct Restore(Option<&'static Home>);
    impl Drop for Restore {
        fn drop(&mut self) {
            EVALUATED.set(self.0);
        }
    }
    let _outer = Restore(EVALUATED.replace(Some(home)));
    initialiser()
}

#[expect(unsafe_code)]
fn allocate(layout: Layout) -> *mut u8 {
    // SAFETY: the arena asks only for large chunks, so the size is not zero.
    let memory = unsafe { System.alloc(layout) };
    if memory.is_null() { handle_alloc_error(layout) } else { memory }
}
