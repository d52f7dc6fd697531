//! Comparing with the source, capturing reads and opening a string. None touches the pending edits.

use std::collections::HashSet;
use std::time::{Duration, Instant, SystemTime};

use tune_source::Id;

use super::capture::Capture;
use crate::Project;
use crate::keys::Selected;
use crate::store::micros;

/// A comparison lasts while a key is held, and the tab that holds it may be gone.
const COMPARISON_LASTS: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Inspection {
    comparing_until: Option<Instant>,
    /// The edits of each row that is bypassed, as they were then.
    bypasses: Vec<Vec<(u64, String)>>,
    /// Where those edits are now.
    bypassed: HashSet<Id>,
    pub(super) capture: Capture,
    /// What `edit_text` last opened, and when.
    pub(super) editing: Option<(Id, u64)>,
    /// Counts the changes to files, which a code view follows.
    pub(super) saves: u64,
    /// What the keys in a game's window step.
    pub selected: Option<Selected>,
    /// The values that must be published again.
    changed: HashSet<Id>,
    has_new_status: bool,
}

impl Inspection {
    pub fn is_comparing(&self) -> bool {
        self.comparing_until.is_some()
    }

    pub fn is_capturing(&self) -> bool {
        self.capture.is_on()
    }

    pub fn is_bypassed(&self, id: Id) -> bool {
        self.bypassed.contains(&id)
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

    /// Switches the whole rows of these values.
    pub fn bypass(&mut self, ids: Vec<Id>, on: bool, project: &Project) {
        let rows: HashSet<Vec<(u64, String)>> = ids.into_iter().map(|id| edits_on_row(id, project)).collect();
        let keys: HashSet<u64> = rows.iter().flatten().map(|(key, _)| *key).collect();
        self.bypasses.retain(|edits| !edits.iter().any(|(key, _)| keys.contains(key)));
        self.bypasses.extend(rows.into_iter().filter(|edits| on && !edits.is_empty()));
    }

    pub fn open_editor(&mut self, id: Id) {
        self.editing = Some((id, micros(SystemTime::now())));
    }

    /// Adds to `ids` the values that it has changed, and says whether its part of the status has.
    ///
    /// A bypass is about a row's edits, and ends when anybody adds, drops, applies or changes one.
    pub fn take_changed(&mut self, ids: &mut HashSet<Id>, project: &Project) -> bool {
        self.bypasses.retain(|edits| {
            let exists = |(key, value): &(u64, String)| {
                project.id_of_edit(*key).filter(|&id| project.edit_version(id) == Some((*key, value)))
            };
            let has_no_other = |id| edits_on_row(id, project).iter().all(|edit| edits.contains(edit));
            edits.iter().all(|edit| exists(edit).is_some_and(has_no_other))
        });
        let bypassed = self.bypasses.iter().flatten().filter_map(|(key, _)| project.id_of_edit(*key)).collect();
        ids.extend(self.bypassed.symmetric_difference(&bypassed));
        self.bypassed = bypassed;
        ids.extend(self.changed.drain());
        std::mem::take(&mut self.has_new_status)
    }
}

/// The number and the value of each.
fn edits_on_row(id: Id, project: &Project) -> Vec<(u64, String)> {
    let edits = project.row_of(id).into_iter().filter_map(|part| project.edit_version(part));
    edits.map(|(key, value)| (key, value.to_owned())).collect()
}
