//! The live side of [`crate::table`].

use std::fmt::Display;
use std::panic::Location;

use tune_host::project::{Entry, Selection, State};
use tune_host::{Project, check};

use super::messages;
use super::session::Session;
use super::startup::{self, Engine};
use crate::table::{Applied, Error, Kind, Value};

impl check::Host for &Engine {
    fn with_project<T>(&mut self, work: impl FnOnce(&mut Project) -> T) -> T {
        self.with_session(|session| work(&mut session.project))
    }
}

fn engine(caller: &Location<'_>) -> Result<&'static Engine, Error> {
    startup::start(caller);
    startup::engine().ok_or_else(Error::not_live)
}

fn with_session<T>(
    caller: &Location<'_>,
    work: impl FnOnce(&mut Session) -> Result<T, tune_host::Error>,
) -> Result<T, Error> {
    engine(caller)?.with_session(work).map_err(|error| Error(error.to_string()))
}

pub fn values(caller: &Location<'_>) -> Vec<Value> {
    let entries = with_session(caller, |session| Ok(session.project.entries()));
    entries.unwrap_or_default().into_iter().map(value).collect()
}

pub fn set(caller: &Location<'_>, name: &str, value: &dyn Display) -> Result<(), Error> {
    // `Display` is the caller's code, which may read tuned values, so it runs outside the lock.
    let value = value.to_string();
    with_session(caller, |session| {
        let id = find(&session.project, name)?.id;
        session.set(&[(id, value)], Some(&format!("table {id}")))
    })
}

pub fn reset(caller: &Location<'_>, name: &str) -> Result<(), Error> {
    with_session(caller, |session| session.project.reset(Some(&[find(&session.project, name)?.id])).map(drop))
}

pub fn apply(caller: &Location<'_>) -> Result<Applied, Error> {
    let refusal = |error: tune_host::Error| Error(error.to_string());
    let applied = check::apply(&mut engine(caller)?, &Selection::default(), &|_, _| {}).map_err(refusal)?;
    applied.notes.iter().for_each(|note| messages::say(note));
    let applied = applied.or_failures().map_err(refusal)?;
    Ok(Applied { written: applied.written.len(), conflicts: applied.conflicts.len() })
}

fn find(project: &Project, name: &str) -> Result<Entry, tune_host::Error> {
    name.parse().ok().and_then(|id| project.entry(id)).map_or_else(|| Project::find(name, project.entries()), Ok)
}

fn value(entry: Entry) -> Value {
    let (options, range) = (&entry.target.options, entry.target.options.range.as_ref());
    Value {
        id: entry.id.to_string(),
        name: entry.full_name(),
        group: options
            .group
            .as_deref()
            .unwrap_or(if entry.target.scope.is_empty() { &entry.target.file } else { &entry.target.scope })
            .to_owned(),
        file: entry.target.file.to_string(),
        line: entry.target.line,
        kind: match entry.target.kind {
            tune_source::Kind::Int => Kind::Int,
            tune_source::Kind::Float => Kind::Float,
            tune_source::Kind::Bool => Kind::Bool,
            tune_source::Kind::Choice => Kind::Choice(options.choices.clone()),
            _ => Kind::Text,
        },
        is_edited: entry.state != State::Source,
        min: range.and_then(|range| range.min.clone()),
        max: range.and_then(|range| range.max.clone()),
        step: options.step.clone(),
        source: entry.target.source,
        value: entry.value,
    }
}
