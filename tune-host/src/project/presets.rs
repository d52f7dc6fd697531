//! Saves the pending edits as a preset, and makes a preset's values the pending edits.

use std::collections::HashSet;
use std::path::PathBuf;

use tune_source::{Digest, Found};

use super::editing::Draft;
use super::placements::Standing;
use super::{Entry, Project, State};
use crate::Error;
use crate::sources::Scrutiny;
use crate::store::{Edit, Lock};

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
        self.presets.all().map(|(name, edits)| (name, edits.as_ref().map(Vec::len)))
    }

    /// The versions of files that presets were saved against.
    pub(super) fn preset_texts(&mut self) -> Vec<Digest> {
        self.presets.refresh();
        let edits = self.presets.all().flat_map(|(_, edits)| edits).flatten();
        edits.filter_map(|edit| Some(edit.target.spot.as_ref()?.text.digest())).collect()
    }

    /// The preset that loading would change nothing about. Of several, it is the one that was last chosen.
    pub fn current_preset(&self) -> Option<&str> {
        let standings = self.placements.all().map(|(_, placement)| &placement.standing);
        let pending = standings.filter(|standing| !matches!(standing, Standing::Done | Standing::Aside)).count();
        let is_current = |edits: &Vec<Edit>| {
            let entry = |edit: &Edit| match self.locate(&edit.target) {
                (Found::Certain(_), Some(place)) => {
                    self.entry(place.id()).filter(|entry| entry.target.rules().same(&entry.value, &edit.value))
                }
                _ => None,
            };
            let edited = |count, edit| Some(count + usize::from(entry(edit)?.state == State::Edited));
            edits.len() >= pending && edits.iter().try_fold(0, edited) == Some(pending)
        };
        let equal = self.presets.all().filter(|(_, edits)| edits.as_ref().is_ok_and(is_current));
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
        self.journal.texts.keep(&lock, spots.map(|spot| &mut spot.text))?;
        self.presets.save(&name, &edits)?;
        self.choose_preset(&lock, &name);
        Ok((name, edits.len()))
    }

    /// Replaces the pending edits with a preset's, as one step of the history. Gives the values
    /// that could not be placed, which stay as conflicts.
    pub fn load_preset(&mut self, name: &str) -> Result<Vec<Entry>, Error> {
        let name = self.presets.stored_name(name)?;
        let edits = self.presets.load(&name)?;
        let lock = self.begin()?;
        self.choose_preset(&lock, &name);
        edits.iter().for_each(|edit| self.sources.formats.expect(&edit.target));
        for edit in &edits {
            self.load_edited(&edit.target.file, Scrutiny::Stamp);
        }
        self.place_touched();
        let mut draft = Draft::default();
        let mut set = HashSet::new();
        for edit in edits {
            let (id, target) = self.present(edit.target);
            let value = target.rules().check(&edit.value).unwrap_or(edit.value);
            if set.insert(id) {
                self.draft(&mut draft, id, target, value);
            }
        }
        let others: Vec<_> = self.placements.ids().filter(|id| !set.contains(id)).collect();
        for id in others {
            self.draft_reset(&mut draft, id);
        }
        self.commit_step(&lock, draft, None)?;
        Ok(self.pending().into_iter().filter(|entry| matches!(entry.state, State::Conflict(_))).collect())
    }

    /// Deletes a preset's file.
    pub fn delete_preset(&mut self, name: &str) -> Result<(), Error> {
        self.presets.delete(name)
    }
}
