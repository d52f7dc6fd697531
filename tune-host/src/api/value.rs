//! A value, as the HTTP API shows it.

use tune_source::json::Object;
use tune_source::{Document, Format, Kind, Position, Site};

use crate::project::{Entry, Line, State};

impl Entry {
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
