//! Passes the project's changes on to the program and to the panels.

use std::path::PathBuf;
use std::sync::Arc;

use tune_host::project::{Entry, State};
use tune_source::Id;

use super::Session;
use crate::live::board::{Batch, board};
use crate::live::plot;

impl Session {
    pub fn publish(&mut self) {
        let has_changes = self.publish_changes();
        self.open_editor();
        if !has_changes {
            return;
        }
        // A store that cannot be written is reported at the next edit, and nothing is lost meanwhile.
        for target in self.project.settle().unwrap_or_default() {
            let advice = "the panel or `cargo tune accept` brings it back";
            self.messages.push(format!("{}: the saved literal sets its edit aside; {advice}", target.describe()));
        }
        self.publish_changes();
    }

    /// Says whether there were any.
    pub(super) fn publish_changes(&mut self) -> bool {
        let arrivals = board().arrivals.clone();
        let taken = arrivals.len();
        self.has_unsaved_types |= taken > 0;
        let mut batch = Batch::default();
        let heard = self.hear_of_files();
        let files = self.publish_files(&mut batch);
        let mut affected = self.bindings.affected_by(&files);
        affected.extend(arrivals.into_iter().map(|arrival| self.bindings.add(arrival)));
        let mut ids = std::mem::take(&mut self.inspection.changed);
        if !affected.is_empty() {
            let (followed, messages) =
                self.bindings.follow(affected, &mut self.project, self.at_start.as_deref().unwrap_or(&[]));
            ids.extend(followed);
            self.messages.extend(messages);
            self.has_unsaved_types = true;
        }
        ids.extend(self.project.take_changed().into_iter().chain(heard));
        if ids.is_empty() && taken == 0 && batch.view.documents.is_empty() {
            return false;
        }
        self.end_outlived_bypasses();
        for &id in &ids {
            self.publish_value(id, &mut batch);
        }
        self.publish_data(&ids, &files, &mut batch);
        if !batch.names.is_empty() || !batch.reloads.is_empty() {
            plot::mark_edit();
        }
        board().submit(batch, taken);
        self.feed.values_changed(ids);
        true
    }

    /// Gives the real paths of the files that changed.
    fn publish_files(&mut self, batch: &mut Batch) -> Vec<PathBuf> {
        let changed = self.project.take_changed_files();
        for real in &changed {
            let file = self.project.file_at(real).map(|file| (file.name.clone(), file.document.clone()));
            batch.view.documents.insert(real.clone(), file.unwrap_or_default());
        }
        changed
    }

    fn publish_value(&mut self, id: Id, batch: &mut Batch) {
        let is_idle = self.bindings.of(id).is_empty() && !self.project.has_edit(id);
        let entry = if is_idle { None } else { self.project.entry(id) };
        let is_hidden = self.inspection.hides_edit(id);
        let edit = entry.as_ref().filter(|entry| entry.state == State::Edited && !is_hidden).map(|entry| &entry.value);
        if edit != self.in_force.get(&id) {
            match edit {
                Some(edit) => self.in_force.insert(id, edit.clone()),
                None => self.in_force.remove(&id),
            };
            batch.view.edits.insert(id, edit.cloned());
        }
        let Some(entry) = entry else {
            self.complaints.remove(&id);
            return;
        };
        self.complain(&entry);
        for index in self.bindings.of(id).to_vec() {
            let binding = &mut self.bindings.all[index];
            let value = match (&entry.place, &entry.note) {
                (Some(_), Some(_)) if entry.state != State::Source => continue,
                (Some(_), Some(_)) => binding.last_source(),
                _ if is_hidden => &entry.target.source,
                _ => &entry.value,
            };
            let bits = binding.arrival.bits(value);
            binding.value = value.to_owned();
            batch.set(binding.arrival.slot, bits);
            if std::mem::replace(&mut binding.bits, bits) != bits {
                let row = entry.place.as_ref().and_then(|place| place.site().row.as_ref()).map(|row| row.name.clone());
                batch.names.extend(
                    [entry.target.name.clone()]
                        .into_iter()
                        .chain(row)
                        .chain(entry.target.options.group.as_deref().map(Arc::from)),
                );
            }
        }
    }

    /// Says, once, why a literal or an edit is not in force.
    fn complain(&mut self, entry: &Entry) {
        let is_running = !self.bindings.of(entry.id).is_empty() && entry.place.is_some();
        let complaint = match (&entry.note, &entry.state) {
            (Some(note), _) if is_running => format!("{note}; it keeps its last value"),
            (_, State::Conflict(conflict)) if is_running && !conflict.forceable => {
                format!("its edit is not used: {}", conflict.reason)
            }
            _ => return drop(self.complaints.remove(&entry.id)),
        };
        if self.complaints.get(&entry.id) != Some(&complaint) {
            self.messages.push(format!("`{}` at {}: {complaint}", entry.target.name, entry.location()));
            self.complaints.insert(entry.id, complaint);
        }
    }
}
