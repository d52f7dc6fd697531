//! Keeps the scanned source in step with the disk.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tune_source::{Document, Format, Id, Site, json};

use super::{Project, Refusal};
use crate::files::Stamp;
use crate::store::{Listed, Seen};

/// FAT keeps times in steps of this size, and Linux in steps of a few milliseconds.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// One version of a file.
#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the workspace, with `/`.
    pub name: Arc<str>,
    /// Its path with links resolved.
    pub real: PathBuf,
    /// Empty if the file has nothing to tune, or could not be scanned.
    pub document: Arc<Document>,
    /// Why it could not be scanned.
    pub problem: Option<String>,
    /// Why the program refuses the data file as it is saved. The document is then its last good version.
    pub refusal: Option<String>,
    scanned: bool,
    stamp: Stamp,
}

/// A site in one version of a file.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file.
    pub file: Arc<SourceFile>,
    /// The index of the site in it.
    pub index: usize,
}

impl Place {
    /// The site itself.
    pub fn site(&self) -> &Site {
        &self.file.document.sites[self.index]
    }

    /// Its id.
    pub fn id(&self) -> Id {
        self.site().anchor.id(&self.file.name)
    }

    /// How it is spelled.
    pub fn spelling(&self) -> &str {
        self.file.document.spelling(self.site())
    }
}

impl SourceFile {
    /// Whether the text was scanned, or passed over because it mentions no wrapper.
    pub fn is_scanned(&self) -> bool {
        self.scanned
    }

    /// When this version was written.
    pub fn modified(&self) -> SystemTime {
        self.stamp.modified
    }

    /// A sentence about why it could not be scanned.
    pub fn complaint(&self) -> Option<String> {
        Some(format!("cannot scan {}: {}", self.name, self.problem.as_ref()?))
    }

    /// All its sites.
    pub fn places(self: &Arc<Self>) -> impl Iterator<Item = Place> {
        (0..self.document.sites.len()).map(|index| Place { file: self.clone(), index })
    }

    /// The same file with other text, as it will be once that is written.
    pub(super) fn with_text(&self, text: String) -> Result<Self, String> {
        if let Some(refusal) = &self.refusal {
            return Err(format!("fix the file first: {refusal}"));
        }
        let document = Arc::new(self.document.with_text(text)?);
        // No real file has this stamp, so the next look at the file reads it.
        let stamp = Stamp { length: u64::MAX, modified: SystemTime::now() };
        Ok(Self {
            name: self.name.clone(),
            real: self.real.clone(),
            document,
            problem: None,
            refusal: None,
            scanned: true,
            stamp,
        })
    }
}

/// How hard to look at a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// Trust an unchanged stamp.
    Stamp,
    /// Compare the text.
    Text,
}

impl Project {
    /// Walks the workspace, and reads the files that are new or whose stamps changed.
    pub fn rescan(&mut self) {
        if self.tree.is_none() {
            self.seen = Seen::load(&self.workspace.store_folder());
            if self.lists_auto {
                self.auto = Listed::load(&self.workspace.store_folder());
                self.changed.extend(self.auto.0.values().flatten());
            }
        }
        let tree = self.workspace.walk();
        let walked: Vec<Arc<str>> = tree.files.iter().map(|path| self.workspace.name_of(path).into()).collect();
        self.tree = Some(tree);
        let loaded = self.loaded_files();
        // Known files go first, so that the names of those that are gone are free again.
        let known: Vec<Arc<str>> = self.files.keys().cloned().chain(loaded).collect();
        let is_known: HashSet<&Arc<str>> = known.iter().collect();
        for name in known.iter().chain(walked.iter().filter(|name| !is_known.contains(name))) {
            self.load(name, Look::Stamp, self.seen.0.contains_key(&**name) || self.auto.0.contains_key(&**name));
        }
        self.place_touched();
    }

    /// Starts or stops listing the bare literals of the last `--auto` build.
    pub fn list_auto(&mut self, on: bool) {
        if !on && !self.lists_auto {
            return;
        }
        self.lists_auto = on;
        let listed = if on { Listed::load(&self.workspace.store_folder()) } else { Listed::default() };
        let old = std::mem::replace(&mut self.auto, listed);
        self.changed.extend(old.0.values().chain(self.auto.0.values()).flatten());
        if self.tree.is_some() {
            self.rescan();
        }
    }

    /// Reads again the files whose stamps changed. Quick, but finds no new file.
    pub fn poll(&mut self) {
        for name in self.files.keys().cloned().collect::<Vec<_>>() {
            self.load(&name, Look::Stamp, false);
        }
        self.place_touched();
    }

