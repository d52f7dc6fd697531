//! Passes the project's changes on to the programs and to the panels.

use std::collections::HashSet;

use tune_source::{Id, Type};

use super::shaders;
use super::state::Session;
use crate::project::{Entry, State};

impl Session {
    pub fn publish(&mut self) {
        if self.publish_changes() {
            // A store that cannot be written is reported at the next edit, and nothing is lost meanwhile.
            for target in self.project.settle().unwrap_or_default() {
                let advice = "the panel or `cargo tune accept` brings it back";
                self.notices
                    .unsaid
                    .push(format!("{}: the saved literal sets its edit aside; {advice}", target.describe()));
            }
            self.publish_changes();
        }
        self.open_editor();
        self.publish_reads();
        self.notices.deliver(&self.programs, true);
    }

    /// Says whether there were any.
    pub(super) fn publish_changes(&mut self) -> bool {
        let files = self.project.take_changed_files();
        self.inspection.saves += u64::from(!files.is_empty());
        let mut followed = HashSet::new();
        for program in &mut self.programs {
            followed.extend(program.follow_source(&files, &mut self.project));
        }
        self.has_unsaved_types |= !followed.is_empty();
        // A value that a program has just read may not have been listed before.
        if !files.is_empty() || !followed.is_empty() {
            self.notes = None;
        }
        followed.iter().for_each(|&id| self.tell_project(id));
        self.project.place_touched();

        let mut ids = std::mem::take(&mut self.changed);
        ids.extend(followed.into_iter().chain(self.project.take_changed()));
        self.notices.unsaid.extend(self.project.judge_shaders(ids.iter().copied()).err().map(|it| it.to_string()));
        ids.extend(self.project.take_changed());
        for program in &mut self.programs {
            ids.extend(program.follow_shaders(&self.project, &self.in_force));
        }
        if self.inspection.take_changed(&mut ids, &self.project) {
            self.feed.status_changed();
        }
        if ids.is_empty() && files.is_empty() {
            return false;
        }
        let mut edited: HashSet<Id> = ids.iter().copied().filter(|&id| self.publish_value(id)).collect();
        let with_shaders = shaders::changed_files(&edited, &files, &self.project);
        for id in with_shaders
            .iter()
            .flat_map(|file| shaders::no_longer_good(file, &self.project, &self.in_force))
            .collect::<Vec<_>>()
        {
            self.in_force.remove(&id);
            edited.insert(id);
            ids.insert(id);
        }
        let overlays = self.data.publish(&ids, &edited, &files, &self.project, &self.in_force);
        let mut has_changed_a_value = !overlays.is_empty();
        for program in &mut self.programs {
            for file in &with_shaders {
                program.send_shaders(file, &edited, &self.project, &self.in_force);
                let assets = program.assets.iter_mut().filter(|asset| asset.real == file.real);
                assets.for_each(|asset| asset.send(&program.link, &self.project, &self.in_force));
            }
            program.send_unread(&self.project, &self.in_force, edited.iter().copied(), &files);
            has_changed_a_value |= program.send_update(overlays.clone(), false);
        }
        // A program that starts is sent its values too, which is no edit.
        if has_changed_a_value && !(edited.is_empty() && files.is_empty()) {
            self.feed.mark_edit();
        }
        self.feed.values_changed(ids);
        true
    }

    /// Tells the project what the programs have compiled at a site.
    pub(super) fn tell_project(&mut self, id: Id) {
        let bindings = || self.programs.iter().flat_map(|program| program.bindings.of(id));
        let mut types: Vec<Type> = bindings().map(|binding| binding.site.ty).collect();
        types.sort_unstable();
        types.dedup();
        let variants = bindings().next().into_iter().flat_map(|binding| &binding.site.variants);
        self.project.learn_variants(id, &variants.map(String::as_str).collect::<Vec<_>>());
        self.project.learn(id, types);
        let lost = bindings().find_map(|binding| binding.last_seen_if_lost());
        self.project.retain(id, lost.and_then(|place| self.project.unmovable_target(place).ok()));
        self.changed.insert(id);
    }

    /// Says whether the edit in force at this value has changed.
    fn publish_value(&mut self, id: Id) -> bool {
        let is_running = self.programs.iter().any(|program| program.bindings.of(id).next().is_some());
        let entry = (is_running || self.project.has_edit(id)).then(|| self.project.entry(id)).flatten();
        let is_hidden = self.inspection.hides_edit(id);
        self.notices.complain(id, entry.as_ref().filter(|_| is_running));
        if let Some(entry) = &entry {
            self.programs.iter_mut().for_each(|program| program.send_bound(entry, is_hidden));
        }
        // The last value that compiled stays in force, so that the game keeps its picture.
        if entry.as_ref().is_some_and(Entry::has_rejected_shader_edit) && !is_hidden {
            return false;
        }
        let edit = entry.filter(|entry| entry.state == State::Edited && !is_hidden).map(|entry| entry.value);
        let old = match &edit {
            Some(edit) => self.in_force.insert(id, edit.clone()),
            None => self.in_force.remove(&id),
        };
        old != edit
    }

    /// Passes a call of `edit_text` on to the panels.
    fn open_editor(&mut self) {
        for program in &mut self.programs {
            let Some(source) = program.to_edit.take() else { continue };
            let ids = program.ids_of(&HashSet::from([source]), &self.project);
            let Some(entry) = self.project.entries_of(ids).pop() else { continue };
            self.inspection.open_editor(entry.id);
            self.feed.status_changed();
            if !self.feed.is_watched() {
                program.link.say(&format!("`{}` is ready to edit; switch to the panel", entry.target.name));
            }
        }
    }
}
