//! The time since the program started. A wasm module has no clock, so there the page's script tells it.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::IS_WASM;

static TOLD_MICROS: AtomicU64 = AtomicU64::new(0);

/// It is called before `main`. If it is not, the clock starts with the agent.
pub fn start() {
    now();
}

pub fn now() -> Duration {
    static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
    if IS_WASM { Duration::from_micros(TOLD_MICROS.load(Relaxed)) } else { STARTED.elapsed() }
}

#[cfg(target_family = "wasm")]
pub fn set(milliseconds: f64) {
    TOLD_MICROS.fetch_max((milliseconds * 1000.0) as u64, Relaxed);
}
