//! A value as it is listed.

use std::sync::Arc;

use tune_source::json::Object;
use tune_source::{Document, Format, Id, Kind, Position, Site};

use super::placing::{Placement, Standing};
use super::{Place, Project};
use crate::store::{Edit, Target};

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
    /// Every value, in the order of the files.
    pub fn entries(&self) -> Vec<Entry> {
        let sites = self.files.values().flat_map(|file| file.places()).map(|place| place.id());
        let edits =
            self.placements.by_key.values().map(|placement| placement.id).filter(|id| !self.retained.contains_key(id));
        let others = edits.chain(self.retained.keys().copied()).filter(|id| !self.places.contains_key(id));
        self.entries_of(sites.chain(others))
    }

    /// The values that have a pending edit, in the order of the files.
    pub fn pending(&self) -> Vec<Entry> {
        let pending = self.placements.by_key.values().filter(|placement| placement.standing != Standing::Done);
        self.entries_of(pending.map(|placement| placement.id))
    }

    /// The values with these ids, in the order of the files.
    pub fn entries_of(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Entry> {
        tune_source::sorted(ids.into_iter().filter_map(|id| self.entry(id)), |left, right| {
            left.order().cmp(&right.order())
        })
    }

    /// The value with this id.
    pub fn entry(&self, id: Id) -> Option<Entry> {
        let pending = self.pending_edit(id);
        let mut entry = match (self.places.get(&id), self.retained.get(&id)) {
            (Some(place), _) if pending.is_some() || self.is_listed(place, id) => self.entry_at(place, id),
            (Some(_), _) => return None,
            (None, Some(target)) => Entry {
                note: Some("the source no longer shows this site; rebuild to catch up".to_owned()),
                ..Entry::of(id, target.clone())
            },
            (None, None) => Entry::of(id, pending?.0.target.clone()),
        };
        let Some((edit, placement)) = pending else {
            return Some(entry);
        };
        if entry.target.types.is_empty()
            && !edit.target.types.is_empty()
            && entry.target.format.allows(entry.target.kind, edit.target.kind)
        {
            (entry.target.kind, entry.target.types) = (edit.target.kind, edit.target.types.clone());
        }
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
            code: place.file.document.code(place.site()).to_owned(),
        };
        let conflict = Conflict {
            reason: reason.to_owned(),
            was: edit.target.literal.clone(),
            now: placement.place.as_ref().map(|place| place.spelling().to_owned()),
            tuned: edit.target.format.spell(edit.target.kind, &edit.target.literal, &edit.value),
            forceable,
            is_source_broken: matches!(placement.standing, Standing::Broken(_)),
            line: placement.place.as_ref().map(line),
        };
        if placement.standing == Standing::Aside {
            return Some(Entry { state: State::Aside(conflict), ..entry });
        }
        // The compiled site is the one that was tuned, whatever became of its source.
        if entry.place.is_none() && self.retained.contains_key(&id) && entry.target.rules().check(&edit.value).is_ok() {
            entry.value.clone_from(&edit.value);
        }
        entry.state = State::Conflict(conflict);
        Some(entry)
    }

    pub(super) fn pending_edit(&self, id: Id) -> Option<(&Edit, &Placement)> {
        let key = self.placements.key_of(id)?;
        Some((self.journal.ledger.edits.get(&key)?, self.placements.by_key.get(&key)?))
    }

    fn entry_at(&self, place: &Place, id: Id) -> Entry {
        let (target, note) = match self.unmovable_target(place) {
            Ok(target) => (target, None),
            Err(reason) => (self.unchecked_target(place), Some(reason)),
        };
        Entry { place: Some(place.clone()), note, ..Entry::of(id, target) }
    }
}

impl Entry {
    fn of(id: Id, target: Target) -> Self {
        Self { id, value: target.source.clone(), target, state: State::Source, note: None, place: None }
    }

    /// What entries are sorted by.
    pub fn order(&self) -> (&str, u32, u32, Id) {
        (&self.target.file, self.target.line, self.target.column, self.id)
    }

