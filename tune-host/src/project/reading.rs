//! Keeps the source, and the places of the edits in it, in step with the disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tune_source::{Format, Id};

use super::Project;
use super::judging::Judge;
use super::placements::{Placement, precedence};
use crate::sources::{Place, Refusal, Scrutiny, SourceFile};
use crate::store::{Covered, Key, List, Listed, Menus, Parameters, Seen};

impl Project {
    /// Walks the workspace, and reads the files that are new or whose stamps changed.
    pub fn rescan(&mut self) {
        if !self.sources.is_walked() {
            self.knowledge.seen = Seen::load(&self.workspace().store_folder());
        }
        let knowledge = &self.knowledge;
        self.sources.walk(|file| knowledge.may_have_sites_in(file), |file| knowledge.auto.0.contains_key(file));
        self.place_touched();
    }

    /// Scans the files that [`Project::open`] left for later.
    pub(super) fn scan_skipped_files(&mut self) {
        if self.knowledge.has_skipped_files() {
            self.knowledge.skips_other_files = false;
            self.rescan();
        }
    }

    /// Starts or stops listing the bare literals of the last `--auto` build.
    pub fn list_auto(&mut self, on: bool) {
        if !on && !self.knowledge.lists_auto() {
            return;
        }
        let folder = self.workspace().store_folder();
        let mut has_changed = self.knowledge.set_parameters(Parameters::load(&folder));
        for (list, listed) in [(List::Live, &mut self.knowledge.auto), (List::Fixed, &mut self.knowledge.fixed)] {
            let old = std::mem::replace(listed, if on { Listed::load(&folder, list) } else { Listed::default() });
            // Each start of a program comes here, and mostly finds the same.
            has_changed |= old.0 != listed.0;
            if has_changed {
                self.changed.extend(old.0.values().chain(listed.0.values()).flatten());
            }
        }
        // With both lists deleted, nothing of `--auto` is listed.
        let covered = if self.knowledge.lists_auto() { Covered::load(&folder) } else { Covered::default() };
        if covered != self.knowledge.covered {
            self.knowledge.covered = covered;
            self.changed.extend(self.sources.files().flat_map(|file| file.places()).map(|place| place.id()));
        }
        if self.knowledge.menus.get().is_some_and(|known| *known != Menus::load(&folder)) {
            self.knowledge.menus.take();
            self.placements.invalidate();
            self.changed.extend(self.knowledge.auto.0.values().flatten());
            has_changed = true;
        }
        if has_changed && self.sources.is_walked() {
            self.rescan();
        }
    }

