//! A workspace's values and pending edits, and everything that can be done to them.
//!
//! The command line, the panel and the in-game table all go through [`Project`].

mod apply;
mod choices;
mod data;
mod editing;
mod entry;
mod locating;
mod naming;
mod placing;
mod presets;
#[cfg(feature = "commands")]
mod rewriting;
mod settling;
mod sources;
mod targets;
#[cfg(feature = "commands")]
mod undo;
mod writing;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use tune_source::HashedMap;
use tune_source::{Id, Type};

pub(crate) use apply::Replacement;
pub use apply::{Applied, Hunk, Plan, Selection};
pub use data::Refusal;
pub use entry::{Conflict, Entry, Line, State};
use placing::Placements;
#[cfg(feature = "commands")]
pub use rewriting::FileChange;
pub use sources::{Place, SourceFile};
#[cfg(feature = "commands")]
pub use undo::Undone;

use crate::Workspace;
use crate::store::{Journal, Listed, Seen, Target};
use crate::workspace::Tree;

/// Calls `work` once with each index below `count`, in any order and on any threads.
pub type Spread = fn(count: usize, work: &(dyn Fn(usize) + Sync));

/// A workspace's values and pending edits. It reads the disk only when told to.
#[derive(Debug)]
pub struct Project {
    /// Whether the bare literals of the last `--auto` build are listed. It counts at the first walk.
    pub lists_auto: bool,
    /// How `apply` shares out its files. By default it takes them one by one, on the caller's thread.
    pub spread: Spread,
    /// The data files that a program does not read as they are saved, by their real paths.
    refusals: HashMap<PathBuf, Refusal>,
    auto: Listed,
    workspace: Workspace,
    /// `None` until the first walk.
    tree: Option<Tree>,
    files: BTreeMap<Arc<str>, Arc<SourceFile>>,
    /// The name of each file, by its path with links resolved.
    names: HashMap<PathBuf, Arc<str>>,
    /// Every site of every scanned file.
    places: HashedMap<Place, Id>,
    /// How many files have each item body, by the key that follows a move.
    bodies: HashedMap<u32>,
    journal: Journal,
    placements: Placements,
    alignments: locating::Alignments,
    seen: Seen,
    /// The types of the sites that this process has read. They outrank what the source declares.
    learned: HashMap<Id, Vec<Type>>,
    /// Sites that this process still runs, but which the source no longer shows.
    retained: HashMap<Id, Target>,
    choices: choices::Known,
    catalogs: data::Catalogs,
    presets: presets::Cache,
    changed: HashSet<Id>,
    changed_files: HashSet<PathBuf>,
}

impl Project {
    /// Reads the store and all the source.
    pub fn open(workspace: Workspace) -> Self {
        let mut project = Self { lists_auto: true, ..Self::unread(workspace) };
        project.rescan();
        project.refresh();
        project
    }

    /// Reads nothing yet. [`Project::refresh`] reads the store and only the files that have edits.
    pub fn unread(workspace: Workspace) -> Self {
        Self {
            journal: Journal::new(workspace.store_folder()),
            workspace,
            lists_auto: false,
            spread: |count, work| (0..count).for_each(work),
            refusals: HashMap::new(),
            auto: Listed::default(),
            tree: None,
            files: BTreeMap::new(),
            names: HashMap::new(),
            places: HashedMap::default(),
            bodies: HashedMap::default(),
            placements: Placements::default(),
            alignments: locating::Alignments::default(),
            seen: Seen::default(),
            learned: HashMap::new(),
            retained: HashMap::new(),
            choices: choices::Known::default(),
            catalogs: data::Catalogs::default(),
            presets: presets::Cache::default(),
            changed: HashSet::new(),
            changed_files: HashSet::new(),
        }
    }

    /// The workspace that this is about.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Catches up with what other processes have stored.
    pub fn refresh(&mut self) {
        self.journal.refresh();
        self.place_touched();
    }

    /// Whether the store is sure to hold no pending edit. This is quick however long its history is.
    pub fn has_nothing_to_restore(&self) -> bool {
        self.journal.is_known_empty()
    }

    /// The ids whose entries may have changed, appeared or gone since the last call.
    pub fn take_changed(&mut self) -> HashSet<Id> {
        std::mem::take(&mut self.changed)
    }

    /// The real paths of the scanned files that changed, came or went since the last call.
    pub fn take_changed_files(&mut self) -> Vec<PathBuf> {
        self.changed_files.drain().collect()
    }

    /// Whether the value with this id has a pending edit.
    pub fn has_edit(&self, id: Id) -> bool {
        self.placements.key_of(id).is_some()
    }

    /// The value of the pending edit that is at this id, with a number that no later edit has.
    pub fn edit_version(&self, id: Id) -> Option<(u64, &str)> {
        Some((self.placements.key_of(id)?, &self.pending_edit(id)?.0.value))
    }

    /// What is wrong with the store, if anything.
    pub fn store_problem(&self) -> Option<String> {
        self.journal.problem()
    }

    /// What is wrong with the store or with any file.
    pub fn problems(&self) -> Vec<String> {
        self.store_problem().into_iter().chain(self.files.values().filter_map(|file| file.complaint())).collect()
    }

    /// Records the types with which this process reads a site. An empty list forgets them.
    pub fn learn(&mut self, id: Id, types: Vec<Type>) {
        if self.learned.get(&id).map_or(&[][..], Vec::as_slice) != types {
            if types.is_empty() {
                self.learned.remove(&id);
            } else {
                self.learned.insert(id, types);
            }
            self.changed.insert(id);
            self.journal.touched.extend(self.placements.key_of(id));
            self.place_touched();
        }
    }

    /// Keeps a site listed and editable while the source does not show it, or stops doing so.
    pub fn retain(&mut self, id: Id, target: Option<Target>) {
        let was_retained = match target {
            Some(target) => self.retained.insert(id, target).is_some(),
            None => self.retained.remove(&id).is_some(),
        };
        if was_retained != self.retained.contains_key(&id) {
            self.changed.insert(id);
            self.placements.invalidate();
        }
    }
}
