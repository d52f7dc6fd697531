//! Comparing with the source, capturing reads and opening a string. None touches the pending edits.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant, SystemTime};

use tune_source::Id;

use super::capture::Capture;
use crate::Project;
use crate::store::micros;

/// A comparison lasts while a key is held, and the tab that holds it may be gone.
const COMPARISON_LASTS: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Inspection {
    comparing_until: Option<Instant>,
    /// The edit that each bypass hides: its number and its value.
    bypassed: HashMap<Id, (u64, String)>,
    pub(super) capture: Capture,
    /// What `edit_text` last opened, and when.
    pub(super) editing: Option<(Id, u64)>,
    /// Counts the changes to files, which a code view follows.
    pub(super) saves: u64,
    /// The values that must be published again.
    changed: HashSet<Id>,
    has_new_status: bool,
}

impl Inspection {
    pub fn is_comparing(&self) -> bool {
        self.comparing_until.is_some()
    }

    pub fn is_bypassed(&self, id: Id) -> bool {
        self.bypassed.contains_key(&id)
    }

    pub fn hides_edit(&self, id: Id) -> bool {
        self.is_comparing() || self.is_bypassed(id)
    }

    pub fn compare(&mut self, on: bool, project: &Project) {
        if self.is_comparing() != on {
            self.changed.extend(project.pending().iter().map(|entry| entry.id));
            self.has_new_status = true;
        }
        self.comparing_until = on.then(|| Instant::now() + COMPARISON_LASTS);
    }

    /// Gives the time at which a comparison that goes on will end.
    pub fn end_comparison_if_due(&mut self, now: Instant, project: &Project) -> Option<Instant> {
        if self.comparing_until? <= now {
            self.compare(false, project);
        }
        self.comparing_until
    }

    pub fn bypass(&mut self, ids: Vec<Id>, on: bool, project: &Project) {
        for id in ids {
            match project.edit_version(id).filter(|_| on) {
                Some((number, value)) => self.bypassed.insert(id, (number, value.to_owned())),
                None => self.bypassed.remove(&id),
            };
            self.changed.insert(id);
        }
    }

    pub fn open_editor(&mut self, id: Id) {
        self.editing = Some((id, micros(SystemTime::now())));
    }

    /// Adds to `ids` the values that it has changed, and says whether its part of the status has.
    ///
    /// A bypass is about one edit, and ends when anybody drops, applies or changes that.
    pub fn take_changed(&mut self, ids: &mut HashSet<Id>, project: &Project) -> bool {
        self.bypassed.retain(|&id, (number, value)| project.edit_version(id) == Some((*number, value)));
        ids.extend(self.changed.drain());
        std::mem::take(&mut self.has_new_status)
    }
}
