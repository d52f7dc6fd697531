//! The [`Rhythm`] of something that has no slot, such as a data file.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::rhythm::{Look, Rhythm};
use crate::sync::lock;
use crate::{calls, tracking};

/// Learns whether the program reads something again.
#[derive(Default)]
pub struct Pulse {
    has_run: AtomicBool,
    /// `None` until the first read.
    rhythm: Mutex<Option<Rhythm>>,
}

impl Pulse {
    /// Notes a read. Most cost two loads.
    #[inline]
    pub fn beat(&self) {
        if !self.has_run.load(Relaxed) || tracking::is_on() {
            self.note();
        }
    }

    fn note(&self) {
        self.has_run.store(true, Relaxed);
        let mut rhythm = lock(&self.rhythm);
        if tracking::is_on() {
            *rhythm = Some(Rhythm::Repeats);
        } else if rhythm.is_none() {
            *rhythm = Some(Rhythm::New);
            calls::wake();
        }
    }

    /// Says whether another look is due soon.
    pub fn look(&self, now: Duration) -> bool {
        let Some(rhythm) = &mut *lock(&self.rhythm) else { return false };
        // It cannot tell a paused program from a set-up that has ended, and the next read corrects that.
        if rhythm.advance(Look { now, has_any_run: true }, rhythm.is_armed() && self.has_run.load(Relaxed)) {
            self.has_run.store(false, Relaxed);
        }
        rhythm.is_unsettled(now)
    }

    /// Whether it was read, and does not seem to be read again.
    pub fn is_read_once(&self) -> bool {
        lock(&self.rhythm).is_some_and(|rhythm| !rhythm.repeats())
    }
}
