//! Saves the pending edits as a preset, and makes a preset's values the pending edits.

use std::collections::HashSet;
use std::path::PathBuf;

use tune_source::{Digest, Found, Id};

use super::editing::Draft;
use super::foreign::Arrival;
use super::placements::Standing;
use super::{Entry, Project, State};
use crate::Error;
use crate::presets::{self, Preset};
use crate::store::{Edit, Lock};

/// What came of loading a preset.
#[derive(Debug)]
pub struct LoadedPreset {
    /// The values that could not be placed. They stay as conflicts.
    pub conflicts: Vec<Entry>,
    /// The names and places of those that a foreign file may not set.
    pub refused: Vec<String>,
    /// The new preset that has the edits which a foreign file has replaced.
    pub kept: Option<String>,
    /// What its maker has to say.
    pub note: Option<String>,
}

impl Project {
    /// Where presets are kept.
    pub fn presets_folder(&self) -> PathBuf {
        self.presets.folder.clone()
    }

    /// Looks for presets that are new, changed or gone.
    pub fn refresh_presets(&mut self) {
        // Their values may have moved.
        self.scan_skipped_files();
        self.presets.refresh();
    }

    /// The name of each preset, with how many values it has or why it cannot be read.
    pub fn presets(&self) -> impl Iterator<Item = (&str, Result<usize, &Error>)> {
        self.presets.all().map(|(name, preset)| (name, preset.as_ref().map(|preset| preset.edits.len())))
    }

    /// The versions of files that presets were saved against.
    pub(super) fn preset_texts(&mut self) -> Vec<Digest> {
        self.presets.refresh();
        let edits = self.presets.all().flat_map(|(_, preset)| preset).flat_map(|preset| &preset.edits);
        edits.filter_map(|edit| Some(edit.target.spot.as_ref()?.text.digest())).collect()
    }

    /// The preset that loading would change nothing about. Of several, it is the one that was last chosen.
    pub fn current_preset(&self) -> Option<&str> {
        let standings = self.placements.all().map(|(_, placement)| &placement.standing);
        let pending = standings.filter(|standing| !matches!(standing, Standing::Done | Standing::Aside)).count();
        let is_current = |Preset { edits, .. }: &Preset| {
            let entry = |edit: &Edit| match self.locate(&edit.target) {
                (Found::Certain(_), Some(place)) => {
                    self.entry(place.id()).filter(|entry| entry.target.rules().same(&entry.value, &edit.value))
                }
                _ => None,
            };
            let edited = |count, edit| Some(count + usize::from(entry(edit)?.state == State::Edited));
            edits.len() >= pending && edits.iter().try_fold(0, edited) == Some(pending)
        };
        let equal = self.presets.all().filter(|(_, preset)| preset.as_ref().is_ok_and(is_current));
        let names: Vec<&str> = equal.map(|(name, _)| name).collect();
        let chosen = (names.len() > 1).then(|| std::fs::read_to_string(self.chosen_preset_path()).ok()).flatten();
        names.iter().find(|name| chosen.as_deref() == Some(name)).or(names.first()).copied()
    }

    /// The file that names the preset which was last saved or loaded.
    fn chosen_preset_path(&self) -> PathBuf {
        self.workspace().store_folder().join("preset")
    }

    fn choose_preset(&self, _: &Lock, name: &str) {
        // It only tells equal presets apart.
        let _ = std::fs::write(self.chosen_preset_path(), name);
    }

    /// Saves the pending edits under a name. Gives that as its file has it, and how many edits there are.
    pub fn save_preset(&mut self, name: &str) -> Result<(String, usize), Error> {
        let name = self.presets.stored_name(name)?;
        let lock = self.begin()?;
        let preset = self.pending_preset(&lock)?;
        self.presets.save(&name, &preset)?;
        self.choose_preset(&lock, &name);
        Ok((name, preset.edits.len()))
    }

