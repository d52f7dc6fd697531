//! `cargo tune run`, `build` and `test`

use std::ffi::OsString;

use anyhow::Result;

use super::serve;
use crate::launch::{self, Folders};
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::words::Words;
use crate::{auto, workspace};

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
    let parsed = Words::new(subcommand, &words);
    let shell = Shell::with_quiet(parsed.is_quiet);
    let command = if parsed.is_auto {
        auto::build(subcommand, &parsed, &shell)?
    } else if parsed.is_dev() {
        // The ordinary build is live already.
        let mut cargo = launch::cargo(subcommand);
        cargo.args(words);
        cargo
    } else {
        let folders = Folders::new(&launch::metadata(&parsed)?, &parsed);
        folders.announce(subcommand, &parsed, &shell)?;
        let mut cargo = folders.cargo(subcommand, &parsed.options);
        cargo.args(&parsed.rest);
        cargo
    };
    // Where cargo finds no workspace, it is about to say so itself.
    match workspace::at(parsed.manifest_path.as_deref()) {
        Some(workspace) if subcommand != "build" => serve::with_host(workspace, parsed.is_auto, command),
        _ => launch::execute(command),
    }
}
