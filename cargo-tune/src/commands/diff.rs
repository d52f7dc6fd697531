//! `cargo tune diff`

use anyhow::Result;

use crate::arguments::{Filter, Global};
use crate::outcome::Outcome;
use crate::report;
use crate::shell::{Shell, count};
use crate::workspace::{self, Choice};

pub fn run(filter: &Filter, global: &Global, shell: &Shell) -> Result<Outcome> {
    let project = workspace::open(global, shell)?;
    let plan = project.plan(&Choice::new(project.workspace(), global, Some(filter))?.selection(&project, false));
    report::diff(&plan)?;
    super::apply::show_unticked(plan.unticked, shell);
    if !plan.conflicts.is_empty() {
        shell.warn(format_args!("{} left out; see `cargo tune status`", count(plan.conflicts.len(), "conflict")));
    }
    Ok(Outcome::Done)
}
