//! When a value or a file was seen to be read.
//!
//! The agent takes a *look* every so often, and finds what was read since the one before. That is all it knows of reads.

use std::time::Duration;

use crate::link::message::Activity;

/// A value is being read while it is found at least this often.
const LONGEST_GAP: Duration = Duration::from_millis(1250);
/// Reads in a row can fall into two looks. What is found by more was read again.
const LOOKS_OF_A_REPEAT: u32 = 3;
/// A program whose loop reads nothing gives no other sign that it has started.
const LONGEST_START: Duration = Duration::from_secs(5);
/// Only time in which something is read counts, so the panel's list holds still while a game is paused.
const DORMANT_AFTER: Duration = Duration::from_secs(10);

/// The latest look. Its times count from the program's start.
#[derive(Clone, Copy, Default)]
pub struct Look {
    now: Duration,
    /// For how long looks have found reads.
    busy: Duration,
    has_repeat: bool,
}

impl Look {
    /// Goes on to the next look.
    pub(super) fn advance(&mut self, now: Duration, has_reads: bool) {
        if has_reads {
            self.busy += now.saturating_sub(self.now);
        }
        self.now = self.now.max(now);
    }

    /// A program is starting until it reads something again and again.
    pub(crate) fn is_starting(&self) -> bool {
        !self.has_repeat && self.now < LONGEST_START
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sightings {
    looks: u32,
    /// The times of the last two looks that found it.
    latest: Duration,
    previous: Duration,
    busy: Duration,
    was_read_after_start: bool,
}

impl Sightings {
    /// Notes that a look has found it.
    pub fn note(&mut self, look: &mut Look) {
        self.looks = self.looks.saturating_add(1);
        look.has_repeat |= self.looks >= LOOKS_OF_A_REPEAT;
        self.was_read_after_start |= !look.is_starting();
        (self.previous, self.latest, self.busy) = (self.latest, look.now, look.busy);
    }

    pub fn activity(&self, look: &Look) -> Activity {
        if !self.was_read_after_start && (self.looks > 0 || look.is_starting()) {
            return Activity::AtStart;
        }
        let is_steady = self.looks > 1 && self.latest - self.previous <= LONGEST_GAP;
        if is_steady && look.now - self.latest <= LONGEST_GAP { Activity::Now } else { Activity::Earlier }
    }

    pub fn is_dormant(&self, look: &Look) -> bool {
        self.looks > 0 && look.busy - self.busy >= DORMANT_AFTER
    }
}

#[cfg(test)]
mod tests {
    use super::Activity::{AtStart, Earlier, Now};
    use super::*;

    /// For code that runs in these tenths of a second, at tenth `end`.
    fn activity(runs: impl Fn(u32) -> bool, has_loop: bool, end: u32) -> Activity {
        let (mut look, mut own, mut of_loop) = (Look::default(), Sightings::default(), Sightings::default());
        for tenth in 0..=end {
            look.advance(Duration::from_millis(100) * tenth, true);
            if runs(tenth) {
                own.note(&mut look);
            }
            if has_loop {
                of_loop.note(&mut look);
            }
        }
        own.activity(&look)
    }

    #[test]
    fn only_what_was_seen_is_said() {
        assert_eq!(activity(|tenth| tenth == 0, true, 100), AtStart);
        assert_eq!(activity(|tenth| tenth < 2, true, 100), AtStart, "a set-up that two looks have found");
        assert_eq!(activity(|_| true, true, 2), Now);
        assert_eq!(activity(|tenth| tenth % 10 == 0, true, 105), Now, "once a second");
        assert_eq!(activity(|tenth| tenth == 0 || tenth == 20, true, 21), Earlier, "a menu that was opened twice");
        assert_eq!(activity(|tenth| tenth == 10, true, 10), Earlier, "one jump");
        assert_eq!(activity(|tenth| tenth == 80, false, 90), Earlier, "one jump, and nothing else is read");
        assert_eq!(activity(|tenth| tenth < 30, false, 100), Earlier, "a game that is over after three seconds");
    }
}
