//! A workspace's values and pending edits, and everything that can be done to them.
//!
//! The command line, the panel and the in-game table all go through [`Project`].

mod apply;
mod colours;
mod editing;
mod entry;
mod exchanging;
mod foreign;
mod judging;
mod knowledge;
mod locating;
mod naming;
mod notes;
mod overlay;
mod packed;
mod placements;
mod presets;
mod reading;
#[cfg(feature = "commands")]
mod rewriting;
mod rows;
mod settling;
mod shaders;
#[cfg(feature = "commands")]
mod undo;
mod writing;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use tune_source::{Alignment, Document, Found, Id, Type};

pub(crate) use apply::Replacement;
pub use apply::{Applied, Hunk, Plan, Selection};
pub(crate) use colours::import_patches;
pub use entry::{Conflict, Entry, Line, REFUSED, REJECTED, State};
pub use exchanging::{Compared, Comparison};
use knowledge::Knowledge;
use locating::{Alignments, Locator};
use placements::{Placements, Standing};
pub use presets::LoadedPreset;
#[cfg(feature = "commands")]
pub use rewriting::FileChange;
#[cfg(feature = "commands")]
pub use undo::Undone;

use crate::Workspace;
use crate::presets::Presets;
use crate::sources::Sources;
pub use crate::sources::{Place, Refusal, SourceFile};
use crate::store::{Journal, Target, Written};

/// A workspace's values and pending edits. It reads the disk only when told to.
#[derive(Debug)]
pub struct Project {
    sources: Sources,
    knowledge: Knowledge,
    journal: Journal,
    placements: Placements,
    alignments: Alignments,
    presets: Presets,
    /// The entries that `knowledge` has changed.
    changed: HashSet<Id>,
}

impl Project {
    /// Reads the store and the source. The files outside an `--auto` build wait until something is
    /// to be stored, or an edit's item has left its file.
    pub fn open(workspace: Workspace) -> Self {
        let mut project = Self::unread(workspace);
        project.knowledge.skips_other_files = true;
        project.list_auto(true);
        project.rescan();
        project.refresh();
        project
    }

    /// Reads nothing yet. [`Project::refresh`] reads the store and only the files that have edits.
    pub fn unread(workspace: Workspace) -> Self {
        Self {
            journal: Journal::new(workspace.store_folder()),
            presets: Presets::new(workspace.root()),
            sources: Sources::new(workspace),
            knowledge: Knowledge::default(),
            placements: Placements::default(),
            alignments: Alignments::default(),
            changed: HashSet::new(),
        }
    }

    /// The workspace that this is about.
    pub fn workspace(&self) -> &Workspace {
        &self.sources.workspace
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
        let mut ids = std::mem::take(&mut self.sources.changes.ids);
        // An edit that comes or goes can change its whole row's tick.
        for id in self.placements.take_changed() {
            ids.extend(self.row_of(id));
        }
        ids.extend(std::mem::take(&mut self.changed));
        ids
    }

    /// The real paths of the scanned files that changed, came or went since the last call.
    pub fn take_changed_files(&mut self) -> Vec<PathBuf> {
        self.sources.changes.files.drain().collect()
    }

    /// Whether any edit is stored, even one that the source has caught up with.
    pub fn has_edits(&self) -> bool {
        !self.journal.ledger.edits.is_empty()
    }

    /// Whether the value with this id has a pending edit.
    pub fn has_edit(&self, id: Id) -> bool {
        self.placements.key_of(id).is_some()
    }

    /// The value of the pending edit that is at this id, with a number that no later edit has.
    pub fn edit_version(&self, id: Id) -> Option<(u64, &str)> {
        Some((self.placements.key_of(id)?, &self.pending_edit(id)?.0.value))
    }

    /// The id of the entry that shows the edit with this number.
    pub fn id_of_edit(&self, key: u64) -> Option<Id> {
        Some(self.placements.get(key)?.id)
    }

