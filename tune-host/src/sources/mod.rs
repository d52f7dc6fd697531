//! The workspace's files as they were last read, and the sites in them. It knows nothing of edits.

mod file;
mod formats;
mod reading;
mod rows;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tune_source::{Anchor, Format, HashedMap, Id, Position, Wrapper};

pub use file::{Place, SourceFile};
use formats::Formats;
use reading::Finding;
pub(crate) use reading::Scrutiny;

use crate::store::Loaded;
use crate::workspace::Tree;
use crate::{Workspace, parallel};

/// Why the program does not read a data file as it is saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The error, with its place.
    pub reason: String,
    /// The text that the program goes on reading.
    pub last_good: Arc<str>,
}

/// What has changed since somebody last took it.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// The sites that changed, came or went.
    pub ids: HashSet<Id>,
    /// The real paths of the scanned files that did.
    pub files: HashSet<PathBuf>,
    /// Whether any file did, so that every edit must be placed again.
    pub is_rescanned: bool,
}

#[derive(Debug)]
pub(crate) struct Sources {
    pub workspace: Workspace,
    pub formats: Formats,
    pub changes: Changes,
    /// `None` until the first walk.
    tree: Option<Tree>,
    files: BTreeMap<Arc<str>, Arc<SourceFile>>,
    /// The name of each file, by its path with links resolved.
    names: HashMap<PathBuf, Arc<str>>,
    /// Every site of every scanned file.
    places: HashedMap<Place, Id>,
    /// How many files have each item body, by the key that follows a move.
    bodies: HashedMap<u32>,
    /// The variants of each enum that derives `Choice`, or `None` where two share a name and differ.
    enums: HashMap<Arc<str>, Option<Vec<String>>>,
    /// How many files divide by each name.
    divisors: HashMap<Arc<str>, u32>,
    /// The data files that a program does not read as they are saved, by their real paths.
    refusals: HashMap<PathBuf, Refusal>,
}

