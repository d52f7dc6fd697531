//! The calls that have one answer.

use serde_json::{Map, Value, json};
use tune_project::Error;
use tune_project::project::{Entry, Selection};
use tune_project::store::{Object, pins};
use tune_source::Id;

use super::{Reply, events};
use crate::live::session::Session;
use crate::live::startup::Engine;

pub fn no_such_call() -> Reply {
    Reply::error(404, "there is no such call")
}

pub fn get(engine: &Engine, path: &str) -> Result<Reply, Reply> {
    // The watcher may be a few milliseconds behind the command line or the editor.
    let catch_up = |session: &mut Session| {
        session.project.refresh();
        session.project.poll();
        session.publish();
    };
    match path {
        "/api/values" => {
            let rows = engine.with_session(|session| {
                catch_up(session);
                session.rows()
            });
            Ok(Reply::json(Object::default().list("values", rows).end()))
        }
        "/api/diff" => {
            let hunks = engine.with_session(|session| {
                catch_up(session);
                session.project.plan(&Selection::default()).hunks()
            });
            let hunks = hunks.into_iter().map(|hunk| {
                let ids: Vec<String> = hunk.ids.iter().map(Id::to_string).collect();
                json!({ "file": *hunk.file, "line": hunk.line, "before": hunk.before, "after": hunk.after, "ids": ids })
            });
            Ok(Reply::json(json!({ "hunks": hunks.collect::<Value>() }).to_string()))
        }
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
        "/api/apply" => {
            let selection = Selection {
                ids: body.ids()?.map(|ids| ids.into_iter().collect()),
                force: body.flag("force")?.unwrap_or(false),
            };
            body.end()?;
            let (applied, conflicts) = engine.with_session(|session| apply(session, &selection))?;
            answer.raw("applied", applied).list("conflicts", conflicts)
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
            // The watcher ends a comparison that is not renewed.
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

fn set(session: &mut Session, values: &[(Id, String)], gesture: Option<&str>) -> Result<Vec<String>, Error> {
    session.set(values, gesture)?;
    session.publish();
    Ok(rows(session, session.project.entries_of(values.iter().map(|(id, _)| *id))))
}

fn apply(session: &mut Session, selection: &Selection) -> Result<(usize, Vec<String>), Error> {
    known(session, selection.ids.iter().flatten().copied().collect())?;
    let applied = session.project.apply(selection)?.or_failures()?;
    session.publish();
    Ok((applied.written.len(), rows(session, applied.conflicts)))
}

fn pin(engine: &Engine, mut ids: Vec<Id>, on: bool) -> Result<(), Error> {
    ids.sort_unstable();
    ids.dedup();
    // A pin can outlast its value's id, so only a new one must be known.
    let added = if on { ids.clone() } else { Vec::new() };
    let entries = engine.with_session(|session| known(session, added).map(|ids| session.project.entries_of(ids)))?;
    pins::replace(&engine.workspace, &ids, &entries)?;
    events::announce_pins(engine);
    Ok(())
}

fn rows(session: &Session, entries: Vec<Entry>) -> Vec<String> {
    entries.into_iter().map(|entry| session.row(entry)).collect()
}

fn known(session: &Session, ids: Vec<Id>) -> Result<Vec<Id>, Error> {
    match ids.iter().find(|&&id| session.project.entry(id).is_none()) {
        Some(id) => Err(Error::Unknown(format!("no value has the id {id}"))),
        None => Ok(ids),
    }
}

fn missing(field: &str) -> Reply {
    Reply::error(400, format!("the body needs `{field}`"))
}

/// A request's JSON object. Each field is taken out as it is read.
struct Body(Map<String, Value>);

impl Body {
    fn parse(bytes: &[u8]) -> Result<Self, Reply> {
        let bytes = if bytes.is_empty() { b"{}" } else { bytes };
        serde_json::from_slice(bytes)
            .map(Self)
            .map_err(|cause| Reply::error(400, format!("the body is not a JSON object: {cause}")))
    }

    fn take<T>(
        &mut self,
        field: &str,
        expected: &str,
        read: impl FnOnce(Value) -> Option<T>,
    ) -> Result<Option<T>, Reply> {
        let value = self.0.remove(field).filter(|value| !value.is_null());
        value
            .map(|value| read(value).ok_or_else(|| Reply::error(400, format!("`{field}` must be {expected}"))))
            .transpose()
    }

    fn text(&mut self, field: &str) -> Result<Option<String>, Reply> {
        self.take(field, "a string of up to 256 bytes", |value| {
            value.as_str().filter(|text| text.len() <= 256).map(str::to_owned)
        })
    }

    fn flag(&mut self, field: &str) -> Result<Option<bool>, Reply> {
        self.take(field, "true or false", |value| value.as_bool())
    }

    fn switch(&mut self) -> Result<bool, Reply> {
        self.flag("on")?.ok_or_else(|| missing("on"))
    }

    fn ids(&mut self) -> Result<Option<Vec<Id>>, Reply> {
        let ids: Option<Vec<String>> = self.take("ids", "a list of ids", |value| serde_json::from_value(value).ok())?;
        ids.map(|ids| ids.iter().map(|text| id(text)).collect()).transpose()
    }

    fn values(&mut self) -> Result<Vec<(Id, String)>, Reply> {
        let expected = r#"an object of ids and strings, as in {"ID": "5.5"}"#;
        let text = |(key, value): (&String, &Value)| Some((key.clone(), value.as_str()?.to_owned()));
        let values: Option<Vec<_>> =
            self.take("set", expected, |values| values.as_object()?.iter().map(text).collect())?;
        values.ok_or_else(|| missing("set"))?.into_iter().map(|(key, value)| Ok((id(&key)?, value))).collect()
    }

    /// A misspelled `ids` must not turn into "all of them".
    fn end(self) -> Result<(), Reply> {
        self.0
            .keys()
            .next()
            .map_or(Ok(()), |field| Err(Reply::error(400, format!("the body has an unknown field `{field:.64}`"))))
    }
}

fn id(text: &str) -> Result<Id, Reply> {
    text.parse().map_err(|()| Reply::error(404, format!("no value has the id `{text:.64}`")))
}
