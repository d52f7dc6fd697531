//! Runs a command as a child, so that to the user it is as if we were not there.

use std::process::{Child, Command, ExitStatus};

use anyhow::{Context, Result, ensure};

use crate::outcome::{FAILURE, Outcome};
use crate::signals::Signals;

/// Runs a command to its end.
pub fn run(command: &mut Command, signals: &Signals) -> Result<ExitStatus> {
    run_with(command, signals, |_| {})
}

/// The same, for a caller that reads from the child `meanwhile`.
pub fn run_with(command: &mut Command, signals: &Signals, meanwhile: impl FnOnce(&mut Child)) -> Result<ExitStatus> {
    let mut child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    signals.pass_to(Some(child.id()));
    meanwhile(&mut child);
    let status = child.wait();
    signals.pass_to(None);
    Ok(status?)
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed\n\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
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
