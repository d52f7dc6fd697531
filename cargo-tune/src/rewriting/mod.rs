//! Changes to whole files, as `wrap` and `strip` make them: tried on a copy, written together, and undone.

pub mod dependency;
mod history;
mod trial;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
pub use history::{Undo, lock_before_wrap, undo};
pub use trial::Trial;
use tune_host::Project;
use tune_host::project::FileChange;
use tune_source::patch::Patch;

use crate::survey::Survey;
use crate::{report, workspace};

const LOCK_FILE: &str = "Cargo.lock";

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
    hold_off_interrupts()?;
    if let Err(failure) = project.rewrite(&lock, changes) {
        history::pop(project)?;
        return Err(failure).context("no file was changed");
    }
    drop(lock);
    update_lock_file(project.workspace().root(), changes);
    Ok(())
}

/// The writes take a moment, and only all of them together compile.
fn hold_off_interrupts() -> Result<()> {
    ctrlc::set_handler(|| {}).context("cannot hold off Ctrl-C")
}

fn lock_change(before: String, after: String) -> Option<FileChange> {
    let patch = (before != after).then_some(Patch { span: 0..before.len(), text: after })?;
    Some(FileChange { name: LOCK_FILE.into(), before, patches: vec![patch] })
}

/// Cargo would do this at its next build, so a failure loses nothing.
fn update_lock_file(root: &Path, changes: &[FileChange]) {
    if changes.iter().any(|change| change.name.ends_with(".toml")) && root.join(LOCK_FILE).exists() {
        let _ = workspace::cargo().args(["update", "--workspace", "--offline"]).current_dir(root).output();
    }
}
