//! Chooses the programs to restart, and restarts them, after a build where one is needed.

use std::time::Duration;

use tune_agent::{lock, threads};

use crate::api::answers::Restarted;
use crate::api::events::Activity;
use crate::api::requests::Restart;
use crate::hub::Hub;
use crate::session::{Handle, Session};

/// "Save all" writes one file after another, and a formatter may write them again.
const SAVES_SETTLE: Duration = Duration::from_millis(100);

pub enum Failure {
    /// No program is offered for restarts.
    NotOffered,
    /// None has the name that was asked for. These are the names that there are.
    Unknown(Vec<String>),
    /// What the compiler said. The old programs were left alone.
    Build(String),
    Start(String),
}

/// Restarts the programs of the request's name. With no name it takes those that wait, or all if none does or all must be
/// built. Returns once the new ones have started.
pub fn restart(hub: &Hub, request: &Restart) -> Result<Restarted, Failure> {
    let (name, must_build) = (request.program.as_deref(), request.build == Some(true));
    let _turn = lock(&hub.restart_turn);
    let mut programs = hub.with_session(|session| session.restartables());
    if programs.is_empty() {
        return Err(Failure::NotOffered);
    }
    if let Some(name) = name {
        let names = names_of(&programs);
        programs.retain(|program| program.name == name);
        if programs.is_empty() {
            return Err(Failure::Unknown(names));
        }
    }
    let built = build(hub, &programs, must_build)?;
    if request.if_needed == Some(true) {
        // Nobody has asked for this restart, so it must not end a game that will read the value yet.
        programs = those_waiting(hub, &programs, true);
    } else if name.is_none() && !must_build && programs.len() > 1 {
        // A lone program is asked nothing, since it may be about to be restarted because it hangs.
        let waiting = those_waiting(hub, &programs, false);
        if !waiting.is_empty() {
            programs = waiting;
        }
    }
    if built || !programs.is_empty() {
        start(hub, &programs)?;
    }
    Ok(Restarted { built, programs: names_of(&programs) })
}

/// Restarts on another thread, if that was asked for and a save needs it.
pub fn follow_saves(hub: &'static Hub) {
    if !hub.with_session(Session::take_save) {
        return;
    }
    let _ = threads::spawn("tune-restart", move || {
        std::thread::sleep(SAVES_SETTLE);
        // The status tells of a failure.
        let _ = restart(hub, &Restart { if_needed: Some(true), ..Restart::default() });
    });
}

/// Builds those that need it, and says whether there were any. The first failure ends it.
fn build(hub: &Hub, programs: &[Handle], must_build: bool) -> Result<bool, Failure> {
    let mut outdated = Vec::new();
    for program in programs {
        let changes = program.control.changes().map_err(Failure::Start)?;
        let needs_build = |session: &mut Session| {
            session.look_at_disk();
            session.needs_build(&program.key, &changes)
        };
        if must_build || hub.with_session(needs_build) {
            outdated.push(program);
        }
    }
    for program in &outdated {
        hub.with_session(|session| session.set_activity(Activity::Building));
        match program.control.build() {
            Ok(build) => hub.with_session(|session| session.note_build(&program.key, build)),
            Err(error) => {
                hub.with_session(|session| session.note_failed_build(&program.key, error.clone()));
                return Err(Failure::Build(error));
            }
        }
    }
    Ok(!outdated.is_empty())
}

fn those_waiting(hub: &Hub, programs: &[Handle], at_start_only: bool) -> Vec<Handle> {
    // Only a program knows whether it reads a value again.
    hub.wait_for_programs();
    hub.with_session(|session| {
        programs.iter().filter(|program| session.awaits_start(&program.key, at_start_only)).cloned().collect()
    })
}

/// One that cannot start does not keep the others from it.
fn start(hub: &Hub, programs: &[Handle]) -> Result<(), Failure> {
    hub.with_session(|session| {
        programs.iter().for_each(|program| session.note_ending(&program.key));
        session.set_activity(Activity::Restarting);
    });
    let errors: Vec<String> = programs.iter().filter_map(|program| program.control.restart().err()).collect();
    hub.with_session(|session| session.set_activity(Activity::Idle));
    if errors.is_empty() { Ok(()) } else { Err(Failure::Start(errors.join("\n"))) }
}

fn names_of(programs: &[Handle]) -> Vec<String> {
    programs.iter().map(|program| program.name.clone()).collect()
}
