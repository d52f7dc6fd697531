//! What a running program writes to the store unasked, as it watches the source change.

use super::Project;
use super::editing::Draft;
use super::placing::Standing;
use super::sources::Look;
use crate::Error;
use crate::store::{Edit, Key, Seen, Target};

enum Settlement {
    /// The source has the value, or a newer one that this process saw being saved.
    Drop,
    /// Its site was followed, and the next change is easier to follow from there.
    Follow(Box<Target>),
}

impl Project {
    /// Brings the stored edits up to date with the source. Gives the sites of those that a save
    /// superseded, which stay in the history.
    pub fn settle(&mut self) -> Result<Vec<Target>, Error> {
        let keys = std::mem::take(&mut self.placements.unsettled);
        if self.store_problem().is_some() || !keys.iter().any(|&key| self.settlement(key).is_some()) {
            return Ok(Vec::new());
        }
        // What looked like a save may have been another process in the middle of an apply.
        let lock = self.begin()?;
        self.reread_edited();
        let mut draft = Draft::default();
        for key in keys
            .into_iter()
            .chain(std::mem::take(&mut self.placements.unsettled))
            .collect::<std::collections::HashSet<_>>()
        {
            match self.settlement(key) {
                Some(Settlement::Drop) => self.draft_reset(&mut draft, self.placements.by_key[&key].id),
                Some(Settlement::Follow(target)) => {
                    draft.record.put.push((key, Edit { target: *target, ..self.journal.ledger.edits[&key].clone() }));
                }
                None => {}
            }
        }
        let superseded = draft.changes.iter().map(|change| change.target.clone()).collect();
        self.commit_step(&lock, draft, None).map(|()| superseded)
    }

    /// Reads every file that has an edit, whatever its stamp says.
    pub(super) fn reread_edited(&mut self) {
        let stored = self.journal.ledger.edits.values().map(|edit| edit.target.file.clone());
        let placed =
            self.placements.by_key.values().filter_map(|placement| Some(placement.place.as_ref()?.file.name.clone()));
        for file in stored.chain(placed).collect::<std::collections::HashSet<_>>() {
            self.load_edited(&file, Look::Text);
        }
        self.place_touched();
    }

    fn settlement(&self, key: Key) -> Option<Settlement> {
        let (edit, placement) = (self.journal.ledger.edits.get(&key)?, self.placements.by_key.get(&key)?);
        let place = placement.place.as_ref().filter(|_| placement.is_certain)?;
        match placement.standing {
            Standing::Done => return Some(Settlement::Drop),
            Standing::Overtaken => return self.placements.armed.contains(&key).then_some(Settlement::Drop),
            _ if !place.file.document.is_whole => return None,
            _ => {}
        }
        let (old, site) = (&edit.target, place.site());
        let types = self.learned.get(&placement.id).unwrap_or(&old.types);
        if (&old.anchor, &old.file, old.line, &old.types) == (&site.anchor, &place.file.name, site.line, types) {
            return None;
        }
        let now =
            self.target(place).ok().filter(|now| now.kind == old.kind && now.rules().same(&now.source, &old.source))?;
        let movable = now.movable || (self.tree.is_none() && old.movable);
        Some(Settlement::Follow(Box::new(Target { types: types.clone(), wrapped: old.wrapped, movable, ..now })))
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
