//! Builds the program of `cargo tune run`, at first and for a restart.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::SystemTime;

use anyhow::{Result, bail};
use tune_host::Build;

use super::inputs::Inputs;
use super::runner::{Invocation, Runner};
use crate::auto::{self, Edits};
use crate::config::Config;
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

impl Built {
    /// The name of the executable, if cargo has told.
    pub fn name(&self) -> String {
        let stem = self.invocation.as_ref().and_then(|invocation| invocation.executable().file_stem());
        stem.map_or("program".to_owned(), |stem| stem.display().to_string())
    }

    /// The executable, unless another build has replaced it.
    pub fn own_file(&self) -> Option<&Path> {
        Some(self.invocation.as_ref()?.executable()).filter(|file| written(file) == Some(self.build.linked))
    }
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

    pub fn new(words: &Words, edits: Edits, shell: &Shell) -> Result<Self> {
        let began = SystemTime::now();
        let (cargo, edits) = cargo_command("run", words, edits, shell)?;
        let edits = edits.into_iter().map(|(id, value)| (id.to_string(), value)).collect();
        Ok(Self { cargo, build: Build { began, linked: began, edits, sources: None, is_auto: words.is_auto } })
    }
}

impl Builder<'_> {
    /// Builds with cargo talking to the user as ever. If cargo offers no program, gives its status.
    pub fn build_first(&self, prepared: Prepared, signals: &Signals) -> Result<Result<Built, ExitStatus>> {
        let Prepared { mut cargo, build } = prepared;
        let Some(runner) = &self.runner else { return Ok(Ok(self.through_cargo(cargo, build))) };
        runner.install(&mut cargo, &self.note);
        // With a format of the user's own we learn nothing of the inputs, so the first restart asks cargo again.
        if !self.words.options.iter().any(|option| option.as_encoded_bytes().starts_with(b"--message-format")) {
            cargo.arg("--message-format=json-render-diagnostics").stdout(Stdio::piped());
        }
        let mut artifacts = Vec::new();
        let status = child::run_with(cargo.args(&self.words.rest), signals, |cargo| artifacts = artifacts_from(cargo))?;
        Ok(Invocation::take(&self.note)
            .map(|invocation| self.direct(runner, invocation, build, &artifacts))
            .ok_or(status))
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
        Ok(self.direct(runner, invocation, build, &verdict.artifacts))
    }

    fn direct(&self, runner: &Runner, invocation: Invocation, mut build: Build, artifacts: &[String]) -> Built {
        let mut command = runner.command(&invocation);
        command.envs(self.variable.clone());
        let (program, config) = (invocation.executable(), Config::load(&self.words.settings));
        let inputs = config.map(|config| Inputs::of(program, artifacts, &config, build.began)).unwrap_or_default();
        build.linked = written(program).unwrap_or(build.began);
        build.sources = inputs.sources();
        Built { command, inputs, build, invocation: Some(invocation) }
    }

    fn through_cargo(&self, mut cargo: Command, build: Build) -> Built {
        cargo.args(&self.words.rest).envs(self.variable.clone());
        Built { command: cargo, build, inputs: Inputs::default(), invocation: None }
    }
}

fn written(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

/// Reads cargo's messages to their end, and passes on the lines that are none, such as a macro's.
fn artifacts_from(cargo: &mut Child) -> Vec<String> {
    let Some(stdout) = cargo.stdout.take() else { return Vec::new() };
    let mut artifacts = Vec::new();
    for line in BufReader::new(stdout).split(b'\n').map_while(Result::ok) {
        let message: serde_json::Value = serde_json::from_slice(&line).unwrap_or_default();
        match message["reason"].as_str() {
            Some("compiler-artifact") => artifacts.push(String::from_utf8_lossy(&line).into_owned()),
            Some(_) => {}
            None => drop(io::stdout().write_all(&[&line[..], b"\n"].concat())),
        }
    }
    artifacts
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
