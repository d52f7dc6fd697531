//! `cargo tune status`

use std::io::Write;

use anyhow::Result;
use tune_host::project::State;

use crate::arguments::{Filter, Global, MessageFormat};
use crate::live_values::LiveValues;
use crate::outcome::{FOUND, Outcome};
use crate::report;
use crate::shell::{Shell, count};
use crate::workspace::{self, Choice};

#[derive(clap::Args)]
pub struct Status {
    #[command(flatten)]
    filter: Filter,
    /// `json` prints the pending values as `list` does
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    /// Exit with 1 if an edit is pending, as a pre-commit hook needs
    #[arg(long)]
    check: bool,
}

pub fn run(status: &Status, global: &Global, shell: &Shell) -> Result<Outcome> {
    let project = workspace::open(global, shell)?;
    let pending = Choice::new(project.workspace(), global, Some(&status.filter))?.pending(&project);
    // A store that cannot be read may hold edits.
    let is_found = status.check && (!pending.is_empty() || project.store_problem().is_some());
    let outcome = if is_found { Outcome::Status(FOUND) } else { Outcome::Done };
    if status.message_format == MessageFormat::Json {
        report::json(pending.into_iter())?;
        return Ok(outcome);
    }
    // The host answers with every value, which a clean `status --check` need not wait for.
    if !pending.is_empty() {
        report::table(pending.iter().cloned(), &LiveValues::of(project.workspace()).marks())?;
    }
    for entry in pending.iter().filter(|entry| entry.state != State::Edited) {
        writeln!(anstream::stdout(), "\n{}", report::in_context(entry, 0))?;
    }
    let conflicts = pending.iter().filter(|entry| matches!(entry.state, State::Conflict(_))).count();
    let aside = pending.iter().filter(|entry| matches!(entry.state, State::Aside(_))).count();
    let edits = count(pending.len(), "edit");
    match (conflicts, aside) {
        _ if pending.is_empty() => shell.status("Clean", "no pending edits"),
        (0, 0) if pending.iter().all(|entry| entry.is_unticked) => {
            shell.status("Pending", format_args!("{edits}, unticked; `cargo tune tick` lets `apply` write one"))
        }
        (0, 0) => shell.status("Pending", format_args!("{edits}; `cargo tune apply` writes to the source")),
        (_, 0) => shell.status("Pending", format_args!("{edits}, {conflicts} in conflict")),
        (0, _) => shell.status("Pending", format_args!("{edits}, {aside} set aside")),
        _ => shell.status("Pending", format_args!("{edits}, {conflicts} in conflict and {aside} set aside")),
    }
    Ok(outcome)
}
