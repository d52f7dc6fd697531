//! The start of the agent, and the one wait of a program's life: for its pending edits.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{forks, liveness, panics, program, threads, trial};
use crate::board::COMMON;
use crate::link::extension::Extension;
use crate::link::message::Origin;
use crate::{IS_WASM, is_live, link, lock, say};

/// The search ends the wait much sooner if there is no host, or it does not answer. This is for one that is busy.
const PATIENCE: Duration = Duration::from_secs(30);
const SHORT_PATIENCE: Duration = Duration::from_secs(3);

/// When the wait ends at the latest, once it has begun.
static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);
static HAS_ENDED: AtomicBool = AtomicBool::new(false);
static ENDED: Condvar = Condvar::new();
/// Cleared if the threads that the start is waiting for may read values themselves, in the program's allocator.
static MAY_OTHERS_WAIT: AtomicBool = AtomicBool::new(true);
/// Whether a page's script keeps the link of this wasm module.
pub static HAS_SCRIPT: AtomicBool = AtomicBool::new(false);

thread_local!(static IS_STARTING: Cell<bool> = const { Cell::new(false) });

/// Starts the link if values are live, and waits until the pending edits are in force.
pub fn start(origin: impl FnOnce() -> Origin, extension: &'static dyn Extension) {
    if has_ended() || link::calls::IS_RECEIVER.get() {
        return forks::explain_in_child();
    }
    if IS_STARTING.replace(true) {
        // The allocator has read a value.
        return MAY_OTHERS_WAIT.store(false, Relaxed);
    }
    if begin() {
        COMMON.arena.reserve();
        if trial::is_on() {
            trial::begin(extension);
            end();
        } else if IS_WASM || !is_live() {
            explain_if_expected();
            // A page's script ends it, with the host's welcome.
            if !HAS_SCRIPT.load(Relaxed) {
                end();
            }
        } else {
            start_link(origin(), extension);
            wait();
        }
    } else if MAY_OTHERS_WAIT.load(Relaxed) && !IS_WASM {
        wait();
    }
    IS_STARTING.set(false);
}

/// [`start`], before `main`. No read of the program's then has to start anything, or to wait.
pub fn start_early(origin: impl FnOnce() -> Origin, extension: &'static dyn Extension) {
    MAY_OTHERS_WAIT.store(false, Relaxed);
    start(origin, extension);
}

fn start_link(origin: Origin, extension: &'static dyn Extension) {
    let is_library = threads::keep_library_loaded();
    panics::record_from_now_on();
    if liveness::named_host().is_some() {
        // It may be at the end of a link that has stalled.
        hurry();
    }
    forks::watch();
    #[cfg(target_os = "linux")]
    super::ending::watch();
    if let Err(cause) = link::spawn_threads(program::hello(origin, std::process::id(), is_library), extension) {
        say(&format!("values will not change: cannot start a thread: {cause}"));
        end();
    }
}

/// Says why there is no link, if the environment asks for one.
fn explain_if_expected() {
    let is_expected = liveness::switch().unwrap_or_else(|| liveness::named_host().is_some());
    if !is_expected || HAS_SCRIPT.load(Relaxed) || liveness::is_in_build() {
        return;
    }
    if IS_WASM {
        say("values will not change: a wasm module is live only in a page, with `cargo tune serve --web`");
    } else {
        say("values will not change: this looks like a test; set TUNE=on as well as TUNE_HOST");
    }
}

/// Says whether this is the first call.
fn begin() -> bool {
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    !HAS_BEGUN.swap(true, Relaxed)
}

fn wait() {
    let began = Instant::now();
    let mut deadline = lock(&DEADLINE);
    while !has_ended()
        && let Some(left) = deadline.get_or_insert(began + PATIENCE).checked_duration_since(Instant::now())
    {
        deadline = ENDED.wait_timeout(deadline, left).unwrap_or_else(PoisonError::into_inner).0;
    }
    drop(deadline);
    if !HAS_ENDED.swap(true, Release) && began.elapsed() >= PATIENCE {
        // Not through the program's handler, which may need a lock that this thread holds.
        super::say::print("tune: the host is too busy, so the program starts without its pending edits\n".to_owned());
    }
}

/// Ends the wait soon, since it may be in vain.
pub(super) fn hurry() {
    let soon = Instant::now() + SHORT_PATIENCE;
    let mut deadline = lock(&DEADLINE);
    *deadline = Some(deadline.map_or(soon, |deadline| deadline.min(soon)));
    ENDED.notify_all();
}

pub fn end() {
    let _deadline = lock(&DEADLINE);
    HAS_ENDED.store(true, Release);
    ENDED.notify_all();
}

/// No thread of a forked child is waiting, and none would end a wait.
#[cfg(all(unix, not(target_family = "wasm")))]
pub(super) fn end_in_child() {
    HAS_ENDED.store(true, Release);
}

pub fn has_ended() -> bool {
    HAS_ENDED.load(Acquire)
}
