//! A value, as the HTTP API shows it.

use std::ops::Not;

use serde::Serialize;
use tune_source::data::catalog::NO_TEXT;
use tune_source::rust::is_constant_name;
use tune_source::{Document, Format, Kind, Position, Site};

use crate::captions::Caption;
use crate::project::{self, Entry, State};

/// A value.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Value<'a> {
    id: String,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    short_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    operand: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caption: Option<&'a str>,
    file: &'a str,
    line: u32,
    column: u32,
    r#type: Option<&'static str>,
    kind: &'static str,
    source: &'a str,
    value: &'a str,
    state: &'static str,
    literal: &'a str,
    scope: &'a str,
    code: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<&'a str>,
    #[serde(skip_serializing_if = "Not::not")]
    max_excluded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<&'a str>,
    #[serde(skip_serializing_if = "Not::not")]
    log: bool,
    #[serde(skip_serializing_if = "Not::not")]
    color: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
    #[serde(skip_serializing_if = "Not::not")]
    catalog: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<Tier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<Row<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<&'a [String]>,
    /// For a named colour, the colour of each choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    swatches: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conflict: Option<Conflict<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aside: Option<Aside<'a>>,
    #[serde(skip_serializing_if = "Not::not")]
    unticked: bool,
    pub(crate) effect: Effect,

    // Only a host knows the rest.
    /// Whether it has changed, and some use that has run has not read that.
    #[serde(rename = "waiting", skip_serializing_if = "Not::not")]
    pub(crate) is_waiting: bool,
    pub(crate) read: Read,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) readers: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) text: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) captured: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) background: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) dormant: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) bypassed: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) rebuild: bool,
    /// Whether it is in none of the programs that run.
    #[serde(rename = "elsewhere", skip_serializing_if = "Not::not")]
    pub(crate) is_elsewhere: bool,
}

/// What an edit needs to take its full effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// Nothing, since the program is reading the value.
    Live,
    /// That its code runs again, or for the first time.
    Later,
    /// A new start, since the program has read the value only as it started.
    Restart,
    /// A build and a new start, since the compiler needs the value.
    Rebuild,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Read {
    Never,
    Stale,
    Current,
}

/// The last use of a template.
#[derive(Default, Serialize)]
pub(crate) struct Text<'a> {
    pub tokens: Option<&'a [(String, String)]>,
    pub lines: &'a [String],
}

/// How much a literal that nobody wrapped is likely to matter.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "commands", derive(serde::Deserialize))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tier {
    Constant,
    Literal,
    Minor,
    /// A variant that steers the program, such as a state that is compared or set.
    Logic,
}

#[derive(Serialize)]
struct Row<'a> {
    id: String,
    name: &'a str,
    part: &'a str,
    call: &'a str,
}

#[derive(Serialize)]
struct Conflict<'a> {
    reason: &'a str,
    was: &'a str,
    now: Option<&'a str>,
    tuned: &'a str,
    forceable: bool,
    #[serde(skip_serializing_if = "Not::not")]
    rejected: bool,
    place: Option<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    line: u32,
    code: &'a str,
}

#[derive(Serialize)]
struct Aside<'a> {
    was: &'a str,
    tuned: &'a str,
}

impl<'a> Value<'a> {
    /// An entry as it is shown while no program runs.
    pub fn new(entry: &'a Entry) -> Self {
        let target = &entry.target;
        let options = &target.options;
        let range = options.range.as_ref();
        let (least, most) = if range.is_none() { bounds(entry) } else { (None, None) };
        let has_choices = target.kind == Kind::Choice || !options.menu.names.is_empty();
        let mut value = Self {
            id: entry.id.to_string(),
            name: entry.name(),
            short_name: Some(&*target.name).filter(|name| *name != entry.name()),
            operand: entry.caption.as_ref().and_then(|caption| caption.operand.as_deref()),
            caption: entry.caption.as_ref().and_then(|caption| caption.shown.as_deref()),
            file: &target.file,
            line: target.line,
            column: target.column,
            r#type: target.types.first().map(|ty| ty.name()),
            kind: target.kind.name(),
            source: &target.source,
            value: if target.format == Format::Catalog && entry.value == NO_TEXT { "" } else { &entry.value },
            state: entry.state.name(),
            literal: &target.literal,
            scope: &target.scope,
            code: "",
            doc: None,
            min: range.and_then(|range| range.min.as_deref()).or(least),
            max: range.and_then(|range| range.max.as_deref()).or(most),
            max_excluded: range.is_some_and(|range| range.max_excluded && range.max.is_some()),
            step: options.step.as_deref(),
            log: options.log,
            color: options.color,
            group: options.group.as_deref(),
            catalog: target.format == Format::Catalog,
            tier: None,
            note: entry.note.as_deref(),
            row: None,
            choices: has_choices.then_some(&options.menu.names),
            swatches: options.menu.palette.as_ref().map(|palette| &palette.swatches[..]),
            conflict: None,
            aside: None,
            unticked: entry.is_unticked,
            effect: if entry.is_fixed { Effect::Rebuild } else { Effect::Later },
            is_waiting: false,
            read: Read::Never,
            readers: Vec::new(),
            text: None,
            captured: false,
            background: false,
            dormant: false,
            bypassed: false,
            rebuild: false,
            is_elsewhere: false,
        };
        if let Some(place) = &entry.place {
            let (document, site) = (&*place.file.document, place.site());
            value.code = place.code();
            value.row = entry.row().map(|row| Row::new(row, &target.file, document));
            (value.doc, value.tier) = match place.packed() {
                Some(packed) => (packed.doc.clone(), packed.tier),
                None if target.format.is_code() => (document.comment(site), tier(document, site, entry)),
                None => (document.comment(site), None),
            };
        }
        match &entry.state {
            State::Conflict(conflict) => value.conflict = Some(Conflict::new(conflict)),
            State::Aside(aside) => value.aside = Some(Aside { was: &aside.was, tuned: &aside.tuned }),
            State::Source | State::Edited => {}
        }
        value
    }

