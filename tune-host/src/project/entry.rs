//! A value as it is listed.

use std::sync::Arc;

use tune_source::{Id, Kind};

use super::placements::{Placement, Standing};
use super::{Place, Project};
use crate::captions::Caption;
use crate::store::{Edit, Target};

/// How the reason starts where the compiler has rejected an edit.
pub const REJECTED: &str = "the compiler rejects it: ";
/// How it starts where a program's type has refused one.
pub const REFUSED: &str = "the program refuses it: ";

/// A value as the panel and the command line show it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its id.
    pub id: Id,
    /// Its site as it is now, or as it was last seen.
    pub target: Target,
    /// The value in force, in plain form.
    pub value: String,
    /// Whether it has a pending edit.
    pub state: State,
    /// Why the source's literal cannot be in force.
    pub note: Option<String>,
    /// Its site, if the source shows it.
    pub place: Option<Place>,
    /// How it is shown, unless it was wrapped by hand.
    pub caption: Option<Caption>,
    /// Whether the compiler needs it, so that `--auto` compiles its edit in.
    pub is_fixed: bool,
    /// Whether it has an edit that the user holds back from `apply`.
    pub is_unticked: bool,
    /// Whether the code divides by it.
    pub is_divisor: bool,
}

/// Whether a value has a pending edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// It has none.
    Source,
    /// It has one, which `apply` would write.
    Edited,
    /// It has one, which `apply` would refuse.
    Conflict(Conflict),
    /// It has one, which a saved literal has replaced. `apply` passes over it.
    Aside(Conflict),
}

/// An edit that `apply` refuses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// Why.
    pub reason: String,
    /// The literal when it was tuned.
    pub was: String,
    /// The literal now, if its site is known.
    pub now: Option<String>,
    /// The tuned value, spelled as the old literal was.
    pub tuned: String,
    /// Whether it has a place to go: `accept` would put it in force there, and `--force` write it.
    pub forceable: bool,
    /// Whether its file or its literal cannot be read, so that fixing the source ends the conflict.
    pub is_source_broken: bool,
    /// The line that it would be written to.
    pub line: Option<Line>,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The file, relative to the workspace.
    pub file: Arc<str>,
    /// Its number, from 1.
    pub number: u32,
    /// Its text, trimmed.
    pub code: String,
}

