//! `cargo tune tick` and `cargo tune untick`

use anyhow::Result;

use crate::arguments::{Filter, Global};
use crate::client;
use crate::outcome::Outcome;
use crate::shell::{Shell, count};
use crate::workspace::{self, Choice};

#[derive(clap::Args)]
pub struct Tick {
    /// A name, a place or an id; without one, every edit
    name: Option<String>,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(tick: &Tick, is_ticked: bool, global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    let ids = Choice::new(project.workspace(), global, Some(&tick.filter))?.edits(&project, tick.name.as_deref())?;
    let changed = if ids.is_empty() { 0 } else { project.tick(&ids, is_ticked)? };
    client::sync(project.workspace(), shell);
    shell.status(if is_ticked { "Ticked" } else { "Unticked" }, count(changed, "edit"));
    Ok(Outcome::Done)
}
