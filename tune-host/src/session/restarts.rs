//! What the session is told of builds, starts and crashes. None of it matters to a host that started no program.

use super::launch::Launch;
use super::moment::Moment;
use super::state::Session;
use crate::Project;
use crate::api::events::Activity;
use crate::restartable::{Build, Crash};

impl Session {
    pub fn note_build(&mut self, build: Build) {
        // The build has written down which literals it made live.
        self.project.list_auto(build.is_auto);
        self.project.poll();
        match &mut self.launch {
            // A page was reloaded with the same module. Files saved since would be missing from a new moment.
            Some(launch) if launch.built.time == build.began => {}
            Some(launch) => launch.built = Moment::at(build.began, build.edits, &self.project),
            None => self.launch = Some(Launch::new(build, &self.project)),
        }
        self.feed.all_changed();
    }

    pub fn note_failed_build(&mut self, error: String) {
        self.change_launch(|launch, _| {
            launch.build_error = Some(error);
            launch.activity = Activity::Idle;
        });
    }

    pub fn note_start(&mut self) {
        let Some(launch) = &mut self.launch else { return };
        let before = std::mem::replace(&mut launch.started, Moment::now(&self.project));
        launch.crash = None;
        launch.expects_program = true;
        self.feed.values_changed(before.changed_values(&self.project).iter().map(|entry| entry.id));
    }

    pub fn note_crash(&mut self, crash: Crash) {
        self.change_launch(|launch, _| launch.crash = Some(crash));
    }

    pub fn set_activity(&mut self, activity: Activity) {
        self.change_launch(|launch, _| {
            launch.activity = activity;
            launch.build_error = None;
        });
    }

    pub fn restart_on_save(&mut self, on: bool) {
        self.change_launch(|launch, project| launch.restart_on_save(on, project));
    }

    pub fn note_hidden_panel(&mut self, is_there: bool) {
        self.change_launch(|launch, _| launch.note_hidden_panel(is_there));
    }

    pub fn has_panel(&mut self) -> bool {
        self.feed.is_watched() || self.launch.as_ref().is_some_and(Launch::has_hidden_panel)
    }

    pub fn needs_build(&self) -> bool {
        self.launch.as_ref().is_some_and(|launch| launch.needs_build(&self.project))
    }

    pub fn take_save(&mut self) -> bool {
        self.launch.as_mut().is_some_and(|launch| launch.take_save(&self.project))
    }

    /// Whether a new start would change anything.
    pub fn awaits_start(&mut self) -> bool {
        let (_, rows) = self.feed_and_rows();
        let Some(launch) = rows.launch else { return false };
        let changed = launch.started.changed_values(rows.project);
        launch.crash.is_some() || changed.iter().any(|entry| rows.is_waiting(entry, rows.effect_of(entry)))
    }

    fn change_launch(&mut self, change: impl FnOnce(&mut Launch, &Project)) {
        if let Some(launch) = &mut self.launch {
            change(launch, &self.project);
            self.feed.status_changed();
        }
    }
}
