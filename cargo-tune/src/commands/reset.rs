//! `cargo tune reset`

use anyhow::Result;
use tune_host::{Error, Project};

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
    let pending = choice.pending(&project);
    let chosen = match &reset.name {
        // Of several values with one name, the user means the one that has an edit.
        Some(name) => vec![match Project::find(name, pending) {
            Err(Error::Unknown(_)) => Project::find(name, choice.entries(&project))?,
            found => found?,
        }],
        None => pending,
    };
    let ids: Vec<_> = chosen.iter().map(|entry| entry.id).collect();
    let dropped = if ids.is_empty() { 0 } else { project.reset(Some(&ids))? };
    client::sync(project.workspace(), shell);
    shell.status("Dropped", count(dropped, "edit"));
    Ok(Outcome::Done)
}
