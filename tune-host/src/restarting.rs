//! Restarts the program that this host was started with, after a build if one is needed.

use std::time::Duration;

use tune_agent::{lock, threads};

use crate::api::events::Activity;
use crate::hub::Hub;
use crate::restartable::Restartable;
use crate::session::Session;

/// "Save all" writes one file after another, and a formatter may write them again.
const SAVES_SETTLE: Duration = Duration::from_millis(100);

pub enum Failure {
    /// This host did not start the program.
    NotOurs,
    /// What the compiler said. The old program was left alone.
    Build(String),
    Start(String),
}

/// Returns once the new program has started. Gives whether it was built first.
pub fn restart(hub: &Hub, must_build: bool) -> Result<bool, Failure> {
    let program = lock(hub.restartable.get().ok_or(Failure::NotOurs)?);
    let builds = must_build || needs_build(hub, &**program);
    run(hub, &**program, builds).map(|()| builds)
}

/// Restarts on another thread, if that was asked for and a save needs it.
pub fn follow_saves(hub: &'static Hub) {
    let Some(program) = hub.restartable.get().filter(|_| hub.with_session(Session::take_save)) else { return };
    let _ = threads::spawn("tune-restart", move || {
        std::thread::sleep(SAVES_SETTLE);
        let program = lock(program);
        let builds = needs_build(hub, &**program);
        let awaits_start = || {
            // Only the program knows whether it reads a saved literal again.
            hub.wait_for_programs();
            hub.with_session(Session::awaits_start)
        };
        if builds || awaits_start() {
            // The status tells of a failure.
            let _ = run(hub, &**program, builds);
        }
    });
}

fn needs_build(hub: &Hub, program: &dyn Restartable) -> bool {
    // This asks nothing of the program, which may be about to be restarted because it hangs.
    let has_changed = hub.with_session(|session| {
        session.look_at_disk();
        session.needs_build()
    });
    has_changed || program.is_outdated()
}

fn run(hub: &Hub, program: &dyn Restartable, builds: bool) -> Result<(), Failure> {
    let show = |activity| hub.with_session(|session| session.set_activity(activity));
    if builds {
        show(Activity::Building);
        match program.build() {
            Ok(build) => hub.with_session(|session| session.note_build(build)),
            Err(error) => {
                hub.with_session(|session| session.note_failed_build(error.clone()));
                return Err(Failure::Build(error));
            }
        }
    }
    show(Activity::Restarting);
    let outcome = program.restart();
    show(Activity::Idle);
    outcome.map_err(Failure::Start)
}
