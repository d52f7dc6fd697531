//! `cargo tune strip`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use tune_host::Project;
use tune_source::printable;

use crate::arguments::Global;
use crate::outcome::{FOUND, Outcome};
use crate::rewriting::{self, Trial};
use crate::shell::{Shell, count};
use crate::stripping::Stripping;
use crate::survey::Survey;
use crate::workspace;

#[derive(clap::Args, Default)]
pub struct Strip {
    /// Only the wrappers in these files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List the wrappers, write nothing, and exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["dry_run", "no_verify"])]
    check: bool,
    /// Show the patch, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Do not have the compiler check the result first
    #[arg(long)]
    no_verify: bool,
}

pub fn run(strip: &Strip, global: &Global, shell: &Shell) -> Result<Outcome> {
    strip_after(strip, false, global, shell)
}

/// `follows_apply` makes one `undo` take back this and the last write.
pub fn strip_after(strip: &Strip, follows_apply: bool, global: &Global, shell: &Shell) -> Result<Outcome> {
    let survey = Survey::new(workspace::metadata(global.manifest_path.as_deref())?)?;
    let stripping = Stripping::new(&survey, &survey.choose(&strip.paths, &global.package)?)?;
    if strip.check {
        for place in &stripping.wrappers {
            writeln!(std::io::stdout(), "{}", printable(place))?;
        }
        shell.status("Found", count(stripping.wrappers.len(), "wrapper"));
        return Ok(if stripping.wrappers.is_empty() { Outcome::Done } else { Outcome::Status(FOUND) });
    }
    stripping.kept.iter().for_each(|kept| shell.status("Left", kept));
    let changes = &stripping.changes;
    let wrappers = count(stripping.wrappers.len() - stripping.kept.len(), "wrapper");
    let summary = format!("{wrappers} from {}", count(changes.len(), "file"));
    if changes.is_empty() {
        shell.status("Finished", "nothing to strip");
        return Ok(Outcome::Done);
    }
    if strip.dry_run {
        rewriting::show(changes)?;
        shell.status("Would strip", summary);
        return Ok(Outcome::Done);
    }
    if !strip.no_verify {
        shell.status("Trying", "the stripped source on a copy");
        match Trial::new(&survey, shell)?.judge(changes)? {
            Ok(verdict) if verdict.is_success => {}
            Ok(verdict) => bail!(
                "the project would not compile without its wrappers, so none was removed; \
                 change this code, or use `cargo tune strip --no-verify`\n\n{}",
                verdict.explanation()
            ),
            Err(_) => shell.warn("the project does not compile as it is, so the result was not checked"),
        }
    }
    let mut project = Project::open(survey.workspace.clone());
    let lock = stripping.removes_runtime.then(|| rewriting::lock_before_wrap(&project)).flatten();
    rewriting::write(&mut project, "strip", &[changes, lock.as_slice()].concat(), follows_apply)?;
    shell.status("Stripped", format_args!("{summary}; `cargo tune undo` takes this back"));
    match project.pending().len() {
        0 => {}
        edits => shell.status("Kept", format_args!("{}, for `cargo tune apply`", count(edits, "pending edit"))),
    }
    Ok(Outcome::Done)
}
