//! `cargo tune wrap`

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Result, bail};
use tune_host::project::FileChange;
use tune_source::patch::Patch;

use crate::arguments::Global;
use crate::conversion::{Conversion, Reach, Subject, blame};
use crate::rewriting::{self, Trial, dependency};
use crate::shell::{Shell, count};
use crate::survey::{self, Survey};
use crate::{Outcome, workspace};

#[derive(clap::Args)]
pub struct Wrap {
    /// Only the constants in these files or folders; their uses change everywhere
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show the patch, and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
}

pub fn run(wrap: &Wrap, global: &Global, shell: &Shell) -> Result<Outcome> {
    let survey = Survey::new(global.manifest_path.as_deref())?;
    let chosen = survey.choose(&wrap.paths, &global.package)?;
    let (conversion, changes) = convert(&survey, &chosen, shell)?;
    for (&id, reason) in &conversion.left {
        let constant = survey.constant(id);
        let place = survey.location(id.file, constant.span.start);
        shell.status("Left", format_args!("{} ({place}): {reason}", constant.full_name()));
    }
    let summary = format!("{} in {}", count(conversion.constants.len(), "constant"), count(changes.len(), "file"));
    if changes.is_empty() {
        shell.status("Finished", "nothing to wrap");
    } else if wrap.dry_run {
        rewriting::show(&changes)?;
        shell.status("Would wrap", summary);
    } else {
        rewriting::write(&mut workspace::open(global, shell)?, "wrap", &changes, false)?;
        let left = conversion.left.len();
        shell.status("Wrapped", format_args!("{summary}, and left {left}; `cargo tune undo` takes this back"));
    }
    Ok(Outcome::Done)
}

/// Converts all that it can, then gives up constants until the compiler is content.
fn convert(survey: &Survey, chosen: &[bool], shell: &Shell) -> Result<(Conversion, Vec<FileChange>)> {
    let exported = |&id| (Subject::Constant(id), "it is part of a published library's API".to_owned());
    let mut refused: HashMap<Subject, String> = survey.exported.iter().map(exported).collect();
    let mut trial = Trial::new(survey, shell)?;
    loop {
        let conversion = Conversion::new(survey, chosen, &refused);
        if conversion.constants.is_empty() {
            return Ok((conversion, Vec::new()));
        }
        let patches = patches(survey, &conversion);
        let mut changes = rewriting::changes(survey, &patches);
        let packages: BTreeSet<usize> = conversion.constants.iter().map(|id| survey.files[id.file].package).collect();
        for package in packages.into_iter().map(|package| &survey.metadata.packages[package]) {
            if survey::runtime_name(package).is_none() {
                changes.push(dependency::add(survey, package)?);
            }
        }
        shell.status("Trying", format_args!("{} on a copy", count(conversion.constants.len(), "constant")));
        let verdict = match trial.judge(&changes)? {
            Ok(verdict) if verdict.is_success => {
                changes.extend(trial.lock_change());
                return Ok((conversion, changes));
            }
            Ok(verdict) => verdict,
            Err(errors) => bail!("the project must compile before it is wrapped; no file was changed\n\n{errors}"),
        };
        let errors = crate::compiler::rejections(&verdict, survey, &trial.mirror, &patches);
        let blamed = blame(survey, &conversion.suspects(survey), &errors, "get", Reach::ALL);
        if blamed.is_empty() {
            bail!("the project would not compile with the runtime; no file was changed\n\n{}", verdict.explanation());
        }
        refused.extend(blamed.into_iter().map(|(subject, error)| (subject, error.reason(survey))));
    }
}

/// The attribute is named by its full path, so that no import is needed and none can clash.
fn patches(survey: &Survey, conversion: &Conversion) -> Vec<Vec<Patch>> {
    let mut patches = vec![Vec::new(); survey.files.len()];
    for &id in &conversion.constants {
        let (document, start) = (&survey.files[id.file].document, survey.constant(id).span.start);
        let line = document.line_span(document.line_of(start));
        let indent = &document.text[line.start..start];
        let line_end = if document.text[line.end..].starts_with("\r\n") { "\r\n" } else { "\n" };
        let gap = if indent.trim().is_empty() { format!("{line_end}{indent}") } else { " ".to_owned() };
        let runtime = survey::runtime_name(survey.package(id.file)).unwrap_or_else(|| "tune_runtime".to_owned());
        patches[id.file].push(Patch { span: start..start, text: format!("#[{runtime}::tunable]{gap}") });
    }
    for used in conversion.uses.iter().map(|&index| &survey.uses[index]) {
        let mention = survey.mention(used);
        if !mention.is_capture {
            patches[used.file].push(Patch { span: mention.span.end..mention.span.end, text: ".get()".to_owned() });
        }
    }
    patches.iter_mut().for_each(|patches| patches.sort_by_key(|patch| patch.span.start));
    patches
}
