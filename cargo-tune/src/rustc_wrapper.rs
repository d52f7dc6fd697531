//! This program as cargo's wrapper of rustc for the workspace's members.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use tune_host::compiling::{Call, setting};

use crate::config::Config;
use crate::outcome::Outcome;

/// For a cargo that calls us in place of rustc: the name of that compiler.
const COMPILER: &str = "TUNE_WRAPS_RUSTC";
/// The user's own wrapper, which we call in turn.
const INNER: &str = "TUNE_INNER_WRAPPER";
const MIRROR: &str = "TUNE_AUTO_MIRROR";
/// Windows takes no command line of over 32 KiB.
const LONGEST_ARGUMENTS: usize = 24 * 1024;

/// Changes a call of rustc and its arguments, so that it compiles the mirror in a folder.
type Redirect = fn(&mut Command, &mut Call, &Path) -> Result<()>;

/// The wrapper is named in an argument, so a build that the program starts does not inherit it.
pub fn install(cargo: &mut Command, config: &Config, mirror: Option<&Path>) -> Result<()> {
    let program = env::current_exe().context("cannot find the cargo-tune program")?;
    cargo.arg(setting("build.rustc-workspace-wrapper", &program));
    cargo.env(COMPILER, Path::new(config.rustc().get_program()).file_stem().unwrap_or_default());
    let inner = config.workspace_wrapper().filter(|inner| *inner != program);
    cargo.env(INNER, inner.unwrap_or_default()).env(MIRROR, mirror.unwrap_or(Path::new("")));
    // This variable would outrank the argument. Its other name does not, and still reaches the program's builds.
    if let Some(own) = env::var_os("RUSTC_WORKSPACE_WRAPPER") {
        cargo.env_remove("RUSTC_WORKSPACE_WRAPPER").env("CARGO_BUILD_RUSTC_WORKSPACE_WRAPPER", own);
    }
    Ok(())
}

/// Runs rustc, if that is what `words`, the command line, asks for.
pub fn run(words: &[OsString], redirect: Redirect) -> Option<Result<Outcome>> {
    let [_, rustc, arguments @ ..] = words else { return None };
    // A program that cargo runs inherits the variable, and may call `cargo tune` itself.
    let is_compiler = Path::new(rustc).file_stem()? == variable(COMPILER)?;
    is_compiler.then(|| compile(rustc, arguments, redirect))
}

fn compile(rustc: &OsString, words: &[OsString], redirect: Redirect) -> Result<Outcome> {
    let inner = variable(INNER);
    let mut command = Command::new(inner.as_ref().unwrap_or(rustc));
    command.args(inner.is_some().then_some(rustc));
    let mut call = Call::read(words).context("cannot read the compiler's arguments")?;
    if let Some(mirror) = variable(MIRROR) {
        redirect(&mut command, &mut call, Path::new(&mirror))?;
    }
    let mut list = None;
    if call.0.iter().map(|word| word.len() + 1).sum::<usize>() > LONGEST_ARGUMENTS {
        let file = list.insert(tempfile::NamedTempFile::new().context("cannot make a temporary file")?);
        command.arg(call.write(file.path())?);
    } else {
        command.args(call.0);
    }
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    match status.code().and_then(|code| code.try_into().ok()) {
        Some(code) => Ok(Outcome::Status(code)),
        None => bail!("{program} ended with {status}"),
    }
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
