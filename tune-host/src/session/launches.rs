//! All the programs that this host can restart, and what their restarts have in common.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use super::launch::Launch;
use super::suspects::Suspects;
use crate::Project;
use crate::api::events::{Activity, Restart};

/// A browser lets a hidden tab run its timers only once a minute.
const HIDDEN_PANEL_LASTS: Duration = Duration::from_secs(90);

#[derive(Default)]
pub struct Launches {
    /// In the order in which they were offered, so that a server which was started first is restarted first.
    pub all: Vec<Launch>,
    pub activity: Activity,
    pub build_error: Option<String>,
    pub suspects: Suspects,
    /// While a save restarts programs, a hash of the saves that were seen.
    saves: Option<u64>,
    hidden_panel_until: Option<Instant>,
}

impl Launches {
    pub fn get(&self, key: &str) -> Option<&Launch> {
        self.all.iter().find(|launch| launch.handle.key == key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Launch> {
        self.all.iter_mut().find(|launch| launch.handle.key == key)
    }

    pub fn restart_on_save(&mut self, on: bool, project: &Project) {
        self.saves = on.then(|| hash_of_saves(project));
    }

    /// Whether a save is to restart programs, and there has been one since the last call.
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

    /// `None` if there is nothing to restart.
    pub fn status(&self, project: &Project) -> Option<Restart<'_>> {
        let crashed = self.all.iter().find(|launch| launch.crash.is_some());
        (!self.all.is_empty()).then(|| Restart {
            programs: self.all.iter().map(|launch| &*launch.handle.name).collect(),
            activity: self.activity,
            code_changed: self.all.iter().any(|launch| launch.has_code_changed(project)),
            on_save: self.saves.is_some(),
            build_error: self.build_error.as_deref(),
            crash: crashed.and_then(|launch| launch.crash.as_ref()),
            crashed: crashed.map(|launch| &*launch.handle.name),
            code_since: crashed
                .is_some_and(|launch| launch.ran.has_code_changed(project, |file| launch.compiles(file))),
            suspects: self.suspects.shown(project),
        })
    }
}

fn hash_of_saves(project: &Project) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in project.files().filter(|file| project.is_build_input(file)) {
        (&file.name, file.modified()).hash(&mut hasher);
    }
    hasher.finish()
}
