//! The calls that have one answer.

use crate::project::{Entry, Selection};
use crate::store::marks::{NOTATIONS, PINS};
use crate::{Error, check};
use tune_source::Id;
use tune_source::json::Object;

use super::body::{Body, missing};
use super::events;
use super::reply::Reply;
use crate::hub::Hub;
use crate::session::Session;

pub fn no_such_call() -> Reply {
    Reply::error(404, "there is no such call")
}

pub fn get(hub: &Hub, path: &str) -> Result<Reply, Reply> {
    match path {
        "/api/values" => {
            hub.catch_up();
            hub.wait_for_programs();
            let rows = hub.with_session(Session::all_rows);
            Ok(Reply::json(Object::default().list("values", rows).end()))
        }
        "/api/diff" => Ok(Reply::json(diff(hub, &Selection::default()).end())),
        _ => Err(no_such_call()),
    }
}

pub fn post(hub: &Hub, path: &str, body: &[u8]) -> Result<Reply, Reply> {
    let mut body = Body::parse(body)?;
    let answer = Object::default();
    let answer = match path {
        "/api/values" => {
            let (values, gesture) = (body.values()?, body.text("gesture")?);
            body.end()?;
            hub.set(&values, gesture.as_deref())?;
            hub.wait_for_programs();
            let ids = values.iter().map(|(id, _)| *id);
            let rows = hub.with_session(|session| session.rows(session.project.entries_of(ids)));
            return Ok(Reply::json(answer.list("values", rows).end()));
        }
        "/api/apply" => apply(hub, body)?,
        "/api/diff" => {
            let ids = body.ids()?.map(|ids| ids.into_iter().collect());
            body.end()?;
            diff(hub, &Selection { ids, ..Selection::default() })
        }
        "/api/accept" => {
            let ids = body.ids()?.ok_or_else(|| missing("ids"))?;
            body.end()?;
            hub.with_session(|session| session.project.accept(&ids)).map(|_| answer)?
        }
        "/api/reset" => {
            let ids = body.ids()?;
            body.end()?;
            hub.with_session(|session| session.project.reset(ids.as_deref())).map(|_| answer)?
        }
        "/api/undo" | "/api/redo" => hub.with_session(|session| {
            session.feed.status_changed();
            if path == "/api/undo" { session.project.step_back() } else { session.project.step_forward() }
                .map(|()| answer)
        })?,
        "/api/compare" => {
            let on = body.switch()?;
            hub.with_session(|session| session.inspection.compare(on, &session.project));
            // The session's thread ends a comparison that is not renewed.
            hub.wake();
            answer
        }
        "/api/capture" => body.switch().map(|on| hub.with_session(|session| session.capture(on))).map(|()| answer)?,
        "/api/bypass" => {
            let (on, ids) = (body.switch()?, body.ids()?.ok_or_else(|| missing("ids"))?);
            hub.with_session(|session| {
                known(session, ids).map(|ids| session.inspection.bypass(ids, on, &session.project))
            })
            .map(|()| answer)?
        }
        "/api/pins" => {
            let (on, ids) = (body.switch()?, body.ids()?.ok_or_else(|| missing("ids"))?);
            pin(hub, ids, on).map(|()| answer)?
        }
        "/api/notations" => {
            remember_notation(hub, body)?;
            answer
        }
        "/api/presets/save" | "/api/presets/load" | "/api/presets/delete" => {
            let name = body.text("name")?.ok_or_else(|| missing("name"))?;
            hub.with_session(|session| {
                session.feed.status_changed();
                match path {
                    "/api/presets/save" => session.project.save_preset(&name).map(|_| answer),
                    "/api/presets/load" => {
                        session.project.load_preset(&name).map(|conflicts| answer.raw("conflicts", conflicts.len()))
                    }
                    _ => session.project.delete_preset(&name).map(|()| answer),
                }
            })?
        }
        _ => return Err(no_such_call()),
    };
    // Once a call has been answered, the next read sees what it did.
    hub.wait_for_programs();
    Ok(Reply::json(answer.end()))
}

fn diff(hub: &Hub, selection: &Selection) -> Object {
    hub.catch_up();
    let hunks = hub.with_session(|session| session.project.plan(selection).hunks());
    let hunks = hunks.into_iter().map(|hunk| {
        let place = Object::default().text("file", &hunk.file).raw("line", hunk.line);
        let ids = hunk.ids.iter().map(|id| format!("\"{id}\""));
        place.text("before", &hunk.before).text("after", &hunk.after).list("ids", ids).end()
    });
    Object::default().list("hunks", hunks)
}

fn apply(mut hub: &Hub, mut body: Body<'_>) -> Result<Object, Reply> {
    let ids = body.ids()?.map(|ids| ids.into_iter().collect());
    let selection = Selection { ids, force: body.flag("force")?.unwrap_or(false) };
    body.end()?;
    hub.with_session(|session| known(session, selection.ids.iter().flatten().copied().collect()))?;
    let mut applied = check::apply(&mut hub, &selection, &|_, _| {})?;
    if applied.written.is_empty() {
        applied = applied.or_failures()?;
    }
    let failures: Vec<String> = applied.failures.iter().map(ToString::to_string).collect();
    Ok(Object::default()
        .raw("applied", applied.written.len())
        .list("conflicts", hub.with_session(|session| session.rows(applied.conflicts)))
        .texts("notes", applied.notes.iter().map(String::as_str))
        .texts("failures", failures.iter().map(String::as_str)))
}

fn pin(hub: &Hub, ids: Vec<Id>, on: bool) -> Result<(), Error> {
    // A pin can outlast its value's id, so only a new one must be known.
    let added = if on { ids.clone() } else { Vec::new() };
    PINS.replace(&hub.workspace, &ids, &entries(hub, added)?, [])?;
    events::announce_pins(hub);
    Ok(())
}

fn remember_notation(hub: &Hub, mut body: Body<'_>) -> Result<(), Reply> {
    let ids = body.ids()?.ok_or_else(|| missing("ids"))?;
    let mut text = |field| body.text(field)?.ok_or_else(|| missing(field));
    let (notation, shape, source) = (text("notation")?, text("shape")?, text("source")?);
    body.end()?;
    NOTATIONS.replace(&hub.workspace, &ids, &entries(hub, ids.clone())?, [&notation, &shape, &source])?;
    events::announce_notations(hub);
    Ok(())
}

fn entries(hub: &Hub, ids: Vec<Id>) -> Result<Vec<Entry>, Error> {
    hub.with_session(|session| known(session, ids).map(|ids| session.project.entries_of(ids)))
}

fn known(session: &Session, ids: Vec<Id>) -> Result<Vec<Id>, Error> {
    match ids.iter().find(|&&id| session.project.entry(id).is_none()) {
        Some(id) => Err(Error::Unknown(format!("no value has the id {id}"))),
        None => Ok(ids),
    }
}
