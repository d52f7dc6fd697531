//! Judges whether a piece of code runs again and again, or ran once, as set-up code does.
//!
//! A read leaves no trace unless the agent has *armed* it. So each is armed a moment after its first
//! run, and then looked at from time to time until it is known to repeat.

use std::time::Duration;

/// What follows the first run this closely is taken for part of it, as in a loop that spawns ten enemies.
pub const GRACE: Duration = Duration::from_millis(100);
/// Code that goes on for this long is no set-up. Nor is code that starts this late and runs for several frames.
const LONGEST_SET_UP: Duration = Duration::from_secs(5);
/// A run is over once other code has run without it for this long.
const PAUSE: Duration = Duration::from_secs(1);

/// Times count from the agent's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rhythm {
    /// It has run, and has not been looked at yet.
    New,
    /// It ran at this time, and is not armed yet.
    Young(Duration),
    /// It has run ever since its first time, or had when it was last seen.
    Running {
        first: Duration,
        last: Duration,
    },
    /// It is armed, and has not run since this time.
    Once(Duration),
    Repeats,
}

/// One look at all the code that is armed.
#[derive(Clone, Copy)]
pub struct Look {
    pub now: Duration,
    /// Whether any of it has run. While none does, as in a paused game, nothing is concluded.
    pub has_any_run: bool,
}

impl Rhythm {
    pub fn repeats(self) -> bool {
        matches!(self, Self::Running { .. } | Self::Repeats)
    }

    pub fn is_armed(self) -> bool {
        matches!(self, Self::Running { .. } | Self::Once(_))
    }

    /// Whether the time of its next run still matters.
    pub fn is_unsettled(self, now: Duration) -> bool {
        match self {
            Self::New | Self::Young(_) => true,
            Self::Once(last) | Self::Running { last, .. } => now < last + PAUSE + GRACE,
            Self::Repeats => false,
        }
    }

    /// `has_run` says whether it ran since it was armed. Says whether it is to be armed now.
    pub fn advance(&mut self, Look { now, has_any_run }: Look, has_run: bool) -> bool {
        let was_armed = self.is_armed();
        *self = match *self {
            Self::New => Self::Young(now),
            Self::Young(first) if now >= first + GRACE => Self::Once(first),
            Self::Once(since) if has_run && now >= since + PAUSE + GRACE => Self::Repeats,
            Self::Once(first) if has_run => Self::Running { first, last: now },
            Self::Running { first, .. } if first >= LONGEST_SET_UP => Self::Repeats,
            Self::Running { first, .. } if has_run && now >= first + LONGEST_SET_UP => Self::Repeats,
            Self::Running { first, .. } if has_run => Self::Running { first, last: now },
            Self::Running { last, .. } if has_any_run && now >= last + PAUSE => Self::Once(last.saturating_sub(GRACE)),
            same => same,
        };
        self.is_armed() && (has_run || !was_armed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether code that runs in these tenths of a second is taken to repeat at the end of tenth `end`.
    fn repeats(runs: impl Fn(u32) -> bool, others_run: bool, end: u32) -> bool {
        let (mut rhythm, mut has_run) = (Rhythm::New, false);
        for tenth in (0..=end).skip_while(|&tenth| !runs(tenth)) {
            has_run |= rhythm.is_armed() && runs(tenth);
            let look = Look { now: GRACE * tenth, has_any_run: others_run || has_run };
            if rhythm.advance(look, has_run) {
                has_run = false;
            }
        }
        rhythm.repeats()
    }

    #[test]
    fn set_up_is_told_from_code_that_runs_again() {
        assert!(!repeats(|tenth| tenth == 0, true, 100), "once");
        assert!(!repeats(|tenth| tenth < 30, true, 100), "a slow set-up");
        assert!(repeats(|_| true, true, 2), "each frame");
        assert!(repeats(|tenth| tenth < 30, false, 100), "a game that is paused");
        assert!(repeats(|tenth| tenth < 60, true, 200), "a level that has ended");
        assert!(repeats(|tenth| tenth == 0 || tenth == 40, true, 200), "two jumps");
        assert!(repeats(|tenth| tenth < 10 || tenth == 50, true, 200), "two runs");
        assert!(repeats(|tenth| (80..85).contains(&tenth), true, 200), "a key that is held once");
        assert!(!repeats(|tenth| tenth == 80, true, 200), "a level that starts after a menu");
    }
}
