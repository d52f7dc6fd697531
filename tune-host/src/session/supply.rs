//! Decides which value each of a program's sites is to have, and sends it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tune_agent::message::{Down, Overlay, Update};
use tune_source::{Format, Id, Position, build_key};

use super::program::Program;
use super::turns::Turns;
use crate::Project;
use crate::project::{Entry, Place, SourceFile, State};
use crate::store::micros;

impl Program {
    /// Gives the sites that were read at an entry its value. `is_hidden` asks for the source's.
    pub fn send_bound(&mut self, entry: &Entry, is_hidden: bool) {
        for binding in self.bindings.of(entry.id) {
            let value = match (&entry.place, &entry.note) {
                (Some(_), Some(_)) if entry.state != State::Source => continue,
                (Some(_), Some(_)) => binding.last_source(),
                _ if is_hidden => &entry.target.source,
                _ => &entry.value,
            };
            let changed = Some(value).filter(|value| !binding.site.same(value, &binding.site.value));
            self.settings.set(binding.site.key, changed, &entry.target.name, entry.place.as_ref());
        }
    }

    /// Gives their values to sites that have not been read, so that a first read has them: those
    /// with these `edited` ids, and those of the `saved` files.
    pub fn send_unread(
        &mut self,
        project: &Project,
        in_force: &HashMap<Id, String>,
        edited: impl Iterator<Item = Id>,
        saved: &[PathBuf],
    ) {
        let mut turns = Turns::new(self.is_auto);
        let mut changed: HashSet<&Path> = saved.iter().map(PathBuf::as_path).collect();
        for id in edited {
            let Some(place) = project.place(id).filter(|_| self.bindings.of(id).next().is_none()) else { continue };
            let first = self.first_version(&place.file);
            if Arc::ptr_eq(&first.document, &place.file.document) {
                self.send_one(&Place { file: first, index: place.index }, place, project, in_force);
            } else {
                changed.insert(&place.file.real);
            }
        }
        for file in changed.into_iter().filter_map(|real| project.file_at(real)) {
            if self.is_newer(file) || !Arc::ptr_eq(&self.first_version(file).document, &file.document) {
                self.send_file(file, project, &mut turns, in_force);
            }
        }
    }

    /// Gives their values to the sites of each file that was saved since the build, so that a first read has them.
    pub fn send_newer_files(&mut self, project: &Project, in_force: &HashMap<Id, String>) {
        let (mut turns, built) = (Turns::new(self.is_auto), self.built);
        for file in project.files().filter(|file| micros(file.modified()) > built) {
            self.send_file(file, project, &mut turns, in_force);
        }
    }

    /// The version of a file that is closest to the one that was compiled.
    pub(super) fn first_version(&self, file: &Arc<SourceFile>) -> Arc<SourceFile> {
        self.start.files.get(&file.name).filter(|first| first.is_scanned()).unwrap_or(file).clone()
    }

    pub(super) fn is_newer(&self, file: &SourceFile) -> bool {
        micros(file.modified()) > self.built
    }

    fn send_file(
        &mut self,
        file: &Arc<SourceFile>,
        project: &Project,
        turns: &mut Turns,
        in_force: &HashMap<Id, String>,
    ) {
        for first in self.first_version(file).places().take_while(|_| file.document.format == Format::Rust) {
            if let Some(now) = turns.follow(&first, file, project) {
                self.send_one(&first, &now, project, in_force);
            }
        }
    }

    fn send_one(&mut self, first: &Place, now: &Place, project: &Project, in_force: &HashMap<Id, String>) {
        let site = first.site();
        let may_be_live = self.is_auto || site.wrapper.is_some() || site.position == Position::Macro;
        // Most names are those of constants, which have no slot.
        let has_no_slot =
            site.is_name() && site.wrapper.is_none() && project.entry(now.id()).is_none() && !project.is_auto(first);
        if !may_be_live || has_no_slot || first.file.document.format != Format::Rust || site.is_in_shader() {
            return;
        }
        let is_listed = || site.is_wrapped() || project.is_auto(now) || project.entry(now.id()).is_some();
        if self.link.is_page && !is_listed() {
            // It is source like any other.
            return;
        }
        let work_out = || build_key(Some(project.workspace().root()), &first.file.real, site);
        let key = first.packed().map_or_else(work_out, |packed| packed.key);
        if !self.bindings.has_key(key) {
            let compiled = (!self.is_newer(&first.file)).then(|| first.spelling());
            self.send_value(key, now, compiled, project, in_force);
        }
    }

    /// `compiled` is the literal that the program has, if that is known.
    fn send_value(
        &mut self,
        key: u64,
        now: &Place,
        compiled: Option<&str>,
        project: &Project,
        in_force: &HashMap<Id, String>,
    ) {
        let name = &now.site().name;
        if let Some(edit) = in_force.get(&now.id()) {
            self.settings.set(key, Some(edit), name, Some(now));
        } else if compiled == Some(now.spelling()) {
            self.settings.set(key, None, name, Some(now));
        } else if let Ok(target) = project.unmovable_target(now) {
            self.settings.set(key, Some(&target.source), name, Some(now));
        }
    }

    /// Sends all that is to land together. Says whether that changes a site that was read.
    pub fn send_update(&mut self, overlays: Vec<Overlay>, is_whole: bool) -> bool {
        let values = self.settings.take_unsent();
        let is_noticed = values.iter().any(|setting| self.bindings.has_key(setting.key));
        if is_whole || !values.is_empty() || !overlays.is_empty() {
            self.link.send(Down::Update { update: Update { is_whole, values, overlays } });
        }
        is_noticed
    }
}
