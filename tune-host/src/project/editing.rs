//! Setting and dropping edits, and moving through their history.

use std::collections::HashSet;

use tune_source::{Found, Id};

use super::judging::CHANGED_AROUND;
use super::placements::{Placement, Standing};
use super::{Place, Project, State};
use crate::Error;
use crate::sources::Scrutiny;
use crate::store::{Bridge, Change, Crossing, Edit, History, Lock, PackedTexts, Record, Step, Target, micros};

/// A transaction being put together.
#[derive(Default)]
pub(super) struct Draft {
    pub record: Record,
    pub changes: Vec<Change>,
}

impl Project {
    /// Sets values, all or none. Consecutive calls with one `gesture` are one step of the history.
    pub fn set(&mut self, values: &[(Id, String)], gesture: Option<&str>) -> Result<(), Error> {
        self.set_and_untick(values, &HashSet::new(), gesture)
    }

    /// As [`set`](Self::set). The edits in `unticked` are held back from the start.
    pub(crate) fn set_and_untick(
        &mut self,
        values: &[(Id, String)],
        unticked: &HashSet<Id>,
        gesture: Option<&str>,
    ) -> Result<(), Error> {
        let lock = self.begin()?;
        let files: HashSet<_> =
            values.iter().filter_map(|(id, _)| Some(self.sources.place(*id)?.file.name.clone())).collect();
        for file in files {
            self.sources.load(&file, Scrutiny::Stamp, true);
        }
        self.place_touched();
        let mut draft = Draft::default();
        for (id, text) in values {
            let target = self.editable(*id)?;
            let value =
                target.check(text).map_err(|reason| Error::Refused(format!("{}: {reason}", target.describe())))?;
            let is_unticked = unticked.contains(id) || self.is_unticked(*id) || self.was_unticked_in(gesture, *id);
            self.draft_with_tick(&mut draft, *id, target, value, is_unticked);
        }
        self.commit_step(&lock, draft, gesture)
    }

    /// Drops the edits of these values, or all edits. Gives how many there were.
    pub fn reset(&mut self, ids: Option<&[Id]>) -> Result<usize, Error> {
        let lock = self.begin()?;
        let all = || self.placements.ids().collect();
        let mut draft = Draft::default();
        for id in ids.map_or_else(all, <[Id]>::to_vec) {
            if self.pending_edit(id).is_none() {
                self.entry(id).ok_or_else(|| unknown(id))?;
            }
            self.draft_reset(&mut draft, id);
        }
        let count = draft.changes.len();
        self.commit_step(&lock, draft, None).map(|()| count)
    }

    /// Puts edits in force at the places that they point to, and writes nothing: a conflict at its
    /// likely site, or an edit that was set aside. Gives how many were not in force.
    pub fn accept(&mut self, ids: &[Id]) -> Result<usize, Error> {
        let lock = self.begin()?;
        self.reread_edited();
        let mut draft = Draft::default();
        let mut claimed = HashSet::new();
        for &id in ids {
            let entry = self.entry(id).ok_or_else(|| unknown(id))?;
            let (State::Conflict(conflict) | State::Aside(conflict)) = &entry.state else { continue };
            let Some((key, (edit, placement))) = self.placements.key_of(id).zip(self.pending_edit(id)) else {
                continue;
            };
            let refuse = |reason: &str| Error::Refused(format!("{}: {reason}", entry.target.describe()));
            let place = placement.place.as_ref().filter(|_| conflict.forceable);
            let place = place.ok_or_else(|| refuse(&format!("it has no place to go: {}", conflict.reason)))?;
            if !claimed.insert(place.id()) || self.placements.key_of(place.id()).is_some_and(|other| other != key) {
                return Err(refuse("another edit belongs to its literal"));
            }
            let mut target = self.target(place).map_err(|reason| refuse(&reason))?;
            if target.types.is_empty() && target.admits(&edit.target) {
                (target.kind, target.types) = (edit.target.kind, edit.target.types.clone());
            }
            let value = target.rules().check(placement.value(edit)).map_err(|reason| refuse(&reason))?;
            self.draft(&mut draft, id, target, value);
        }
        // Accepting changes no value, so it is no step of the history.
        self.commit(&lock, draft.record).map(|()| claimed.len())
    }

    /// Takes edits out of force, each given with its value and the reason. They stay as conflicts
    /// until they are set again.
    pub fn flag(&mut self, refused: &[(Id, String, String)]) -> Result<(), Error> {
        let lock = self.begin()?;
        let put = refused.iter().filter_map(|(id, value, reason)| {
            let (edit, _) = self.pending_edit(*id).filter(|(edit, _)| edit.value == *value)?;
            Some((self.placements.key_of(*id)?, Edit { doubt: Some(reason.clone()), ..edit.clone() }))
        });
        let record = Record { put: put.collect(), ..Record::default() };
        self.commit(&lock, record)
    }

