//! `cargo tune open`

use std::io::Write;

use anyhow::{Context, Result};
use tune_host::store::Running;

use crate::arguments::Global;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::workspace;

#[derive(clap::Args)]
pub struct Open {
    /// Only print the address of each running program
    #[arg(long)]
    print: bool,
}

pub fn run(open: &Open, global: &Global, shell: &Shell) -> Result<Outcome> {
    let addresses = Running::addresses(&workspace::locate(global)?.store_folder());
    let latest = addresses
        .first()
        .context("no program of this workspace is running with a panel; start one with `cargo run`")?;
    for address in &addresses {
        writeln!(std::io::stdout(), "{}", tune_source::printable(address))?;
    }
    if !open.print {
        // `BROWSER` chooses, as it does for `cargo doc --open`.
        let opened =
            std::env::var("BROWSER").map_or_else(|_| open::that(latest), |browser| open::with(latest, browser));
        if let Err(cause) = opened {
            shell.warn(format_args!("cannot start a browser: {cause}"));
        }
    }
    Ok(Outcome::Done)
}
