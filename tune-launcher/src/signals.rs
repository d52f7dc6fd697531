//! Outlasts the signals that are meant for a child.
//!
//! The terminal sends Ctrl-C to the child as well. A signal that another process sends to us alone is passed on.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use tune_agent::lock;

/// This process's signals.
#[derive(Clone, Default)]
pub struct Signals(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    #[cfg_attr(windows, allow(dead_code, reason = "the console tells every process itself"))]
    child: Option<u32>,
    /// When we were last asked to end.
    interrupted: Option<Instant>,
}

impl Signals {
    /// Takes over this process's signals for good.
    pub fn hold() -> Result<Self> {
        let signals = Self::default();
        system::listen(signals.clone())?;
        Ok(signals)
    }

    /// Names the process that gets those which were sent to us alone.
    pub fn pass_to(&self, child: Option<u32>) {
        lock(&self.0).child = child;
    }

    /// Whether Ctrl-C, or another request to end, has come since then.
    pub fn is_interrupted_since(&self, time: Instant) -> bool {
        lock(&self.0).interrupted.is_some_and(|interrupted| interrupted >= time)
    }

    fn note_interrupt(&self) {
        lock(&self.0).interrupted = Some(Instant::now());
    }
}

#[cfg(unix)]
pub use system::ENDING;

#[cfg(unix)]
mod system {
    use nix::libc;
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    use super::{Result, Signals, lock};

    /// The signals with which a user ends a program.
    pub const ENDING: [i32; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];

    pub fn listen(signals: Signals) -> Result<()> {
        // A child inherits a signal that is ignored, as under `nohup`, but only while we have no handler for it.
        let wanted = ENDING.into_iter().chain([SIGUSR1, SIGUSR2]).filter(|&signal| !is_ignored(signal));
        let mut incoming = SignalsInfo::<WithRawSiginfo>::new(wanted)?;
        std::thread::spawn(move || {
            for info in incoming.forever() {
                if ENDING.contains(&info.si_signo) {
                    signals.note_interrupt();
                }
                if let Some(child) = lock(&signals.0).child.filter(|_| is_from_a_process(&info)) {
                    let _ = kill(Pid::from_raw(child.cast_signed()), Signal::try_from(info.si_signo).ok());
                }
            }
        });
        Ok(())
    }

    #[expect(unsafe_code)]
    fn is_ignored(signal: i32) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads the present one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }

    #[cfg(any(target_os = "linux", target_os = "android"))]
    fn is_from_a_process(info: &libc::siginfo_t) -> bool {
        info.si_code != libc::SI_KERNEL
    }

    /// macOS names the terminal's own program as the sender of Ctrl-C. So a signal that has a key is taken for that
    /// key whenever the keys go to us.
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    fn is_from_a_process(info: &libc::siginfo_t) -> bool {
        use nix::unistd::{getpgrp, tcgetpgrp};
        let has_keys = || std::fs::File::open("/dev/tty").is_ok_and(|terminal| tcgetpgrp(terminal) == Ok(getpgrp()));
        !([SIGINT, SIGQUIT].contains(&info.si_signo) && has_keys())
    }
}

#[cfg(windows)]
mod system {
    use anyhow::Context;

    use super::{Result, Signals};

    pub fn listen(signals: Signals) -> Result<()> {
        ctrlc::set_handler(move || signals.note_interrupt()).context("cannot hold off Ctrl-C")
    }
}
