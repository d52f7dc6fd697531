//! Keeps the program of `cargo tune run` company, and builds and restarts it when the host asks.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use tune_agent::lock;
use tune_host::{Build, Host};

use super::aside::Aside;
use super::builder::{Builder, Built};
use super::inputs::Inputs;
use super::program::Program;
use super::remote::{Event, Remote};
use crate::compiler;
use crate::signals::Signals;

/// How often Ctrl-C and the panel are looked for, after a crash and during a build.
const PAUSE: Duration = Duration::from_millis(50);

pub struct Supervisor<'a> {
    builder: Builder<'a>,
    built: Built,
    inputs: Arc<Mutex<Inputs>>,
    program: Program,
    aside: Aside,
    events: Sender<Event>,
}

impl<'a> Supervisor<'a> {
    /// Starts the program.
    pub fn start(
        builder: Builder<'a>,
        mut built: Built,
        panic_file: PathBuf,
        signals: Signals,
        events: Sender<Event>,
    ) -> Result<Self> {
        let program = Program::start(&mut built.command, panic_file, signals, events.clone(), builder.words.is_quiet)?;
        let inputs = Arc::new(Mutex::new(built.inputs.clone()));
        Ok(Self { builder, built, inputs, program, aside: Aside::default(), events })
    }

    /// Gives the status of the program's last run.
    pub fn run(mut self, events: &Receiver<Event>) -> ExitStatus {
        loop {
            match events.recv_timeout(if self.program.has_crashed() { PAUSE } else { Duration::MAX }) {
                Ok(Event::Host(host)) => self.attach(host),
                Ok(Event::Build(answer)) => drop(answer.send(self.rebuild())),
                Ok(Event::Restart(answer)) => {
                    let _ = answer.send(self.program.restart(&mut self.built.command));
                    self.aside = Aside::default();
                }
                Ok(Event::Ended) | Err(_) => {}
            }
            if let Some(status) = self.program.check() {
                self.program.finish(status);
                return status;
            }
        }
    }

    fn attach(&mut self, host: Host) {
        let remote = Remote { events: self.events.clone(), inputs: self.inputs.clone() };
        host.offer_restart(Box::new(remote), self.built.build.clone());
        self.program.host = Some(host);
    }

    fn rebuild(&mut self) -> Result<Build, String> {
        let shell = self.program.shell();
        let build = || self.aside.during(self.built.invocation.as_ref(), || self.builder.rebuild(&self.built, &shell));
        match while_wanted(&mut self.program, build) {
            Some(Ok(built)) => {
                *lock(&self.inputs) = built.inputs.clone();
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