    /// The pending edits. The texts that they name are kept.
    pub(super) fn pending_preset(&mut self, lock: &Lock) -> Result<Preset, Error> {
        let edits = self.pending().into_iter().filter_map(|entry| {
            let (edit, placement) = self.pending_edit(entry.id).filter(|(_, it)| it.standing != Standing::Aside)?;
            let now = placement
                .place
                .as_ref()
                .filter(|_| placement.standing == Standing::Ready)
                .and_then(|place| self.target(place).ok());
            Some(Edit::new(now.unwrap_or_else(|| edit.target.clone()), placement.value(edit).to_owned()))
        });
        let mut edits: Vec<Edit> = edits.collect();
        let spots = edits.iter_mut().filter_map(|edit| edit.target.spot.as_mut());
        self.journal.texts.keep(lock, spots.map(|spot| &mut spot.text))?;
        let from = self.workspace().pack().map(|pack| format!("a pack of {}", pack.program));
        Ok(Preset { from, note: None, edits })
    }

    /// Replaces the pending edits with a preset's, as one step of the history.
    pub fn load_preset(&mut self, name: &str) -> Result<LoadedPreset, Error> {
        let (name, preset) = self.presets.load(name)?;
        let lock = self.begin()?;
        let (is_foreign, note) = (preset.from.is_some(), preset.note.clone());
        let kept = match is_foreign && self.workspace().pack().is_none() {
            true => self.keep_pending(&lock, &name)?,
            false => None,
        };
        self.choose_preset(&lock, &name);
        let (arrivals, refused) = self.admit(preset);
        let mut draft = Draft::default();
        let mut set = HashSet::new();
        for Arrival { id, target, value, is_conflict, rival } in arrivals.into_iter().filter(|it| set.insert(it.id)) {
            let known = draft.record.put.len();
            self.draft(&mut draft, id, target, value);
            // Whatever becomes of the source, only the user may put it in force.
            for (_, edit) in draft.record.put[known..].iter_mut().filter(|_| is_foreign && is_conflict) {
                edit.doubt = Some(match &rival {
                    Some(rival) => format!("its file also sets it to {rival:?}"),
                    None => "it was a conflict when its file was loaded".to_owned(),
                });
            }
        }
        let others: Vec<_> = self.placements.ids().filter(|id| !set.contains(id)).collect();
        for id in others {
            self.draft_reset(&mut draft, id);
        }
        self.commit_step(&lock, draft, None)?;
        let conflicts = self.pending().into_iter().filter(|entry| matches!(entry.state, State::Conflict(_))).collect();
        Ok(LoadedPreset { conflicts, refused, kept, note })
    }

    /// Where a preset's values go, and the names of those that it may not set.
    pub(super) fn admit(&mut self, preset: Preset) -> (Vec<Arrival>, Vec<String>) {
        match preset.from {
            Some(_) => self.admit_foreign(preset.edits),
            None => (self.admit_own(preset.edits), Vec::new()),
        }
    }

    /// Saves the pending edits that the preset `name` is about to replace, unless some preset has them all.
    fn keep_pending(&mut self, lock: &Lock, name: &str) -> Result<Option<String>, Error> {
        let pending = self.pending_preset(lock)?;
        let placed = |preset: &Preset| -> HashSet<(Id, String)> {
            preset.edits.iter().map(|edit| (self.present(edit.target.clone()).0, edit.value.clone())).collect()
        };
        let at_risk = placed(&pending);
        if at_risk.is_empty() || self.presets.all().flat_map(|(_, it)| it).any(|it| at_risk.is_subset(&placed(it))) {
            return Ok(None);
        }
        self.presets.add(&presets::name_like(&format!("before {name}")), &pending).map(Some)
    }

    /// Deletes a preset's file.
    pub fn delete_preset(&mut self, name: &str) -> Result<(), Error> {
        self.presets.delete(name)
    }
}
