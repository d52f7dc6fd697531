//! Which entry each pending edit is at. No two edits are at one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use tune_source::{HashedMap, Id};

use crate::sources::{Place, Sources};
use crate::store::{Edit, Key};

type Edits = HashedMap<Edit>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// In force, and `apply` would write it.
    Ready,
    /// The source says so already.
    Done,
    /// Its site is certain, and holds neither the old value nor the tuned one.
    Overtaken,
    /// A saved literal has replaced it. `apply` passes over it.
    Aside,
    /// Only `--force` writes it.
    Unsure(String),
    /// It cannot be written.
    Stuck(String),
    /// It cannot be written until its file or its literal is fixed.
    Broken(String),
}

#[derive(Clone, Debug)]
pub(super) struct Placement {
    /// The entry that shows it.
    pub id: Id,
    pub place: Option<Place>,
    pub is_certain: bool,
    pub standing: Standing,
    /// The edit's value together with the variants of its key that were saved since.
    pub merged: Option<String>,
}

impl Placement {
    pub fn new(id: Id, place: Option<Place>, is_certain: bool, standing: Standing) -> Self {
        Self { id, place, is_certain, standing, merged: None }
    }

    /// The value that `edit` gives its site.
    pub fn value<'a>(&'a self, edit: &'a Edit) -> &'a str {
        self.merged.as_deref().unwrap_or(&edit.value)
    }
}

/// Where two edits claim one site, the surer wins, and then the later.
pub(super) fn precedence(key: Key, placement: &Placement) -> Reverse<(bool, Key)> {
    Reverse((placement.is_certain, key))
}

#[derive(Debug, Default)]
pub(super) struct Placements {
    by_key: HashMap<Key, Placement>,
    by_id: HashMap<Id, Key>,
    /// The edits by the id that their site had when they were made. Some may have ended since.
    by_origin: HashMap<Id, BTreeSet<Key>>,
    /// Edits that this process has seen in force.
    armed: HashSet<Key>,
    /// Edits that were placed since the store was last settled.
    unsettled: HashSet<Key>,
    /// Edits whose site is not certain.
    uncertain: HashSet<Key>,
    /// The entries that an edit has come to or left.
    changed: HashSet<Id>,
    is_stale: bool,
    /// Whether two edits claim one entry, so that a change to one can affect the other.
    is_contested: bool,
}

impl Placements {
    pub fn get(&self, key: Key) -> Option<&Placement> {
        self.by_key.get(&key)
    }

    pub fn all(&self) -> impl Iterator<Item = (Key, &Placement)> {
        self.by_key.iter().map(|(&key, placement)| (key, placement))
    }

    /// The entries that have an edit.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.by_id.keys().copied()
    }

    pub fn uncertain(&self) -> impl Iterator<Item = (Key, &Placement)> {
        self.uncertain.iter().map(|key| (*key, &self.by_key[key]))
    }

    pub fn key_of(&self, id: Id) -> Option<Key> {
        self.by_id.get(&id).copied()
    }

    pub fn made_at(&self, id: Id) -> impl Iterator<Item = &Key> {
        self.by_origin.get(&id).into_iter().flatten()
    }

    pub fn was_in_force(&self, key: Key) -> bool {
        self.armed.contains(&key)
    }

    pub fn take_unsettled(&mut self) -> HashSet<Key> {
        std::mem::take(&mut self.unsettled)
    }

    pub fn take_changed(&mut self) -> HashSet<Id> {
        std::mem::take(&mut self.changed)
    }

    /// Has every edit placed again, the next time that any is.
    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Takes these edits off their entries, and any others that they could affect. Gives all that it took.
    pub fn unseat(&mut self, mut keys: HashSet<Key>, edits: &Edits) -> HashSet<Key> {
        if self.is_stale || (self.is_contested && !keys.is_empty()) {
            keys.extend(self.by_key.keys().chain(edits.keys()));
            self.by_origin.clear();
            self.is_stale = false;
            self.is_contested = false;
        }
        for key in &keys {
            if let Some(old) = self.by_key.remove(key) {
                self.by_id.remove(&old.id);
                self.uncertain.remove(key);
                self.changed.insert(old.id);
            }
            if !edits.contains_key(key) {
                self.armed.remove(key);
                self.unsettled.remove(key);
            }
        }
        keys
    }

    /// Puts an edit at its entry, or at one of its own if that is taken. Call it in order of [`precedence`].
    pub fn seat(&mut self, key: Key, mut placement: Placement, edits: &Edits, sources: &Sources) {
        if self.by_id.contains_key(&placement.id) {
            self.is_contested = true;
            if placement.is_certain {
                self.doubt_holder(placement.id, edits);
            }
            (placement.place, placement.is_certain) = (None, false);
            placement.standing = Standing::Stuck("another edit belongs to its literal".to_owned());
            placement.id = edits[&key].target.id();
        }
        if placement.place.is_none() {
            placement.id = sources.id_for_lost(placement.id);
            while self.by_id.contains_key(&placement.id) {
                placement.id = sources.id_for_lost(placement.id.next());
            }
        }
        if placement.standing == Standing::Ready {
            self.armed.insert(key);
        }
        self.changed.insert(placement.id);
        self.uncertain.extend((!placement.is_certain).then_some(key));
        self.unsettled.insert(key);
        self.by_id.insert(placement.id, key);
        let same_origin = self.by_origin.entry(edits[&key].target.id()).or_default();
        same_origin.retain(|other| edits.contains_key(other));
        same_origin.insert(key);
        self.by_key.insert(key, placement);
    }

    /// Two edits cannot both be right about a site. The holder keeps it only if it was made there.
    fn doubt_holder(&mut self, id: Id, edits: &Edits) {
        let key = self.by_id[&id];
        let Some(holder) = self.by_key.get_mut(&key) else { return };
        let anchor = &edits[&key].target.anchor;
        if holder.standing == Standing::Ready
            && holder.place.as_ref().is_some_and(|place| place.site().anchor != *anchor)
        {
            holder.standing = Standing::Unsure("another edit fits this literal as well".to_owned());
            holder.is_certain = false;
            self.uncertain.insert(key);
        }
    }
}
