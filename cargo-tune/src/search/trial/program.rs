//! Builds the program of some trials, and keeps it where no later build replaces it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::{Source, inputs};
use crate::auto::{self, Edits, Narrowing, Picker};
use crate::commands::cargo::remember;
use crate::running::runner::{Invocation, Runner};
use crate::search::options::SEED;
use crate::shell::Shell;
use crate::words::Words;
use crate::{compiler, running};

/// In a program's folder. Its owner keeps it locked.
const IN_USE: &str = ".in-use";

pub struct Program {
    pub name: String,
    runner: Runner,
    invocation: Invocation,
    _in_use: File,
    folder: TempDir,
}

impl Program {
    /// Gives the source that it was built from too.
    pub fn build(words: &Words, picker: Option<Picker<'_>>, shell: &Shell) -> Result<(Self, Source)> {
        let runner =
            Runner::new(words).context("cannot tell how cargo would start the program; name one `--target`")?;
        let mut narrowing = Narrowing { picker, ..Narrowing::default() };
        let (mut cargo, _) = auto::build_narrowed("run", words, Edits::Pending, &mut narrowing, shell)?;
        let private = running::private_folder().context("cannot make a temporary folder")?;
        let note = private.path().join("launch");
        runner.install(&mut cargo, &note);
        let verdict = compiler::run(cargo, shell)?;
        let Some(mut invocation) = Invocation::take(&note) else {
            bail!("the program does not build\n\n{}", verdict.explanation())
        };
        let built = narrowing.built.context("no value of this program can be live, so it can have no trials")?;

        let original = invocation.executable().to_owned();
        let all = built.folder.join("trials");
        let (folder, in_use) = new_folder(&all).with_context(|| format!("cannot write to {}", all.display()))?;
        let kept = folder.path().join(original.file_name().unwrap_or_default());
        keep(&original, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
        invocation.set_executable(kept);

        let name = original.file_stem().unwrap_or_default().display().to_string();
        if let Err(error) = remember(&built.workspace, "run", words, Some(&name)) {
            shell.warn(format_args!("Apply's check will not know of this build: {error}"));
        }
        let inputs = inputs::files_of(&original, &built.workspace);
        Ok((Self { name, runner, invocation, _in_use: in_use, folder }, Source::open(built, inputs, shell)?))
    }

    /// For the files of its trials.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, arguments: &[OsString], seed: u32) -> Command {
        let mut command = self.runner.command(&self.invocation);
        for argument in arguments {
            match argument.to_str() {
                Some(text) => command.arg(text.replace(SEED, &seed.to_string())),
                None => command.arg(argument),
            };
        }
        command
    }
}

/// The caller holds the lock of `--auto` builds, so no other folder in `all` is half made.
fn new_folder(all: &Path) -> std::io::Result<(TempDir, File)> {
    fs::create_dir_all(all)?;
    // A command that was killed has left its folder behind.
    let is_abandoned = |folder: &PathBuf| File::open(folder.join(IN_USE)).map_or(true, |it| it.try_lock().is_ok());
    for folder in fs::read_dir(all)?.flatten().map(|entry| entry.path()).filter(is_abandoned) {
        let _ = fs::remove_dir_all(folder);
    }
    let folder = tempfile::Builder::new().prefix("").tempdir_in(all)?;
    let in_use = File::create(folder.path().join(IN_USE))?;
    in_use.lock()?;
    Ok((folder, in_use))
}

fn keep(original: &Path, kept: &Path) -> std::io::Result<()> {
    // Windows lets no build replace a file that runs, under any of its names.
    if cfg!(unix) && fs::hard_link(original, kept).is_ok() { Ok(()) } else { fs::copy(original, kept).map(drop) }
}
