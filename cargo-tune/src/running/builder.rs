//! Builds the program of `cargo tune run`, at first and for a restart.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::time::SystemTime;

use anyhow::{Result, bail};
use tune_host::Build;

use super::inputs::Inputs;
use super::runner::{Invocation, Runner};
use crate::auto::{self, Edits};
use crate::launch::{self, Folders};
use crate::shell::Shell;
use crate::signals::Signals;
use crate::words::Words;
use crate::{child, compiler};

pub struct Builder<'a> {
    pub words: &'a Words,
    /// With none, cargo itself is started each time.
    pub runner: Option<Runner>,
    /// Where the runner writes.
    pub note: PathBuf,
    /// What tells the program where its host is, if it must be told.
    pub variable: Option<(&'static str, String)>,
}

/// A program that can be started.
pub struct Built {
    pub command: Command,
    pub build: Build,
    pub inputs: Inputs,
    pub invocation: Option<Invocation>,
}

/// A `cargo run` that has yet to be given the program's arguments.
pub struct Prepared {
    cargo: Command,
    build: Build,
}

impl Prepared {
    /// An edit that breaks the build must not keep the panel, where it can be mended, from opening.
    pub fn first(words: &Words, shell: &Shell) -> Result<Self> {
        match Self::new(words, Edits::Pending, shell) {
            Err(error) if error.is::<auto::Unbuildable>() => {
                shell.warn(format_args!("{error}\n\ntrying without the edits that need a rebuild"));
                Self::new(words, Edits::None, shell)
            }
            prepared => prepared,
        }
    }

    fn new(words: &Words, edits: Edits, shell: &Shell) -> Result<Self> {
        let began = SystemTime::now();
        let (cargo, edits) = cargo_command("run", words, edits, shell)?;
        Ok(Self { cargo, build: Build { began, edits, is_auto: words.is_auto } })
    }
}

impl Builder<'_> {
    /// Builds with cargo talking to the user as ever. If cargo offers no program, gives its status.
    pub fn build_first(&self, prepared: Prepared, signals: &Signals) -> Result<Result<Built, ExitStatus>> {
        let Prepared { mut cargo, build } = prepared;
        let Some(runner) = &self.runner else { return Ok(Ok(self.through_cargo(cargo, build))) };
        runner.install(&mut cargo, &self.note);
        let status = child::run(cargo.args(&self.words.rest), signals)?;
        Ok(Invocation::take(&self.note).map(|invocation| self.direct(runner, invocation, build)).ok_or(status))
    }

    /// Builds while `old` runs. The error holds what the compiler said.
    pub fn rebuild(&self, old: &Built, shell: &Shell) -> Result<Built> {
        let Some((runner, old)) = self.runner.as_ref().zip(old.invocation.as_ref()) else {
            let Prepared { cargo, build } = Prepared::new(self.words, Edits::Pending, shell)?;
            return Ok(self.through_cargo(cargo, build));
        };
        // We read the compiler's messages this time, so the options that format them are left out.
        let words = Words { options: self.words.build.clone(), ..self.words.clone() };
        let Prepared { mut cargo, build } = Prepared::new(&words, Edits::Pending, shell)?;
        runner.install(&mut cargo, &self.note);
        let verdict = compiler::run(cargo, shell)?;
        let Some(mut invocation) = Invocation::take(&self.note) else { bail!(verdict.explanation()) };
        invocation.arguments.clone_from(&old.arguments);
        Ok(self.direct(runner, invocation, build))
    }

    fn direct(&self, runner: &Runner, invocation: Invocation, build: Build) -> Built {
        let mut command = runner.command(&invocation);
        command.envs(self.variable.clone());
        Built { command, inputs: Inputs::of(&invocation, build.began), build, invocation: Some(invocation) }
    }

    fn through_cargo(&self, mut cargo: Command, build: Build) -> Built {
        cargo.args(&self.words.rest).envs(self.variable.clone());
        Built { command: cargo, build, inputs: Inputs::none(), invocation: None }
    }
}

/// The cargo command of `run`, `build` or `test`, less the program's own words, and the edits that it compiles in.
pub fn cargo_command(subcommand: &str, words: &Words, edits: Edits, shell: &Shell) -> Result<auto::Ready> {
    if words.is_auto {
        return auto::build(subcommand, words, edits, shell);
    }
    if words.is_dev() {
        // The ordinary build is live already.
        let mut cargo = launch::cargo(subcommand);
        cargo.args(&words.options).args(&words.folder_options);
        return Ok((cargo, HashMap::new()));
    }
    let folders = Folders::new(&launch::metadata(words)?, words);
    folders.announce(subcommand, words, shell)?;
    Ok((folders.cargo(subcommand, &words.options), HashMap::new()))
}
