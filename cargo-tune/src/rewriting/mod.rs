//! Changes to whole files, as `wrap` and `strip` make them: tried on a copy, written together, and undone.

pub mod dependency;
mod history;
mod lock_file;
mod trial;

use std::io::Write;

use anyhow::{Context, Result};
pub use history::{Undo, lock_before_wrap, undo};
pub use trial::Trial;
use tune_host::Project;
use tune_host::project::FileChange;
use tune_source::patch::Patch;

use crate::report;
use crate::survey::Survey;

/// The changes that `patches`, one list for each of the survey's files, make.
pub fn changes(survey: &Survey, patches: &[Vec<Patch>]) -> Vec<FileChange> {
    let patched = survey.files.iter().zip(patches).filter(|(_, patches)| !patches.is_empty());
    let change = |(file, patches): (&crate::survey::File, &Vec<Patch>)| FileChange {
        name: file.name.as_str().into(),
        before: file.document.text.clone(),
        patches: patches.clone(),
    };
    patched.map(change).collect()
}

/// Prints the changes as a unified diff.
pub fn show(changes: &[FileChange]) -> Result<()> {
    for change in changes {
        report::file_diff(&change.name, &change.before, &change.after()?)?;
    }
    Ok(std::io::stdout().flush()?)
}

/// Writes all the changes or none, for `cargo tune undo` to take back. `follows_apply` joins them to the last write.
pub fn write(project: &mut Project, command: &str, changes: &[FileChange], follows_apply: bool) -> Result<()> {
    let lock = project.lock()?;
    // Stored first, so that `undo` can mend what a killed process leaves.
    history::push(project, command, changes, follows_apply)?;
    history::hold_off_interrupts()?;
    if let Err(failure) = project.rewrite(&lock, changes) {
        history::pop(project)?;
        return Err(failure).context("no file was changed");
    }
    drop(lock);
    lock_file::update_lock_file(project.workspace().root(), changes);
    Ok(())
}
