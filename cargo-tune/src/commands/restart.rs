//! `cargo tune restart`

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::arguments::Global;
use crate::client::Client;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::workspace;

#[derive(clap::Args)]
pub struct Restart {
    /// Build first, even if no edit and no save needs it
    #[arg(long)]
    build: bool,
}

pub fn run(restart: &Restart, global: &Global, shell: &Shell) -> Result<Outcome> {
    let client = Client::of(&workspace::locate(global)?)
        .context("no program of this workspace is running; start one with `cargo tune run`")?;
    let (status, answer) =
        client.post("restart", &json!({ "build": restart.build })).context("the running program does not answer")?;
    if status != 200 {
        bail!("{}", answer["error"].as_str().unwrap_or("the host refused"));
    }
    shell.status("Restarted", if answer["built"] == true { "the program, after a build" } else { "the program" });
    Ok(Outcome::Done)
}
