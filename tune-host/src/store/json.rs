//! The JSON form of what is stored. `docs/formats.md` describes it.

use std::sync::Arc;

use tune_source::json::{self, Member, Node, Object};
use tune_source::{Format, Kind, Options, Range, Type};

use super::{Aside, Bridge, Change, Crossing, Edit, History, Record, Spot, Step, Target, Text, Writes, Written};

/// Zero bytes are what a power cut leaves, and are never written.
pub(super) fn parse(bytes: &[u8]) -> Option<Node<'_>> {
    json::parse_any_size(str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))?).ok()
}

pub(crate) fn write_types(types: &[Type]) -> String {
    types.iter().map(|ty| ty.name()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn read_types(names: &str) -> Option<Vec<Type>> {
    names.split_whitespace().map(Type::from_name).collect()
}

pub(crate) fn write_target(object: Object, target: &Target) -> Object {
    object
        .text("file", &target.file)
        .text("scope", &target.scope)
        .raw("line", target.line)
        .raw("column", target.column)
        .text("kind", target.kind.name())
        .text("types", &write_types(&target.types))
        .optional("range", target.options.range.as_ref().map(Range::to_string).as_deref())
        .text("literal", &target.literal)
        .text("source", &target.source)
        .flag("catalog", target.format == Format::Catalog)
        .flag("wrapped", target.wrapped)
        .flag("movable", target.movable)
        .raw("anchor", format_args!("\"{}\"", target.anchor))
        .optional("spot", target.spot.as_ref().map(Spot::to_string).as_deref())
}

fn named(target: &Target) -> Object {
    Object::default().text("name", &target.name)
}

pub(crate) fn read_target(json: &Node<'_>) -> Option<Target> {
    let range = json["range"].as_str().and_then(Range::parse);
    let file = json["file"].as_str()?;
    let of_json = if json["catalog"].as_bool() == Some(true) { Format::Catalog } else { Format::Data };
    Some(Target {
        file: file.into(),
        format: if json::is_json(file) { of_json } else { Format::Rust },
        anchor: json["anchor"].as_str()?.parse().ok()?,
        spot: json["spot"].as_str().and_then(|spot| spot.parse().ok()),
        name: json["name"].as_str()?.into(),
        scope: json["scope"].as_str()?.into(),
        line: json["line"].as_u64()?.try_into().ok()?,
        column: json["column"].as_u64()?.try_into().ok()?,
        kind: Kind::from_name(json["kind"].as_str()?)?,
        types: read_types(json["types"].as_str()?)?,
        options: Arc::new(Options { range, ..Options::default() }),
        literal: text(json, "literal")?,
        source: text(json, "source")?,
        wrapped: json["wrapped"].as_bool() == Some(true),
        movable: json["movable"].as_bool() == Some(true),
    })
}

/// An edit, with its name and value first so that a person can read it.
pub(crate) fn write_edit(edit: &Edit) -> Object {
    let aside = edit.aside.map(|aside| if aside == Aside::Typed { "typed" } else { "until back" });
    let trail = edit.trail.iter().map(Spot::to_string).collect::<Vec<_>>().join(" ");
    write_target(named(&edit.target).text("value", &edit.value), &edit.target)
        .optional("doubt", edit.doubt.as_deref())
        .optional("aside", aside)
        .optional("trail", Some(&*trail).filter(|trail| !trail.is_empty()))
}

pub(crate) fn read_edit(json: &Node<'_>) -> Option<Edit> {
    Some(Edit {
        target: read_target(json)?,
        value: text(json, "value")?,
        doubt: text(json, "doubt"),
        aside: json["aside"].as_str().map(|aside| if aside == "typed" { Aside::Typed } else { Aside::UntilBack }),
        trail: json["trail"].as_str().unwrap_or_default().split(' ').flat_map(str::parse).collect(),
    })
}

fn write_bridge(bridge: &Bridge) -> String {
    let object = Object::default()
        .text("file", &bridge.file)
        .raw("time", bridge.time)
        .text("from", &bridge.from.digest().to_string())
        .text("to", &bridge.to.digest().to_string());
    match &bridge.crossing {
        Crossing::Write { items } => object.list("items", items.iter().map(u64::to_string)).end(),
        Crossing::Accepted { from, to } => object.list("accepted", [from, to].map(usize::to_string)).end(),
    }
}

fn read_bridge(json: &Node<'_>) -> Option<Bridge> {
    let crossing = match each(&json["accepted"], |offset| offset.as_u64()?.try_into().ok()).as_deref() {
        Some(&[from, to]) => Crossing::Accepted { from, to },
        _ => Crossing::Write { items: each(&json["items"], |item| item.as_u64())? },
    };
    let stored = |field| json[field].as_str()?.parse().ok().map(Text::Stored);
    let (file, time) = (json["file"].as_str()?.into(), json["time"].as_u64()?);
    Some(Bridge { file, time, from: stored("from")?, to: stored("to")?, crossing })
}

/// The field that makes [`read_edit`] fail.
pub(crate) fn bad_field(json: &Node<'_>) -> &'static str {
    let is_good = |field: &str| match (field, json[field].as_str()) {
        ("line" | "column", _) => json[field].as_u64().is_some_and(|number| u32::try_from(number).is_ok()),
        ("kind", Some(name)) => Kind::from_name(name).is_some(),
        ("types", Some(names)) => read_types(names).is_some(),
        (_, text) => text.is_some(),
    };
    let fields = ["value", "name", "file", "scope", "line", "column", "kind", "types", "literal", "source"];
    fields.into_iter().find(|field| !is_good(field)).unwrap_or("anchor")
}

pub(super) fn write_record(record: &Record) -> String {
    let mut object = Object::default();
    if !record.put.is_empty() {
        object = object.list("put", record.put.iter().map(|(key, edit)| write_edit(edit).raw("key", key).end()));
    }
    if !record.drop.is_empty() {
        object = object.list("drop", record.drop.iter().map(u64::to_string));
    }
    let change = |change: &Change| {
        write_target(named(&change.target).text("before", &change.before).text("after", &change.after), &change.target)
            .end()
    };
    object = match &record.history {
        Some(History::Did(step)) => {
            object.list("did", step.changes.iter().map(change)).optional("gesture", step.gesture.as_deref())
        }
        Some(History::Undid) => object.flag("undid", true),
        Some(History::Redid) => object.flag("redid", true),
        None => object,
    };
    let written = |written: &Written| {
        let object = named(&written.target).text("removed", &written.removed).text("inserted", &written.inserted);
        write_target(object, &written.target).raw("key", written.key).end()
    };
    object = match &record.writes {
        Some(Writes::Begin(write)) => object.list("write", write.iter().map(written)),
        Some(Writes::Amend(write)) => object.list("amend", write.iter().map(written)),
        None => object,
    };
    if !record.bridges.is_empty() {
        object = object.list("bridges", record.bridges.iter().map(write_bridge));
    }
    object.end() + "\n"
}

pub(super) fn read_record(line: &[u8]) -> Option<Record> {
    let change = |json: &Node<'_>| Some(Change::new(read_target(json)?, text(json, "before")?, text(json, "after")?));
    let written = |json: &Node<'_>| {
        let (removed, inserted) = (text(json, "removed")?, text(json, "inserted")?);
        Some(Written { key: json["key"].as_u64()?, target: read_target(json)?, removed, inserted })
    };
    let json = parse(line)?;
    let mut record = Record::default();
    for Member { key, node: value, .. } in json.as_object()? {
        match &**key {
            "put" => record.put = each(value, |json| Some((json["key"].as_u64()?, read_edit(json)?)))?,
            "drop" => record.drop = each(value, |key| key.as_u64())?,
            "did" => {
                record.history =
                    Some(History::Did(Step { gesture: text(&json, "gesture"), changes: each(value, change)? }))
            }
            "gesture" => {}
            "undid" => record.history = Some(History::Undid),
            "redid" => record.history = Some(History::Redid),
            "write" => record.writes = Some(Writes::Begin(each(value, written)?)),
            "amend" => record.writes = Some(Writes::Amend(each(value, written)?)),
            "bridges" => record.bridges = each(value, read_bridge)?,
            _ => return None,
        }
    }
    Some(record)
}

fn text(json: &Node<'_>, key: &str) -> Option<String> {
    json[key].as_str().map(str::to_owned)
}

pub(crate) fn each<Item>(json: &Node<'_>, read: impl Fn(&Node<'_>) -> Option<Item>) -> Option<Vec<Item>> {
    json.as_array()?.iter().map(read).collect()
}
