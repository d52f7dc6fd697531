//! The calls that have one answer.

use std::ops::RangeInclusive;

use tune_source::Id;

use super::reply::Reply;
#[cfg(feature = "commands")]
use super::sharing;
use super::{presets, searches};
use crate::api::answers::{Applied, Diff, Hunk, Synced, Values};
use crate::api::requests::{self, Ids, parse};
use crate::hub::Hub;
use crate::keys::{self, Selected};
use crate::listing::Listing;
use crate::project::Selection;
use crate::restarting::{self, Failure};
use crate::session::Session;
use crate::store::Notation;
use crate::{Error, Project};

/// Those that a game's time may run at.
const SPEEDS: RangeInclusive<f64> = 0.01..=10.0;
const MAX_WATCHED: usize = 4096;

pub fn get(hub: &Hub, path: &str) -> Result<Reply, Reply> {
    match path {
        "/api/values" => Ok(list(hub)),
        "/api/diff" => Ok(diff(hub, &Selection::default())?),
        #[cfg(feature = "commands")]
        "/api/share/addresses" => Ok(sharing::addresses()),
        "/api/ranks" => Ok(searches::ranks(&hub.workspace)),
        _ => Err(Reply::no_such_call()),
    }
}

pub fn post(hub: &'static Hub, path: &str, body: &[u8]) -> Result<Reply, Reply> {
    let reply = match path {
        // The first two wait for the programs before they make their answers.
        "/api/values" => return Ok(set(hub, parse(body)?)?),
        "/api/sync" => return Ok(sync(hub, parse(body)?)),
        "/api/reads" => return Ok(watch_reads(hub, parse(body)?)?),
        "/api/source" => return Ok(source(hub, parse(body)?)?),
        // These change no value, and must work while the program hangs.
        "/api/search" => return Ok(searches::study(&hub.workspace, &parse(body)?)?),
        "/api/restart" => return restart(hub, parse(body)?),
        "/api/restart/on-save" => return switch_restart(hub, parse(body)?, Session::restart_on_save),
        "/api/restart/hidden-panel" => return switch_restart(hub, parse(body)?, Session::note_hidden_panel),
        "/api/presets/export" => return Ok(presets::export(hub, parse(body)?)?),
        "/api/presets/import" => return Ok(presets::import(hub, parse(body)?)?),
        "/api/presets/compare" => return Ok(presets::compare(hub, parse(body)?)?),
        #[cfg(feature = "commands")]
        "/api/share" => return Ok(sharing::switch(hub, parse(body)?)?),
        #[cfg(feature = "commands")]
        "/api/share/allow" => return Ok(sharing::allow(hub, parse(body)?)?),
        "/api/suspects" => switch_suspects(hub, parse(body)?)?,
        "/api/suspects/forget" => forget_suspects(hub, parse(body)?),
        "/api/tick" => tick(hub, parse(body)?)?,
        "/api/apply" => apply(hub, parse(body)?)?,
        "/api/diff" => diff_of_some(hub, parse(body)?)?,
        "/api/accept" => accept(hub, parse(body)?)?,
        "/api/reset" => reset(hub, parse(body)?)?,
        "/api/undo" => step(hub, parse(body)?, Project::step_back)?,
        "/api/redo" => step(hub, parse(body)?, Project::step_forward)?,
        "/api/compare" => switch(hub, parse(body)?, keys::compare),
        "/api/capture" => switch(hub, parse(body)?, keys::capture),
        "/api/game" => give_order(hub, parse(body)?)?,
        "/api/select" => select(hub, parse(body)?)?,
        "/api/bypass" => bypass(hub, parse(body)?)?,
        "/api/pins" => pin(hub, parse(body)?)?,
        "/api/notations" => remember_notation(hub, parse(body)?)?,
        "/api/presets/save" => presets::save(hub, parse(body)?)?,
        "/api/presets/load" => presets::load(hub, parse(body)?)?,
        "/api/presets/delete" => presets::delete(hub, parse(body)?)?,
        _ => return Err(Reply::no_such_call()),
    };
    // Once a call has been answered, the next read sees what it did.
    hub.wait_for_programs();
    Ok(reply)
}

fn list(hub: &Hub) -> Reply {
    hub.catch_up();
    hub.wait_for_programs();
    let rows = hub.with_session(Session::all_rows);
    Reply::json(&Values { values: rows })
}

