//! The program's latest run, and whether its supervisor outlasts it.

use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::Result;
use tune_host::Crash;
use tune_host::supervisors::News;

use super::process::{Ending, Process};
use super::remote::{Event, Remote};
use super::terminal::Terminal;
use crate::shell::Shell;
use crate::signals::Signals;

/// A panel that is being reloaded is away for a moment.
const PANEL_PATIENCE: Duration = Duration::from_secs(3);
/// A browser may take this long to start.
const BROWSER_PATIENCE: Duration = Duration::from_secs(60);
/// A program that fails this soon after Ctrl-C has not crashed.
const SHUTDOWN: Duration = Duration::from_secs(10);

/// The program, across its restarts.
pub struct Program {
    pub(super) remote: Arc<Remote>,
    terminal: Terminal,
    signals: Signals,
    process: Process,
    panic_file: PathBuf,
    /// Set while it has ended, and we stay for the panel.
    stay: Option<Stay>,
    /// Whether we stay after a good end too.
    always_stays: bool,
    /// Set while a browser is on its way to the panel.
    panel_due: Option<Instant>,
    events: Sender<Event>,
    is_quiet: bool,
}

struct Stay {
    time: Instant,
    panel_seen: Instant,
    /// Whether it failed and left no panic to tell why. The stderr of the next run is then overheard.
    is_unexplained: bool,
}

impl Stay {
    fn from_now(is_unexplained: bool) -> Self {
        Self { time: Instant::now(), panel_seen: Instant::now(), is_unexplained }
    }
}

impl Program {
    pub(super) fn start(
        command: &mut Command,
        panic_file: PathBuf,
        signals: Signals,
        remote: Arc<Remote>,
        events: Sender<Event>,
        is_quiet: bool,
    ) -> Result<Self> {
        let terminal = Terminal::save();
        let process = Process::start(command, &panic_file, false, tell_of_end(&events))?;
        signals.pass_to(Some(process.id));
        Ok(Self {
            remote,
            terminal,
            signals,
            process,
            panic_file,
            stay: None,
            always_stays: false,
            panel_due: None,
            events,
            is_quiet,
        })
    }

    /// It says nothing into a terminal game's screen.
    pub fn shell(&self) -> Shell {
        Shell::with_quiet(self.is_quiet || self.terminal.is_taken())
    }

    /// Whether it is using the terminal as its screen.
    pub fn has_terminal(&self) -> bool {
        self.terminal.is_taken()
    }

    /// Whether a build that began at that time is still of use.
    pub fn is_wanted_since(&mut self, began: Instant) -> bool {
        self.check().is_none() && !self.signals.is_interrupted_since(began)
    }

    /// Whether it has ended, and we stay for the panel.
    pub(super) fn is_outlasted(&self) -> bool {
        self.stay.is_some()
    }

    pub(super) fn stay_for_panel(&mut self) {
        (self.always_stays, self.panel_due) = (true, Some(Instant::now() + BROWSER_PATIENCE));
    }

    /// Whether a panel is open. After a failure, one that is yet to open counts too.
    fn has_panel(&mut self, status: ExitStatus) -> bool {
        let is_open = self.remote.tell(News::None);
        self.panel_due.take_if(|due| is_open || *due < Instant::now());
        is_open || (self.panel_due.is_some() && !status.success())
    }

    pub(super) fn restart(&mut self, command: &mut Command) -> Result<(), String> {
        let began = Instant::now();
        self.stop();
        if self.signals.is_interrupted_since(began) {
            return Err("the restart was interrupted".to_owned());
        }
        self.shell().status("Restarting", "the program");
        self.remote.tell(News::Starting);
        let overhears = self.stay.as_ref().is_some_and(|stay| stay.is_unexplained);
        match Process::start(command, &self.panic_file, overhears, tell_of_end(&self.events)) {
            Ok(process) => {
                self.signals.pass_to(Some(process.id));
                (self.process, self.stay) = (process, None);
                Ok(())
            }
            Err(error) => {
                let error = format!("{error:#}");
                self.shell().error(&error);
                self.note_crash(Crash { ending: error.clone(), panic: None, printed: None });
                Err(error)
            }
        }
    }

    fn stop(&mut self) {
        self.process.stop();
        self.terminal.restore();
    }

    /// Reports a new crash. Gives the status to end with, once there is no reason to stay.
    pub(super) fn check(&mut self) -> Option<ExitStatus> {
        let Ending { status, panic, printed } = self.process.ending()?.clone();
        self.signals.pass_to(None);
        if let Some(mut stay) = self.stay.take() {
            if self.has_panel(status) {
                stay.panel_seen = Instant::now();
            }
            let is_over = stay.panel_seen.elapsed() >= PANEL_PATIENCE || self.signals.is_interrupted_since(stay.time);
            self.stay = Some(stay);
            return is_over.then_some(status);
        }
        let lately = Instant::now().checked_sub(SHUTDOWN).unwrap_or(self.process.started).max(self.process.started);
        let is_wanted_end = is_asked_to_end(status) || self.signals.is_interrupted_since(lately);
        if is_wanted_end || (status.success() && !self.always_stays) || !self.has_panel(status) {
            return Some(status);
        }
        if status.success() {
            self.stay = Some(Stay::from_now(false));
            self.shell()
                .status("Waiting", "the program has ended; its panel works until you close that, or press Ctrl-C");
            return None;
        }
        // First, so that Ctrl-C counts while its children are being ended.
        self.note_crash(Crash { ending: status.to_string(), panic, printed });
        self.stop();
        let advice = "restart it from the panel, or press Ctrl-C";
        self.shell().warn(format_args!("the program has failed ({status}); {advice}"));
        None
    }

    fn note_crash(&mut self, crash: Crash) {
        self.stay = Some(Stay::from_now(crash.panic.is_none()));
        self.remote.tell(News::Crashed(crash));
    }

    pub(super) fn finish(&self, status: ExitStatus) {
        // A program that ends well may mean to leave the terminal as it is.
        if !status.success() && self.terminal.is_taken() {
            self.terminal.restore();
        }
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