    /// The least and the greatest value of its control.
    pub fn bounds(&self) -> [Option<&str>; 2] {
        [self.min, self.max]
    }
}

impl<'a> Conflict<'a> {
    fn new(conflict: &'a project::Conflict) -> Self {
        Self {
            reason: &conflict.reason,
            was: &conflict.was,
            now: conflict.now.as_deref(),
            tuned: &conflict.tuned,
            forceable: conflict.forceable,
            rejected: conflict.is_rejected(),
            place: conflict.line.as_ref().map(|line| Line { file: &line.file, line: line.number, code: &line.code }),
        }
    }
}

impl<'a> Row<'a> {
    fn new(row: &'a tune_source::Row, file: &str, document: &Document) -> Self {
        let id = document.sites[row.first].anchor.id(file).next();
        Self { id: id.to_string(), name: &row.name, part: &row.part, call: &row.call }
    }
}

/// The limits of a control, where none are declared.
fn bounds(entry: &Entry) -> (Option<&str>, Option<&str>) {
    let known = entry.caption.as_ref().map(|Caption { bounds, .. }| (bounds.0.as_deref(), bounds.1.as_deref()));
    match entry.target.source.parse::<i128>() {
        Ok(1..) if entry.is_divisor && entry.target.kind == Kind::Int => (Some("1"), known.and_then(|(_, most)| most)),
        Ok(..=-1) if entry.is_divisor && entry.target.kind == Kind::Int => {
            (known.and_then(|(least, _)| least), Some("-1"))
        }
        _ => known.unwrap_or_default(),
    }
}

pub(crate) fn tier(document: &Document, site: &Site, entry: &Entry) -> Option<Tier> {
    if site.wrapper.is_some() {
        return None;
    }
    let ends_range = || {
        let (before, after) = (&document.text[..site.span.start], &document.text[site.span.end..]);
        before.trim_end_matches('=').ends_with("..") || after.starts_with("..")
    };
    match site.position {
        // A number that is matched alone is mostly a name for a case.
        Position::Pattern if !ends_range() || ["0", "1"].contains(&&*entry.target.source) => Some(Tier::Minor),
        Position::Macro if entry.caption.is_none() => None,
        Position::Constant | Position::CompileTime => Some(Tier::Constant),
        Position::Shader if is_constant_name(&site.name) => Some(Tier::Constant),
        _ if site.is_name() && steers_logic(document, site, entry) => Some(Tier::Logic),
        _ if entry.target.kind == Kind::String && !may_be_shown(document, site, &entry.target.source) => {
            Some(Tier::Minor)
        }
        Position::Template => Some(Tier::Literal),
        _ if entry.caption.as_ref().is_some_and(|caption| caption.is_minor) => Some(Tier::Minor),
        _ if entry.is_fixed => Some(Tier::Constant),
        _ => Some(Tier::Literal),
    }
}

/// A variant of the program's own is mostly a state or a message, unless it is the value of a field or a variable.
fn steers_logic(document: &Document, site: &Site, entry: &Entry) -> bool {
    document.is_compared(site) || (entry.target.options.menu.is_own && !document.is_named_value(site))
}

/// Whether a string may be text for a player, and not a key, a file's name or a line for the terminal.
fn may_be_shown(document: &Document, site: &Site, text: &str) -> bool {
    let call = document.text[..site.span.start].trim_end();
    let is_printed = ["print!(", "println!("].iter().any(|name| call.ends_with(name));
    let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_file = extension.starts_with(|first: char| first.is_ascii_lowercase()) && extension.len() <= 5;
    !is_printed && !is_file && !document.is_compared(site)
}
