//! The one wait of a program's life: at its start, for its pending edits.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::sync::lock;

const PATIENCE: Duration = Duration::from_secs(3);

/// When the wait ends at the latest, once it has begun.
static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);
static HAS_ENDED: AtomicBool = AtomicBool::new(false);
static ENDED: Condvar = Condvar::new();

/// Says whether this is the first call.
pub fn begin() -> bool {
    let mut deadline = lock(&DEADLINE);
    let is_first = deadline.is_none();
    deadline.get_or_insert_with(|| Instant::now() + PATIENCE);
    is_first
}

pub fn wait() {
    let deadline = lock(&DEADLINE);
    let left = deadline.map_or(Duration::ZERO, |deadline| deadline.saturating_duration_since(Instant::now()));
    drop(ENDED.wait_timeout_while(deadline, left, |_| !has_ended()).unwrap_or_else(PoisonError::into_inner));
    HAS_ENDED.store(true, Release);
}

pub fn end() {
    let _deadline = lock(&DEADLINE);
    HAS_ENDED.store(true, Release);
    ENDED.notify_all();
}

pub fn has_ended() -> bool {
    HAS_ENDED.load(Acquire)
}
