//! The values that share a row, such as a colour's, and the tick that they share.

use std::collections::BTreeSet;

use tune_source::Id;

use super::editing::{Draft, unknown};
use super::placements::Standing;
use super::{Place, Project};
use crate::Error;
use crate::store::{Change, Edit};

/// The panel gives each literal of a longer table a row of its own.
const MOST_PARTS: usize = 16;

impl Project {
    /// The ids of the values on one row with this one, itself included, in the order of the text.
    pub fn row_of(&self, id: Id) -> Vec<Id> {
        let Some((place, first)) = self.place(id).and_then(|place| Some((place, self.first_of_row(place)?))) else {
            return vec![id];
        };
        let later = (first..place.file.document.sites.len()).map(|index| Place { file: place.file.clone(), index });
        let parts = later.take_while(|part| self.first_of_row(part) == Some(first));
        let ids: Vec<Id> = parts.take(MOST_PARTS + 1).map(|part| part.id()).collect();
        if ids.len() <= MOST_PARTS && ids.contains(&id) { ids } else { vec![id] }
    }

    fn first_of_row(&self, place: &Place) -> Option<usize> {
        match self.knowledge.caption(place) {
            Some(caption) => Some(caption.row?.first),
            None => Some(place.site().row.as_ref()?.first),
        }
    }

    /// Whether the user holds back the edits on this value's row. An edit that may belong elsewhere speaks only for
    /// itself.
    pub(super) fn is_unticked(&self, id: Id) -> bool {
        let edits = self.row_of(id).into_iter().filter_map(|part| self.pending_edit(part));
        let mut own = edits.filter(|(_, placement)| placement.is_certain || placement.id == id);
        own.any(|(edit, placement)| edit.is_unticked && placement.standing != Standing::Done)
    }

    /// A drag that passes through the source's value drops its edit for a moment, and must not tick it.
    pub(super) fn was_unticked_in(&self, gesture: Option<&str>, id: Id) -> bool {
        let step =
            self.journal.ledger.past.back().filter(|step| gesture.is_some() && step.gesture.as_deref() == gesture);
        let Some(step) = step else { return false };
        self.row_of(id).into_iter().filter_map(|part| step.change_of(part)).any(|change| change.was_unticked)
    }

    /// Lets `apply` write the edits on these values' rows, or holds them back. Gives how many edits that changes.
    pub fn tick(&mut self, ids: &[Id], is_ticked: bool) -> Result<usize, Error> {
        let lock = self.begin()?;
        let mut parts = BTreeSet::new();
        for &id in ids {
            self.entry(id).ok_or_else(|| unknown(id))?;
            parts.extend(self.row_of(id));
        }
        let mut draft = Draft::default();
        for id in parts {
            self.draft_tick(&mut draft, id, !is_ticked);
        }
        let count = draft.changes.len();
        self.commit_step(&lock, draft, None).map(|()| count)
    }

    /// The edit keeps its key, and so its bypass.
    pub(super) fn draft_tick(&self, draft: &mut Draft, id: Id, is_unticked: bool) {
        let Some((key, (edit, _))) = self.placements.key_of(id).zip(self.pending_edit(id)) else { return };
        if edit.is_unticked != is_unticked {
            let mut change = Change::new(edit.target.clone(), edit.value.clone(), edit.value.clone());
            (change.was_unticked, change.is_unticked) = (edit.is_unticked, is_unticked);
            draft.changes.push(change);
            draft.record.put.push((key, Edit { is_unticked, ..edit.clone() }));
        }
    }
}
