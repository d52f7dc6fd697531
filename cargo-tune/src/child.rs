//! Runs a command as a child, so that to the user it is as if we were not there.

use std::process::{Command, ExitStatus};

use anyhow::{Context, Result};

use crate::outcome::{FAILURE, Outcome};

/// The terminal sends its signals to the child as well, and we outlast them. One that another
/// process sends to us alone is passed on.
#[cfg(unix)]
pub fn run(mut command: Command) -> Result<ExitStatus> {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    // Until the child is there, it inherits any signal that was to be ignored, as under `nohup`.
    let mut child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let mut signals = SignalsInfo::<WithRawSiginfo>::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2])?;
    let (pid, handle) = (Pid::from_raw(child.id().cast_signed()), signals.handle());
    std::thread::spawn(move || {
        for info in signals.forever().filter(is_from_a_process) {
            let _ = kill(pid, Signal::try_from(info.si_signo).ok());
        }
    });
    let status = child.wait();
    handle.close();
    Ok(status?)
}

#[cfg(any(target_os = "linux", target_os = "android"))]
fn is_from_a_process(info: &nix::libc::siginfo_t) -> bool {
    info.si_code != nix::libc::SI_KERNEL
}

#[cfg(all(unix, not(any(target_os = "linux", target_os = "android"))))]
fn is_from_a_process(info: &nix::libc::siginfo_t) -> bool {
    info.si_pid != 0
}

/// The console sends Ctrl-C to the child as well, and we outlast it.
#[cfg(not(unix))]
pub fn run(mut command: Command) -> Result<ExitStatus> {
    ctrlc::set_handler(|| {}).context("cannot hold off Ctrl-C")?;
    command.status().with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// Ends as a child did: by its signal, or with its whole code.
pub fn end_as(status: ExitStatus) -> Outcome {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    match status.code() {
        Some(code) => u8::try_from(code).map_or_else(|_| std::process::exit(code), Outcome::Status),
        None => Outcome::Status(FAILURE),
    }
}
