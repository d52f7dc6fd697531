//! Decides, for each pending edit, which site it belongs to and whether it may be written.

use std::collections::{BTreeSet, HashMap, HashSet};

use tune_source::{Format, Found, Id, json};

use super::locating::place_in;
use super::sources::Look;
use super::{Place, Project};
use crate::store::{Aside, Edit, Key};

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
    fn new(id: Id, place: Option<Place>, is_certain: bool, standing: Standing) -> Self {
        Self { id, place, is_certain, standing, merged: None }
    }

    /// The value that `edit` gives its site.
    pub fn value<'a>(&'a self, edit: &'a Edit) -> &'a str {
        self.merged.as_deref().unwrap_or(&edit.value)
    }
}

#[derive(Debug, Default)]
pub(super) struct Placements {
    pub by_key: HashMap<Key, Placement>,
    by_id: HashMap<Id, Key>,
    /// The edits by the id that their site had when they were made. Some may have ended since.
    by_origin: HashMap<Id, BTreeSet<Key>>,
    /// Edits that this process has seen in force.
    pub armed: HashSet<Key>,
    /// Edits that were placed since the store was last settled.
    pub unsettled: HashSet<Key>,
    /// Edits whose site is not certain.
    pub uncertain: HashSet<Key>,
    is_stale: bool,
    /// Whether two edits claim one entry, so that a change to one can affect the other.
    is_contested: bool,
}

impl Placements {
    pub fn key_of(&self, id: Id) -> Option<Key> {
        self.by_id.get(&id).copied()
    }

    pub fn made_at(&self, id: Id) -> impl Iterator<Item = &Key> {
        self.by_origin.get(&id).into_iter().flatten()
    }

    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }
}

/// Where two edits claim one site, the surer wins, and then the later.
pub(super) fn precedence(left: (&Key, &Placement), right: (&Key, &Placement)) -> std::cmp::Ordering {
    (right.1.is_certain, right.0).cmp(&(left.1.is_certain, left.0))
}

impl Project {
    /// Places the edits that changed, or all of them if the source did.
    pub fn place_touched(&mut self) {
        for name in std::mem::take(&mut self.journal.bridged) {
            self.changed_files.extend(self.files.get(&name).map(|file| file.real.clone()));
            self.placements.invalidate();
        }
        let mut keys: HashSet<Key> = self.journal.touched.drain(..).collect();
        let edits = keys.iter().filter_map(|key| self.journal.ledger.edits.get(key));
        edits.for_each(|edit| self.catalogs.expect(&edit.target));
        for key in &keys {
            if let Some(file) = self.journal.ledger.edits.get(key).map(|edit| edit.target.file.clone()) {
                self.load_edited(&file, Look::Stamp);
            }
        }
        if self.placements.is_stale || (self.placements.is_contested && !keys.is_empty()) {
            keys.extend(self.placements.by_key.keys().chain(self.journal.ledger.edits.keys()));
            self.placements.by_origin.clear();
            (self.placements.is_stale, self.placements.is_contested) = (false, false);
        }
        for key in &keys {
            if let Some(old) = self.placements.by_key.remove(key) {
                self.placements.by_id.remove(&old.id);
                self.placements.uncertain.remove(key);
                self.changed.insert(old.id);
            }
            if !self.journal.ledger.edits.contains_key(key) {
                self.placements.armed.remove(key);
                self.placements.unsettled.remove(key);
            }
        }
        let edits = keys.iter().filter_map(|&key| Some((key, self.journal.ledger.edits.get(&key)?)));
        let placed: Vec<(Key, Placement)> = edits.map(|(key, edit)| (key, self.judge(key, edit))).collect();
        let is_partial = !self.placements.by_key.is_empty();
        let must_search = self.tree.is_none() && placed.iter().any(|(_, placement)| placement.place.is_none());
        if must_search
            || (is_partial && placed.iter().any(|(_, placement)| self.placements.key_of(placement.id).is_some()))
        {
            self.placements.invalidate();
            return if must_search { self.rescan() } else { self.place_touched() };
        }
        for (key, placement) in
            tune_source::sorted(placed, |left, right| precedence((&left.0, &left.1), (&right.0, &right.1)))
        {
            self.seat(key, placement);
        }
    }

    /// Reads the file that an edit names, unless that name leads out of the user's source.
    pub(super) fn load_edited(&mut self, name: &std::sync::Arc<str>, look: Look) {
        let path = self.workspace.path_of(name);
        if self.files.contains_key(name) || path.starts_with(self.workspace.root()) || self.owns(&path) {
            self.load(name, look, true);
        }
    }

    fn seat(&mut self, key: Key, mut placement: Placement) {
        if self.placements.by_id.contains_key(&placement.id) {
            self.placements.is_contested = true;
            if placement.is_certain {
                self.doubt_holder(placement.id);
            }
            (placement.place, placement.is_certain) = (None, false);
            placement.standing = Standing::Stuck("another edit belongs to its site".to_owned());
            placement.id = self.journal.ledger.edits[&key].target.id();
        }
        let is_taken = |id| self.placements.by_id.contains_key(&id) || self.places.contains_key(&id);
        while placement.place.is_none() && is_taken(placement.id) {
            placement.id = placement.id.next();
        }
        if placement.standing == Standing::Ready {
            self.placements.armed.insert(key);
        }
        self.changed.insert(placement.id);
        self.placements.uncertain.extend((!placement.is_certain).then_some(key));
        self.placements.unsettled.insert(key);
        self.placements.by_id.insert(placement.id, key);
        let edits = &self.journal.ledger.edits;
        let same_origin = self.placements.by_origin.entry(edits[&key].target.id()).or_default();
        same_origin.retain(|other| edits.contains_key(other));
        same_origin.insert(key);
        self.placements.by_key.insert(key, placement);
    }

