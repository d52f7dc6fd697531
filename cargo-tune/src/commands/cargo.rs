//! `cargo tune run`, `build` and `test`

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{Outcome, auto, workspace};

// Only for `--help`, and so that clap accepts the words: `run` reads them itself.
#[derive(clap::Args)]
pub struct Passed {
    /// Make constants and literals live with no change to the source: all, or those in these files or folders
    #[arg(long, value_name = "PATH", num_args = 0..=1, require_equals = true)]
    auto: Vec<OsString>,
    /// Cargo's own arguments, such as `--release`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

pub fn run(subcommand: &str) -> Result<Outcome> {
    // Cargo gets the words as they were typed, since parsing drops a leading `--`.
    let mut words: Vec<OsString> = std::env::args_os().skip(1).collect();
    words.drain(..usize::from(words.first().is_some_and(|word| word == "tune")));
    if let Some(position) = words.iter().position(|word| word == subcommand) {
        words.remove(position);
    }
    let parsed = auto::Words::new(subcommand, &words);
    if parsed.is_auto {
        return auto::run(subcommand, &parsed);
    }
    let mut command = workspace::cargo();
    with_tuning(command.arg(subcommand).args(words));
    become_command(command)
}

pub fn with_tuning(cargo: &mut Command) {
    cargo.env("TUNE_LIVE_IN_RELEASE", "1");
    if std::env::var_os("TUNE").is_none() {
        cargo.env("TUNE", "on");
    }
}

/// Signals and the terminal then reach the program as they do under cargo.
#[cfg(unix)]
pub fn become_command(mut command: Command) -> Result<Outcome> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
        .with_context(|| format!("cannot run {}", command.get_program().display()))
}

#[cfg(not(unix))]
pub fn become_command(mut command: Command) -> Result<Outcome> {
    let status = command.status().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    Ok(Outcome::Status(status.code().and_then(|code| code.try_into().ok()).unwrap_or(crate::FAILURE)))
}
