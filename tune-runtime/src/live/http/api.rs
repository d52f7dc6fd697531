//! The calls that have one answer.

use tune_host::Error;
use tune_host::project::{Entry, Selection};
use tune_host::store::marks::{NOTATIONS, PINS};
use tune_source::Id;
use tune_source::json::Object;

use super::body::{Body, missing};
use super::{Reply, events};
use crate::live::session::Session;
use crate::live::startup::Engine;

pub fn no_such_call() -> Reply {
    Reply::error(404, "there is no such call")
}

pub fn get(engine: &Engine, path: &str) -> Result<Reply, Reply> {
    match path {
        "/api/values" => {
            let rows = engine.with_session(|session| {
                catch_up(session);
                session.rows()
            });
            Ok(Reply::json(Object::default().list("values", rows).end()))
        }
        "/api/diff" => Ok(Reply::json(diff(engine, &Selection::default()).end())),
        _ => Err(no_such_call()),
    }
}

pub fn post(engine: &Engine, path: &str, body: &[u8]) -> Result<Reply, Reply> {
    let mut body = Body::parse(body)?;
    let answer = Object::default();
    let answer = match path {
        "/api/values" => {
            let (values, gesture) = (body.values()?, body.text("gesture")?);
            body.end()?;
            answer.list("values", engine.with_session(|session| set(session, &values, gesture.as_deref()))?)
        }
        "/api/apply" => super::apply::call(engine, body)?,
        "/api/diff" => {
            let ids = body.ids()?.map(|ids| ids.into_iter().collect());
            body.end()?;
            diff(engine, &Selection { ids, ..Selection::default() })
        }
        "/api/accept" => {
            let ids = body.ids()?.ok_or_else(|| missing("ids"))?;
            body.end()?;
            engine.with_session(|session| session.project.accept(&ids)).map(|_| answer)?
        }
        "/api/reset" => {
            let ids = body.ids()?;
            body.end()?;
            engine.with_session(|session| session.project.reset(ids.as_deref())).map(|_| answer)?
        }
        "/api/undo" | "/api/redo" => engine.with_session(|session| {
            session.status_changed();
            if path == "/api/undo" { session.project.step_back() } else { session.project.step_forward() }
                .map(|()| answer)
        })?,
        "/api/compare" => {
            let on = body.switch()?;
            engine.with_session(|session| session.compare(on));
            // The session's thread ends a comparison that is not renewed.
            engine.wake();
            answer
        }
        "/api/capture" => {
            body.switch().map(|on| engine.with_session(|session| session.capture(on))).map(|()| answer)?
        }
        "/api/bypass" => {
            let (on, ids) = (body.switch()?, body.ids()?.ok_or_else(|| missing("ids"))?);
            engine.with_session(|session| known(session, ids).map(|ids| session.bypass(ids, on))).map(|()| answer)?
        }
        "/api/pins" => {
            let (on, ids) = (body.switch()?, body.ids()?.ok_or_else(|| missing("ids"))?);
            pin(engine, ids, on).map(|()| answer)?
        }
        "/api/notations" => {
            remember_notation(engine, body)?;
            answer
        }
        "/api/presets/save" | "/api/presets/load" | "/api/presets/delete" => {
            let name = body.text("name")?.ok_or_else(|| missing("name"))?;
            engine.with_session(|session| {
                session.status_changed();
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
    Ok(Reply::json(answer.end()))
}

/// The session's thread may be a few milliseconds behind the command line or the editor.
fn catch_up(session: &mut Session) {
    session.project.refresh();
    session.project.poll();
    session.publish();
}

fn diff(engine: &Engine, selection: &Selection) -> Object {
    let hunks = engine.with_session(|session| {
        catch_up(session);
        session.project.plan(selection).hunks()
    });
    let hunks = hunks.into_iter().map(|hunk| {
        let place = Object::default().text("file", &hunk.file).raw("line", hunk.line);
        let ids = hunk.ids.iter().map(|id| format!("\"{id}\""));
        place.text("before", &hunk.before).text("after", &hunk.after).list("ids", ids).end()
    });
    Object::default().list("hunks", hunks)
}

fn set(session: &mut Session, values: &[(Id, String)], gesture: Option<&str>) -> Result<Vec<String>, Error> {
    session.set(values, gesture)?;
    session.publish();
    Ok(rows(session, session.project.entries_of(values.iter().map(|(id, _)| *id))))
}

fn pin(engine: &Engine, ids: Vec<Id>, on: bool) -> Result<(), Error> {
    // A pin can outlast its value's id, so only a new one must be known.
    let added = if on { ids.clone() } else { Vec::new() };
    PINS.replace(&engine.workspace, &ids, &entries(engine, added)?, [])?;
    events::announce_pins(engine);
    Ok(())
}

fn remember_notation(engine: &Engine, mut body: Body<'_>) -> Result<(), Reply> {
    let ids = body.ids()?.ok_or_else(|| missing("ids"))?;
    let mut text = |field| body.text(field)?.ok_or_else(|| missing(field));
    let (notation, shape, source) = (text("notation")?, text("shape")?, text("source")?);
    body.end()?;
    NOTATIONS.replace(&engine.workspace, &ids, &entries(engine, ids.clone())?, [&notation, &shape, &source])?;
    events::announce_notations(engine);
    Ok(())
}

fn entries(engine: &Engine, ids: Vec<Id>) -> Result<Vec<Entry>, Error> {
    engine.with_session(|session| known(session, ids).map(|ids| session.project.entries_of(ids)))
}

pub(super) fn rows(session: &Session, entries: Vec<Entry>) -> Vec<String> {
    entries.into_iter().map(|entry| session.row(entry)).collect()
}

pub(super) fn known(session: &Session, ids: Vec<Id>) -> Result<Vec<Id>, Error> {
    match ids.iter().find(|&&id| session.project.entry(id).is_none()) {
        Some(id) => Err(Error::Unknown(format!("no value has the id {id}"))),
        None => Ok(ids),
    }
}
