//! The thread that tells the session of saves, other writers and newly read sites.

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use tune_host::store::{Lock, Running};

use crate::live::startup::Engine;
use crate::live::watching::{Folders, Wake, gather};

/// Network mounts and WSL may send no events, so everything is also looked at now and then:
/// every second, or less often where that would cost more than this share of a core.
const POLL_SHARE: u32 = 2000;

pub fn run(engine: &Engine, wake: Sender<Wake>, wakes: &Receiver<Wake>) {
    let mut folders = Folders::new(wake);
    let store = engine.with_session(|session| session.project.workspace().store_folder());
    let announce = |address: &String| Running::announce(&Lock::take(&store).ok()?, &store, address).ok();
    let _running = engine.address.as_ref().and_then(announce);

    let mut next_poll = Instant::now();
    loop {
        let deadline = engine.with_session(|session| session.tend()).map_or(next_poll, |due| due.min(next_poll));
        let paths = gather(wakes, deadline, Some(&store));
        let is_structural = folders.forget(&paths);
        let mut must_walk = engine.with_session(|session| session.notice(&paths)) || is_structural;
        must_walk |= Instant::now() >= next_poll;
        // A file can appear in a new folder before that folder is watched, so look once more.
        while must_walk {
            let (wanted, cost) = engine.with_session(|session| {
                let started = Instant::now();
                (session.walk(), started.elapsed())
            });
            next_poll = Instant::now() + (cost * POLL_SHARE).clamp(Duration::from_secs(1), Duration::from_secs(30));
            must_walk = folders.watch(wanted);
        }
    }
}
