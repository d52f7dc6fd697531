//! The options that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use regex::Regex;

use crate::shell::Shell;

#[derive(Args)]
pub struct Global {
    /// Path to Cargo.toml
    #[arg(short, long, global = true, value_name = "PATH")]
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

impl Global {
    pub fn shell(&self) -> Shell {
        match self.color {
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto => {}
        }
        Shell::with_quiet(self.quiet)
    }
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
