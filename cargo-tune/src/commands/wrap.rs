//! `cargo tune wrap`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use tune_host::compiling::Verdict;
use tune_host::project::FileChange;
use tune_source::patch::Patch;

use crate::arguments::Global;
use crate::conversion::{self, Attempt, Conversion, Ending, Refused, Rewriter, Subject};
use crate::outcome::Outcome;
use crate::rewriting::{self, Trial, dependency};
use crate::shell::{Shell, count};
use crate::survey::{self, ConstantId, Survey};
use crate::{compiler, workspace};

const MUST_COMPILE: &str = "the project must compile before it is wrapped; no file was changed";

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
    let survey = Survey::new(workspace::metadata(global.manifest_path.as_deref())?)?;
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
    let mut refused: Refused = survey.exported.iter().map(exported).collect();
    for id in survey.constants().filter(|&id| survey.constant(id).is_static) {
        refused.insert(Subject::Constant(id), "it is a `static`".to_owned());
    }
    let mut wrapping = Wrapping { survey, chosen, shell, trial: Trial::new(survey, shell)?, has_host: true };
    match conversion::settle(&mut wrapping, survey, refused, shell)? {
        Ending::Built((conversion, mut changes), _) => {
            if !changes.is_empty() {
                changes.extend(wrapping.trial.lock_change());
            }
            Ok((conversion, changes))
        }
        Ending::Broken => bail!(MUST_COMPILE),
        Ending::Unexplained(errors) => {
            bail!("the project would not compile with the runtime; no file was changed\n\n{errors}")
        }
    }
}

struct Wrapping<'a> {
    survey: &'a Survey,
    chosen: &'a [bool],
    shell: &'a Shell,
    trial: Trial<'a>,
    /// Whether a dependency that is added has its default features.
    has_host: bool,
}

impl Rewriter for Wrapping<'_> {
    type Plan = (Conversion, Vec<FileChange>);
    const GETTERS: &'static [&'static str] = &["get", "kept"];

    fn attempt(&mut self, refused: &Refused) -> Result<Attempt<Self::Plan>> {
        let survey = self.survey;
        let is_chosen = |id: ConstantId| self.chosen[id.file] && conversion::literals(survey, id).next().is_some();
        let conversion = Conversion::new(survey, &is_chosen, refused, conversion::Places::WhereNeeded);
        let patches = patches(survey, &conversion);
        let mut changes = rewriting::changes(survey, &patches);
        let packages: BTreeSet<usize> = conversion.constants.iter().map(|id| survey.files[id.file].package).collect();
        let changed_sources = changes.len();
        for package in packages.into_iter().map(|package| &survey.metadata.packages[package]) {
            if survey::runtime_name(package).is_none() {
                changes.push(dependency::add(survey, package, self.has_host)?);
            }
        }
        // A syntax error may be why there is nothing to wrap.
        let is_parsed = survey.files.iter().all(|file| !file.outline.is_faulty);
        let verdict = if changes.is_empty() && is_parsed {
            Verdict { is_success: true, ..Verdict::default() }
        } else {
            self.shell.status("Trying", format_args!("{} on a copy", count(conversion.constants.len(), "constant")));
            self.trial.judge(&changes)?.map_err(|errors| anyhow!("{MUST_COMPILE}\n\n{errors}"))?
        };
        let errors = compiler::rejections(&verdict, survey, &self.trial.mirror, &patches);
        // The host links serde_json, whose comparisons can make one of the project's own ambiguous.
        let is_ambiguous = errors.iter().any(|error| matches!(error.code.as_str(), "E0282" | "E0283"));
        if self.has_host
            && changes.len() > changed_sources
            && is_ambiguous
            && verdict.explanation().contains("serde_json")
        {
            self.shell.warn("the project does not compile with a panel of its own, so run it with `cargo tune run`");
            self.has_host = false;
            return self.attempt(refused);
        }
        Ok(Attempt { suspects: conversion.suspects(survey), plan: (conversion, changes), verdict, errors })
    }

    /// The trial finds that out at its first failure.
    fn compiles_unchanged(&mut self) -> Result<bool> {
        Ok(self.trial.is_known_to_compile())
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
        let options = if conversion.kept.constants.contains(&id) { "(kept)" } else { "" };
        patches[id.file].push(Patch { span: start..start, text: format!("#[{runtime}::tunable{options}]{gap}") });
    }
    for index in &conversion.uses {
        let used = &survey.uses[*index];
        let getter = if conversion.kept.places.contains(index) { ".kept().value" } else { ".get()" };
        let mention = survey.mention(used);
        if !mention.is_capture {
            patches[used.file].push(Patch { span: mention.span.end..mention.span.end, text: getter.to_owned() });
        }
    }
    patches.iter_mut().for_each(|patches| patches.sort_by_key(|patch| patch.span.start));
    patches
}
