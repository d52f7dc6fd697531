//! What the session is told of builds, starts and crashes. Each program is named by the key of its offer.

use std::collections::HashSet;
use std::sync::Arc;

use tune_source::Id;

use super::launch::{Handle, Launch};
use super::state::Session;
use crate::api::events::Activity;
use crate::project::Entry;
use crate::restartable::{Build, Changes, Crash, Offer, Restartable};

impl Session {
    pub fn add_launch(&mut self, offer: Offer, control: Arc<dyn Restartable>) {
        self.take_in_lists(&offer.build);
        self.launches.all.push(Launch::new(offer, control, &self.project));
    }

    pub fn remove_launch(&mut self, key: &str) {
        self.launches.all.retain(|launch| launch.handle.key != key);
        self.launches.build_error = None;
        self.feed.all_changed();
    }

    pub fn restartables(&self) -> Vec<Handle> {
        self.launches.all.iter().map(|launch| launch.handle.clone()).collect()
    }

    pub fn note_build(&mut self, key: &str, build: Build) {
        self.take_in_lists(&build);
        if let Some(launch) = self.launches.get_mut(key) {
            launch.note_build(build, &self.project);
        }
    }

    /// A build writes down which literals it made live.
    fn take_in_lists(&mut self, build: &Build) {
        self.project.list_auto(build.is_auto || self.programs.iter().any(|program| program.is_auto));
        self.project.poll();
        self.notes = None;
        self.feed.all_changed();
    }

    pub fn note_failed_build(&mut self, key: &str, error: String) {
        self.set_activity(Activity::Idle);
        self.launches.build_error = Some(error);
        if let Some(launch) = self.launches.all.iter().find(|launch| launch.handle.key == key) {
            let is_compiled_in = |entry: &Entry| entry.is_fixed && launch.was_built_without(entry);
            self.launches.suspects.gather(&launch.built, &self.project, is_compiled_in);
        }
    }

    /// Comes before a program is ended for a restart. Unless it has failed, what it has read has run.
    pub fn note_ending(&mut self, key: &str) {
        let (_, rows) = self.feed_and_rows();
        let Some(launch) = rows.launches.get(key).filter(|launch| launch.crash.is_none()) else { return };
        let mut ran = launch.started.clone();
        for entry in launch.started.changed_values(rows.project).iter().filter(|entry| rows.has_run(launch, entry)) {
            ran.take_value(entry);
        }
        if let Some(launch) = self.launches.get_mut(key) {
            launch.ran = ran;
        }
    }

    pub fn note_start(&mut self, key: &str) {
        let Some(launch) = self.launches.get_mut(key) else { return };
        let before = launch.note_start(&self.project);
        self.feed.values_changed(before.changed_values(&self.project).iter().map(|entry| entry.id));
        self.launches.suspects.forget_if_all_on(&self.project);
    }

    pub fn note_crash(&mut self, key: &str, crash: Crash) {
        if let Some(launch) = self.launches.all.iter_mut().find(|launch| launch.handle.key == key) {
            launch.note_crash(crash, &self.project);
            self.launches.suspects.forget_those_on(&self.project);
            self.launches.suspects.gather(&launch.ran, &self.project, |_| true);
            self.feed.status_changed();
        }
    }

    /// Gives the values to set, and those of them to untick.
    pub fn switch_suspects(&mut self, ids: &[Id], on: bool) -> (Vec<(Id, String)>, HashSet<Id>) {
        self.launches.suspects.switch(ids, on, &self.project)
    }

    pub fn forget_suspects(&mut self) {
        self.launches.suspects.forget();
        self.feed.status_changed();
    }

    pub fn set_activity(&mut self, activity: Activity) {
        (self.launches.activity, self.launches.build_error) = (activity, None);
        self.feed.status_changed();
    }

    pub fn restart_on_save(&mut self, on: bool) {
        self.launches.restart_on_save(on, &self.project);
        self.feed.status_changed();
    }

    pub fn note_hidden_panel(&mut self, is_there: bool) {
        self.launches.note_hidden_panel(is_there);
    }

    pub fn has_panel(&mut self) -> bool {
        self.feed.is_watched() || self.launches.has_hidden_panel()
    }

    pub fn needs_build(&self, key: &str, changes: &Changes) -> bool {
        self.launches.get(key).is_some_and(|launch| launch.needs_build(changes, &self.project))
    }

    pub fn take_save(&mut self) -> bool {
        self.launches.take_save(&self.project)
    }

    /// Whether a new start would change anything. With `at_start_only`, anything that nothing else could.
    pub fn awaits_start(&mut self, key: &str, at_start_only: bool) -> bool {
        let (_, rows) = self.feed_and_rows();
        let Some(launch) = rows.launches.get(key) else { return false };
        let changed = launch.started.changed_values(rows.project);
        launch.crash.is_some()
            || launch.has_new_build()
            || changed.iter().any(|entry| rows.waits_for(launch, entry, at_start_only))
    }
}
