//! Prints each figure beside its baseline and target: `cargo run --release -p tune-benches [FILTER]`.
//!
//! The exit status is 1 if a target is missed. `benches/README.md` describes the methods.

mod apply;
mod auto;
mod bevy;
mod building;
mod data;
mod edit;
mod frames;
mod large;
mod link;
mod load;
mod loops;
mod pack;
mod programs;
mod read;
mod report;
mod restart;
mod save;
mod search;
mod shaders;
mod start;
mod text;
mod timing;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use report::Report;
use tune_tests::{Outcome, checkout};

type Benchmark = fn(&mut Report);

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("read", read::run),
    ("loops", loops::run),
    ("long-loop", loops::build_time),
    ("programs", programs::run),
    ("save", save::run),
    ("data", data::run),
    ("text", text::run),
    ("shaders-text", shaders::run),
    ("shaders-bevy", shaders::in_bevy),
    ("compile", building::sites),
    ("first-build", building::runtime),
    ("auto", auto::run),
    ("edit", edit::run),
    ("link", link::run),
    ("start", start::first_read),
    ("restart", restart::run),
    ("pack", pack::run),
    ("idle", start::idle),
    ("frames", frames::run),
    ("bevy", bevy::run),
    ("apply", apply::against_rustfmt),
    ("scale", apply::at_scale),
    ("load", load::run),
    ("search-trial", search::trials),
    ("search-jobs", search::jobs),
    ("search-rank", search::rank),
    ("search-noise", search::noise),
    ("search-hanabi", search::hanabi),
];

/// The manifest line for the crate that tune is compared with.
const INLINE_TWEAK: &str = "inline_tweak = { version = \"=1.2.5\", features = [\"release_tweak\"] }\n";

fn main() -> ExitCode {
    let filter = env::args().nth(1).unwrap_or_default();
    let chosen: Vec<_> = BENCHMARKS.iter().filter(|(name, _)| name.contains(&filter)).collect();
    if chosen.is_empty() {
        let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
        eprintln!("error: no benchmark matches `{filter}`; there are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut report = Report::default();
    for (_, run) in chosen {
        run(&mut report);
    }
    ExitCode::from(u8::from(report.has_misses()))
}

/// `cargo-tune` as `cargo install` builds it.
fn optimised_cli() -> PathBuf {
    Outcome::of(Command::new("cargo").args(["build", "--release", "--package=cargo-tune"]).current_dir(checkout()))
        .exits(0);
    env::current_exe().unwrap().parent().unwrap().parent().unwrap().join("release/cargo-tune")
}
