//! A child of `fork` has none of our threads. It keeps its values, and must need nothing that those held.
//!
//! So our threads *hold off* forks except while they wait, and a fork finds none of them inside a lock or an allocator.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use super::clock;
use crate::board;

/// The two sides poll, since a child could not use a lock that others were waiting for.
const PAUSE: Duration = Duration::from_micros(100);

/// The threads that hold off forks, and those that are forking.
static HOLDERS: AtomicUsize = AtomicUsize::new(0);
static FORKERS: AtomicUsize = AtomicUsize::new(0);
static IS_CHILD: AtomicBool = AtomicBool::new(false);
/// In milliseconds of the [`clock`].
static FORKED_AT: AtomicU64 = AtomicU64::new(0);

thread_local!(static IS_HOLDING: Cell<bool> = const { Cell::new(false) });

/// Whether this process was forked from one in which tune had started.
#[inline]
pub fn is_child() -> bool {
    IS_CHILD.load(Relaxed)
}

/// In a child, says once that it follows no edits. It neither locks nor allocates.
#[inline]
pub fn explain_in_child() {
    static WAS_SAID: AtomicBool = AtomicBool::new(false);
    if is_child() && !WAS_SAID.load(Relaxed) && !WAS_SAID.swap(true, Relaxed) {
        system::print("tune: values will not change in this process, which was forked after tune had started\n");
        board::end_cold_reads();
    }
}

/// The same for `--auto`, where even the way to `exec` reads values, such as the 0 in `fork() == 0`.
/// So only a child that carries on is told. Until then all its reads come here.
pub(super) fn explain_in_lasting_child() {
    const READS_BEFORE_EXEC: usize = 1000;
    const MILLISECONDS_BEFORE_EXEC: u64 = 1000;
    static READS: AtomicUsize = AtomicUsize::new(0);
    if READS.fetch_add(1, Relaxed) >= READS_BEFORE_EXEC
        || clock::now().as_millis() as u64 >= FORKED_AT.load(Relaxed) + MILLISECONDS_BEFORE_EXEC
    {
        explain_in_child();
    }
}

/// Has other threads' forks wait for `work`.
pub fn hold_off<T>(work: impl FnOnce() -> T) -> T {
    let _restore = Restore(set_holding(true));
    work()
}

/// Inside [`hold_off`], lets forks go ahead during a wait. No lock may be held.
pub fn allow<T>(wait: impl FnOnce() -> T) -> T {
    let _restore = Restore(set_holding(false));
    wait()
}

struct Restore(bool);

impl Drop for Restore {
    fn drop(&mut self) {
        set_holding(self.0);
    }
}

/// Gives what it was before.
fn set_holding(is_holding: bool) -> bool {
    let was_holding = IS_HOLDING.replace(is_holding);
    if is_holding && !was_holding {
        HOLDERS.fetch_add(1, SeqCst);
        while FORKERS.load(SeqCst) > 0 {
            HOLDERS.fetch_sub(1, SeqCst);
            std::thread::sleep(PAUSE);
            HOLDERS.fetch_add(1, SeqCst);
        }
    } else if was_holding && !is_holding {
        HOLDERS.fetch_sub(1, SeqCst);
    }
    was_holding
}

pub(crate) use system::watch;

#[cfg(all(unix, not(target_family = "wasm")))]
#[expect(unsafe_code)]
mod system {
    use std::ffi::c_int;
    use std::sync::atomic::Ordering::{Relaxed, SeqCst};
    use std::time::{Duration, Instant};

    use super::{FORKED_AT, FORKERS, HOLDERS, IS_CHILD, IS_HOLDING, PAUSE};
    use crate::board;
    use crate::process::{clock, starting, unshared};

    /// A holder may be running the program's own code, which may be waiting for the thread that forks.
    const PATIENCE: Duration = Duration::from_secs(2);

    unsafe extern "C" {
        fn pthread_atfork(before: extern "C" fn(), in_parent: extern "C" fn(), in_child: extern "C" fn()) -> c_int;
        fn write(descriptor: c_int, bytes: *const std::ffi::c_void, length: usize) -> isize;
    }

    /// Call it once, before the first thread is started.
    pub fn watch() {
        // A child must not find these half made.
        clock::start();
        drop(board::board());
        // SAFETY: the handlers do only what a signal handler may, and their library is kept loaded.
        unsafe { pthread_atfork(before, in_parent, in_child) };
    }

    extern "C" fn before() {
        FORKERS.fetch_add(1, SeqCst);
        let began = Instant::now();
        while HOLDERS.load(SeqCst) > usize::from(IS_HOLDING.get()) && began.elapsed() < PATIENCE {
            std::thread::sleep(PAUSE);
        }
    }

    extern "C" fn in_parent() {
        FORKERS.fetch_sub(1, SeqCst);
    }

    extern "C" fn in_child() {
        FORKERS.store(0, SeqCst);
        HOLDERS.store(usize::from(IS_HOLDING.get()), SeqCst);
        if !IS_CHILD.swap(true, Relaxed) {
            FORKED_AT.store(clock::now().as_millis() as u64, Relaxed);
            unshared::let_go();
            starting::end_in_child();
            board::freeze();
        }
    }

    pub fn print(line: &str) {
        // SAFETY: it reads no more than the line.
        unsafe { write(2, line.as_ptr().cast(), line.len()) };
    }
}

#[cfg(not(all(unix, not(target_family = "wasm"))))]
mod system {
    pub fn watch() {}

    pub fn print(_: &str) {}
}
