//! The agent's side of the values: where changes wait for the program, and what is known of its reads.

mod common;
mod pulse;
mod reloads;
mod sightings;
mod sites;
mod texts;
pub mod tracking;
mod uses;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

pub(crate) use common::COMMON;
pub use common::evaluate_first;
pub use pulse::Pulse;
use reloads::Reloads;
pub use reloads::{FileName, Landing, Reload};
pub use sightings::Look;
use sites::Sites;

use crate::link::message::{Setting, Up};
use crate::{forks, lock};

/// Until the program calls `frame()`, changes land at once.
const UNFRAMED: u8 = 0;
const IDLE: u8 = 1;
const WAITING: u8 = 2;
static FRAMES: AtomicU8 = AtomicU8::new(UNFRAMED);
/// How many batches have come, and how many of them have landed.
static SUBMITTED: AtomicU32 = AtomicU32::new(0);
static LANDED: AtomicU32 = AtomicU32::new(0);

static BOARD: LazyLock<Mutex<Board>> = LazyLock::new(|| {
    Mutex::new(Board { sites: Sites::new(), staged: HashMap::new(), reloads: Reloads::default(), unreported: None })
});

/// What landed at one `frame()`.
#[derive(Clone, Debug, Default)]
pub struct Landed {
    /// Of the values that changed, their rows and their groups.
    pub names: HashSet<String>,
    /// The files that were reloaded.
    pub files: Vec<Arc<FileName>>,
}

pub(crate) struct Board {
    pub sites: Sites,
    staged: HashMap<u64, Setting>,
    reloads: Reloads,
    /// The names of the values that a plugin has landed since the last `frame()`, if it has changed any.
    unreported: Option<HashSet<String>>,
}

/// No read takes this lock, and it is never held over I/O or the program's own code.
pub(crate) fn board() -> MutexGuard<'static, Board> {
    lock(&BOARD)
}

/// For the program's threads. In a forked child nothing changes, and the lock's holder may be gone.
fn board_unless_forked() -> Option<MutexGuard<'static, Board>> {
    (!forks::is_child()).then(board)
}

/// In a new child, sends reads and the next `frame()` down their cold paths, where they say that nothing will change.
/// It neither waits nor allocates.
#[cfg(all(unix, not(target_family = "wasm")))]
pub(crate) fn freeze() {
    FRAMES.store(WAITING, Release);
    // As while other threads track, no read takes its trap away.
    COMMON.clock.tracks.store(u64::MAX, Release);
    if let Ok(mut board) = BOARD.try_lock() {
        board.sites.trap_without_adopting();
    }
}

/// Once a child has said that, gives its reads the fast path again.
pub(crate) fn end_cold_reads() {
    COMMON.clock.tracks.store(0, Release);
}

impl Board {
    /// Lands changes, now or at the next `frame()`.
    pub fn submit(&mut self, values: Vec<Setting>, reloads: Vec<Reload>) {
        if values.is_empty() && reloads.is_empty() {
            return;
        }
        for setting in values {
            self.sites.unsettle(setting.key);
            self.staged.insert(setting.key, setting);
        }
        self.reloads.stage(reloads);
        SUBMITTED.fetch_add(1, Release);
        if FRAMES.load(Acquire) == UNFRAMED {
            self.land();
            self.unreported = None;
        } else {
            FRAMES.store(WAITING, Release);
        }
    }

    fn land(&mut self) {
        if let Some(names) = self.land_values() {
            self.unreported.get_or_insert_default().extend(names);
        }
        self.reloads.land();
        LANDED.store(SUBMITTED.load(Acquire), Release);
    }

    /// Gives the names of the values that changed.
    pub fn land_values(&mut self) -> Option<HashSet<String>> {
        let staged = std::mem::take(&mut self.staged);
        let changed = self.sites.change(staged.values());
        let names = changed.iter().flat_map(|key| &staged[key].names).cloned().collect();
        (!changed.is_empty()).then_some(names)
    }

    /// What the host has yet to hear about the sites.
    pub fn news(&mut self) -> Vec<Up> {
        self.sites.news(&self.staged)
    }
}

/// Lands a new version of a file, now or at the next `frame()`.
pub fn submit_reload(reload: Reload) {
    if let Some(mut board) = board_unless_forked() {
        board.submit(Vec::new(), vec![reload]);
    }
}

/// Drops the values that reloads have replaced. Their `Drop` is the program's code, so no lock may be held.
pub fn drop_replaced() {
    let replaced = board_unless_forked().map(|mut board| board.reloads.take_spent());
    drop(replaced);
}

/// Lands what is waiting. With nothing waiting it costs one load.
#[inline]
pub fn frame() -> Option<Box<Landed>> {
    // A child that was forked while a file's value is being replaced could never read it.
    if FRAMES.load(Acquire) == IDLE { None } else { forks::hold_off(land_staged) }
}

/// Lands what is waiting, and leaves the report of it to the program's own [`frame`]. Gives the count of batches so far.
pub(crate) fn land_for_plugin() -> u32 {
    if FRAMES.load(Acquire) == UNFRAMED || SUBMITTED.load(Acquire) != LANDED.load(Acquire) {
        forks::hold_off(|| {
            if let Some(mut board) = board_unless_forked() {
                FRAMES.store(WAITING, Release);
                board.land();
            }
        });
    }
    LANDED.load(Acquire)
}

#[cold]
fn land_staged() -> Option<Box<Landed>> {
    forks::explain_in_child();
    let board = board_unless_forked();
    FRAMES.store(IDLE, Release);
    let mut board = board?;
    board.land();
    let changed = board.unreported.take();
    let (files, names_in_files) = board.reloads.take_landed();
    if changed.is_none() && files.is_empty() {
        return None;
    }
    let mut names = changed.unwrap_or_default();
    names.extend(names_in_files);
    Some(Box::new(Landed { names, files }))
}
