//! `cargo tune apply`

use std::cell::LazyCell;

use anyhow::{Result, bail};
use tune_host::project::{Entry, Selection};
use tune_host::{Project, check};

use super::strip;
use crate::arguments::{Filter, Global};
use crate::live_values::LiveValues;
use crate::outcome::{FAILURE, Outcome};
use crate::shell::{Shell, count};
use crate::workspace::{self, Choice};
use crate::{client, report};

/// Past this many lines, the conflicts and the summary would be all that is left on screen anyway.
const MOST_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Apply {
    #[command(flatten)]
    filter: Filter,
    /// Show the patch, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Also write the conflicts whose place is known
    #[arg(long)]
    force: bool,
    /// Then remove every wrapper, so that only the changed values are left
    #[arg(long, conflicts_with = "dry_run")]
    strip: bool,
}

pub fn run(apply: &Apply, global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    let selection = Choice::new(project.workspace(), global, Some(&apply.filter))?.selection(&project, apply.force);
    if apply.dry_run {
        let plan = project.plan(&selection);
        report::diff(&plan)?;
        shell.status("Would apply", count(plan.literals().count(), "edit"));
        show_unticked(plan.unticked, shell);
        return Ok(show_conflicts(&plan.conflicts, shell));
    }
    if project.store_problem().is_some() && project.pending().is_empty() {
        bail!("nothing was applied, since no edit can be read from the store");
    }
    let earlier = project.last_write();
    let outcome = write(&mut project, &selection, shell)?;
    if apply.strip && outcome == Outcome::Done {
        return strip::strip_after(&strip::Strip::default(), project.last_write() != earlier, global, shell);
    }
    if apply.strip {
        shell.warn("the wrappers stay, since some edits were not written");
    }
    // The process is about to end, and freeing every site one by one takes a tenth of the whole run.
    std::mem::forget(project);
    Ok(outcome)
}

/// Applies, and says what came of it.
pub fn write(project: &mut Project, selection: &Selection, shell: &Shell) -> Result<Outcome> {
    let mut applied = check::apply(project, selection, &|verb, subject| shell.status(verb, subject))?;
    let loaded = client::sync(project.workspace(), shell);
    applied.notes.extend(check::notes_on_untried(&applied, &loaded));
    let tokens = LazyCell::new(|| LiveValues::of(project.workspace()).tokens());
    applied.notes.extend(check::notes_on_tokens(&applied, |entry| tokens.get(&entry.id.to_string()).cloned()));
    for (entry, literal) in applied.written.iter().take(MOST_SHOWN) {
        let change = report::change(&entry.target.literal, literal);
        shell.status("Applied", format_args!("{}: {change} ({})", entry.full_name(), entry.location()));
    }
    if applied.written.len() > MOST_SHOWN {
        shell.status("Applied", format_args!("{} more", applied.written.len() - MOST_SHOWN));
    }
    applied.notes.iter().for_each(|note| shell.warn(note));
    show_unticked(applied.unticked, shell);
    let outcome = show_conflicts(&applied.conflicts, shell);
    if !applied.failures.is_empty() {
        applied.failures.iter().for_each(|failure| shell.error(failure));
        shell.warn("the edits that were not written are kept; run `cargo tune apply` again once this is fixed");
        return Ok(Outcome::Status(FAILURE));
    }
    match applied.written.len() {
        0 if outcome == Outcome::Done => shell.status("Finished", "nothing to apply"),
        0 => {}
        written => shell
            .status("Finished", format_args!("{} written; `cargo tune undo` takes this back", count(written, "edit"))),
    }
    Ok(outcome)
}

pub fn show_unticked(edits: usize, shell: &Shell) {
    if edits > 0 {
        shell.status("Skipped", format_args!("{}; see `cargo tune tick`", count(edits, "unticked edit")));
    }
}

pub fn show_conflicts(conflicts: &[Entry], shell: &Shell) -> Outcome {
    conflicts.iter().for_each(|entry| shell.print(format_args!("{}\n", report::in_context(entry, 0))));
    if conflicts.is_empty() { Outcome::Done } else { Outcome::Conflicts }
}
