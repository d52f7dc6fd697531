//! The [`Rhythm`] of something that has no slot, such as a data file.

use std::sync::Mutex;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::rhythm::{Look, Rhythm};
use crate::sync::lock;
use crate::{calls, tracking};

/// The rhythm and a host's trace each ask whether there was a read since they last asked.
const FOR_RHYTHM: u8 = 1;
const FOR_TRACE: u8 = 2;

/// Learns whether the program reads something again.
#[derive(Default)]
pub struct Pulse {
    was_read: AtomicU8,
    /// `None` until the first read.
    rhythm: Mutex<Option<Rhythm>>,
}

impl Pulse {
    /// Notes a read. Most cost two loads.
    #[inline]
    pub fn beat(&self) {
        if self.was_read.load(Relaxed) != FOR_RHYTHM | FOR_TRACE || tracking::is_on() {
            self.note();
        }
    }

    fn note(&self) {
        self.was_read.store(FOR_RHYTHM | FOR_TRACE, Relaxed);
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
        let has_run = self.was_read.load(Relaxed) & FOR_RHYTHM != 0;
        // It cannot tell a paused program from a set-up that has ended, and the next read corrects that.
        if rhythm.advance(Look { now, has_any_run: true }, rhythm.is_armed() && has_run) {
            self.was_read.fetch_and(!FOR_RHYTHM, Relaxed);
        }
        rhythm.is_unsettled(now)
    }

    /// Whether it was read since the last call.
    pub fn take_read(&self) -> bool {
        self.was_read.fetch_and(!FOR_TRACE, Relaxed) & FOR_TRACE != 0
    }

    /// Whether it was read, and does not seem to be read again.
    pub fn is_read_once(&self) -> bool {
        lock(&self.rhythm).is_some_and(|rhythm| !rhythm.repeats())
    }
}
