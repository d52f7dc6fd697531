//! One run of the program.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tune_agent::panics::PANIC_FILE;

use super::overhearing::Overhearing;
use crate::child::{GRACE, KILL_PATIENCE, wait_until};
use crate::family::Family;

/// A program that runs on for this long after a panic has survived it.
const PANIC_LASTS: Duration = Duration::from_secs(10);

pub struct Process {
    pub id: u32,
    pub started: Instant,
    ending: Arc<OnceLock<Ending>>,
    /// Closed once there is an ending.
    ended: Receiver<()>,
    family: Family,
}

#[derive(Clone)]
pub struct Ending {
    pub status: ExitStatus,
    /// What it said at a panic just before.
    pub panic: Option<String>,
    /// The end of its stderr, if that was overheard.
    pub printed: Option<String>,
}

impl Process {
    /// `panic_file` must be ours alone. `on_end` is called on another thread.
    pub fn start(
        command: &mut Command,
        panic_file: &Path,
        overhears: bool,
        on_end: impl FnOnce() + Send + 'static,
    ) -> Result<Self> {
        let _ = fs::remove_file(panic_file);
        command.env(PANIC_FILE, panic_file).stderr(if overhears { Stdio::piped() } else { Stdio::inherit() });
        let started = Instant::now();
        let (mut child, family) = Family::start(command, Some((PANIC_FILE, panic_file.as_os_str())))
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let overhearing = child.stderr.take().map(Overhearing::start);
        let (is_running, ended) = mpsc::channel();
        let process = Self { id: child.id(), started, ending: Arc::default(), ended, family };
        let (ending, panic_file) = (process.ending.clone(), panic_file.to_owned());
        std::thread::spawn(move || {
            // Waiting fails only if our parent has had SIGCHLD ignored, and then the status is lost.
            let status = child.wait().unwrap_or_default();
            let printed = overhearing.map(Overhearing::finish);
            let _ = ending.set(Ending { status, panic: recent_panic(&panic_file), printed });
            drop(is_running);
            on_end();
        });
        Ok(process)
    }

    /// `None` while it runs.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.get()
    }

    /// Ends it and all that it has started. What does not heed the request is killed.
    pub fn stop(&mut self) {
        let Self { family, ending, ended, id, .. } = self;
        if family.ask_to_end(ending.get().is_none().then_some(*id)) {
            let asked = Instant::now();
            let _ = ended.recv_timeout(GRACE);
            wait_until(GRACE.saturating_sub(asked.elapsed()), || family.has_ended());
        }
        wait_until(KILL_PATIENCE, || !family.kill() && ending.get().is_some());
    }
}

fn recent_panic(file: &Path) -> Option<String> {
    let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    let message = fs::read_to_string(file).ok().filter(|_| age < PANIC_LASTS)?;
    Some(message.trim_end().to_owned())
}