    /// Two edits cannot both be right about a site. The holder keeps it only if it was made there.
    fn doubt_holder(&mut self, id: Id) {
        let key = self.placements.by_id[&id];
        let Some(holder) = self.placements.by_key.get_mut(&key) else { return };
        let anchor = &self.journal.ledger.edits[&key].target.anchor;
        if holder.standing == Standing::Ready
            && holder.place.as_ref().is_some_and(|place| place.site().anchor != *anchor)
        {
            holder.standing = Standing::Unsure("another edit fits this site as well".to_owned());
            holder.is_certain = false;
            self.placements.uncertain.insert(key);
        }
    }

    /// Where an edit belongs. In a version of the file that it has been in before, that is known.
    fn locate_edit(&self, edit: &Edit) -> (Found, Option<Place>) {
        let known = self.files.get(&edit.target.file).and_then(|file| {
            let spot = edit.trail.iter().find(|spot| spot.text.digest() == file.document.digest())?;
            Some(place_in(file, Found::Certain(file.document.site_starting_at(spot.offset)?)))
        });
        known.unwrap_or_else(|| self.locate(&edit.target))
    }

    fn judge(&self, key: Key, edit: &Edit) -> Placement {
        if let Some(place) = self.written_by_interrupted_apply(key, edit) {
            return Placement::new(place.id(), Some(place), true, Standing::Done);
        }
        let (found, place) = self.locate_edit(edit);
        let is_certain = matches!(found, Found::Certain(_));
        let may_be_back =
            |place: &Place| edit.aside == Some(Aside::UntilBack) && place.spelling() == edit.target.literal;
        if edit.aside.is_some() && !is_certain && !place.as_ref().is_some_and(may_be_back) {
            return Placement::new(edit.target.id(), None, false, Standing::Aside);
        }
        let Some(place) = place else {
            let stuck = |reason: &str| Standing::Stuck(reason.to_owned());
            let standing = match self.files.get(&edit.target.file).map(|file| &file.problem) {
                _ if found == Found::Ambiguous => stuck("several sites look like the one that was tuned"),
                None => stuck("its file is gone"),
                Some(None) => stuck("its site is no longer in the source"),
                Some(Some(problem)) => Standing::Broken(format!("its file cannot be scanned: {problem}")),
            };
            return Placement::new(edit.target.id(), None, false, standing);
        };
        // While a program still runs the old site, the edit stays on that site's entry.
        let id =
            Some(edit.target.id()).filter(|id| !is_certain && self.retained.contains_key(id)).unwrap_or(place.id());
        let merged = merged_variants(edit, &place).filter(|_| is_certain);
        let standing = self.standing(merged.as_ref().unwrap_or(edit), &place, is_certain);
        let is_out =
            edit.aside.is_some() && matches!(standing, Standing::Overtaken | Standing::Stuck(_) | Standing::Broken(_));
        let is_typed_over = edit.aside == Some(Aside::Typed) && standing != Standing::Done;
        let standing = if is_out || is_typed_over { Standing::Aside } else { standing };
        Placement { id, place: Some(place), is_certain, standing, merged: merged.map(|edit| edit.value) }
    }

    fn standing(&self, edit: &Edit, place: &Place, is_certain: bool) -> Standing {
        let mut now = match self.unmovable_target(place) {
            Ok(now) => now,
            Err(reason) => return Standing::Broken(format!("the literal in the source is not usable: {reason}")),
        };
        if !now.format.allows(now.kind, edit.target.kind) {
            return Standing::Stuck(format!("the source now has another sort of literal: {}", now.kind.name()));
        }
        if now.types.is_empty() && !edit.target.types.is_empty() {
            (now.kind, now.types) = (edit.target.kind, edit.target.types.clone());
        }
        let rules = now.rules();
        if is_certain && rules.same(&now.source, &edit.value) {
            Standing::Done
        } else if is_certain && !rules.same(&now.source, &edit.target.source) && rules.check(&edit.value).is_ok() {
            Standing::Overtaken
        } else if let Err(reason) = rules.check(&edit.value) {
            Standing::Stuck(reason)
        } else if !is_certain {
            Standing::Unsure("the code around it changed, so this may not be the same site".to_owned())
        } else if edit.target.wrapped && !now.wrapped {
            Standing::Unsure("its wrapper was removed".to_owned())
        } else if let Some(doubt) = &edit.doubt {
            Standing::Unsure(doubt.clone())
        } else {
            Standing::Ready
        }
    }

    /// `apply` records what it will write, writes it, and then drops the edits. If it was killed
    /// before that last step, the site as it would be afterwards is there.
    fn written_by_interrupted_apply(&self, key: Key, edit: &Edit) -> Option<Place> {
        let write = self.journal.ledger.writes.last()?;
        let written = &write[write.binary_search_by_key(&key, |written| written.key).ok()?].target;
        let place = self.places.get(&written.id())?;
        let is_there = place.site().anchor == written.anchor && place.spelling() == written.literal;
        (is_there && written.rules().same(&written.source, &edit.value)).then(|| place.clone())
    }
}

/// An edit of a catalog's key, as if it had been made after other variants of that key were saved.
fn merged_variants(edit: &Edit, place: &Place) -> Option<Edit> {
    let saved = &place.site().literal.as_ref().ok()?.value;
    if edit.target.format != Format::Catalog || edit.target.literal.is_empty() || *saved == edit.target.source {
        return None;
    }
    let mut merged = edit.clone();
    merged.value = json::variants::merge(&edit.target.source, &edit.value, saved)?;
    merged.target.source.clone_from(saved);
    Some(merged)
}
