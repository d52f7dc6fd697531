//! Under `--auto`, tells the bare literals that the program is using from those that it used once.
//!
//! A read leaves no trace unless its slot is marked, so each sweep marks the slots that were read
//! since the last. That costs each one cold read a second.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tune_source::Id;

use super::Session;
use crate::live::board::board;
use crate::live::slot;

const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// Only sweeps that find a read count, so the list holds still while a game is paused.
const DORMANT_AFTER_SWEEPS: u64 = 10;

#[derive(Default)]
pub struct Recency {
    next_sweep: Option<Instant>,
    sweeps: u64,
    /// The count of marks read and of bindings at the last sweep. While both stay, nothing was read.
    activity: (u32, usize),
    /// For each binding, the last sweep that found it read.
    found_in: HashMap<usize, u64>,
}

impl Recency {
    pub fn is_dormant(&self, binding: usize) -> bool {
        self.found_in.get(&binding).is_some_and(|found| self.sweeps - found >= DORMANT_AFTER_SWEEPS)
    }
}

impl Session {
    /// Gives the time of the next sweep.
    pub(super) fn sweep_if_due(&mut self, now: Instant) -> Option<Instant> {
        if crate::live::auto::is_on() && self.recency.next_sweep.is_none_or(|due| due <= now) {
            self.recency.next_sweep = Some(now + SWEEP_EVERY);
            let activity = (slot::marks_read(), self.bindings.all.len());
            if std::mem::replace(&mut self.recency.activity, activity) != activity {
                self.sweep();
            }
        }
        self.recency.next_sweep
    }

    fn sweep(&mut self) {
        let (all, recency) = (&self.bindings.all, &mut self.recency);
        // A mark in a branch that is not taken again would keep its gate shut, and the program slow.
        let is_read = |&index: &usize| {
            let slot = all[index].arrival.slot;
            all[index].is_bare() && !slot.is_marked() && !slot.has_gate()
        };
        let read: Vec<usize> = (0..all.len()).filter(is_read).collect();
        if read.is_empty() {
            return;
        }
        let slots = read.iter().map(|&index| all[index].arrival.slot);
        board().writer.change(slots.map(|slot| (slot, slot.value())));

        let were_dormant: Vec<bool> = (0..all.len()).map(|index| recency.is_dormant(index)).collect();
        recency.sweeps += 1;
        recency.found_in.extend(read.into_iter().map(|index| (index, recency.sweeps)));
        let changed = (0..all.len()).filter(|&index| recency.is_dormant(index) != were_dormant[index]);
        let ids: Vec<Id> = changed.filter_map(|index| all[index].id).collect();
        if !ids.is_empty() {
            self.feed.values_changed(ids);
        }
    }
}
