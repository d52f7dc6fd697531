//! `cargo tune restart`

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::arguments::Global;
use crate::client::Client;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::workspace;

#[derive(clap::Args)]
pub struct Restart {
    /// The name of the executable. Without it, the programs that wait are restarted, or all if none does.
    program: Option<String>,
    /// Build first, even if no edit and no save needs it
    #[arg(long)]
    build: bool,
}

pub fn run(restart: &Restart, global: &Global, shell: &Shell) -> Result<Outcome> {
    let client = Client::of(&workspace::locate(global)?)
        .context("no program of this workspace is running; start one with `cargo tune run`")?;
    let body = json!({ "build": restart.build, "program": restart.program });
    let (status, answer) = client.post("restart", &body).context("the running program does not answer")?;
    if status != 200 {
        bail!("{}", answer["error"].as_str().unwrap_or("the host refused"));
    }
    let names: Vec<&str> = answer["programs"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let after = if answer["built"] == true { ", after a build" } else { "" };
    shell.status("Restarted", format_args!("{}{after}", names.join(", ")));
    Ok(Outcome::Done)
}