    /// `file:line:column`
    pub fn location(&self) -> String {
        format!("{}:{}:{}", self.target.file, self.target.line, self.target.column)
    }

    /// Its form in the HTTP API, up to the fields that only a running program knows.
    pub fn to_json(&self) -> Object {
        let site = self.place.as_ref().map(|place| (&*place.file.document, place.site()));
        let range = self.target.options.range.as_ref();
        let mut object = Object::default()
            .raw("id", format_args!("\"{}\"", self.id))
            .text("name", &self.target.name)
            .text("file", &self.target.file)
            .raw("line", self.target.line)
            .raw("column", self.target.column)
            .nullable("type", self.target.types.first().map(|ty| ty.name()))
            .text("kind", self.target.kind.name())
            .text("source", &self.target.source)
            .text("value", &self.value)
            .text("state", self.state.name())
            .text("literal", &self.target.literal)
            .text("scope", &self.target.scope)
            .text("code", site.map_or("", |(document, site)| document.code(site)))
            .optional("doc", site.and_then(|(document, site)| document.comment(site)).as_deref())
            .optional("min", range.and_then(|range| range.min.as_deref()))
            .optional("max", range.and_then(|range| range.max.as_deref()))
            .flag("maxExcluded", range.is_some_and(|range| range.max_excluded && range.max.is_some()))
            .optional("step", self.target.options.step.as_deref())
            .flag("log", self.target.options.log)
            .flag("color", self.target.options.color)
            .optional("group", self.target.options.group.as_deref())
            .flag("catalog", self.target.format == Format::Catalog)
            .optional(
                "tier",
                site.filter(|_| self.target.format == Format::Rust).and_then(|(document, site)| tier(document, site)),
            )
            .optional("note", self.note.as_deref());
        if let Some((document, row)) = site.and_then(|(document, site)| Some((document, site.row.as_ref()?))) {
            let id = document.sites[row.first].anchor.id(&self.target.file).next().to_string();
            let row = Object::default()
                .text("id", &id)
                .text("name", &row.name)
                .text("part", &row.part)
                .text("call", &row.call);
            object = object.raw("row", row.end());
        }
        if self.target.kind == Kind::Choice || !self.target.options.choices.is_empty() {
            object = object.texts("choices", self.target.options.choices.iter().map(String::as_str));
        }
        if let State::Conflict(conflict) = &self.state {
            let place = |line: &Line| {
                Object::default().text("file", &line.file).raw("line", line.number).text("code", &line.code).end()
            };
            let conflict = Object::default()
                .text("reason", &conflict.reason)
                .text("was", &conflict.was)
                .nullable("now", conflict.now.as_deref())
                .text("tuned", &conflict.tuned)
                .raw("forceable", conflict.forceable)
                .raw("place", conflict.line.as_ref().map_or("null".to_owned(), place));
            object = object.raw("conflict", conflict.end());
        }
        if let State::Aside(aside) = &self.state {
            object = object.raw("aside", Object::default().text("was", &aside.was).text("tuned", &aside.tuned).end());
        }
        object
    }
}

/// How much a literal that nobody wrapped is likely to matter.
fn tier(document: &Document, site: &Site) -> Option<&'static str> {
    let (before, after) = (&document.text[..site.span.start], &document.text[site.span.end..]);
    let indexed = before.strip_suffix('[').filter(|_| after.starts_with(']'));
    let is_index =
        indexed.is_some_and(|code| code.ends_with(|last: char| last.is_alphanumeric() || "_)]".contains(last)));
    let number = site.literal.as_ref().ok().and_then(|literal| literal.value.parse::<f64>().ok());
    match site.position {
        _ if site.wrapper.is_some() => None,
        Position::Macro => None,
        Position::Constant => Some("constant"),
        _ if is_index || number.is_some_and(|number| [0.0, 1.0].contains(&number.abs())) => Some("minor"),
        _ => Some("literal"),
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
