//! What the journal's records add up to.

use std::collections::{HashSet, VecDeque};

use serde::{Deserialize, Serialize};
use tune_source::{Digest, HashedMap, Id};

use super::{Bridge, Crossing, Edit, Target, Text};

/// Names an edit in the store. A later edit has a greater key.
pub(crate) type Key = u64;

const MAX_STEPS: usize = 200;
/// The history is also cut to about this size, so that the store stays small.
const MAX_HISTORY_BYTES: usize = 4 * 1024 * 1024;
const MAX_WRITES: usize = 20;
/// For each file.
const MAX_BRIDGED_VERSIONS: usize = 20;

/// One transaction.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub put: Vec<(Key, Edit)>,
    pub drop: Vec<Key>,
    pub history: Option<History>,
    pub writes: Option<Writes>,
    pub bridges: Vec<Bridge>,
}

impl Record {
    pub fn is_empty(&self) -> bool {
        let has_edits = !self.put.is_empty() || !self.drop.is_empty();
        !has_edits && self.history.is_none() && self.writes.is_none() && self.bridges.is_empty()
    }

    /// The versions of files that it needs.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut Text> {
        let mut targets: Vec<&mut Target> = self.put.iter_mut().map(|(_, edit)| &mut edit.target).collect();
        if let Some(History::Did(step)) = &mut self.history {
            for Change { target, displaced, .. } in &mut step.changes {
                targets.push(target);
                targets.extend(displaced.as_deref_mut().map(|(_, edit)| &mut edit.target));
            }
        }
        if let Some(Writes::Begin(write) | Writes::Amend(write)) = &mut self.writes {
            targets.extend(write.iter_mut().map(|written| &mut written.target));
        }
        let of_targets = targets.into_iter().filter_map(|target| Some(&mut target.spot.as_mut()?.text));
        of_targets.chain(self.bridges.iter_mut().flat_map(|bridge| [&mut bridge.from, &mut bridge.to]))
    }
}

#[derive(Debug)]
pub(crate) enum History {
    Did(Step),
    Undid,
    Redid,
}

/// What one gesture changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    pub gesture: Option<String>,
    /// In a ledger, in the order of their ids.
    pub changes: Vec<Change>,
}

/// The values in force before and after, whether they came from the source or from an edit.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// That of the target.
    id: Id,
    pub target: Target,
    pub before: String,
    pub after: String,
    /// Whether there was an unticked edit before, and whether there is one after.
    pub was_unticked: bool,
    pub is_unticked: bool,
    /// The edit that it took away, if that was not in force. `before` is then that edit's value.
    pub displaced: Option<Box<(Key, Edit)>>,
}

impl Change {
    pub fn new(target: Target, before: String, after: String) -> Self {
        Self { id: target.id(), target, before, after, was_unticked: false, is_unticked: false, displaced: None }
    }

    /// Whether there is nothing to take back.
    pub fn is_none(&self) -> bool {
        self.keeps_value() && self.was_unticked == self.is_unticked
    }

    /// Whether it changes no more than a tick.
    pub fn keeps_value(&self) -> bool {
        self.displaced.is_none() && self.target.rules().same(&self.before, &self.after)
    }

    fn bytes(&self) -> usize {
        let sites: usize = self.targets().map(|target| 400 + 2 * target.literal.len()).sum();
        sites + self.before.len() + self.after.len()
    }

    fn targets(&self) -> impl Iterator<Item = &Target> {
        std::iter::once(&self.target).chain(self.displaced.as_deref().map(|(_, edit)| &edit.target))
    }
}

#[derive(Debug)]
pub(crate) enum Writes {
    /// Recorded before the files are touched.
    Begin(Vec<Written>),
    /// What is left of the last write to take back. If nothing, it is forgotten.
    Amend(Vec<Written>),
}

/// A literal that `apply` replaced.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    /// The edit that was written.
    pub key: Key,
    /// The site just after the write.
    pub target: Target,
    /// The bytes that were taken out, and those put in their place.
    pub removed: String,
    pub inserted: String,
    /// Set if a named colour became a constructor. The site is then its last number.
    pub colour: Option<UnnamedColour>,
    /// For a named colour, all that its write did to the `use` items of its file.
    pub imports: Vec<ImportChange>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct UnnamedColour {
    /// The id that the name had, and the colour in plain form.
    #[serde(with = "super::spelled")]
    pub id: Id,
    pub value: String,
}

/// A `use` item that a write replaced, and how to find its place again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ImportChange {
    pub removed: String,
    pub inserted: String,
    /// What stood after it, if nothing was inserted.
    pub following: String,
    /// Which of the places with that text it was, and how many there were.
    pub turn: usize,
    pub count: usize,
}

impl Written {
    /// The order in which a write is stored.
    pub fn by_key(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_by_key(|written| written.key);
        all
    }
}

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    pub edits: HashedMap<Edit>,
    /// The greatest key that was ever put.
    pub newest: Key,
    pub past: VecDeque<Step>,
    pub future: Vec<Step>,
    pub writes: Vec<Vec<Written>>,
    /// The oldest first.
    pub bridges: Vec<Bridge>,
    /// The size of `past` and `future` together.
    history_bytes: usize,
}

