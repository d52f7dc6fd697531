//! `cargo tune accept`

use anyhow::Result;
use tune_host::Project;

use crate::arguments::{Filter, Global};
use crate::outcome::Outcome;
use crate::shell::{Shell, count};
use crate::workspace::{self, Choice};
use crate::{client, report};

#[derive(clap::Args)]
pub struct Accept {
    /// A name, a place or an id; without one, every edit that has a place to go
    name: Option<String>,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(accept: &Accept, global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    let mut chosen = Choice::new(project.workspace(), global, Some(&accept.filter))?.pending(&project);
    match &accept.name {
        Some(name) => chosen = vec![Project::find(name, chosen)?],
        None => chosen.retain(|entry| entry.state.conflict().is_some_and(|conflict| conflict.forceable)),
    }
    let accepted = project.accept(&chosen.iter().map(|entry| entry.id).collect::<Vec<_>>())?;
    client::sync(project.workspace(), shell);
    for entry in &chosen {
        if let Some(conflict) = entry.state.conflict()
            && let Some(line) = &conflict.line
        {
            let (name, value) = (entry.full_name(), report::short(&conflict.tuned));
            shell.status("Accepted", format_args!("{name} = {value} ({}:{})", line.file, line.number));
        }
    }
    shell.status("Finished", format_args!("{} back in force; nothing was written", count(accepted, "edit")));
    Ok(Outcome::Done)
}
