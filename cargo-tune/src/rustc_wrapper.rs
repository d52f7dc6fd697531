//! This program as cargo's `RUSTC_WORKSPACE_WRAPPER`.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};

use crate::Outcome;
use crate::commands::cargo::become_command;

/// Set for a cargo that calls us in place of rustc.
const MARK: &str = "TUNE_WRAPS_RUSTC";

pub fn install(cargo: &mut Command) -> Result<()> {
    let program = std::env::current_exe().context("cannot find the cargo-tune program")?;
    cargo.env("RUSTC_WORKSPACE_WRAPPER", program).env(MARK, "1");
    Ok(())
}

/// Runs rustc, if that is what `words`, the command line, asks for.
pub fn run(words: &[OsString]) -> Option<Result<Outcome>> {
    let [_, rustc, arguments @ ..] = words else { return None };
    // A program that cargo runs inherits the mark, and may call `cargo tune` itself.
    let is_compiler = std::path::Path::new(rustc).file_name()?.to_string_lossy().contains("rustc");
    std::env::var_os(MARK).filter(|_| is_compiler)?;
    let mut command = Command::new(rustc);
    Some(crate::auto::redirect::apply(&mut command, arguments.to_vec()).and_then(|()| become_command(command)))
}
