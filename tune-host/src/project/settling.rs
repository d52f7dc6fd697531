//! What a running program writes to the store unasked, as it watches the source change.
//!
//! A save never drops an edit that the source lacks. It may set one aside.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::editing::Draft;
use super::placing::{Placement, Standing};
use super::sources::Look;
use super::{Place, Project};
use crate::store::{Aside, Change, Edit, Key, Seen, Target};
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
        let mut keys = std::mem::take(&mut self.placements.unsettled);
        if self.store_problem().is_some() || !keys.iter().any(|&key| self.settlement(key).is_some()) {
            return Ok(Vec::new());
        }
        // What looked like a save may have been another process in the middle of an apply.
        let lock = self.begin()?;
        self.reread_edited();
        keys.extend(std::mem::take(&mut self.placements.unsettled));

        let mut draft = Draft::default();
        let mut set_aside = Vec::new();
        let mut is_from_git: HashMap<Arc<str>, Option<bool>> = HashMap::new();
        for key in keys {
            match self.settlement(key) {
                Some(Settlement::Follow(edit)) => draft.record.put.push((key, *edit)),
                Some(Settlement::Overtaken(place)) => {
                    let ask = || git::holds(&place.file.real, &place.file.document.text);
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
        let is_done = self.placements.by_key[&key].standing == Standing::Done;
        let aside = if is_from_git == Some(false) { Aside::Typed } else { Aside::UntilBack };
        if is_done && aside == Aside::Typed {
            draft.record.drop.push(key);
        } else {
            draft.record.put.push((key, Edit { aside: Some(aside), ..edit.clone() }));
        }
        let now = self.target(place).ok().filter(|_| !is_done)?;
        // A save is a step that the panel's undo takes back. A look at another branch is not.
        if is_from_git != Some(true) {
            draft.changes.push(Change::new(now.clone(), edit.value.clone(), now.source.clone()));
        }
        Some(now)
    }

    /// Reads every file that has an edit, whatever its stamp says.
    pub(super) fn reread_edited(&mut self) {
        let stored = self.journal.ledger.edits.values().map(|edit| edit.target.file.clone());
        let placed =
            self.placements.by_key.values().filter_map(|placement| Some(placement.place.as_ref()?.file.name.clone()));
        for file in stored.chain(placed).collect::<HashSet<_>>() {
            self.load_edited(&file, Look::Text);
        }
        self.place_touched();
    }

    fn settlement(&self, key: Key) -> Option<Settlement<'_>> {
        let (edit, placement) = (self.journal.ledger.edits.get(&key)?, self.placements.by_key.get(&key)?);
        let place = placement.place.as_ref().filter(|_| placement.is_certain)?;
        match placement.standing {
            Standing::Done if edit.aside.is_none() => Some(Settlement::Overtaken(place)),
            Standing::Overtaken if self.placements.armed.contains(&key) => Some(Settlement::Overtaken(place)),
            Standing::Done | Standing::Overtaken | Standing::Aside => None,
            _ if !place.file.document.is_whole => None,
            _ => self.followed(edit, placement, place).map(|edit| Settlement::Follow(Box::new(edit))),
        }
    }

    /// The edit as if it had been made where it is now, if that is any different.
    fn followed(&self, edit: &Edit, placement: &Placement, place: &Place) -> Option<Edit> {
        let old = &edit.target;
        let types = self.learned.get(&placement.id).unwrap_or(&old.types);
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
        let movable = now.movable || (self.tree.is_none() && old.movable);
        Some(Edit {
            target: Target { types: types.clone(), wrapped: old.wrapped, movable, ..now },
            value: placement.value(edit).to_owned(),
            doubt: edit.doubt.clone(),
            aside: None,
            trail,
        })
    }

    /// Shares the types that this process has learned, so that `cargo tune set` can check values.
    pub fn save_learned(&mut self) -> Result<(), Error> {
        let is_new = |(id, types): (&_, &Vec<_>)| {
            self.places
                .get(id)
                .is_some_and(|place| self.seen.of(&place.file.name, *id) != Some(&self.sighting(*id, types)))
        };
        if !self.learned.iter().any(is_new) {
            return Ok(());
        }
        let lock = self.begin()?;
        let folder = self.workspace.store_folder();
        self.seen = Seen::load(&folder);
        for (id, types) in &self.learned {
            if let Some(place) = self.places.get(id) {
                let sighting = self.sighting(*id, types);
                self.seen.0.entry(place.file.name.to_string()).or_default().insert(*id, sighting);
            }
        }
        self.seen.0.retain(|file, sites| {
            // A data file may be another program's, or broken for the moment.
            let is_unscanned = self.files.get(file.as_str()).is_none_or(|file| file.problem.is_some());
            let is_unknown = is_unscanned && tune_source::json::is_json(file) && self.workspace.path_of(file).is_file();
            sites.retain(|id, _| is_unknown || self.places.contains_key(id));
            !sites.is_empty()
        });
        self.seen.save(&lock, &folder)
    }
}
