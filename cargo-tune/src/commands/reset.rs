//! `cargo tune reset`

use anyhow::Result;

use crate::arguments::{Filter, Global};
use crate::client;
use crate::outcome::Outcome;
use crate::shell::{Shell, count};
use crate::workspace::{self, Choice};

#[derive(clap::Args)]
pub struct Reset {
    /// A name, a place or an id; without one, every edit is dropped
    name: Option<String>,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(reset: &Reset, global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    let choice = Choice::new(project.workspace(), global, Some(&reset.filter))?;
    let ids = choice.edits(&project, reset.name.as_deref())?;
    // "All" also takes the edits that the source has caught up with, which are not listed.
    let is_all = reset.name.is_none() && choice.is_everything();
    let dropped = match is_all {
        true if project.has_edits() => project.reset(None)?,
        false if !ids.is_empty() => project.reset(Some(&ids))?,
        _ => 0,
    };
    client::sync(project.workspace(), shell);
    shell.status("Dropped", count(dropped, "edit"));
    Ok(Outcome::Done)
}
