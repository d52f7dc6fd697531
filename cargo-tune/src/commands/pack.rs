//! `cargo tune pack`

use std::path::PathBuf;

use anyhow::Result;

use super::cargo::{Passed, typed_words};
use crate::outcome::Outcome;
use crate::packing;
use crate::shell::Shell;

// Only for `--help`, and so that clap accepts the words.
#[derive(clap::Args)]
pub struct Pack {
    /// The folder to make [default: target/tune/packs/PROGRAM]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Also take this file or folder; `assets` and the files that were loaded are always taken
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Show only the rows that are pinned in your panel, and those that `--only` matches
    #[arg(long)]
    pinned: bool,
    #[command(flatten)]
    passed: Passed,
}

pub fn run() -> Result<Outcome> {
    let words = typed_words("pack");
    packing::run(&words, &Shell::with_quiet(words.is_quiet))
}
