//! Keeps the program of `cargo tune run` company: restarts it, and stays for the panel if it fails.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use tune_agent::lock;
use tune_host::{Build, Crash, Host};

use super::aside::Aside;
use super::builder::{Builder, Built};
use super::inputs::Inputs;
use super::process::Process;
use super::remote::{Event, Remote};
use super::terminal::Terminal;
use crate::shell::Shell;
use crate::signals::Signals;

/// How often Ctrl-C and the panel are looked for after a crash.
const PAUSE: Duration = Duration::from_millis(50);
/// A panel that is being reloaded is away for a moment.
const PANEL_PATIENCE: Duration = Duration::from_secs(3);
/// A program that fails this soon after Ctrl-C has not crashed.
const SHUTDOWN: Duration = Duration::from_secs(10);

pub struct Supervisor<'a> {
    builder: Builder<'a>,
    built: Built,
    inputs: Arc<Mutex<Inputs>>,
    process: Process,
    panic_file: PathBuf,
    /// Set while the program has crashed, and we stay for the panel.
    crashed: Option<Crashed>,
    aside: Aside,
    host: Option<Host>,
    terminal: Terminal,
    signals: Signals,
    events: Sender<Event>,
}

struct Crashed {
    time: Instant,
    panel_seen: Instant,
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
        let terminal = Terminal::save();
        let process = Process::start(&mut built.command, &panic_file, tell_of_end(&events))?;
        signals.pass_to(Some(process.id));
        let inputs = Arc::new(Mutex::new(built.inputs.clone()));
        let aside = Aside::default();
        Ok(Self {
            builder,
            built,
            inputs,
            process,
            panic_file,
            crashed: None,
            aside,
            host: None,
            terminal,
            signals,
            events,
        })
    }

    /// Gives the status of the program's last run.
    pub fn run(mut self, events: &Receiver<Event>) -> ExitStatus {
        loop {
            match events.recv_timeout(if self.crashed.is_some() { PAUSE } else { Duration::MAX }) {
                Ok(Event::Host(host)) => self.attach(host),
                Ok(Event::Build(answer)) => drop(answer.send(self.rebuild())),
                Ok(Event::Restart(answer)) => drop(answer.send(self.restart())),
                Ok(Event::Ended) | Err(_) => {}
            }
            if let Some(status) = self.process.status() {
                self.signals.pass_to(None);
                if !self.stays_after(status) {
                    self.finish(status);
                    return status;
                }
            }
        }
    }

    fn attach(&mut self, host: Host) {
        let remote = Remote { events: self.events.clone(), inputs: self.inputs.clone() };
        host.offer_restart(Box::new(remote), self.built.build.clone());
        self.host = Some(host);
    }

    /// It says nothing into a terminal game's screen.
    fn shell(&self) -> Shell {
        Shell::with_quiet(self.builder.words.is_quiet || self.terminal.is_taken())
    }

    fn rebuild(&mut self) -> Result<Build, String> {
        let shell = self.shell();
        match self.aside.during(self.built.invocation.as_ref(), || self.builder.rebuild(&self.built, &shell)) {
            Ok(built) => {
                *lock(&self.inputs) = built.inputs.clone();
                self.built = built;
                Ok(self.built.build.clone())
            }
            Err(error) => {
                let error = format!("{error:#}");
                if !self.terminal.is_taken() {
                    shell.warn(format_args!("the build failed, so nothing was restarted\n\n{error}\n"));
                }
                Err(error)
            }
        }
    }

    fn restart(&mut self) -> Result<(), String> {
        let began = Instant::now();
        self.process.stop();
        self.terminal.restore();
        self.aside = Aside::default();
        if self.signals.is_interrupted_since(began) {
            return Err("`cargo tune run` was interrupted".to_owned());
        }
        self.shell().status("Restarting", "the program");
        self.host.inspect(Host::report_start);
        match Process::start(&mut self.built.command, &self.panic_file, tell_of_end(&self.events)) {
            Ok(process) => {
                self.signals.pass_to(Some(process.id));
                (self.process, self.crashed) = (process, None);
                Ok(())
            }
            Err(error) => {
                let error = format!("{error:#}");
                self.shell().error(&error);
                self.note_crash(Crash { ending: error.clone(), panic: None });
                Err(error)
            }
        }
    }

    /// Whether to go on although the program has ended.
    fn stays_after(&mut self, status: ExitStatus) -> bool {
        let has_panel = || self.host.is_some_and(|host| host.has_panel());
        if let Some(crashed) = &mut self.crashed {
            if has_panel() {
                crashed.panel_seen = Instant::now();
            }
            return crashed.panel_seen.elapsed() < PANEL_PATIENCE && !self.signals.is_interrupted_since(crashed.time);
        }
        let lately = Instant::now().checked_sub(SHUTDOWN).unwrap_or(self.process.started).max(self.process.started);
        if status.success() || is_asked_to_end(status) || self.signals.is_interrupted_since(lately) || !has_panel() {
            return false;
        }
        self.process.stop();
        self.terminal.restore();
        self.note_crash(Crash { ending: status.to_string(), panic: self.process.panic() });
        let advice = "restart it from the panel, or press Ctrl-C";
        self.shell().warn(format_args!("the program has failed ({status}); {advice}"));
        true
    }

    fn note_crash(&mut self, crash: Crash) {
        self.crashed = Some(Crashed { time: Instant::now(), panel_seen: Instant::now() });
        if let Some(host) = self.host {
            host.report_crash(crash);
        }
    }

    fn finish(&self, status: ExitStatus) {
        // A program that ends well may mean to leave the terminal as it is.
        if !status.success() && self.terminal.is_taken() {
            self.terminal.restore();
        }
        self.host.inspect(Host::finish);
    }
}

fn tell_of_end(events: &Sender<Event>) -> impl FnOnce() + Send + 'static {
    let events = events.clone();
    move || drop(events.send(Event::Ended))
}

#[cfg(unix)]
fn is_asked_to_end(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status)
        .is_some_and(|signal| crate::signals::ENDING.contains(&signal))
}

#[cfg(windows)]
fn is_asked_to_end(status: ExitStatus) -> bool {
    status.code() == Some(windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT)
}
