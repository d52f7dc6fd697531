//! The running program's view of its project: what is edited, what is compiled, and what is shown.

mod bindings;
mod data;
mod feed;
mod inspecting;
mod publishing;
mod recency;
mod restored;
mod text;
pub mod thread;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bindings::Bindings;
use feed::Feed;
pub use feed::{Subscription, Update};
use inspecting::Inspection;
use tune_host::project::SourceFile;
use tune_host::{Error, Project, Workspace};
use tune_source::Id;

use super::board::board;

/// Types are learned in bursts, and each save rewrites them all.
const SAVE_TYPES_EVERY: Duration = Duration::from_millis(250);

pub struct Session {
    pub project: Project,
    /// What to say once the session's lock is released.
    pub messages: Vec<String>,
    bindings: Bindings,
    data: data::DataFiles,
    editing: text::Editing,
    feed: Feed,
    inspection: Inspection,
    recency: recency::Recency,
    /// The edits that the board last heard of.
    in_force: HashMap<Id, String>,
    /// The files as they were first scanned. `None` until then.
    at_start: Option<Vec<Arc<SourceFile>>>,
    /// What was last said about each value, and about the project, so that it is said once.
    complaints: HashMap<Id, String>,
    problems: Vec<String>,
    types_saved: Option<Instant>,
    has_unsaved_types: bool,
}

impl Session {
    /// Puts the stored edits in force. This runs on the program's thread, so it reads only the
    /// store and the files that have edits.
    pub fn restore(workspace: Workspace) -> Self {
        let mut project = Project::unread(workspace);
        project.lists_auto = super::auto::is_on();
        let mut session = Self {
            project,
            messages: Vec::new(),
            bindings: Bindings::default(),
            data: data::DataFiles::default(),
            editing: text::Editing::default(),
            feed: Feed::default(),
            inspection: Inspection::default(),
            recency: recency::Recency::default(),
            in_force: HashMap::new(),
            at_start: None,
            complaints: HashMap::new(),
            problems: Vec::new(),
            types_saved: None,
            has_unsaved_types: false,
        };
        if session.project.has_nothing_to_restore() {
            return session;
        }
        session.project.refresh();
        let pending = session.project.pending();
        if !pending.is_empty() {
            session.messages.push(restored::describe(&pending));
        }
        session.report_problems();
        session.publish_changes();
        board().land();
        session
    }

    pub fn scan_once(&mut self) {
        if self.at_start.is_none() {
            self.project.rescan();
            self.project.refresh();
            self.project.refresh_presets();
            self.at_start = Some(self.project.files().cloned().collect());
            self.report_problems();
        }
    }

    /// Sets values, all or none. A value that is set is no longer bypassed.
    pub fn set(&mut self, values: &[(Id, String)], gesture: Option<&str>) -> Result<(), Error> {
        self.vet(values)?;
        self.project.set(values, gesture)?;
        self.bypass(values.iter().map(|(id, _)| *id), false);
        Ok(())
    }

    /// Takes in what happened to some paths. Says whether only a walk can tell what it means.
    pub fn notice(&mut self, paths: &HashSet<PathBuf>) -> bool {
        if paths.is_empty() {
            return false;
        }
        // The store first: an edit that was applied or undone must not look like a save.
        self.project.refresh();
        let presets = self.project.presets_folder();
        if paths.iter().any(|path| path.starts_with(&presets)) {
            self.project.refresh_presets();
            self.feed.status_changed();
        }
        let unknown = self.project.reload(paths.iter().map(PathBuf::as_path));
        let is_source =
            |path: &&Path| path.extension().is_some_and(|extension| extension == "rs") || path.ends_with("Cargo.toml");
        let must_walk = unknown.iter().any(is_source);
        if must_walk {
            // A renamed file is one that went and one that came, which must be seen together.
            self.project.rescan();
        }
        self.report_problems();
        must_walk
    }

    /// Looks for every change that needs no event to be seen. Gives the folders to watch.
    pub fn walk(&mut self) -> HashSet<PathBuf> {
        self.project.refresh();
        self.project.rescan();
        self.project.refresh_presets();
        self.feed.status_changed();
        self.report_problems();
        let workspace = self.project.workspace();
        let with_files: HashSet<&Path> = self.project.files().flat_map(|file| file.real.ancestors().skip(1)).collect();
        // Asset folders can be many, and none holds source.
        let may_hold_source = |folder: &&PathBuf| {
            with_files.contains(folder.as_path()) || folder.ancestors().take(3).any(|above| above.ends_with("src"))
        };
        let walked = self.project.folders().iter().filter(may_hold_source).cloned();
        let linked = self.project.files().filter_map(|file| file.real.parent().map(Path::to_owned));
        walked
            .chain(linked)
            .chain([workspace.root().to_owned(), workspace.store_folder(), self.project.presets_folder()])
            .collect()
    }

    /// Reads the store and every scanned file, whatever their stamps say, except JSON with no edits.
    pub fn look_at_everything(&mut self) {
        self.project.refresh();
        let is_needed =
            |file: &SourceFile| !tune_source::json::is_json(&file.name) || super::files::has_edits(&file.real);
        let scanned = self.project.files().filter(|file| file.is_scanned() && is_needed(file));
        let paths: Vec<PathBuf> = scanned
            .map(|file| file.real.clone())
            .chain(self.bindings.files().cloned())
            .collect::<HashSet<_>>()
            .into_iter()
            .collect();
        if self.project.reload(paths.iter().map(PathBuf::as_path)).iter().any(|unknown| unknown.is_file()) {
            self.project.rescan();
        }
    }

    /// Does what is due. Gives the time when more will be.
    pub fn tend(&mut self) -> Option<Instant> {
        self.hear_of_outdated();
        let now = Instant::now();
        let save_at = self.types_saved.map_or(now, |saved| saved + SAVE_TYPES_EVERY);
        if self.has_unsaved_types && save_at <= now {
            // They are only a cache, and a store that cannot be written is reported at the first edit.
            let _ = self.project.save_learned();
            (self.types_saved, self.has_unsaved_types) = (Some(now), false);
        }
        let due = [self.end_comparison_if_due(now), self.sweep_if_due(now), self.has_unsaved_types.then_some(save_at)];
        due.into_iter().flatten().min()
    }

    fn report_problems(&mut self) {
        let problems = self.problems();
        if problems != self.problems {
            self.messages.extend(problems.iter().filter(|problem| !self.problems.contains(problem)).cloned());
            self.problems = problems;
            self.feed.status_changed();
        }
    }
}
