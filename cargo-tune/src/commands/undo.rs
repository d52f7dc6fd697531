//! `cargo tune undo`

use anyhow::Result;

use crate::arguments::Global;
use crate::outcome::{FAILURE, Outcome};
use crate::rewriting::{self, Undo};
use crate::shell::{Shell, count};
use crate::{client, report, workspace};

pub fn run(global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    if let Some(Undo { command, files, includes_apply }) = rewriting::undo(&mut project)? {
        shell.status("Restored", format_args!("{} that `{command}` changed", count(files, "file")));
        if !includes_apply {
            return Ok(Outcome::Done);
        }
    }
    let Some(undone) = project.undo_write()? else {
        shell.status("Finished", "there is no write to take back");
        return Ok(Outcome::Done);
    };
    client::sync(project.workspace(), shell);
    for (target, literal) in &undone.restored {
        let change = report::change(&target.literal, literal);
        let name = project.entry(target.id()).map_or_else(|| target.name.to_string(), |entry| entry.full_name());
        shell.status("Restored", format_args!("{name}: {change} ({}:{})", target.file, target.line));
    }
    for target in &undone.kept {
        shell.warn(format_args!("{} was changed or removed after the write, and is left as it is", target.describe()));
    }
    if !undone.failures.is_empty() {
        undone.failures.iter().for_each(|failure| shell.error(failure));
        return Ok(Outcome::Status(FAILURE));
    }
    match undone.restored.len() {
        0 => shell.status(
            "Finished",
            "nothing of the last apply is in the source, so it is forgotten; another `undo` takes back the one before",
        ),
        edits => shell
            .status("Finished", format_args!("{} pending again; drop with `cargo tune reset`", count(edits, "edit"))),
    }
    Ok(Outcome::Done)
}
