//! The stored form of a site, with what the journal, a preset or a note says about it. See `docs/formats.md`.

use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tune_source::{Anchor, Format, Kind, Options, Range, Syntax, Type};

use super::{Aside, Change, Edit, ImportChange, Key, Spot, Target, UnnamedColour, Written, spelled};

/// One flat struct serves edits, changes and writes, since an error inside `#[serde(flatten)]` cannot
/// name its field. The name and the values come first, so that a person can read them.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object")]
pub(crate) struct Row {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    removed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inserted: Option<String>,
    file: String,
    scope: String,
    line: u32,
    column: u32,
    #[serde(with = "spelled")]
    kind: Kind,
    #[serde(with = "spelled")]
    types: Vec<Type>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<String>,
    literal: String,
    source: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    catalog: bool,
    /// Set for a data file whose extension does not say that it is one.
    #[serde(default, skip_serializing_if = "Not::not")]
    data: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    wrapped: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    movable: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    renamable: bool,
    #[serde(with = "spelled")]
    anchor: Anchor,
    #[serde(skip_serializing_if = "Option::is_none")]
    spot: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aside: Option<Aside>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    trail: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    was_unticked: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    unticked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displaced: Option<Box<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<UnnamedColour>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    imports: Vec<ImportChange>,
}

impl Row {
    pub fn of_edit(edit: &Edit) -> Self {
        Self {
            value: Some(edit.value.clone()),
            doubt: edit.doubt.clone(),
            aside: edit.aside,
            trail: edit.trail.iter().map(Spot::to_string).collect::<Vec<_>>().join(" "),
            unticked: edit.is_unticked,
            ..Self::of_target(&edit.target)
        }
    }

    /// `None` if it lacks a `value`.
    pub fn into_edit(mut self) -> Option<Edit> {
        Some(Edit {
            value: self.value.take()?,
            doubt: self.doubt.take(),
            aside: self.aside,
            trail: self.trail.split_whitespace().flat_map(str::parse).collect(),
            is_unticked: self.unticked,
            target: self.into_target(),
        })
    }

    pub(super) fn of_keyed((key, edit): &(Key, Edit)) -> Self {
        Self { key: Some(*key), ..Self::of_edit(edit) }
    }

    pub(super) fn into_keyed(self) -> Option<(Key, Edit)> {
        Some((self.key?, self.into_edit()?))
    }

    pub(super) fn of_change(change: &Change) -> Self {
        let (before, after) = (Some(change.before.clone()), Some(change.after.clone()));
        let displaced = change.displaced.as_deref().map(|edit| Box::new(Self::of_keyed(edit)));
        let (was_unticked, unticked) = (change.was_unticked, change.is_unticked);
        Self { before, after, displaced, was_unticked, unticked, ..Self::of_target(&change.target) }
    }

    pub(super) fn into_change(mut self) -> Option<Change> {
        let (before, after) = (self.before.take()?, self.after.take()?);
        let displaced = match self.displaced.take() {
            Some(row) => Some(Box::new(row.into_keyed()?)),
            None => None,
        };
        let ticks = (self.was_unticked, self.unticked);
        let mut change = Change::new(self.into_target(), before, after);
        (change.was_unticked, change.is_unticked) = ticks;
        change.displaced = displaced;
        Some(change)
    }

    pub(super) fn of_written(written: &Written) -> Self {
        let (removed, inserted) = (Some(written.removed.clone()), Some(written.inserted.clone()));
        let (colour, imports) = (written.colour.clone(), written.imports.clone());
        Self { removed, inserted, colour, imports, key: Some(written.key), ..Self::of_target(&written.target) }
    }

    pub(super) fn into_written(mut self) -> Option<Written> {
        let (removed, inserted) = (self.removed.take()?, self.inserted.take()?);
        let (colour, imports) = (self.colour.take(), std::mem::take(&mut self.imports));
        Some(Written { key: self.key?, removed, inserted, colour, imports, target: self.into_target() })
    }

    pub(super) fn of_target(target: &Target) -> Self {
        Self {
            name: String::from(&*target.name),
            value: None,
            before: None,
            after: None,
            removed: None,
            inserted: None,
            file: String::from(&*target.file),
            scope: String::from(&*target.scope),
            line: target.line,
            column: target.column,
            kind: target.kind,
            types: target.types.clone(),
            range: target.options.range.as_ref().map(Range::to_string),
            literal: target.literal.clone(),
            source: target.source.clone(),
            catalog: target.format == Format::Catalog,
            data: target.format == Format::Data && Syntax::named_by(&target.file).is_none(),
            wrapped: target.wrapped,
            movable: target.movable,
            renamable: target.renamable,
            anchor: target.anchor.clone(),
            spot: target.spot.as_ref().map(Spot::to_string),
            doubt: None,
            aside: None,
            trail: String::new(),
            was_unticked: false,
            unticked: false,
            key: None,
            displaced: None,
            colour: None,
            imports: Vec::new(),
        }
    }

    /// A site can do without a range or a spot that makes no sense.
    pub(super) fn into_target(self) -> Target {
        let format = match (self.catalog, self.data || Syntax::named_by(&self.file).is_some()) {
            _ if Syntax::of(&self.file).is_shader() => Format::Shader,
            (true, _) => Format::Catalog,
            (false, true) => Format::Data,
            (false, false) => Format::Rust,
        };
        let range = self.range.as_deref().and_then(Range::parse);
        Target {
            file: self.file.into(),
            format,
            anchor: self.anchor,
            spot: self.spot.and_then(|spot| spot.parse().ok()),
            name: self.name.into(),
            scope: self.scope.into(),
            line: self.line,
            column: self.column,
            kind: self.kind,
            types: self.types,
            options: Arc::new(Options { range, ..Options::default() }),
            literal: self.literal,
            source: self.source,
            wrapped: self.wrapped,
            movable: self.movable,
            renamable: self.renamable,
        }
    }
}