impl Ledger {
    pub fn play(&mut self, record: Record) {
        for key in record.drop {
            self.edits.remove(&key);
        }
        for (key, edit) in record.put {
            self.newest = self.newest.max(key);
            self.edits.insert(key, edit);
        }
        match record.history {
            Some(History::Did(step)) => self.did(step),
            Some(History::Undid) => self.future.extend(self.past.pop_back()),
            Some(History::Redid) => self.past.extend(self.future.pop()),
            None => {}
        }
        if let Some(Writes::Amend(_)) = record.writes {
            self.writes.pop();
        }
        if let Some(Writes::Begin(write) | Writes::Amend(write)) = record.writes {
            self.writes.extend(Some(write).filter(|write| !write.is_empty()));
            self.writes.drain(..self.writes.len().saturating_sub(MAX_WRITES));
        }
        record.bridges.into_iter().for_each(|bridge| self.add_bridge(bridge));
    }

    /// Writes and accepted matches are counted apart, and the matches that lead to one version count as one.
    fn add_bridge(&mut self, bridge: Bridge) {
        let is_write = |bridge: &Bridge| matches!(bridge.crossing, Crossing::Write { .. });
        let is_fellow = |other: &Bridge| other.file == bridge.file && is_write(other) == is_write(&bridge);
        let last = self.bridges.iter().rfind(|other| is_fellow(other));
        if last.is_some_and(|last| last.to != bridge.to) {
            let mut versions = 1;
            let mut later = bridge.to.digest();
            self.bridges.reverse();
            self.bridges.retain(|other| {
                if is_fellow(other) && other.to.digest() != later {
                    later = other.to.digest();
                    versions += 1;
                }
                !is_fellow(other) || versions <= MAX_BRIDGED_VERSIONS
            });
            self.bridges.reverse();
        }
        self.bridges.push(bridge);
    }

    /// The versions of files that it needs.
    pub fn texts(&self) -> HashSet<Digest> {
        let edits = self.edits.values().map(|edit| &edit.target);
        let changes = self.past.iter().chain(&self.future).flat_map(|step| &step.changes).flat_map(Change::targets);
        let written = self.writes.iter().flatten().map(|written| &written.target);
        let of_targets = edits.chain(changes).chain(written).filter_map(|target| Some(&target.spot.as_ref()?.text));
        let of_bridges = self.bridges.iter().flat_map(|bridge| [&bridge.from, &bridge.to]);
        of_targets.chain(of_bridges).map(Text::digest).collect()
    }

    fn did(&mut self, Step { gesture, changes }: Step) {
        self.history_bytes -= self.future.drain(..).map(|step| step.bytes()).sum::<usize>();
        let last = self.past.pop_back_if(|last| gesture.is_some() && last.gesture == gesture);
        let mut step = last.unwrap_or(Step { gesture, changes: Vec::new() });
        // This takes a time that grows with the new changes, and not with all that the gesture has made.
        let (mut others, mut has_returned) = (Vec::new(), false);
        for change in changes {
            let Ok(at) = step.changes.binary_search_by_key(&change.id, |known| known.id) else {
                self.history_bytes += change.bytes();
                others.push(change);
                continue;
            };
            let known = &mut step.changes[at];
            self.history_bytes -= known.bytes();
            (known.after, known.is_unticked) = (change.after, change.is_unticked);
            self.history_bytes += known.bytes();
            has_returned |= known.is_none();
        }
        // A gesture that ends where it began, such as a cancelled drag, leaves no change.
        if has_returned {
            self.history_bytes -= step.bytes();
            step.changes.retain(|change| !change.is_none());
            self.history_bytes += step.bytes();
        }
        if !others.is_empty() {
            others.append(&mut step.changes);
            others.sort_by_key(|change| change.id);
            step.changes = others;
        }
        if !step.changes.is_empty() {
            self.past.push_back(step);
        }
        while self.past.len() > MAX_STEPS || (self.history_bytes > MAX_HISTORY_BYTES && self.past.len() > 1) {
            self.history_bytes -= self.past.pop_front().map_or(0, |step| step.bytes());
        }
    }

    /// The fewest records that add up to this ledger.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        let history = |history| Record { history: Some(history), ..Record::default() };
        let mut keys: Vec<Key> = self.edits.keys().copied().collect();
        keys.sort_unstable();
        let edits =
            keys.into_iter().map(|key| Record { put: vec![(key, self.edits[&key].clone())], ..Record::default() });
        let steps =
            self.past.iter().chain(self.future.iter().rev()).map(move |step| history(History::Did(step.clone())));
        let undone = self.future.iter().map(move |_| history(History::Undid));
        let writes =
            self.writes.iter().map(|write| Record { writes: Some(Writes::Begin(write.clone())), ..Record::default() });
        let bridges = self.bridges.iter().map(|bridge| Record { bridges: vec![bridge.clone()], ..Record::default() });
        // The edits come last, since damage puts in doubt only what stands before it.
        bridges.chain(writes).chain(steps).chain(undone).chain(edits)
    }
}

impl Step {
    /// Only for a step of a ledger.
    pub fn change_of(&self, id: Id) -> Option<&Change> {
        self.changes.get(self.changes.binary_search_by_key(&id, |change| change.id).ok()?)
    }

    fn bytes(&self) -> usize {
        self.changes.iter().map(Change::bytes).sum()
    }
}
