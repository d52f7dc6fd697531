//! A program that this host can restart: what it was built and started with, and how it fares.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::moment::Moment;
use super::program::Program;
use crate::Project;
use crate::project::{Entry, SourceFile};
use crate::restartable::{Build, Changes, Crash, Offer, Restartable};

/// What is needed to restart a program while the session is not locked.
#[derive(Clone)]
pub struct Handle {
    pub key: String,
    pub name: String,
    pub control: Arc<dyn Restartable>,
}

pub struct Launch {
    pub handle: Handle,
    pub built: Moment,
    pub started: Moment,
    /// The latest values that are known to have run. At first they are the source's.
    pub ran: Moment,
    pub crash: Option<Crash>,
    /// Set from a restart until its program joins.
    pub expects_program: bool,
    sources: Option<HashSet<PathBuf>>,
    /// When the latest build was linked, and when the one that runs was.
    linked: SystemTime,
    running: SystemTime,
}

impl Launch {
    pub fn new(Offer { key, name, build, crash }: Offer, control: Arc<dyn Restartable>, project: &Project) -> Self {
        Self {
            handle: Handle { key, name, control },
            built: moment_of(&build, project),
            started: Moment::now(project),
            ran: Moment::at(SystemTime::now(), HashMap::new(), project),
            crash,
            expects_program: false,
            sources: build.sources,
            linked: build.linked,
            running: build.linked,
        }
    }

    pub fn note_build(&mut self, build: Build, project: &Project) {
        // A page was reloaded with the same module. Files saved since would be missing from a new moment.
        if self.built.time != build.began {
            self.built = moment_of(&build, project);
        }
        (self.sources, self.linked) = (build.sources, build.linked);
    }

    /// Gives the moment of the start before.
    pub fn note_start(&mut self, project: &Project) -> Moment {
        (self.crash, self.expects_program, self.running) = (None, true, self.linked);
        std::mem::replace(&mut self.started, Moment::now(project))
    }

    pub fn note_crash(&mut self, crash: Crash, project: &Project) {
        // The values that it started with ran at least until one was edited.
        if !self.started.changed_values(project).is_empty() {
            self.ran = self.started.clone();
        }
        self.crash = Some(crash);
    }

    /// Whether a running program is this one, or a child of it. A runner may not pass the key on.
    pub fn has(&self, program: &Program) -> bool {
        program.supervisor.as_ref().map_or(program.name == self.handle.name, |key| *key == self.handle.key)
    }

    /// Whether cargo has told which files it is built from.
    pub fn knows_sources(&self) -> bool {
        self.sources.is_some()
    }

    pub fn compiles(&self, file: &SourceFile) -> bool {
        self.sources.as_ref().is_none_or(|sources| sources.contains(&file.real))
    }

    /// Whether its latest build has another value compiled in.
    pub fn was_built_without(&self, entry: &Entry) -> bool {
        entry.place.as_ref().is_none_or(|place| self.compiles(&place.file)) && self.built.differs(entry)
    }

    pub fn has_code_changed(&self, project: &Project) -> bool {
        self.built.has_code_changed(project, |file| self.compiles(file))
    }

    /// Whether a build has succeeded that it has yet to be started from.
    pub fn has_new_build(&self) -> bool {
        self.linked != self.running
    }

    pub fn needs_build(&self, changes: &Changes, project: &Project) -> bool {
        // Only of a file that we follow do we know that nothing but live literals has changed.
        let is_unfollowed = |path: &PathBuf| project.file_at(path).is_none();
        changes.has_others
            || changes.sources.iter().any(is_unfollowed)
            || self.has_code_changed(project)
            || self.built.changed_values(project).iter().any(|entry| entry.is_fixed && self.was_built_without(entry))
    }
}

fn moment_of(build: &Build, project: &Project) -> Moment {
    let edits = build.edits.iter().filter_map(|(id, value)| Some((id.parse().ok()?, value.clone())));
    Moment::at(build.began, edits.collect(), project)
}