    /// Reads files again, whatever their stamps say. Gives back the paths that it does not know.
    pub fn reload<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
        let mut unknown = Vec::new();
        for path in paths {
            match self.names.get(path).cloned() {
                Some(name) => self.load(&name, Look::Text, false),
                None => unknown.push(path),
            }
        }
        self.place_touched();
        unknown
    }

    /// Scans the file that a compiled site came from, if it is the user's own.
    pub fn adopt(&mut self, real: &Path) -> Option<Arc<SourceFile>> {
        let name = match self.names.get(real) {
            Some(name) => name.clone(),
            None => self.owns(real).then(|| self.workspace.name_of(real).into())?,
        };
        if !self.files.get(&name).is_some_and(|file| file.scanned) {
            self.load(&name, Look::Text, true);
        }
        self.files.get(&name).cloned()
    }

    /// Every file that is known.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.values()
    }

    /// The file at a path with its links resolved.
    pub fn file_at(&self, real: &Path) -> Option<&Arc<SourceFile>> {
        self.files.get(self.names.get(real)?)
    }

    /// The folders that hold source, or could.
    pub fn folders(&self) -> &[PathBuf] {
        self.tree.as_ref().map_or(&[], |tree| &tree.folders)
    }

    /// Where the site with this id is.
    pub fn place(&self, id: Id) -> Option<&Place> {
        self.places.get(&id)
    }

    /// Whether a file, with its links resolved, belongs to the workspace or a path dependency.
    pub fn owns(&mut self, real: &Path) -> bool {
        self.walk_once();
        self.tree.as_ref().is_some_and(|tree| tree.owns(real))
    }

    pub(super) fn walk_once(&mut self) {
        if self.tree.is_none() {
            self.rescan();
        }
    }

    /// `scan` asks for a scan even if the text mentions no wrapper.
    pub(super) fn load(&mut self, name: &Arc<str>, look: Look, scan: bool) {
        let path = self.workspace.path_of(name);
        let old = self.files.get(name).cloned();
        let was_scanned = !self.catalogs.outdated.remove(name) && old.as_ref().is_some_and(|old| old.scanned);
        let is_json = json::is_json(name);
        let scan = scan || is_json;
        let stamp = Stamp::of(&path);
        if look == Look::Stamp && old.as_ref().map(|old| old.stamp) == stamp && (was_scanned || !scan) {
            return;
        }
        let is_free = |real: &PathBuf| self.names.get(real).is_none_or(|other| other == name);
        let Some((stamp, real)) = stamp.zip(path.canonicalize().ok().filter(is_free)) else {
            return self.install(name, None);
        };
        let text = match stamp.length {
            length if is_json && length > json::MAX_BYTES as u64 => Err(json::TOO_LARGE.to_owned()),
            length if !is_json && length > Document::MAX_RUST_BYTES as u64 => {
                Err("it is larger than 16 MiB".to_owned())
            }
            _ => fs::read_to_string(&real).map_err(|cause| cause.to_string()),
        };
        // The next look must read it again if it could not be opened, as when descriptors run out, or if
        // it is so fresh that another save could get the same stamp from a coarse clock.
        let is_fresh = stamp.modified.elapsed().is_ok_and(|age| age < COARSEST_CLOCK);
        let is_trusted = !is_fresh && (text.is_ok() || File::open(&real).is_ok());
        let stamp = if is_trusted { stamp } else { Stamp { length: u64::MAX, ..stamp } };
        let refused = self.refusals.get(&real).cloned().or_else(|| half_typed(old.as_deref()?, text.as_deref().ok()?));
        let (text, refusal) = match refused {
            Some(Refusal { reason, last_good }) => (Ok(last_good.to_string()), Some(reason)),
            None => (text, None),
        };
        let scanned = scan
            || was_scanned
            || text.as_ref().is_ok_and(|text| ["tune", "tunable", "Choice"].iter().any(|word| text.contains(word)));
        let document = match (text, old) {
            _ if !scanned => Ok(Arc::default()),
            (Ok(text), Some(old)) if was_scanned && old.problem.is_none() && old.document.text == text => {
                if old.stamp == stamp && old.refusal == refusal {
                    return;
                }
                Ok(old.document.clone())
            }
            (text, _) => text.and_then(|text| self.catalogs.scan(name, text)).map(Arc::new),
        };
        let (document, problem) =
            document.map_or_else(|problem| (Arc::default(), Some(problem)), |document| (document, None));
        let file = SourceFile { name: name.clone(), real, document, problem, refusal, scanned, stamp };
        self.install(name, Some(Arc::new(file)));
    }

    pub(super) fn install(&mut self, name: &Arc<str>, new: Option<Arc<SourceFile>>) {
        let old = self.files.remove(name);
        let is_same = old
            .as_ref()
            .zip(new.as_ref())
            .is_some_and(|(old, new)| Arc::ptr_eq(&old.document, &new.document) && old.refusal == new.refusal);
        if let Some(old) = &old {
            self.names.remove(&old.real);
        }
        if let Some(new) = &new {
            self.names.insert(new.real.clone(), name.clone());
            self.files.insert(name.clone(), new.clone());
        }
        if is_same || old.iter().chain(&new).all(|file| !file.scanned) {
            return;
        }
        self.count_bodies(old.as_deref(), new.as_deref());
        self.changed_files.extend(old.iter().chain(&new).map(|file| file.real.clone()));
        for id in old.iter().flat_map(SourceFile::places).map(|place| place.id()) {
            self.places.remove(&id);
            self.changed.insert(id);
        }
        for place in new.iter().flat_map(SourceFile::places) {
            self.changed.insert(place.id());
            self.places.insert(place.id(), place);
        }
        let enums =
            |file: &Option<Arc<SourceFile>>| file.as_ref().map(|file| file.document.enums.clone()).unwrap_or_default();
        if enums(&old) != enums(&new) {
            self.index_enums();
        }
        self.placements.invalidate();
    }

    fn count_bodies(&mut self, old: Option<&SourceFile>, new: Option<&SourceFile>) {
        let keys = |file: &SourceFile| {
            file.document.sites.iter().filter_map(|site| site.anchor.moved_key()).collect::<Vec<_>>()
        };
        for key in old.map(keys).unwrap_or_default() {
            match self.bodies.get_mut(&key) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(self.bodies.remove(&key)),
            }
        }
        for key in new.map(keys).unwrap_or_default() {
            *self.bodies.entry(key).or_default() += 1;
        }
    }
}

/// A data file that stops parsing keeps its rows and its edits' places until the next good save.
fn half_typed(old: &SourceFile, text: &str) -> Option<Refusal> {
    if old.document.format == Format::Rust || old.document.text == text {
        return None;
    }
    let reason = format!("{}: {}", old.name, json::parse(text).err()?.describe(text));
    Some(Refusal { reason, last_good: old.document.text.as_str().into() })
}