    /// Whether the edit with this number has ended in a recent write.
    pub fn was_applied(&self, key: u64) -> bool {
        let ledger = &self.journal.ledger;
        let has_it = |write: &Vec<Written>| write.binary_search_by_key(&key, |written| written.key).is_ok();
        let is_over = self.placements.get(key).is_none_or(|placement| placement.standing == Standing::Done);
        is_over && ledger.writes.iter().any(has_it)
    }

    /// What is wrong with the store, if anything.
    pub fn store_problem(&self) -> Option<String> {
        self.journal.problem()
    }

    /// What is wrong with the store or with any file.
    pub fn problems(&self) -> Vec<String> {
        self.store_problem().into_iter().chain(self.sources.files().filter_map(|file| file.complaint())).collect()
    }

    /// Records the types with which programs read a site. An empty list forgets them.
    pub fn learn(&mut self, id: Id, types: Vec<Type>) {
        if self.knowledge.types.get(&id).map_or(&[][..], Vec::as_slice) != types {
            if types.is_empty() {
                self.knowledge.types.remove(&id);
            } else {
                self.knowledge.types.insert(id, types);
            }
            self.changed.insert(id);
            self.journal.touched.extend(self.placements.key_of(id));
            self.place_touched();
        }
    }

    /// Records the variants that programs can give a site. Call it before [`Project::learn`].
    pub fn learn_variants(&mut self, id: Id, variants: &[&str]) {
        if variants.is_empty() {
            self.knowledge.variants.remove(&id);
        } else {
            self.knowledge.variants.insert(id, variants.iter().map(|&variant| variant.to_owned()).collect());
        }
    }

    /// Keeps a site listed and editable while the source does not show it, or stops doing so.
    pub fn retain(&mut self, id: Id, target: Option<Target>) {
        let was_retained = match target {
            Some(target) => self.knowledge.retained.insert(id, target).is_some(),
            None => self.knowledge.retained.remove(&id).is_some(),
        };
        if was_retained != self.knowledge.retained.contains_key(&id) {
            self.changed.insert(id);
            self.placements.invalidate();
        }
    }

    /// Whether the last `--auto` build made a site live.
    pub fn is_auto(&self, place: &Place) -> bool {
        self.knowledge.is_auto(place)
    }

    /// Whether it made any in a file live. A pack does not say, so there it may have in any.
    pub fn has_auto_values(&self, file: &str) -> bool {
        self.workspace().pack().is_some() || self.knowledge.auto.0.contains_key(file)
    }

    /// Whether a file is Rust, or a shader that Rust includes.
    pub fn is_build_input(&self, file: &SourceFile) -> bool {
        file.name.ends_with(".rs") || self.has_auto_values(&file.name)
    }

    /// All that an edit remembers about a site. Fails if its literal cannot be in force.
    pub fn target(&self, place: &Place) -> Result<Target, String> {
        let target = self.unmovable_target(place)?;
        if let Some(packed) = place.packed() {
            return Ok(Target { movable: packed.movable, renamable: packed.renamable, ..target });
        }
        let movable = self.is_movable(place);
        let renamable = !movable && target.format.is_code() && self.has_unique_text(&place.file);
        Ok(Target { movable, renamable, ..target })
    }

    pub(crate) fn is_movable(&self, place: &Place) -> bool {
        self.sources.is_unique(&place.site().anchor)
    }

    pub(crate) fn has_unique_text(&self, file: &SourceFile) -> bool {
        self.sources.has_unique_text(file)
    }

    /// [`Project::target`] for a site that is not to be followed into another file.
    pub fn unmovable_target(&self, place: &Place) -> Result<Target, String> {
        self.knowledge.target(place, &self.sources)
    }

    /// Looks for a site in its own file, and in the others if its item has left.
    pub fn locate(&self, target: &Target) -> (Found, Option<Place>) {
        self.locator().locate(target)
    }

    /// Aligns two versions of a file that are in memory.
    pub fn alignment(&self, old: &Arc<Document>, new: &Arc<Document>) -> Option<Arc<Alignment>> {
        self.locator().alignment(old, new)
    }

    fn locator(&self) -> Locator<'_> {
        Locator { sources: &self.sources, journal: &self.journal, alignments: &self.alignments }
    }
}
