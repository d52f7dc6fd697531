//! How many trials each part of a search may run.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

/// For a search that is given no limit.
const USUAL_TRIALS: usize = 200;
/// However quick the program is, one command explores no longer than this. The study would grow too large to draw.
pub const MOST_TRIALS: usize = 100_000;
/// The trials for checking what was found, if no time is set.
const CHECKS: std::ops::RangeInclusive<usize> = 120..=20_000;

pub struct Budget {
    began: Instant,
    trials: usize,
    /// All the time that there is, and the part of it that is for exploring.
    time: Option<(Duration, Duration)>,
    /// The seconds that the baseline takes for one trial, with all jobs at work.
    pace: f64,
    /// A whole generation takes its trials at once, and then waits for the jobs.
    taken: AtomicUsize,
    explored: AtomicUsize,
    checked: AtomicUsize,
    is_closed: AtomicBool,
}

impl Budget {
    /// `trials` counts only those that explore. `time` is for the checks too.
    pub fn new(trials: Option<usize>, time: Option<Duration>, is_noisy: bool, pace: Duration) -> Self {
        Self {
            began: Instant::now(),
            trials: trials.unwrap_or(if time.is_some() { MOST_TRIALS } else { USUAL_TRIALS }),
            time: time.map(|time| (time, time.mul_f64(if is_noisy { 0.65 } else { 0.9 }))),
            pace: pace.as_secs_f64(),
            taken: AtomicUsize::new(0),
            explored: AtomicUsize::new(0),
            checked: AtomicUsize::new(0),
            is_closed: AtomicBool::new(false),
        }
    }

    /// About how many trials will explore.
    pub fn planned(&self) -> usize {
        self.time.map_or(self.trials, |(_, time)| self.trials.min((time.as_secs_f64() / self.pace) as usize))
    }

    /// Takes some trials for exploring, if any is left.
    pub fn take(&self, count: usize) -> bool {
        let is_open = !self.is_closed.load(Relaxed) && self.time.is_none_or(|(_, time)| self.began.elapsed() < time);
        is_open && self.taken.fetch_update(Relaxed, Relaxed, |it| (it < self.trials).then_some(it + count)).is_ok()
    }

    /// Ends the exploring early.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    /// How much of the exploring is done, from 0 to 1.
    pub fn spent(&self) -> f64 {
        let of_time = self.time.map_or(0.0, |(_, time)| self.began.elapsed().div_duration_f64(time));
        of_time.max(self.explored.load(Relaxed) as f64 / self.trials.max(1) as f64).min(1.0)
    }

    /// Counts a trial that has ended.
    pub fn note(&self, is_check: bool) {
        let count = if is_check { &self.checked } else { &self.explored };
        count.fetch_add(1, Relaxed);
    }

    /// How many trials have explored, and how many have checked.
    pub fn counts(&self) -> (usize, usize) {
        (self.explored.load(Relaxed), self.checked.load(Relaxed))
    }

    /// How many trials are left for checking, in a study where this many have explored.
    pub fn checks_left(&self, explored_in_all: usize) -> usize {
        let (explored, checked) = self.counts();
        let by_count = (explored_in_all * 2 / 3).clamp(*CHECKS.start(), *CHECKS.end()).saturating_sub(checked);
        let Some((time, _)) = self.time else { return by_count };
        let elapsed = self.began.elapsed();
        let pace =
            if explored + checked < 10 { self.pace } else { elapsed.as_secs_f64() / (explored + checked) as f64 };
        by_count.min((time.saturating_sub(elapsed).as_secs_f64() / pace) as usize)
    }
}
