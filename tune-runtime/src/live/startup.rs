//! Starts the engine, once, on the thread of the first read.

use std::panic::Location;
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::SystemTime;

use tune_host::Workspace;
use tune_host::files::Stamp;
use tune_source::Compiled;

use super::http::Listener;
use super::session::{self, Session};
use super::watching::Wake;
use super::{liveness, locating, lock, messages, threads};

static ENGINE: OnceLock<Engine> = OnceLock::new();

pub struct Engine {
    session: Mutex<Session>,
    wake: Sender<Wake>,
    pub workspace: Workspace,
    /// `None` if the panel could not start. The command line and the editor still work then.
    pub address: Option<String>,
    /// When this program was linked.
    pub built: Option<SystemTime>,
}

impl Engine {
    /// Runs `work` on a session that knows all the source, and passes on what it changed.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.enter();
        let outcome = work(&mut session);
        leave(session);
        outcome
    }

    fn enter(&self) -> MutexGuard<'_, Session> {
        let mut session = lock(&self.session);
        session.scan_once();
        session.publish();
        session
    }

    pub fn wake(&self) {
        let _ = self.wake.send(Wake::Arrival);
    }

    pub fn is_busy(&self) -> bool {
        self.session.try_lock().is_err()
    }
}

fn leave(mut session: MutexGuard<'_, Session>) {
    session.publish();
    let said = std::mem::take(&mut session.messages);
    drop(session);
    said.iter().for_each(|message| messages::say(message));
}

pub fn engine() -> Option<&'static Engine> {
    ENGINE.get()
}

pub fn address() -> Option<String> {
    engine()?.address.clone()
}

pub fn start(caller: &Location<'_>) {
    if liveness::is_live() && engine().is_none() {
        locating::of_caller(Path::new(caller.file())).map(start_in);
    }
}

pub fn start_at(site: &Compiled<'_>) -> Option<&'static Engine> {
    engine().or_else(|| locating::of_site(site).map(start_in))
}

/// Starts for a file that has no sites to be recognised by.
pub fn start_for_outdated(location: tune_source::Location<'_>) -> Option<&'static Engine> {
    engine().or_else(|| locating::of_file(location, |_| true).map(start_in))
}

fn start_in(workspace: Workspace) -> &'static Engine {
    let mut started = None;
    let engine = ENGINE.get_or_init(|| {
        let listener = Listener::bind(&workspace);
        let address = listener.as_ref().ok().map(Listener::address);
        let built = std::env::current_exe().ok().and_then(|program| Stamp::of(&program)).map(|stamp| stamp.modified);
        let (wake, wakes) = mpsc::channel();
        let mut session = Session::restore(workspace.clone());
        started = Some((listener, wakes, std::mem::take(&mut session.messages)));
        Engine { session: Mutex::new(session), wake, workspace, address, built }
    });
    let Some((listener, wakes, restored)) = started else {
        return engine;
    };
    match &listener {
        Ok(listener) => messages::say(&listener.address()),
        Err(reason) => messages::say(&format!("the panel is not running: {reason}")),
    }
    restored.iter().for_each(|message| messages::say(message));
    let run = move || {
        if let Ok(Err(cause)) = listener.map(|listener| listener.serve(engine)) {
            messages::say(&format!("the panel is not running: cannot start a thread: {cause}"));
        }
        session::thread::run(engine, engine.wake.clone(), &wakes);
    };
    if let Err(cause) = threads::spawn("tune", Box::new(run)) {
        messages::say(&format!("values will not change: cannot start a thread: {cause}"));
    }
    engine
}
