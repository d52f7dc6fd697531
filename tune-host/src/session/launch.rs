//! The program that this host can restart: what it was built and started with, and how it fares.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use super::moment::Moment;
use crate::Project;
use crate::api::events::{Activity, Restart};
use crate::restartable::{Build, Crash};

/// A browser lets a hidden tab run its timers only once a minute.
const HIDDEN_PANEL_LASTS: Duration = Duration::from_secs(90);

pub struct Launch {
    pub built: Moment,
    pub started: Moment,
    pub activity: Activity,
    pub build_error: Option<String>,
    pub crash: Option<Crash>,
    /// Set from a restart until its program joins.
    pub expects_program: bool,
    /// While a save restarts the program, a hash of the saves that were seen.
    saves: Option<u64>,
    hidden_panel_until: Option<Instant>,
}

impl Launch {
    pub fn new(build: Build, project: &Project) -> Self {
        Self {
            built: Moment::at(build.began, build.edits, project),
            started: Moment::now(project),
            activity: Activity::Idle,
            build_error: None,
            crash: None,
            expects_program: false,
            saves: None,
            hidden_panel_until: None,
        }
    }

    pub fn needs_build(&self, project: &Project) -> bool {
        self.built.has_code_changed(project) || self.built.changed_values(project).iter().any(|entry| entry.is_fixed)
    }

    pub fn restart_on_save(&mut self, on: bool, project: &Project) {
        self.saves = on.then(|| hash_of_saves(project));
    }

    /// Whether a save is to restart the program, and there has been one since the last call.
    pub fn take_save(&mut self, project: &Project) -> bool {
        let Some(seen) = self.saves else { return false };
        self.saves = Some(hash_of_saves(project));
        self.saves != Some(seen)
    }

    pub fn note_hidden_panel(&mut self, is_there: bool) {
        self.hidden_panel_until = is_there.then(|| Instant::now() + HIDDEN_PANEL_LASTS);
    }

    pub fn has_hidden_panel(&self) -> bool {
        self.hidden_panel_until.is_some_and(|until| Instant::now() < until)
    }

    pub fn status(&self, project: &Project) -> Restart<'_> {
        Restart {
            activity: self.activity,
            code_changed: self.built.has_code_changed(project),
            on_save: self.saves.is_some(),
            build_error: self.build_error.as_deref(),
            crash: self.crash.as_ref(),
        }
    }
}

fn hash_of_saves(project: &Project) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in project.files().filter(|file| file.name.ends_with(".rs")) {
        (&file.name, file.modified()).hash(&mut hasher);
    }
    hasher.finish()
}
