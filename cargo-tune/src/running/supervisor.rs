//! Keeps the program of `cargo tune run` company, and builds and restarts it when the host asks.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use tune_host::supervisors::Report;
use tune_host::{Build, Offer};

use super::aside::Aside;
use super::builder::{Builder, Built};
use super::program::Program;
use super::remote::{Event, Remote};
use crate::signals::Signals;
use crate::{compiler, launch};

/// How often Ctrl-C and the panel are looked for, after a crash and during a build.
const PAUSE: Duration = Duration::from_millis(50);

pub struct Supervisor<'a> {
    builder: Builder<'a>,
    built: Built,
    program: Program,
    aside: Aside,
    events: Receiver<Event>,
}

impl<'a> Supervisor<'a> {
    /// Starts the program. `find_host` gives the address of the workspace's host.
    pub fn start(
        builder: Builder<'a>,
        mut built: Built,
        panic_file: PathBuf,
        signals: Signals,
        find_host: impl Fn() -> Option<String> + Send + 'static,
    ) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        // The program has this path in its environment, and no other program does.
        let key = panic_file.display().to_string();
        let offer = Offer { key, name: built.name(), build: built.build.clone(), crash: None };
        let remote = Remote::start(offer, built.inputs.clone(), find_host, sender.clone());
        let program = Program::start(&mut built.command, panic_file, signals, remote, sender, builder.words.is_quiet)?;
        Ok(Self { builder, built, program, aside: Aside::default(), events })
    }

    /// Gives the status of the program's last run.
    pub fn run(mut self) -> ExitStatus {
        loop {
            match self.events.recv_timeout(if self.program.has_crashed() { PAUSE } else { Duration::MAX }) {
                Ok(Event::Build) => {
                    let outcome = self.rebuild();
                    self.program.remote.send(&Report::Built(outcome));
                }
                Ok(Event::Restart) => {
                    let outcome = self.program.restart(&mut self.built.command);
                    self.program.remote.send(&Report::Restarted(outcome));
                    self.aside.tidy();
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
        let shell = self.program.shell();
        let build = || {
            if let Some(file) = self.built.own_file().filter(|_| cfg!(windows)) {
                let metadata = launch::metadata(self.builder.words)?;
                self.aside.make_way(file, metadata.build_directory.unwrap_or(metadata.target_directory).as_ref());
            }
            self.builder.rebuild(&self.built, &shell)
        };
        match while_wanted(&mut self.program, build) {
            Some(Ok(built)) => {
                self.program.remote.note_build(built.build.clone(), built.inputs.clone());
                self.built = built;
                Ok(self.built.build.clone())
            }
            Some(Err(error)) => {
                let error = format!("{error:#}");
                if !self.program.terminal.is_taken() {
                    shell.warn(format_args!("the build failed, so nothing was restarted\n\n{error}\n"));
                }
                Err(error)
            }
            // If it has replaced the program's file, the old inputs tell.
            None => Err("the build was interrupted".to_owned()),
        }
    }
}

/// Runs a build, and watches the program meanwhile. Ctrl-C, or the program's end, cancels the build and gives `None`.
fn while_wanted<T>(program: &mut Program, build: impl FnOnce() -> T) -> Option<T> {
    let began = Instant::now();
    let mut is_wanted = true;
    let mut watch = || {
        is_wanted &= program.check().is_none() && !program.signals.is_interrupted_since(began);
        if !is_wanted {
            compiler::cancel();
        }
    };
    let outcome = std::thread::scope(|scope| {
        let (_is_building, built) = mpsc::channel::<()>();
        scope.spawn(move || {
            while built.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                watch();
            }
            watch();
        });
        build()
    });
    is_wanted.then_some(outcome)
}