impl Sources {
    /// Reads nothing yet.
    pub fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            formats: Formats::default(),
            changes: Changes::default(),
            tree: None,
            files: BTreeMap::new(),
            names: HashMap::new(),
            places: HashedMap::default(),
            bodies: HashedMap::default(),
            enums: HashMap::new(),
            divisors: HashMap::new(),
            refusals: HashMap::new(),
        }
    }

    pub fn is_walked(&self) -> bool {
        self.tree.is_some()
    }

    /// The folders that hold source, or could.
    pub fn folders(&self) -> &[PathBuf] {
        self.tree.as_ref().map_or(&[], |tree| &tree.folders)
    }

    /// The files of the workspace's shaders, whether or not a program uses them.
    pub fn shader_files(&self) -> &[PathBuf] {
        self.tree.as_ref().map_or(&[], |tree| &tree.shaders)
    }

    /// Whether a file, with its links resolved, is the user's own. None is before the first walk.
    pub fn owns(&self, real: &Path) -> bool {
        self.tree.as_ref().is_some_and(|tree| tree.owns(real))
    }

    /// In the order of their names.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.values()
    }

    pub fn file(&self, name: &str) -> Option<&Arc<SourceFile>> {
        self.files.get(name)
    }

    /// The file at a path with its links resolved.
    pub fn file_at(&self, real: &Path) -> Option<&Arc<SourceFile>> {
        self.files.get(self.names.get(real)?)
    }

    pub fn place(&self, id: Id) -> Option<&Place> {
        self.places.get(&id)
    }

    /// The id for a site that the source no longer shows. Its own may now belong to one that only looks like it.
    pub fn id_for_lost(&self, mut id: Id) -> Id {
        while self.place(id).is_some() {
            // The next id is that of the look-alike's row, and the one after stands for no entry.
            id = id.next().next().next();
        }
        id
    }

    /// The variants of the enum with this name, if the workspace has just one.
    pub fn variants_of(&self, name: &str) -> Option<&Vec<String>> {
        self.enums.get(name)?.as_ref()
    }

    /// Whether something is divided by a site, by its variable or field in its file, or by its constant in any.
    pub fn is_divisor(&self, place: &Place) -> bool {
        let site = place.site();
        let name = site.name.rsplit('.').next().unwrap_or_default();
        let is_constant = site.position == Position::Constant || site.wrapper == Some(Wrapper::Constant);
        site.is_divisor
            || place.file.document.divisors.contains(name)
            || (is_constant && self.divisors.get(name).is_some_and(|&files| files > 0))
    }

    /// Whether a site's item is like no other, so that it can be followed into another file.
    pub fn is_unique(&self, anchor: &Anchor) -> bool {
        self.is_walked() && anchor.moved_key().and_then(|key| self.bodies.get(&key)) == Some(&1)
    }

    /// Whether no other file has the text of this one, so that it can be followed to another name.
    pub fn has_unique_text(&self, file: &SourceFile) -> bool {
        self.is_walked() && !self.files().any(|other| other.name != file.name && other.has_text_of(file))
    }

    /// One of the Rust files whose items are hidden until a merge is resolved.
    pub fn rust_file_in_merge(&self) -> Option<&Arc<SourceFile>> {
        self.files().find(|file| file.is_in_merge() && self.formats.of(&file.name) == Format::Rust)
    }

    /// Records why a program refuses a data file, or that none does. Says whether that is news.
    pub fn set_refusal(&mut self, real: &Path, refusal: Option<Refusal>) -> bool {
        let old = match refusal {
            Some(refusal) => self.refusals.insert(real.to_owned(), refusal),
            None => self.refusals.remove(real),
        };
        old.as_ref() != self.refusals.get(real)
    }

    /// Walks the workspace, and reads the files that are new or whose stamps changed.
    /// `has_bare_sites` picks the files to scan even if they mention no wrapper, and `is_included` the shaders.
    pub fn walk(&mut self, has_bare_sites: impl Fn(&str) -> bool + Sync, is_included: impl Fn(&str) -> bool) {
        let tree = self.workspace.walk();
        let name_of = |path: &PathBuf| Arc::<str>::from(self.workspace.name_of(path));
        let shaders = tree.shaders.iter().map(name_of).filter(|name| is_included(name));
        let walked: Vec<Arc<str>> = tree.files.iter().map(name_of).chain(shaders).collect();
        self.tree = Some(tree);
        let loaded = self.loaded_files();
        // Known files go first, so that the names of those that are gone are free again.
        let mut names: Vec<Arc<str>> = self.files.keys().cloned().chain(loaded).chain(walked).collect();
        let mut listed = HashSet::new();
        names.retain(|name| listed.insert(name.clone()));
        let findings = parallel::map(&names, |name| self.look_at(name, Scrutiny::Stamp, has_bare_sites(name)));
        for (name, finding) in names.iter().zip(findings) {
            self.take(name, finding);
        }
    }

    /// Reads again the files whose stamps changed.
    pub fn poll(&mut self) {
        for name in self.files.keys().cloned().collect::<Vec<_>>() {
            self.load(&name, Scrutiny::Stamp, false);
        }
    }

    /// The names of the user's files that some program has loaded, and those that a pack names.
    fn loaded_files(&mut self) -> Vec<Arc<str>> {
        let mut names = Vec::new();
        if let Some(pack) = self.workspace.pack() {
            names.extend(pack.sources.keys().chain(pack.data.keys()).cloned());
            for (name, format) in pack.data.iter().filter_map(|(name, data)| Some((name, data.format?))) {
                self.formats.enter(name, format, &[]);
            }
        }
        for (name, loaded) in Loaded::read(&self.workspace).0 {
            let (name, real) = (Arc::from(&*name), self.workspace.path_of(&name).canonicalize());
            if real.is_ok_and(|real| self.owns(&real)) {
                self.formats.enter(&name, loaded.format(), &[]);
                names.push(name);
            }
        }
        names
    }

    /// `scan` asks for a scan even if the text mentions no wrapper.
    pub fn load(&mut self, name: &Arc<str>, scrutiny: Scrutiny, scan: bool) {
        let finding = self.look_at(name, scrutiny, scan);
        self.take(name, finding);
    }

    fn take(&mut self, name: &Arc<str>, finding: Finding) {
        self.formats.outdated.remove(name);
        match finding {
            Finding::Same => {}
            // A file that is reached by two names is listed under the first.
            Finding::New(file) if self.names.get(&file.real).is_none_or(|other| other == name) => {
                self.install(name, Some(file));
            }
            Finding::New(_) | Finding::Gone => self.install(name, None),
        }
    }

    /// Puts a version of a file in the place of the last one. `None` says that the file is gone.
    pub fn install(&mut self, name: &Arc<str>, new: Option<Arc<SourceFile>>) {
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
        self.changes.files.extend(old.iter().chain(&new).map(|file| file.real.clone()));
        self.changes.is_rescanned = true;
        if let Some((old, new)) = old.as_ref().zip(new.as_ref()).filter(|(old, new)| old.refusal == new.refusal)
            && let Some(changed) = rows::changed(&old.document, &new.document)
        {
            self.changes.ids.extend(changed.into_iter().map(|index| new.document.sites[index].anchor.id(name)));
            for place in self.places.values_mut().filter(|place| place.file.name == *name) {
                place.file = new.clone();
            }
            return;
        }
        self.count_bodies(old.as_deref(), new.as_deref());
        self.count_divisors(old.as_deref(), new.as_deref());
        for id in old.iter().flat_map(SourceFile::places).map(|place| place.id()) {
            self.places.remove(&id);
            self.changes.ids.insert(id);
        }
        for place in new.iter().flat_map(SourceFile::places) {
            self.changes.ids.insert(place.id());
            self.places.insert(place.id(), place);
        }
        let enums =
            |file: &Option<Arc<SourceFile>>| file.as_ref().map(|file| file.document.enums.clone()).unwrap_or_default();
        if enums(&old) != enums(&new) {
            self.index_enums();
        }
    }

    fn index_enums(&mut self) {
        self.enums.clear();
        for declared in self.files.values().flat_map(|file| &file.document.enums) {
            let known = self.enums.entry(declared.name.clone()).or_insert_with(|| Some(declared.variants.clone()));
            known.take_if(|variants| *variants != declared.variants);
        }
        let choices = self.places.iter().filter(|(_, place)| place.site().choice_of.is_some());
        self.changes.ids.extend(choices.map(|(id, _)| id));
    }

    fn count_divisors(&mut self, old: Option<&SourceFile>, new: Option<&SourceFile>) {
        for name in old.iter().flat_map(|file| &file.document.divisors) {
            self.divisors.entry(name.clone()).and_modify(|files| *files -= 1);
        }
        for name in new.iter().flat_map(|file| &file.document.divisors) {
            *self.divisors.entry(name.clone()).or_default() += 1;
        }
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
