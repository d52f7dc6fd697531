//! Learns from cargo how it would start a program, so that we can start it again and again without cargo.
//!
//! We name ourselves as cargo's runner. Called so, we write down our arguments and environment, and end.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::config::{self, CommandLine, Config};
use crate::outcome::Outcome;
use crate::words::Words;

/// Our first argument as a runner.
const WORD: &str = "launch";
/// Names the file to write to.
const NOTE: &str = "TUNE_LAUNCH_FILE";

/// A program as cargo would start it.
#[derive(Deserialize, Serialize)]
pub struct Invocation {
    executable: OsString,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
}

impl Invocation {
    /// Reads what the runner wrote, and removes it, since an environment can hold secrets.
    pub fn take(note: &Path) -> Option<Self> {
        let bytes = fs::read(note).ok()?;
        let _ = fs::remove_file(note);
        serde_json::from_slice(&bytes).ok()
    }

    pub fn executable(&self) -> &Path {
        Path::new(&self.executable)
    }

    pub fn set_executable(&mut self, executable: PathBuf) {
        self.executable = executable.into();
    }
}

/// Acts as the runner, if that is what `words`, the command line, asks for.
pub fn run(words: &[OsString]) -> Option<Result<Outcome>> {
    let [_, word, executable, arguments @ ..] = words else { return None };
    let note = PathBuf::from(env::var_os(NOTE).filter(|_| word == WORD)?);
    let environment = env::vars_os().filter(|(key, _)| key != NOTE).collect();
    let invocation = Invocation { executable: executable.clone(), arguments: arguments.to_vec(), environment };
    let write = || -> Result<Outcome> {
        fs::write(&note, serde_json::to_vec(&invocation)?)?;
        Ok(Outcome::Done)
    };
    Some(write().with_context(|| format!("cannot write {}", note.display())))
}

/// How we take the place of the user's runner.
pub struct Runner {
    /// The argument that makes us cargo's runner.
    setting: String,
    own: Option<CommandLine>,
}

impl Runner {
    /// Gives `None` if the user's own runner cannot be told, or cannot be replaced.
    pub fn new(words: &Words) -> Option<Self> {
        let config = Config::load(&words.settings).ok()?;
        let target = match &config.targets(&words.targets).ok()?[..] {
            [] => config.host().ok()?,
            [target] => target.clone(),
            _ => return None,
        };
        let program = env::current_exe().ok()?.into_os_string().into_string().ok()?;
        // Cargo refuses to replace a string with an array, and splits a string at its spaces.
        let value = match config.has_string_as_runner(&target) {
            true if program.contains(char::is_whitespace) => return None,
            true => toml_edit::Value::from(format!("{program} {WORD}")),
            false => toml_edit::Value::from_iter([&program, WORD]),
        };
        let setting = format!("--config=target.{}.runner={value}", toml_edit::Key::new(config::short_name(&target)));
        Some(Self { setting, own: config.runner(&target).ok()? })
    }

    /// Makes a `cargo run` write its [`Invocation`] to the file `note`, and start nothing.
    pub fn install(&self, cargo: &mut Command, note: &Path) {
        cargo.arg(&self.setting).env(NOTE, note);
    }

    /// What cargo would have run.
    pub fn command(&self, invocation: &Invocation) -> Command {
        let mut command = match &self.own {
            Some((program, arguments)) => {
                let mut command = Command::new(program);
                command.args(arguments).arg(&invocation.executable);
                command
            }
            None => Command::new(&invocation.executable),
        };
        command.args(&invocation.arguments).env_clear().envs(invocation.environment.iter().cloned());
        command
    }
}
