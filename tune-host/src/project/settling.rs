//! What a running program writes to the store unasked, as it watches the source change.
//!
//! A save never drops an edit that the source lacks. It may set one aside.

use std::collections::HashMap;
use std::sync::Arc;

use super::editing::Draft;
use super::placements::{Placement, Standing};
use super::{Place, Project};
use crate::store::{Aside, Change, Edit, Key, Target};
use crate::{Error, git};

/// How many earlier versions of its file an edit knows its place in.
const MAX_TRAIL: usize = 8;

enum Settlement<'a> {
    /// The literal has another value than the edit was made against.
    Overtaken(&'a Place),
    /// Its site was followed, and the next change is easier to follow from there.
    Follow(Box<Edit>),
}

impl Project {
    /// Brings the stored edits up to date with the source. Gives the sites of those that it set aside.
    pub fn settle(&mut self) -> Result<Vec<Target>, Error> {
        let mut keys = self.placements.take_unsettled();
        // An older pack may happen to have an edit's value, and the newer one still needs that edit.
        let is_a_look_back = self.workspace().pack().is_some_and(|pack| pack.is_superseded);
        if is_a_look_back || self.store_problem().is_some() || !keys.iter().any(|&key| self.settlement(key).is_some()) {
            return Ok(Vec::new());
        }
        // What looked like a save may have been another process in the middle of an apply.
        let lock = self.begin()?;
        self.reread_edited();
        keys.extend(self.placements.take_unsettled());

        let mut draft = Draft::default();
        let mut set_aside = Vec::new();
        let mut is_from_git: HashMap<Arc<str>, Option<bool>> = HashMap::new();
        for key in keys {
            match self.settlement(key) {
                Some(Settlement::Follow(edit)) => draft.record.put.push((key, *edit)),
                Some(Settlement::Overtaken(place)) => {
                    let ask = || match self.workspace().pack() {
                        Some(_) => Some(false),
                        None => git::holds(&place.file.real, &place.file.document.text),
                    };
                    let is_from_git = *is_from_git.entry(place.file.name.clone()).or_insert_with(ask);
                    set_aside.extend(self.draft_aside(&mut draft, key, place, is_from_git));
                }
                None => {}
            }
        }
        self.commit_step(&lock, draft, None).map(|()| set_aside)
    }

    /// Gives the edit's site, unless the source now says what the edit does.
    fn draft_aside(&self, draft: &mut Draft, key: Key, place: &Place, is_from_git: Option<bool>) -> Option<Target> {
        let edit = &self.journal.ledger.edits[&key];
        let is_done = self.placements.get(key)?.standing == Standing::Done;
        let aside = if is_from_git == Some(false) { Aside::Typed } else { Aside::UntilBack };
        if is_done && aside == Aside::Typed {
            draft.record.drop.push(key);
        } else {
            draft.record.put.push((key, Edit { aside: Some(aside), ..edit.clone() }));
        }
        let now = self.target(place).ok().filter(|_| !is_done)?;
        // A save is a step that the panel's undo takes back. A look at another branch is not.
        if is_from_git != Some(true) {
            let mut change = Change::new(now.clone(), edit.value.clone(), now.source.clone());
            change.was_unticked = edit.is_unticked;
            draft.changes.push(change);
        }
        Some(now)
    }

    fn settlement(&self, key: Key) -> Option<Settlement<'_>> {
        let (edit, placement) = (self.journal.ledger.edits.get(&key)?, self.placements.get(key)?);
        let place = placement.place.as_ref().filter(|_| placement.is_certain)?;
        match placement.standing {
            Standing::Done if edit.aside.is_none() => Some(Settlement::Overtaken(place)),
            Standing::Overtaken if self.placements.was_in_force(key) => Some(Settlement::Overtaken(place)),
            Standing::Done | Standing::Overtaken | Standing::Aside => None,
            _ if !place.file.document.is_whole => None,
            _ => self.followed(edit, placement, place).map(|edit| Settlement::Follow(Box::new(edit))),
        }
    }

    /// The edit as if it had been made where it is now, if that is any different.
    fn followed(&self, edit: &Edit, placement: &Placement, place: &Place) -> Option<Edit> {
        let old = &edit.target;
        let types = self.knowledge.types.get(&placement.id).unwrap_or(&old.types);
        let now = self.target(place).ok().filter(|now| now.kind == old.kind)?;
        let text = |target: &Target| target.spot.as_ref().map(|spot| spot.text.digest());
        let is_same = (&old.anchor, &old.file, old.line, text(old)) == (&now.anchor, &now.file, now.line, text(&now));
        if is_same && old.types == *types && edit.aside.is_none() && placement.merged.is_none() {
            return None;
        }
        if placement.merged.is_none() && !now.rules().same(&now.source, &old.source) {
            return None;
        }
        let mut trail = edit.trail.clone();
        trail.extend(old.spot.clone());
        trail.retain(|spot| Some(spot.text.digest()) != text(&now));
        trail.drain(..trail.len().saturating_sub(MAX_TRAIL));
        // A copy can hide in a file that was not scanned.
        let sees_all = self.sources.is_walked()
            && (old.wrapped || self.knowledge.lists_auto())
            && self.sources.rust_file_in_merge().is_none();
        let (movable, renamable) = if sees_all { (now.movable, now.renamable) } else { (old.movable, old.renamable) };
        Some(Edit {
            target: Target { types: types.clone(), wrapped: old.wrapped, movable, renamable, ..now },
            value: placement.value(edit).to_owned(),
            doubt: edit.doubt.clone(),
            aside: None,
            trail,
            is_unticked: edit.is_unticked,
        })
    }

    /// Shares the types that this process has learned, so that `cargo tune set` can check values.
    pub fn save_learned(&mut self) -> Result<(), Error> {
        if !self.knowledge.has_news(&self.sources) {
            return Ok(());
        }
        let lock = self.begin()?;
        self.knowledge.save(&lock, &self.sources)
    }

    /// Keeps what a capture has found for the next host.
    pub(crate) fn save_capture(&mut self, captured: &crate::store::Captured) -> Result<(), Error> {
        let lock = self.begin()?;
        captured.save(&lock, &self.workspace().store_folder())
    }
}
