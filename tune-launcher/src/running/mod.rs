//! Keeps a program company, and restarts it when the host asks.

#[cfg_attr(unix, path = "unix/modes.rs")]
#[cfg_attr(windows, path = "windows/modes.rs")]
mod modes;
mod overhearing;
mod process;
mod program;
mod remote;
mod terminal;

use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
pub use program::Program;
use remote::{Event, Remote};
use tempfile::TempDir;
use tune_host::supervisors::Report;
use tune_host::{Build, Changes, Offer};

use crate::signals::Signals;

/// How often Ctrl-C and the panel are looked for, after a crash and during a build.
pub const PAUSE: Duration = Duration::from_millis(50);

/// Says what has become of the files that one build has read.
pub type Inspector = Box<dyn Fn() -> Changes + Send>;

/// Where the program comes from.
pub trait Maker {
    /// The name of its executable.
    fn name(&self) -> String;

    /// Its latest build.
    fn latest(&self) -> (Build, Inspector);

    /// What starts that.
    fn command(&mut self) -> &mut Command;

    /// Builds it while it runs. The error is what the compiler said.
    fn rebuild(&mut self, program: &mut Program) -> Result<(), String>;

    /// Called when no older build runs any more.
    fn tidy(&mut self) {}
}

/// A program that runs, and its link to a host.
pub struct Supervisor<M> {
    maker: M,
    program: Program,
    events: Receiver<Event>,
}

impl<M: Maker> Supervisor<M> {
    /// Starts the program. `scratch` is a [private folder](private_folder), and `find_host` gives a host's address.
    pub fn start(
        mut maker: M,
        scratch: &TempDir,
        signals: Signals,
        is_quiet: bool,
        find_host: impl Fn() -> Option<String> + Send + 'static,
    ) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        // The program has this path in its environment, and no other program does.
        let panic_file = scratch.path().join("panic");
        let (build, inspector) = maker.latest();
        let offer = Offer { key: panic_file.display().to_string(), name: maker.name(), build, crash: None };
        let remote = Remote::start(offer, inspector, find_host, sender.clone());
        let program = Program::start(maker.command(), panic_file, signals, remote, sender, is_quiet)?;
        Ok(Self { maker, program, events })
    }

    /// For a user who has only the panel: waits for one to open after a crash, and outlasts a good end while one is open.
    pub fn stay_for_panel(&mut self) {
        self.program.stay_for_panel();
    }

    /// Gives the status of the program's last run.
    pub fn run(mut self) -> ExitStatus {
        loop {
            match self.events.recv_timeout(if self.program.is_outlasted() { PAUSE } else { Duration::MAX }) {
                Ok(Event::Build) => {
                    let outcome = self.rebuild();
                    self.program.remote.send(&Report::Built(outcome));
                }
                Ok(Event::Restart) => {
                    let outcome = self.program.restart(self.maker.command());
                    self.program.remote.send(&Report::Restarted(outcome));
                    self.maker.tidy();
                }
                Ok(Event::Ended) | Err(_) => {}
            }
            if let Some(status) = self.program.check() {
                self.program.finish(status);
                return status;
            }
        }
    }

    fn rebuild(&mut self) -> Result<Build, String> {
        self.maker.rebuild(&mut self.program)?;
        let (build, inspector) = self.maker.latest();
        self.program.remote.note_build(build.clone(), inspector);
        Ok(build)
    }
}

/// A temporary folder that no other user can read.
pub fn private_folder() -> Result<TempDir> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    folder.prefix("tune-").tempdir().context("cannot make a temporary folder")
}
