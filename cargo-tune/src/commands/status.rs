//! `cargo tune status`

use std::io::Write;

use anyhow::Result;
use tune_project::project::State;

use crate::arguments::{Filter, Global, MessageFormat};
use crate::shell::{Shell, count};
use crate::workspace::{self, Choice};
use crate::{Outcome, report};

#[derive(clap::Args)]
pub struct Status {
    #[command(flatten)]
    filter: Filter,
    /// `json` prints the pending values as `list` does
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

pub fn run(status: &Status, global: &Global, shell: &Shell) -> Result<Outcome> {
    let project = workspace::open(global, shell)?;
    let pending = Choice::new(project.workspace(), global, Some(&status.filter))?.keep(project.pending());
    if status.message_format == MessageFormat::Json {
        writeln!(std::io::stdout(), "{}", report::json(&pending))?;
        return Ok(Outcome::Done);
    }
    report::table(&pending)?;
    let conflicts: Vec<_> = pending.iter().filter(|entry| entry.state != State::Edited).collect();
    for entry in &conflicts {
        writeln!(anstream::stdout(), "\n{}", report::in_context(entry, 0))?;
    }
    match (pending.len(), conflicts.len()) {
        (0, _) => shell.status("Clean", "no pending edits"),
        (edits, 0) => {
            shell.status("Pending", format_args!("{}; `cargo tune apply` writes to the source", count(edits, "edit")))
        }
        (edits, conflicts) => {
            shell.status("Pending", format_args!("{}, {conflicts} in conflict", count(edits, "edit")))
        }
    }
    Ok(Outcome::Done)
}
