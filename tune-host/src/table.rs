//! Answers the calls of a game's own console or editor.

use tune_agent::message::{Reply, TableValue};

use crate::hub::Hub;
use crate::link::Link;
use crate::project::{Entry, Selection, State};
use crate::{Error, Project};

pub fn values(hub: &Hub) -> Reply {
    Reply::Values { values: hub.with_session(|session| session.project.entries().map(value).collect()) }
}

pub fn set(hub: &Hub, name: &str, value: String) -> Result<(), Error> {
    let id = hub.with_session(|session| find(&session.project, name))?.id;
    hub.set(&[(id, value)], Some(&format!("table {id}")))
}

pub fn reset(hub: &Hub, name: &str) -> Result<(), Error> {
    hub.with_session(|session| session.project.reset(Some(&[find(&session.project, name)?.id])).map(drop))
}

pub fn apply(hub: &Hub, link: &Link) -> Result<Reply, Error> {
    let applied = hub.apply(&Selection::default())?;
    applied.notes.iter().for_each(|note| link.say(note));
    let applied = applied.or_failures()?;
    Ok(Reply::Applied { written: applied.written.len() as u32, conflicts: applied.conflicts.len() as u32 })
}

fn find(project: &Project, name: &str) -> Result<Entry, Error> {
    name.parse().ok().and_then(|id| project.entry(id)).map_or_else(|| Project::find(name, project.entries()), Ok)
}

fn value(entry: Entry) -> TableValue {
    let (target, options) = (&entry.target, &entry.target.options);
    let heading = if target.scope.is_empty() { &target.file } else { &target.scope };
    TableValue {
        id: entry.id.to_string(),
        name: entry.full_name(),
        group: options.group.as_deref().unwrap_or(heading).to_owned(),
        file: target.file.to_string(),
        line: target.line,
        kind: target.kind.name().to_owned(),
        choices: options.menu.names.clone(),
        is_edited: matches!(entry.state, State::Edited | State::Conflict(_)),
        min: options.range.as_ref().and_then(|range| range.min.clone()),
        max: options.range.as_ref().and_then(|range| range.max.clone()),
        step: options.step.clone(),
        source: entry.target.source,
        value: entry.value,
    }
}
