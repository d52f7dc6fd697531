//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use regex::Regex;

use crate::commands::{accept, apply, cargo, list, open, preset, reset, set, status, strip, wrap};

#[derive(Parser)]
#[command(bin_name = "cargo")]
pub enum Cargo {
    /// Change a running program's constants, and write them back into the source
    #[command(version, after_help = EXIT_STATUS)]
    Tune(Arguments),
}

const EXIT_STATUS: &str =
    "Exit status: 0 done, 1 `--check` found something, 2 usage, 3 conflicts remain (the rest was applied), 101 failure";

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    /// List every value
    List(list::List),
    /// Show the pending edits and their conflicts
    Status(status::Status),
    /// Show the patch that `apply` would make
    Diff(Filter),
    /// Edit a value; running programs follow
    Set(set::Set),
    /// Drop one pending edit, or all
    Reset(reset::Reset),
    /// Put an edit back in force: a conflict at its likely place, or one that a save set aside
    Accept(accept::Accept),
    /// Write the pending edits into the source
    Apply(apply::Apply),
    /// Accept, reject or skip the pending edits one by one
    Review(Filter),
    /// Take back the last apply, wrap or strip, and keep what was typed since
    Undo,
    /// Make constants tunable, and change their uses to suit
    Wrap(wrap::Wrap),
    /// Remove every wrapper, and keep the pending edits
    Strip(strip::Strip),
    /// Save and load named sets of values
    #[command(subcommand)]
    Preset(preset::Preset),
    /// Open the running program's panel
    Open(open::Open),
    /// `cargo run`, with tuning on in any profile
    Run(cargo::Passed),
    /// `cargo build`, with tuning on in any profile
    Build(cargo::Passed),
    /// `cargo test`, with the pending edits in force
    Test(cargo::Passed),
}

#[derive(Args)]
pub struct Global {
    /// Path to Cargo.toml
    #[arg(long, global = true, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Only the values of this package
    #[arg(short, long, global = true, value_name = "SPEC")]
    pub package: Vec<String>,
    /// Do not print status messages
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Colouring
    #[arg(long, global = true, value_name = "WHEN", env = "CARGO_TERM_COLOR", default_value = "auto")]
    pub color: clap::ColorChoice,
}

#[derive(Args)]
pub struct Filter {
    /// Only the values whose name, `scope::name`, group or file matches
    #[arg(long, value_name = "REGEX")]
    pub only: Option<Regex>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Json,
}
