//! The cargo commands of `run`, `build` and `test`, and where their products go.
//!
//! What decides a build is given as arguments. A program inherits the environment, and may start a build itself.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use cargo_metadata::{Metadata, MetadataCommand};
use tune_host::compiling::{AUTO_PRODUCTS, LIVE_BUILD, LIVE_PRODUCTS, setting};

use crate::config::{self, Config};
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::words::Words;
use crate::workspace;

/// Keeps live programs apart from ordinary ones.
pub struct Folders {
    /// Cargo's target folder, which gets the programs.
    products: PathBuf,
    /// Cargo's build folder, which gets all else.
    build: PathBuf,
}

impl Folders {
    pub fn new(metadata: &Metadata, words: &Words) -> Self {
        let target = metadata.target_directory.as_std_path();
        let ordinary = metadata.build_directory.as_ref().map_or(target, |folder| folder.as_std_path());
        Self {
            // Users see this path, so it has one kind of separator.
            products: target.join(if words.is_auto { AUTO_PRODUCTS } else { LIVE_PRODUCTS }).components().collect(),
            // A build folder holds a copy of each program, so that of a release is never shared.
            build: if words.is_dev() { ordinary.to_owned() } else { ordinary.join(LIVE_BUILD) },
        }
    }

    /// Our settings come after the user's `options`, and so outrank them.
    pub fn cargo(&self, subcommand: &str, options: &[OsString]) -> Command {
        let mut cargo = cargo(subcommand);
        cargo.args(options).arg("--target-dir").arg(&self.products);
        cargo.arg(setting("build.build-dir", &self.build));
        cargo
    }

    /// Says where `build` leaves its programs, since that is not where cargo would.
    pub fn announce(&self, subcommand: &str, words: &Words, shell: &Shell) -> Result<()> {
        if let Some(folder) = &words.artifact_folder {
            shell.warn(format_args!("a live program is not for shipping, so none is copied to {}", folder.display()));
        }
        if subcommand != "build" {
            return Ok(());
        }
        let profile = match words.profile.as_deref() {
            None | Some("dev" | "test") => "debug",
            Some("bench") => "release",
            Some(name) => name,
        };
        let targets = Config::load(&words.settings)?.targets(&words.targets)?;
        let mut folders: Vec<PathBuf> = targets.iter().map(|it| self.products.join(config::short_name(it))).collect();
        if folders.is_empty() {
            folders.push(self.products.clone());
        }
        for folder in folders {
            shell.status("Placing", format_args!("the live program in {}", folder.join(profile).display()));
        }
        Ok(())
    }
}

/// The workspace, with the folders that an ordinary build with these `words` would use.
pub fn metadata(words: &Words) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    command.other_options(words.settings.iter().map(|setting| format!("--config={setting}")).collect::<Vec<_>>());
    if let Some(folder) = &words.target_folder {
        command.env("CARGO_TARGET_DIR", folder);
    }
    workspace::metadata_with(command, words.manifest_path.as_deref())
}

pub fn cargo(subcommand: &str) -> Command {
    let mut cargo = workspace::cargo();
    // A host then knows that the program's build is on record.
    cargo.arg(subcommand).env("TUNE_LAUNCHED", "1");
    // This is read when a program runs, and only by one that was built live.
    if std::env::var_os("TUNE").is_none() {
        cargo.env("TUNE", "on");
    }
    cargo
}

/// Runs a command in place of this one.
#[cfg(unix)]
pub fn execute(mut command: Command) -> Result<Outcome> {
    let cause = std::os::unix::process::CommandExt::exec(&mut command);
    anyhow::bail!("cannot run {}: {cause}", command.get_program().display())
}

#[cfg(not(unix))]
pub fn execute(mut command: Command) -> Result<Outcome> {
    crate::child::run(&mut command, &crate::signals::Signals::hold()?).map(crate::child::end_as)
}
