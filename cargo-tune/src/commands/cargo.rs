//! `cargo tune run`, `build` and `test`

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;

use anyhow::Result;
use tune_host::store::{CargoCommand, LastRun};
use tune_host::{Workspace, paths};

use crate::auto::Edits;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::signals::Signals;
use crate::words::Words;
use crate::{child, hosting, launch, running, workspace};

// Only for `--help`, and so that clap accepts the words: `run` reads them itself.
#[derive(clap::Args)]
pub struct Passed {
    /// Make constants and literals live with no change to the source: all, or those in these files or folders
    #[arg(long, value_name = "PATH", num_args = 0..=1, require_equals = true)]
    auto: Vec<OsString>,
    /// `--auto`, for just the values whose name, `scope::name` or file matches
    #[arg(long, value_name = "REGEX")]
    only: Vec<regex::Regex>,
    /// Cargo's own arguments, such as `--release`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct Run {
    /// Also serve a guest's panel, for a phone, at this address of this machine or at that of the local network
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1)]
    share: Option<Option<String>>,
    #[command(flatten)]
    passed: Passed,
}

/// Cargo gets the words as they were typed, since parsing drops a leading `--`.
pub fn typed_words(subcommand: &str) -> Words {
    let mut words: Vec<OsString> = std::env::args_os().skip(1).collect();
    words.drain(..usize::from(words.first().is_some_and(|word| word == "tune")));
    if let Some(position) = words.iter().position(|word| word == subcommand) {
        words.remove(position);
    }
    Words::new(subcommand, &words)
}

pub fn run(subcommand: &str) -> Result<Outcome> {
    let parsed = typed_words(subcommand);
    let shell = Shell::with_quiet(parsed.is_quiet);
    // Where cargo finds no workspace, it is about to say so itself.
    let workspace = workspace::at(parsed.manifest_path.as_deref());
    let remember = |workspace: &Workspace, program: Option<&str>| {
        if let Err(error) = remember(workspace, subcommand, &parsed, program) {
            shell.warn(format_args!("Apply's check will not know of this build: {error}"));
        }
    };
    workspace.iter().for_each(|workspace| remember(workspace, None));
    let workspace = workspace.filter(|_| subcommand != "build");
    if let Some(workspace) = workspace.clone().filter(|_| subcommand == "run") {
        return running::run(workspace.clone(), &parsed, &shell, |program| {
            remember(&workspace, Some(program));
            if !parsed.is_auto && !workspace::has_runtime(&workspace) {
                shell.warn(workspace::NOTHING_TO_TUNE);
            }
        });
    }
    let (mut command, _) = running::cargo_command(subcommand, &parsed, Edits::Pending, &shell)?;
    command.args(&parsed.rest);
    match workspace {
        Some(workspace) => with_host(workspace, parsed.is_auto, command),
        None => launch::execute(command),
    }
}

/// Apply checks edits with the same command.
pub fn remember(workspace: &Workspace, subcommand: &str, words: &Words, program: Option<&str>) -> Result<()> {
    let here = std::env::current_dir()?.canonicalize()?;
    let options = words.build.iter().map(|word| word.display().to_string());
    let command = CargoCommand {
        folder: here.strip_prefix(workspace.root()).map_or_else(|_| paths::plain(&here), Path::to_owned),
        is_test: subcommand == "test",
        options: options.filter(|option| option != "-q" && option != "--quiet").collect(),
        settings: words.settings.clone(),
        profile: words.profile.clone(),
        target_folder: words.target_folder.clone(),
        is_apart: !words.is_dev(),
    };
    Ok(LastRun::save_command(workspace, program, command)?)
}

fn with_host(workspace: Workspace, is_auto: bool, mut command: Command) -> Result<Outcome> {
    let (started, host) = mpsc::channel();
    command.envs(hosting::start(workspace, is_auto, move |host| started.send(host).unwrap_or(()))?);
    let status = child::run(&mut command, &Signals::hold()?)?;
    if let Ok(host) = host.try_recv() {
        host.finish();
    }
    Ok(child::end_as(status))
}
