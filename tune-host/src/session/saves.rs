//! Takes in what happens on the disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::state::Session;
use crate::project::SourceFile;

impl Session {
    /// Takes in what happened to some paths. Says whether only a walk can tell what it means.
    pub fn notice(&mut self, paths: &HashSet<PathBuf>) -> bool {
        if paths.is_empty() {
            return false;
        }
        // The store first: an edit that was applied or undone must not look like a save.
        self.project.refresh();
        self.look_for_searches();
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

    /// Reads the store, and the files whose stamps changed.
    pub fn look_at_disk(&mut self) {
        self.project.refresh();
        self.project.poll();
    }

    /// Looks for every change that needs no event to be seen. Gives the folders to watch.
    pub fn walk(&mut self) -> HashSet<PathBuf> {
        self.project.refresh();
        self.project.rescan();
        self.project.refresh_presets();
        self.look_for_searches();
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
        let own = [workspace.root().to_owned(), workspace.store_folder(), self.project.presets_folder()];
        walked.chain(linked).chain(own).collect()
    }

    /// Reads the store and every scanned file, whatever their stamps say, except data with no edits.
    pub fn look_at_everything(&mut self) {
        self.project.refresh();
        let is_needed = |file: &SourceFile| !self.project.is_data(&file.name) || self.data.has_edits(&file.real);
        let scanned = self.project.files().filter(|file| file.is_scanned() && is_needed(file)).map(|file| &file.real);
        let compiled = self.programs.iter().flat_map(|program| program.bindings.files());
        let paths: HashSet<PathBuf> = scanned.chain(compiled).cloned().collect();
        if self.project.reload(paths.iter().map(PathBuf::as_path)).iter().any(|unknown| unknown.is_file()) {
            self.project.rescan();
        }
    }
}