fn set(hub: &Hub, body: requests::Set) -> Result<Reply, Error> {
    let values = body.set.parse()?;
    hub.set(&values, body.gesture.as_ref().map(|gesture| &*gesture.0))?;
    hub.wait_for_programs();
    let ids = values.iter().map(|(id, _)| *id);
    let rows = hub.with_session(|session| session.rows_of(ids));
    Ok(Reply::json(&Values { values: rows }))
}

fn sync(hub: &Hub, _: requests::Nothing) -> Reply {
    hub.pass_on_changes();
    Reply::json(&Synced {
        loaded: hub.with_session(|session| session.loaded_files()),
        answered: !hub.has_silent_program(),
    })
}

fn diff(hub: &Hub, selection: &Selection) -> Result<Reply, Error> {
    hub.require_source()?;
    hub.catch_up();
    let hunks = hub.with_session(|session| session.project.plan(selection).hunks());
    Ok(Reply::json(&Diff { hunks: hunks.iter().map(Hunk::new).collect() }))
}

fn diff_of_some(hub: &Hub, body: requests::Diff) -> Result<Reply, Error> {
    diff(hub, &Selection { with_unticked: body.unticked == Some(true), ..selection(body.ids)? })
}

fn source(hub: &Hub, body: requests::Source) -> Result<Reply, Error> {
    hub.require_source()?;
    let id = requests::parse_id(&body.id.0)?;
    let file = hub.with_session(|session| {
        check_known(session, [&id])?;
        // A value outlasts its site while somebody types, or as a conflict.
        let name = session.project.entry(id).map(|entry| entry.target.file);
        let file = session.project.files().find(|file| Some(&file.name) == name.as_ref() && file.is_scanned());
        file.cloned().ok_or_else(|| Error::Unknown(format!("the file of the value {id} is gone")))
    })?;
    if let Some(complaint) = file.complaint() {
        return Err(Error::Refused(complaint));
    }
    // A long file takes a while, so the session is not locked for it.
    Ok(Reply::json(&Listing::new(&file, body.known.as_ref().map(|known| &*known.0))))
}

fn apply(hub: &Hub, body: requests::Apply) -> Result<Reply, Error> {
    let force = body.force.unwrap_or(false);
    // Whoever forces a value by its id means that one, ticked or not.
    let selection = Selection { force, with_unticked: force && body.ids.is_some(), ..selection(body.ids)? };
    hub.with_session(|session| check_known(session, selection.ids.iter().flatten()))?;
    let mut applied = hub.apply(&selection)?;
    if applied.written.is_empty() {
        applied = applied.or_failures()?;
    }
    Ok(Reply::json(&Applied {
        applied: applied.written.len(),
        files: applied.written.iter().map(|(entry, _)| entry.target.file.to_string()).collect(),
        conflicts: hub.with_session(|session| session.rows(applied.conflicts)),
        notes: applied.notes,
        failures: applied.failures.iter().map(ToString::to_string).collect(),
    }))
}

fn restart(hub: &Hub, body: requests::Restart) -> Result<Reply, Reply> {
    match restarting::restart(hub, &body) {
        Ok(restarted) => Ok(Reply::json(&restarted)),
        Err(Failure::NotOffered) => Err(not_restartable()),
        Err(Failure::Unknown(names)) => {
            let (wanted, names) = (body.program.unwrap_or_default(), names.join("`, `"));
            Err(Reply::error(404, format!("no program called `{wanted}` can be restarted, only `{names}`")))
        }
        Err(Failure::Build(error)) => {
            Err(Reply::error(422, format!("the build failed, so nothing was restarted\n\n{error}")))
        }
        Err(Failure::Start(error)) => Err(Reply::error(500, error)),
    }
}

fn switch_restart(hub: &Hub, body: requests::Switch, switch: fn(&mut Session, bool)) -> Result<Reply, Reply> {
    if hub.with_session(|session| session.restartables().is_empty()) {
        return Err(not_restartable());
    }
    hub.with_session(|session| switch(session, body.on));
    Ok(Reply::done())
}

fn switch_suspects(hub: &Hub, body: requests::SwitchValues) -> Result<Reply, Error> {
    hub.switch_suspects(&body.ids.parse()?, body.on)?;
    Ok(Reply::done())
}

fn forget_suspects(hub: &Hub, _: requests::Nothing) -> Reply {
    hub.with_session(Session::forget_suspects);
    Reply::done()
}