    /// Lists values that another host knows from its programs: the literals of an earlier `--auto` build, and
    /// the keys that a catalog lacks. Each has its id, its file, and its key if it is a catalog's.
    #[cfg(feature = "commands")]
    pub fn list_also<'a>(&mut self, values: impl Iterator<Item = (Id, &'a str, Option<&'a str>)>) {
        let is_listed = |id| self.place(id).is_some_and(|place| self.knowledge.is_listed(place, id, &self.sources));
        let unknown: Vec<_> = values.filter(|&(id, ..)| !is_listed(id) && !self.has_edit(id)).collect();
        for &(id, file, key) in &unknown {
            if let Some(key) = key {
                self.sources.formats.enter(&file.into(), Format::Catalog, &[key.into()]);
            } else {
                self.knowledge.auto.0.entry(file.to_owned()).or_default().insert(id);
            }
        }
        if !unknown.is_empty() {
            self.rescan();
        }
    }

    /// Reads again the files whose stamps changed. Quick, but finds no new file.
    pub fn poll(&mut self) {
        self.sources.poll();
        self.place_touched();
    }

    /// Reads files again, whatever their stamps say. Gives back the paths that it does not know.
    pub fn reload<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
        let mut unknown = Vec::new();
        for path in paths {
            match self.sources.file_at(path).cloned() {
                Some(file) => self.sources.load(&file.name, Scrutiny::Text, false),
                None => unknown.push(path),
            }
        }
        self.place_touched();
        unknown
    }

    /// Scans the file that a compiled site came from, if it is the user's own.
    pub fn adopt(&mut self, real: &Path) -> Option<Arc<SourceFile>> {
        let name = match self.sources.file_at(real) {
            Some(file) => file.name.clone(),
            None => self.owns(real).then(|| self.workspace().name_of(real).into())?,
        };
        if !self.sources.file(&name).is_some_and(|file| file.is_scanned()) {
            self.sources.load(&name, Scrutiny::Text, true);
        }
        self.sources.file(&name).cloned()
    }

    /// Lists the values of a file that a program has loaded, if it is the user's own.
    /// A catalog also gets an entry for each key in `missing`.
    pub fn adopt_data(&mut self, real: &Path, format: Format, missing: &[Arc<str>]) -> Option<Arc<SourceFile>> {
        let name: Arc<str> = self.workspace().name_of(real).into();
        if !self.owns(real) {
            return None;
        }
        self.sources.formats.enter(&name, format, missing);
        self.sources.load(&name, Scrutiny::Text, true);
        self.place_touched();
        self.file_at(real).cloned()
    }

    /// Whether a file is a data file or a catalog.
    pub fn is_data(&self, name: &str) -> bool {
        self.sources.formats.of(name) != Format::Rust
    }

    /// Goes on showing a data file's last good text while a program refuses the saved one, or stops.
    pub fn set_refusal(&mut self, real: &Path, refusal: Option<Refusal>) {
        if self.sources.set_refusal(real, refusal) {
            self.reload([real]);
        }
    }

    /// Every file that is known.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.sources.files()
    }

    /// The file at a path with its links resolved.
    pub fn file_at(&self, real: &Path) -> Option<&Arc<SourceFile>> {
        self.sources.file_at(real)
    }

    /// The folders that hold source, or could.
    pub fn folders(&self) -> &[PathBuf] {
        self.sources.folders()
    }

    /// The files of the workspace's shaders, whether or not a program uses them.
    pub fn shader_files(&self) -> &[PathBuf] {
        self.sources.shader_files()
    }

    /// Where the site with this id is.
    pub fn place(&self, id: Id) -> Option<&Place> {
        self.sources.place(id)
    }

    /// The id under which to list a site that had this one, now that the source no longer shows it.
    pub fn id_for_lost(&self, id: Id) -> Id {
        self.sources.id_for_lost(id)
    }

    /// Whether a file, with its links resolved, belongs to the workspace or a path dependency.
    pub fn owns(&mut self, real: &Path) -> bool {
        self.walk_once();
        self.sources.owns(real)
    }

    pub(super) fn walk_once(&mut self) {
        if !self.sources.is_walked() {
            self.rescan();
        }
    }

    /// Reads the file that an edit names, unless that name leads out of the user's source.
    pub(super) fn load_edited(&mut self, name: &Arc<str>, look: Scrutiny) {
        let path = self.workspace().path_of(name);
        if self.sources.file(name).is_some() || path.starts_with(self.workspace().root()) || self.owns(&path) {
            self.sources.load(name, look, true);
        }
    }

    /// Reads every file that has an edit, whatever its stamp says.
    pub(super) fn reread_edited(&mut self) {
        let mut names = HashSet::new();
        names.extend(self.journal.ledger.edits.values().map(|edit| edit.target.file.clone()));
        let places = self.placements.all().filter_map(|(_, placement)| placement.place.as_ref());
        names.extend(places.map(|place| place.file.name.clone()));
        for name in names {
            self.load_edited(&name, Scrutiny::Text);
        }
        self.place_touched();
    }

    /// Places the edits that changed, or all of them if the source did.
    pub fn place_touched(&mut self) {
        let touched = self.read_touched();
        let edits = &self.journal.ledger.edits;
        let keys = self.placements.unseat(touched, edits);
        let judge = Judge { locator: self.locator(), knowledge: &self.knowledge };
        let mut placed: Vec<(Key, Placement)> =
            keys.into_iter().filter_map(|key| Some((key, judge.judge(key, edits.get(&key)?)))).collect();

        if !self.sources.is_walked() && placed.iter().any(|(_, placement)| placement.place.is_none()) {
            // Its item may have moved to a file that has not been read.
            self.placements.invalidate();
            return self.rescan();
        }
        let has_left = |(key, _): &(Key, Placement)| judge.locator.has_left(&edits[key].target);
        if self.knowledge.has_skipped_files() && placed.iter().any(has_left) {
            self.placements.invalidate();
            return self.scan_skipped_files();
        }
        if placed.iter().any(|(_, placement)| self.placements.key_of(placement.id).is_some()) {
            // Rivals for a site must be seated together.
            self.placements.invalidate();
            return self.place_touched();
        }
        placed.sort_by_key(|(key, placement)| precedence(*key, placement));
        for (key, placement) in placed {
            self.placements.seat(key, placement, edits, &self.sources);
        }
    }

    /// Reads the files of the edits that changed in the store, and gives those edits' keys.
    fn read_touched(&mut self) -> HashSet<Key> {
        for name in std::mem::take(&mut self.journal.bridged) {
            let real = self.sources.file(&name).map(|file| file.real.clone());
            self.sources.changes.files.extend(real);
            self.placements.invalidate();
        }
        let keys: HashSet<Key> = self.journal.touched.drain(..).collect();
        let mut names = HashSet::new();
        for edit in keys.iter().filter_map(|key| self.journal.ledger.edits.get(key)) {
            self.sources.formats.expect(&edit.target);
            names.insert(edit.target.file.clone());
        }
        for name in names {
            self.load_edited(&name, Scrutiny::Stamp);
        }
        if std::mem::take(&mut self.sources.changes.is_rescanned) {
            self.placements.invalidate();
        }
        keys
    }
}
