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
        .context("no panel of this workspace is running; start one with `cargo run` or `cargo tune serve`")?;
    writeln!(std::io::stdout(), "{}", tune_source::printable(&address))?;
    if !open.print {
        // `BROWSER` chooses, as it does for `cargo doc --open`.
        let opened =
            std::env::var("BROWSER").map_or_else(|_| open::that(&address), |browser| open::with(&address, browser));
        if let Err(cause) = opened {
            shell.warn(format_args!("cannot start a browser: {cause}"));
        }
    }
    Ok(Outcome::Done)
}