fn not_restartable() -> Reply {
    Reply::error(409, "no program can be restarted; start one with `cargo tune run`")
}

fn accept(hub: &Hub, body: requests::Values) -> Result<Reply, Error> {
    let ids = body.ids.parse()?;
    hub.with_session(|session| session.project.accept(&ids))?;
    Ok(Reply::done())
}

fn tick(hub: &Hub, body: requests::SwitchValues) -> Result<Reply, Error> {
    let ids = body.ids.parse()?;
    hub.with_session(|session| session.project.tick(&ids, body.on))?;
    Ok(Reply::done())
}

fn reset(hub: &Hub, body: requests::Edits) -> Result<Reply, Error> {
    let ids = body.ids.map(Ids::parse).transpose()?;
    hub.with_session(|session| session.project.reset(ids.as_deref()))?;
    Ok(Reply::done())
}

fn step(hub: &Hub, _: requests::Nothing, direction: fn(&mut Project) -> Result<(), Error>) -> Result<Reply, Error> {
    hub.change_status(direction)?;
    Ok(Reply::done())
}

fn switch(hub: &Hub, body: requests::Switch, switch: fn(&Hub, bool)) -> Reply {
    switch(hub, body.on);
    Reply::done()
}

fn give_order(hub: &Hub, body: requests::Game) -> Result<Reply, Reply> {
    let number = match (&*body.order.0, body.number) {
        ("pause" | "resume" | "step" | "afresh", None) => 0.0,
        ("speed", Some(speed)) if SPEEDS.contains(&speed) => speed,
        ("on" | "off", Some(number)) => number,
        _ => {
            let orders = "`pause`, `resume`, `step` or `afresh`, or with a `number` `on`, `off` or `speed`";
            return Err(Reply::error(400, format!("the order must be {orders}, which is in {SPEEDS:?}")));
        }
    };
    let has_game = hub.with_session(|session| session.give_order(body.process, &body.order.0, number));
    if has_game { Ok(Reply::done()) } else { Err(Reply::error(409, "no such program has Bevy's plugin")) }
}

fn select(hub: &Hub, body: requests::Select) -> Result<Reply, Error> {
    let id = requests::parse_id(&body.id.0)?;
    hub.with_session(|session| {
        check_known(session, [&id])?;
        session.inspection.selected = Some(Selected { id, step: body.step.0 });
        Ok(Reply::done())
    })
}

fn watch_reads(hub: &Hub, body: requests::Values) -> Result<Reply, Error> {
    let ids = body.ids.parse()?;
    if ids.len() > MAX_WATCHED {
        return Err(Error::Refused(format!("the reads of at most {MAX_WATCHED} values can be asked for at once")));
    }
    hub.with_session(|session| session.watch_reads(ids));
    // The session's thread ends a watch that is not renewed.
    hub.wake();
    Ok(Reply::done())
}

fn bypass(hub: &Hub, body: requests::SwitchValues) -> Result<Reply, Error> {
    let ids = body.ids.parse()?;
    hub.with_session(|session| {
        check_known(session, &ids)?;
        session.inspection.bypass(ids, body.on, &session.project);
        Ok(Reply::done())
    })
}

fn pin(hub: &Hub, body: requests::SwitchValues) -> Result<Reply, Error> {
    let ids = body.ids.parse()?;
    hub.with_session(|session| session.change_notes(|project| project.pin(&ids, body.on)))?;
    Ok(Reply::done())
}

fn remember_notation(hub: &Hub, body: requests::Notation) -> Result<Reply, Error> {
    let ids = body.ids.parse()?;
    let notation = Notation { notation: body.notation.0, shape: body.shape.0, source: body.source.0 };
    hub.with_session(|session| session.change_notes(|project| project.choose_notation(&ids, notation)))?;
    Ok(Reply::done())
}

fn selection(ids: Option<Ids>) -> Result<Selection, Error> {
    let ids = ids.map(Ids::parse).transpose()?;
    Ok(Selection { ids: ids.map(|ids| ids.into_iter().collect()), ..Selection::default() })
}

pub fn check_known<'a>(session: &Session, ids: impl IntoIterator<Item = &'a Id>) -> Result<(), Error> {
    match ids.into_iter().find(|&&id| session.project.entry(id).is_none()) {
        Some(id) => Err(Error::Unknown(format!("no value has the id {id}"))),
        None => Ok(()),
    }
}
