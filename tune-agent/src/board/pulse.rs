//! Notices the reads of something that has no slot, such as a data file.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::sightings::{Look, Sightings};
use crate::link::message::Activity;
use crate::lock;

/// It has a part in each of the agent's looks.
#[derive(Default)]
pub struct Pulse {
    was_read: AtomicBool,
    was_polled: AtomicBool,
    /// With what that showed at the last look.
    sightings: Mutex<(Sightings, Option<Activity>)>,
}

impl Pulse {
    /// Notes a read. It writes shared memory only once for each look.
    #[inline]
    pub fn beat(&self) {
        raise(&self.was_read);
    }

    /// Notes that the program has asked whether it has changed.
    pub fn poll(&self) {
        raise(&self.was_polled);
    }

    /// Says whether it was read since the last look.
    pub fn look(&self, look: &mut Look) -> bool {
        let was_read = self.was_read.swap(false, Relaxed);
        let (sightings, activity) = &mut *lock(&self.sightings);
        let is_found = self.was_polled.swap(false, Relaxed) || was_read;
        if is_found {
            sightings.note(look);
        }
        *activity = (is_found || activity.is_some()).then(|| sightings.activity(look));
        was_read
    }

    /// As of the last look.
    pub fn activity(&self) -> Activity {
        lock(&self.sightings).1.unwrap_or(Activity::Earlier)
    }
}

#[inline]
pub(super) fn raise(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}
