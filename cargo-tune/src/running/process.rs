//! One run of the program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tune_agent::panics::PANIC_FILE;

use super::family::Family;

/// How long a program has to end by itself once it was asked to.
const GRACE: Duration = Duration::from_secs(2);
/// A process that is stuck in a driver outlasts even a kill.
const KILL_PATIENCE: Duration = Duration::from_secs(5);

pub struct Process {
    pub id: u32,
    pub started: Instant,
    status: Arc<OnceLock<ExitStatus>>,
    family: Family,
    panic_file: PathBuf,
}

impl Process {
    /// `panic_file` must be ours alone. `on_end` is called on another thread.
    pub fn start(command: &mut Command, panic_file: &Path, on_end: impl FnOnce() + Send + 'static) -> Result<Self> {
        let _ = fs::remove_file(panic_file);
        command.env(PANIC_FILE, panic_file);
        let started = Instant::now();
        let mut child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let (id, family) = (child.id(), Family::of(&child, PANIC_FILE, panic_file.as_os_str()));
        let status = Arc::new(OnceLock::new());
        let ending = status.clone();
        std::thread::spawn(move || {
            // Waiting fails only if our parent has had SIGCHLD ignored, and then the status is lost.
            let _ = ending.set(child.wait().unwrap_or_default());
            on_end();
        });
        Ok(Self { id, started, status, family, panic_file: panic_file.to_owned() })
    }

    /// `None` while it runs.
    pub fn status(&self) -> Option<ExitStatus> {
        self.status.get().copied()
    }

    /// What it said at its latest panic.
    pub fn panic(&self) -> Option<String> {
        Some(fs::read_to_string(&self.panic_file).ok()?.trim_end().to_owned())
    }

    /// Ends it and all that it has started. What does not heed the request is killed.
    pub fn stop(&mut self) {
        let Self { family, status, id, .. } = self;
        if family.ask_to_end(status.get().is_none().then_some(*id)) {
            wait_until(GRACE, || status.get().is_some() && family.has_ended());
        }
        wait_until(KILL_PATIENCE, || !family.kill() && status.get().is_some());
    }
}

fn wait_until(patience: Duration, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + patience;
    while !is_done() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}
