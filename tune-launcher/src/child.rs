//! Runs a command as a child, so that to the user it is as if we were not there.

use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};

use crate::family::Family;
use crate::outcome::{FAILURE, Outcome};
use crate::signals::Signals;

/// How long a program has to end by itself once it was asked to.
pub const GRACE: Duration = Duration::from_secs(2);
/// A process that is stuck in a driver outlasts even a kill.
pub const KILL_PATIENCE: Duration = Duration::from_secs(5);
/// The variable that tells a child's descendants from strangers.
const MARK: &str = "TUNE_FAMILY";

/// Runs a command to its end. If we are interrupted or killed, all that it has started ends too.
pub fn run(command: &mut Command, signals: &Signals) -> Result<ExitStatus> {
    run_with(command, signals, |_| {})
}

/// The same, for a caller that reads from the child `meanwhile`.
pub fn run_with(command: &mut Command, signals: &Signals, meanwhile: impl FnOnce(&mut Child)) -> Result<ExitStatus> {
    let began = Instant::now();
    let mark = format!("{}-{}", std::process::id(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
    let (mut child, mut family) = Family::start(command.env(MARK, &mark), Some((MARK, mark.as_ref())))
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    signals.pass_to(Some(child.id()));
    meanwhile(&mut child);
    let status = child.wait();
    signals.pass_to(None);
    if signals.is_interrupted_since(began) {
        // Cargo passes no signal on to a test or a compiler.
        end(&mut family, None);
    }
    Ok(status?)
}

/// Asks a family to end, and kills what does not. `head` is its first process, unless that has ended.
pub fn end(family: &mut Family, head: Option<u32>) {
    if family.ask_to_end(head) {
        wait_until(GRACE, || family.has_ended());
    }
    wait_until(KILL_PATIENCE, || !family.kill());
}

/// Returns when `is_done` says so, or when patience runs out.
pub fn wait_until(patience: Duration, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + patience;
    while !is_done() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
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