impl Project {
    /// Every value, in the order of the files. Each is made when it is asked for, since all of them can be large.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + Clone {
        let sites = self.sources.files().flat_map(|file| file.places()).map(|place| place.id());
        let edits = self.placements.ids().filter(|id| !self.knowledge.retained.contains_key(id));
        let others =
            edits.chain(self.knowledge.retained.keys().copied()).filter(|id| self.sources.place(*id).is_none());
        self.in_order(sites.chain(others))
    }

    /// The values that have a pending edit, in the order of the files.
    pub fn pending(&self) -> Vec<Entry> {
        let pending = self.placements.all().filter(|(_, placement)| placement.standing != Standing::Done);
        self.entries_of(pending.map(|(_, placement)| placement.id))
    }

    /// The values with these ids, in the order of the files.
    pub fn entries_of(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Entry> {
        self.in_order(ids).collect()
    }

    fn in_order<I: IntoIterator<Item = Id>>(&self, ids: I) -> impl Iterator<Item = Entry> + Clone + use<'_, I> {
        let mut positions: Vec<_> = ids.into_iter().filter_map(|id| Some((self.position(id)?, id))).collect();
        positions.sort_unstable();
        let ids: Vec<Id> = positions.iter().map(|&(_, id)| id).collect();
        ids.into_iter().filter_map(|id| self.entry(id))
    }

    /// The file, line and column of the entry with this id.
    fn position(&self, id: Id) -> Option<(&str, u32, u32)> {
        if let Some(place) = self.sources.place(id) {
            return Some((&place.file.name, place.site().line, place.site().column));
        }
        let target = self.knowledge.retained.get(&id).or_else(|| Some(&self.pending_edit(id)?.0.target))?;
        Some((&target.file, target.line, target.column))
    }

    /// The value with this id.
    pub fn entry(&self, id: Id) -> Option<Entry> {
        let pending = self.pending_edit(id);
        let mut entry = match (self.sources.place(id), self.knowledge.retained.get(&id)) {
            (Some(place), _) if pending.is_some() || self.knowledge.is_listed(place, id, &self.sources) => {
                self.entry_at(place, id)
            }
            (Some(_), _) => return None,
            (None, Some(target)) => self.retained_entry(id, target.clone()),
            (None, None) => Entry::of(id, pending?.0.target.clone()),
        };
        let Some((edit, placement)) = pending else {
            return Some(entry);
        };
        if entry.target.types.is_empty() && !edit.target.types.is_empty() && entry.target.admits(&edit.target) {
            (entry.target.kind, entry.target.types) = (edit.target.kind, edit.target.types.clone());
        }
        entry.is_unticked = placement.standing != Standing::Done && self.is_unticked(id);
        let (reason, forceable) = match &placement.standing {
            Standing::Done => return Some(entry),
            Standing::Ready => {
                return Some(Entry { value: placement.value(edit).to_owned(), state: State::Edited, ..entry });
            }
            Standing::Aside => ("a saved literal replaced it", placement.place.is_some()),
            Standing::Overtaken => ("the literal changed in the source after it was tuned", true),
            Standing::Unsure(reason) => (reason.as_str(), true),
            Standing::Stuck(reason) | Standing::Broken(reason) => (reason.as_str(), false),
        };
        let line = |place: &Place| Line {
            file: place.file.name.clone(),
            number: place.site().line,
            code: place.code().to_owned(),
        };
        let conflict = Conflict {
            reason: reason.to_owned(),
            was: edit.target.literal.clone(),
            now: placement.place.as_ref().map(|place| place.spelling().to_owned()),
            tuned: edit.target.show(&edit.target.literal, &edit.value),
            forceable,
            is_source_broken: matches!(placement.standing, Standing::Broken(_)),
            line: placement.place.as_ref().map(line),
        };
        if placement.standing == Standing::Aside {
            return Some(Entry { state: State::Aside(conflict), ..entry });
        }
        // The compiled site is the one that was tuned, whatever became of its source.
        if entry.place.is_none()
            && self.knowledge.retained.contains_key(&id)
            && entry.target.rules().check(&edit.value).is_ok()
        {
            entry.value.clone_from(&edit.value);
        }
        entry.state = State::Conflict(conflict);
        Some(entry)
    }

    pub(super) fn pending_edit(&self, id: Id) -> Option<(&Edit, &Placement)> {
        let key = self.placements.key_of(id)?;
        Some((self.journal.ledger.edits.get(&key)?, self.placements.get(key)?))
    }

    /// The entry of a site that only a running program still has.
    fn retained_entry(&self, id: Id, mut target: Target) -> Entry {
        let writes = self.journal.ledger.writes.iter().rev().flatten().take_while(|_| target.kind == Kind::Choice);
        let colour = writes.filter_map(|written| written.colour.as_ref()).find(|colour| colour.id == target.id());
        let note = match colour {
            Some(colour) => {
                target.source.clone_from(&colour.value);
                "the source now has this colour as numbers; rebuild to tune those"
            }
            None => "the source no longer shows this value; rebuild to catch up",
        };
        let complaint = self.sources.file(&target.file).and_then(|file| file.complaint());
        Entry { note: Some(complaint.unwrap_or_else(|| note.to_owned())), ..Entry::of(id, target) }
    }

    fn entry_at(&self, place: &Place, id: Id) -> Entry {
        let (target, note) = match self.unmovable_target(place) {
            Ok(target) => (target, None),
            Err(reason) => (self.knowledge.unchecked_target(place, &self.sources), Some(reason)),
        };
        let (caption, is_fixed) = (self.knowledge.caption(place), self.knowledge.is_fixed(place));
        let is_divisor = self.sources.is_divisor(place);
        Entry { place: Some(place.clone()), caption, is_fixed, is_divisor, note, ..Entry::of(id, target) }
    }
}

impl Entry {
    pub(super) fn of(id: Id, target: Target) -> Self {
        Self {
            id,
            value: target.source.clone(),
            target,
            state: State::Source,
            note: None,
            place: None,
            caption: None,
            is_fixed: false,
            is_unticked: false,
            is_divisor: false,
        }
    }

    /// `file:line:column`
    pub fn location(&self) -> String {
        format!("{}:{}:{}", self.target.file, self.target.line, self.target.column)
    }
}

impl Conflict {
    /// Whether it is the value that is at fault, and not its place.
    pub fn is_rejected(&self) -> bool {
        [REJECTED, REFUSED].iter().any(|start| self.reason.starts_with(start))
    }
}

impl State {
    /// What keeps its edit out of force, if anything does.
    pub fn conflict(&self) -> Option<&Conflict> {
        match self {
            Self::Conflict(conflict) | Self::Aside(conflict) => Some(conflict),
            Self::Source | Self::Edited => None,
        }
    }

    /// Its name in the HTTP API.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Source | Self::Aside(_) => "source",
            Self::Edited => "edited",
            Self::Conflict(_) => "conflict",
        }
    }
}