    /// Takes back the last gesture, if there is one.
    pub fn step_back(&mut self) -> Result<(), Error> {
        let lock = self.begin()?;
        let step = self.journal.ledger.past.back().cloned();
        step.map_or(Ok(()), |step| self.replay(&lock, step, History::Undid))
    }

    /// Repeats the gesture that was last taken back, if there is one.
    pub fn step_forward(&mut self) -> Result<(), Error> {
        let lock = self.begin()?;
        let step = self.journal.ledger.future.last().cloned();
        step.map_or(Ok(()), |step| self.replay(&lock, step, History::Redid))
    }

    /// What the next step back, and the next step forward, would change.
    pub fn steps(&self) -> [Option<String>; 2] {
        let describe = |step: &Step| match &step.changes[..] {
            [first, rest @ ..] if rest.iter().all(|other| other.target.name == first.target.name) => {
                first.target.name.to_string()
            }
            changes => format!("{} values", changes.len()),
        };
        [self.journal.ledger.past.back().map(describe), self.journal.ledger.future.last().map(describe)]
    }

    /// The values that those two steps would change.
    #[cfg(feature = "commands")]
    pub(crate) fn ids_of_steps(&self) -> [Vec<Id>; 2] {
        let ids = |step: &Step| step.changes.iter().map(|change| self.present(change.target.clone()).0).collect();
        [self.journal.ledger.past.back(), self.journal.ledger.future.last()].map(|it| it.map(ids).unwrap_or_default())
    }

    fn replay(&mut self, lock: &Lock, step: Step, direction: History) -> Result<(), Error> {
        let mut draft = Draft::default();
        for change in step.changes {
            let (id, now) = self.present(change.target.clone());
            let is_unticked =
                if matches!(direction, History::Undid) { change.was_unticked } else { change.is_unticked };
            if change.keeps_value() {
                self.draft_tick(&mut draft, id, is_unticked);
                continue;
            }
            let Change { target, before, after, displaced, .. } = change;
            let was_drop = target.rules().same(&after, &target.source);
            let value = match (&direction, displaced) {
                // The step's value has been written since, and only an edit can take that back.
                (History::Undid, Some(_)) if !was_drop && now.rules().same(&now.source, &after) => {
                    target.source.clone()
                }
                (History::Undid, Some(displaced)) => {
                    draft.record.drop.extend(self.placements.key_of(id).filter(|_| !was_drop));
                    draft.record.put.push(*displaced);
                    continue;
                }
                (_, Some(displaced)) if was_drop && self.journal.ledger.edits.contains_key(&displaced.0) => {
                    draft.record.drop.push(displaced.0);
                    continue;
                }
                (History::Undid, None) => before,
                _ => after,
            };
            let value = now.value_for(&target, &value);
            self.draft_with_tick(&mut draft, id, now, value, is_unticked);
        }
        self.commit(lock, Record { history: Some(direction), ..draft.record })
    }

    /// A remembered site as it is now, or as it was if it cannot be found for certain.
    pub(crate) fn present(&self, target: Target) -> (Id, Target) {
        if let (Found::Certain(_), Some(place)) = self.locate(&target)
            && let Some(now) = self.target(&place).ok().filter(|now| now.admits(&target))
        {
            return (place.id(), now);
        }
        let is_same_site = |edit: &Edit| edit.target.anchor == target.anchor && edit.target.file == target.file;
        let edits = &self.journal.ledger.edits;
        let same_site = self.placements.made_at(target.id()).find(|key| edits.get(key).is_some_and(is_same_site));
        let id = same_site.and_then(|key| self.placements.get(*key)).map(|placement| placement.id);
        // An id that no entry has, so that the edit replaces nobody else's.
        (id.unwrap_or_else(|| target.id().next().next()), target)
    }

    fn editable(&self, id: Id) -> Result<Target, Error> {
        let edit = self.pending_edit(id).map(|(edit, _)| edit);
        let Some(place) =
            self.sources.place(id).filter(|place| edit.is_some() || self.knowledge.is_listed(place, id, &self.sources))
        else {
            return self
                .knowledge
                .retained
                .get(&id)
                .or(edit.map(|edit| &edit.target))
                .cloned()
                .ok_or_else(|| unknown(id));
        };
        let site = place.site();
        let mut target = self.target(place).map_err(|reason| {
            let at = format!("`{}` at {}:{}:{}", site.name, place.file.name, site.line, site.column);
            Error::Refused(format!("{at}: fix the literal in the source first: {reason}"))
        })?;
        if let Some(edit) = edit.filter(|edit| target.types.is_empty() && edit.target.kind == target.kind) {
            target.types.clone_from(&edit.target.types);
        }
        Ok(target)
    }

