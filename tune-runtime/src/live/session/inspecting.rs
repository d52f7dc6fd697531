//! Comparing with the source, and capturing reads. Neither touches the pending edits.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use tune_source::Id;

use super::Session;
use crate::live::board::board;

/// A comparison lasts while a key is held, and the tab that holds it may be gone.
const COMPARISON_LASTS: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Inspection {
    pub comparing_until: Option<Instant>,
    /// The edit that each bypass hides: its number and its value.
    bypassed: HashMap<Id, (u64, String)>,
    /// The epoch at which the running capture started.
    pub capturing_since: Option<u32>,
    /// The bindings that the last finished capture saw being read.
    captured: HashSet<usize>,
    /// The values that must be published again.
    pub changed: HashSet<Id>,
}

impl Inspection {
    pub fn hides_edit(&self, id: Id) -> bool {
        self.comparing_until.is_some() || self.is_bypassed(id)
    }

    pub fn is_bypassed(&self, id: Id) -> bool {
        self.bypassed.contains_key(&id)
    }
}

impl Session {
    pub fn compare(&mut self, on: bool) {
        let was_on =
            std::mem::replace(&mut self.inspection.comparing_until, on.then(|| Instant::now() + COMPARISON_LASTS))
                .is_some();
        if was_on != on {
            self.inspection.changed.extend(self.project.pending().iter().map(|entry| entry.id));
            self.feed.status_changed();
        }
    }

    /// Gives the time at which a comparison that goes on will end.
    pub(super) fn end_comparison_if_due(&mut self, now: Instant) -> Option<Instant> {
        if self.inspection.comparing_until? <= now {
            self.compare(false);
        }
        self.inspection.comparing_until
    }

    pub fn bypass(&mut self, ids: impl IntoIterator<Item = Id>, on: bool) {
        for id in ids {
            let before = match self.project.edit_version(id).filter(|_| on) {
                Some((number, value)) => self.inspection.bypassed.insert(id, (number, value.to_owned())),
                None => self.inspection.bypassed.remove(&id),
            };
            if before.is_some() != self.inspection.is_bypassed(id) {
                self.inspection.changed.insert(id);
            }
        }
    }

    /// A bypass is about one edit, and ends when anybody drops, applies or changes that.
    pub(super) fn end_outlived_bypasses(&mut self) {
        let project = &self.project;
        self.inspection.bypassed.retain(|&id, (number, value)| project.edit_version(id) == Some((*number, value)));
    }

    pub fn capture(&mut self, on: bool) {
        let captured = (0..self.bindings.all.len()).filter(|&index| !on && self.is_captured(index)).collect();
        self.inspection.captured = captured;
        // Marking every slot makes its next read known, and costs that one read the cold path.
        let slots = self.bindings.all.iter().map(|binding| binding.arrival.slot);
        self.inspection.capturing_since = on.then(|| board().writer.change(slots.map(|slot| (slot, slot.value()))));
        self.feed.values_changed(self.bindings.ids());
    }

    pub(super) fn is_captured(&self, binding: usize) -> bool {
        match self.inspection.capturing_since {
            Some(epoch) => self.bindings.all[binding].arrival.slot.was_read_since(epoch),
            None => self.inspection.captured.contains(&binding),
        }
    }
}
