//! `cargo tune`: lists, sets and writes back the values that a program tunes.

mod arguments;
mod auto;
mod client;
mod commands;
mod compiler;
mod config;
mod conversion;
mod hosting;
mod launch;
mod live_values;
mod packing;
mod report;
mod rewriting;
mod running;
mod rustc_wrapper;
mod search;
mod shader_compiler;
mod stripping;
mod survey;
mod web;
mod words;
mod workspace;

use std::process::ExitCode;

use arguments::{Filter, Global};
use clap::{Args, Parser, Subcommand};
use commands::{accept, apply, cargo, list, open, preset, reset, set, status, strip, wrap};
use outcome::{FAILURE, INTERRUPTED, Outcome, USAGE};
use shell::Shell;
use tune_launcher::{child, family, outcome, shell, signals};

#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cargo {
    /// Change a running program's constants, and write them back into the source
    #[command(version, display_name = "cargo-tune", after_help = EXIT_STATUS)]
    Tune(Arguments),
}

const EXIT_STATUS: &str =
    "Exit status: 0 done, 1 `--check` found something, 2 usage, 3 conflicts remain (the rest was applied), 101 failure";

#[derive(Args)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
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
    /// Hold an edit back from `apply`; it stays in force
    Untick(commands::tick::Tick),
    /// Let `apply` write an edit that was unticked
    Tick(commands::tick::Tick),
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
    /// Save, load and compare named sets of values
    #[command(subcommand)]
    Preset(preset::Preset),
    /// Run a panel with no program; programs of the workspace join it
    Serve(commands::serve::Serve),
    /// Open the running program's panel
    Open(open::Open),
    /// `cargo run`, with tuning on in any profile
    Run(cargo::Run),
    /// Start the program of `cargo tune run` again, after a build if one is needed
    Restart(commands::restart::Restart),
    /// `cargo build`, with tuning on in any profile
    Build(cargo::Passed),
    /// Make a folder with the program and its panel, for somebody who has no source
    Pack(commands::pack::Pack),
    /// `cargo test`, with the pending edits in force
    Test(cargo::Passed),
    /// Search for the values with the best score; a confirmed gain becomes pending edits
    #[command(alias = "optimise")]
    Optimize(commands::optimize::Optimize),
    /// List the values by their effect on a score
    Rank(commands::rank::Rank),
    /// Run the program once with other values, and print its score
    Trial(commands::trial::Trial),
}

fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    if let Some(outcome) = rustc_wrapper::run(&words, auto::redirect::apply).or_else(|| running::runner::run(&words)) {
        return exit_code(outcome, &Shell::default());
    }
    #[cfg(unix)]
    if family::guard::keep_watch(&words) {
        return ExitCode::SUCCESS;
    }
    // Cargo passes the subcommand's name, and a direct call need not.
    if words.get(1).is_none_or(|word| word != "tune") {
        words.insert(1.min(words.len()), "tune".into());
    }
    let Cargo::Tune(arguments) = Cargo::parse_from(words);
    tune_host::shader_compiler::install(shader_compiler::compile);
    let shell = arguments.global.shell();
    let global = &arguments.global;
    let outcome = match arguments.command {
        Command::List(list) => commands::list::run(&list, global, &shell),
        Command::Status(status) => commands::status::run(&status, global, &shell),
        Command::Diff(filter) => commands::diff::run(&filter, global, &shell),
        Command::Set(set) => commands::set::run(&set, global, &shell),
        Command::Reset(reset) => commands::reset::run(&reset, global, &shell),
        Command::Accept(accept) => commands::accept::run(&accept, global, &shell),
        Command::Untick(tick) => commands::tick::run(&tick, false, global, &shell),
        Command::Tick(tick) => commands::tick::run(&tick, true, global, &shell),
        Command::Apply(apply) => commands::apply::run(&apply, global, &shell),
        Command::Review(filter) => commands::review::run(&filter, global, &shell),
        Command::Undo => commands::undo::run(global, &shell),
        Command::Wrap(wrap) => commands::wrap::run(&wrap, global, &shell),
        Command::Strip(strip) => commands::strip::run(&strip, global, &shell),
        Command::Preset(preset) => commands::preset::run(&preset, global, &shell),
        Command::Serve(serve) => commands::serve::run(&serve, global, &shell),
        Command::Open(open) => commands::open::run(&open, global, &shell),
        Command::Run(_) => commands::cargo::run("run"),
        Command::Restart(restart) => commands::restart::run(&restart, global, &shell),
        Command::Build(_) => commands::cargo::run("build"),
        Command::Pack(_) => commands::pack::run(),
        Command::Test(_) => commands::cargo::run("test"),
        Command::Optimize(optimize) => commands::optimize::run(&optimize, global, &shell),
        Command::Rank(rank) => commands::rank::run(&rank, global, &shell),
        Command::Trial(trial) => commands::trial::run(&trial, global, &shell),
    };
    exit_code(outcome, &shell)
}

fn exit_code(outcome: anyhow::Result<Outcome>, shell: &Shell) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::Conflicts) => 3,
        Ok(Outcome::Status(status)) => status,
        Err(error) if error.is::<search::trial::Interrupted>() => INTERRUPTED,
        // The reader of our output has seen enough, as `head` does.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            0
        }
        Err(error) => {
            shell.error(format_args!("{error:#}"));
            match error.downcast_ref() {
                Some(tune_host::Error::Refused(_) | tune_host::Error::Unknown(_)) => USAGE,
                _ => FAILURE,
            }
        }
    })
}