    /// Makes `value` the one in force at entry `id`: as an edit, unless the source says so already.
    pub(super) fn draft(&mut self, draft: &mut Draft, id: Id, target: Target, value: String) {
        self.draft_with_tick(draft, id, target, value, self.is_unticked(id));
    }

    fn draft_with_tick(&mut self, draft: &mut Draft, id: Id, target: Target, value: String, is_unticked: bool) {
        let key = self.placements.key_of(id);
        let old = self.pending_edit(id);
        let before = old.map_or(&*target.source, |(edit, placement)| placement.value(edit)).to_owned();
        // Tuning on at a likely site accepts it.
        let is_there = |placement: &Placement| placement.place.as_ref().and_then(Place::spot) == target.spot;
        let bridge = old.filter(|(_, placement)| !placement.is_certain && is_there(placement));
        let bridge = bridge.and_then(|(edit, placement)| accepted(edit, placement));
        let mut change = Change::new(target.clone(), before, value.clone());
        let is_edit = !target.rules().same(&value, &target.source);
        change.was_unticked = old.is_some() && self.is_unticked(id);
        change.is_unticked = is_edit && is_unticked;
        if let Some((key, (edit, placement))) = key.zip(old)
            && (edit.aside.is_some() || !matches!(placement.standing, Standing::Ready | Standing::Done))
        {
            // The bridge outlasts an undo, and would make the site certain.
            let doubt = edit.doubt.clone().or(bridge.as_ref().map(|_| CHANGED_AROUND.to_owned()));
            change.displaced = Some(Box::new((key, Edit { doubt, ..edit.clone() })));
        }
        draft.record.bridges.extend(bridge);
        draft.changes.extend(Some(change).filter(|change| !change.is_none()));
        draft.record.drop.extend(key);
        if is_edit {
            // A new key tells programs to end a bypass, even if the value is the same.
            draft.record.put.push((self.journal.new_key(), Edit { is_unticked, ..Edit::new(target, value) }));
        }
    }

    pub(super) fn draft_reset(&mut self, draft: &mut Draft, id: Id) {
        let Some((edit, placement)) = self.pending_edit(id) else { return };
        let is_placed =
            matches!(placement.standing, Standing::Ready | Standing::Done | Standing::Overtaken | Standing::Aside);
        let now = placement.place.as_ref().filter(|_| is_placed).and_then(|place| self.target(place).ok());
        let target = now.unwrap_or_else(|| edit.target.clone());
        let source = target.source.clone();
        self.draft(draft, id, target, source);
    }

    /// Takes the store's lock, and catches up with other writers.
    pub(super) fn begin(&mut self) -> Result<Lock, Error> {
        // A stored target says whether its item had a copy in any file. That cannot be found out later.
        self.scan_skipped_files();
        let lock = self.journal.lock();
        self.place_touched();
        lock
    }

    pub(super) fn commit_step(&mut self, lock: &Lock, draft: Draft, gesture: Option<&str>) -> Result<(), Error> {
        let step = Step { gesture: gesture.map(str::to_owned), changes: draft.changes };
        let history = Some(step).filter(|step| !step.changes.is_empty()).map(History::Did);
        self.commit(lock, Record { history, ..draft.record })
    }

    pub(super) fn commit(&mut self, lock: &Lock, record: Record) -> Result<(), Error> {
        self.journal.commit(lock, record)?;
        self.sweep_texts(lock);
        self.place_touched();
        Ok(())
    }

    pub(super) fn sweep_texts(&mut self, lock: &Lock) {
        if self.journal.texts.has_grown {
            let mut needed = self.journal.ledger.texts();
            needed.extend(self.preset_texts());
            needed.extend(self.note_texts());
            needed.extend(PackedTexts::load(&self.workspace().store_folder()).digests());
            self.journal.texts.sweep(lock, &needed);
        }
    }
}

/// What tells the history and running programs that an edit's likely site is the one that was tuned.
pub(super) fn accepted(edit: &Edit, placement: &Placement) -> Option<Bridge> {
    let place =
        placement.place.as_ref().filter(|place| !placement.is_certain && place.file.name == edit.target.file)?;
    let (from, to) = (edit.target.spot.clone()?, place.spot()?);
    Some(Bridge {
        file: place.file.name.clone(),
        time: micros(std::time::SystemTime::now()),
        crossing: Crossing::Accepted { from: from.offset, to: to.offset },
        from: from.text,
        to: to.text,
    })
}

pub(super) fn unknown(id: Id) -> Error {
    Error::Unknown(format!("no value has the id {id}"))
}
