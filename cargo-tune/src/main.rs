//! `cargo tune`: lists, sets and writes back the values that a program tunes.

mod arguments;
mod auto;
mod commands;
mod compiler;
mod conversion;
mod report;
mod rewriting;
mod rustc_wrapper;
mod shell;
mod stripping;
mod survey;
mod workspace;

use std::process::ExitCode;

use arguments::{Cargo, Command};
use clap::Parser;
use shell::Shell;

/// How a command ended, short of failing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done,
    /// Some edits were refused, and the rest were applied.
    Conflicts,
    /// The status of a program that was run.
    Status(u8),
}

const USAGE: u8 = 2;
const FAILURE: u8 = 101;

fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    if let Some(outcome) = rustc_wrapper::run(&words) {
        return exit_code(outcome, &Shell::default());
    }
    // Cargo passes the subcommand's name, and a direct call need not.
    if words.get(1).is_none_or(|word| word != "tune") {
        words.insert(1.min(words.len()), "tune".into());
    }
    let Cargo::Tune(arguments) = Cargo::parse_from(words);
    let shell = Shell::new(&arguments.global);
    let global = &arguments.global;
    let outcome = match arguments.command {
        Command::List(list) => commands::list::run(&list, global, &shell),
        Command::Status(status) => commands::status::run(&status, global, &shell),
        Command::Diff(filter) => commands::diff::run(&filter, global, &shell),
        Command::Set(set) => commands::set::run(&set, global, &shell),
        Command::Reset(reset) => commands::reset::run(&reset, global, &shell),
        Command::Accept(accept) => commands::accept::run(&accept, global, &shell),
        Command::Apply(apply) => commands::apply::run(&apply, global, &shell),
        Command::Review(filter) => commands::review::run(&filter, global, &shell),
        Command::Undo => commands::undo::run(global, &shell),
        Command::Wrap(wrap) => commands::wrap::run(&wrap, global, &shell),
        Command::Strip(strip) => commands::strip::run(&strip, global, &shell),
        Command::Preset(preset) => commands::preset::run(&preset, global, &shell),
        Command::Open(open) => commands::open::run(&open, global, &shell),
        Command::Run(_) => commands::cargo::run("run"),
        Command::Build(_) => commands::cargo::run("build"),
        Command::Test(_) => commands::cargo::run("test"),
    };
    exit_code(outcome, &shell)
}

fn exit_code(outcome: anyhow::Result<Outcome>, shell: &Shell) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::Conflicts) => 3,
        Ok(Outcome::Status(status)) => status,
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
