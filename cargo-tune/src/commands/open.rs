//! `cargo tune open`

use std::io::Write;

use anyhow::{Context, Result};
use tune_agent::dial::running_host;

use crate::arguments::Global;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::workspace;

#[derive(clap::Args)]
pub struct Open {
    /// Only print its address
    #[arg(long)]
    print: bool,
}

pub fn run(open: &Open, global: &Global, shell: &Shell) -> Result<Outcome> {
    let address = running_host(workspace::locate(global)?.root())
        .context("no panel of this workspace is running; start one with `cargo tune run` or `cargo tune serve`")?;
    writeln!(std::io::stdout(), "{}", tune_source::printable(&address))?;
    if !open.print {
        tune_launcher::browser::open(&address, shell);
    }
    Ok(Outcome::Done)
}
