//! `--auto`: builds a project with its constants and literals live, and none of its files changed.
//!
//! A [`plan`] says what becomes live, and [`marking`] writes that into a mirror of the source. Cargo
//! builds the real project, while [`redirect`] hands rustc the mirror and the [`kit`]. Whatever the
//! compiler rejects is given up, and the [`report`] remembers it.

mod entrance;
mod kit;
mod marking;
mod plan;
pub mod redirect;
mod report;
mod words;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use kit::Kit;
use plan::Plan;
pub use report::Report;
use tune_host::compiling::{self, Mirror};
use tune_source::patch;
pub use words::Words;

use crate::commands::cargo::{become_command, with_tuning};
use crate::conversion::{Reach, blame};
use crate::shell::{Shell, count};
use crate::survey::Survey;
use crate::{Outcome, compiler, workspace};

/// The runtime cannot tune itself.
const TOOLKIT: [&str; 4] = ["tune-macros", "tune-host", "tune-runtime", "tune-source"];

struct Build<'a> {
    subcommand: &'a str,
    words: &'a Words,
    survey: Survey,
    /// Ours, inside the project's target folder.
    folder: PathBuf,
    mirror: Mirror,
    kit: Kit,
    shell: Shell,
}

pub fn run(subcommand: &str, words: &Words) -> Result<Outcome> {
    let shell = Shell::with_quiet(words.is_quiet);
    // In a small project, waiting for this would be a twentieth of a rebuild.
    let version = std::thread::spawn(kit::compiler_version);
    let survey = Survey::new(words.manifest_path.as_deref())?;
    let mut chosen = survey.choose(&words.paths, &[])?;
    for (file, chosen) in chosen.iter_mut().enumerate() {
        *chosen &= !TOOLKIT.contains(&survey.package(file).name.as_str());
    }
    let target = words.target_folder.as_deref().unwrap_or(survey.metadata.target_directory.as_std_path());
    let (folder, lock) =
        take_folder(target, &shell).with_context(|| format!("cannot write to {}", target.display()))?;
    let version = version.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let kit = Kit::prepare(&folder, &version, words.is_offline, &shell)?;
    let build = Build { subcommand, words, survey, mirror: Mirror { base: folder.join("source") }, folder, kit, shell };
    let command = build.settle(&chosen)?;
    drop(lock);
    become_command(command)
}

/// Makes our folder in `target`, and locks it until the mirror is built.
fn take_folder(target: &Path, shell: &Shell) -> std::io::Result<(PathBuf, File)> {
    let on_wait = || shell.status("Blocking", "waiting for another `--auto` build");
    let (folder, lock) = compiling::take_folder(target, "lock", on_wait)?;
    Ok((folder.canonicalize()?, lock))
}

/// For each file, whether it is part of a crate that has one of these root files.
fn built_files(survey: &Survey, roots: &[PathBuf]) -> Vec<bool> {
    let roots: HashSet<PathBuf> = roots.iter().flat_map(|root| root.canonicalize()).collect();
    let is_root = |file: &usize| survey.files[*file].path.canonicalize().is_ok_and(|real| roots.contains(&real));
    let built: HashSet<usize> = (0..survey.files.len()).filter(is_root).collect();
    survey.files.iter().map(|file| file.roots.iter().any(|root| built.contains(root))).collect()
}

impl Build<'_> {
    /// Builds until the compiler is content. Gives the command that the user is to see the output of.
    fn settle(&self, chosen: &[bool]) -> Result<Command> {
        let Self { survey, mirror, shell, .. } = self;
        let mut report = Report::load(&survey.workspace).unwrap_or_default();
        let mut rejected = report.recall(survey);
        let mut compiles_as_it_is = false;
        loop {
            let plan = Plan::new(survey, chosen, &rejected);
            let patches = marking::patches(survey, &plan, &self.kit.hash());
            let mut texts = BTreeMap::new();
            for (file, patches) in survey.files.iter().zip(&patches) {
                let text = patch::apply(&file.document.text, patches).context("two changes overlap")?;
                texts.extend(file.paths().map(|path| (path.clone(), text.clone())));
            }
            mirror.update(survey.workspace.root(), &texts)?;
            let verdict = compiler::run(self.redirected(self.compile_only())?, shell)?;
            if verdict.is_success {
                let summary = report.save(survey, &plan, &built_files(survey, &verdict.roots))?;
                let left = format!("{} left as they are (see `cargo tune list --left`)", summary.left);
                shell.status("Tuning", format_args!("{}; {left}", count(summary.live, "value")));
                return self.redirected(self.as_typed());
            }

            let (suspects, mut errors) =
                (plan.suspects(survey), compiler::rejections(&verdict, survey, mirror, &patches));
            entrance::follow_attributes(survey, &mut errors);
            let look = |reaches| blame(survey, &suspects, &errors, marking::GETTER, reaches);
            // An error right at a change is taken to be ours. If it is not, it will come again.
            let mut blamed = look(Reach::NEAR);
            if blamed.is_empty() && !compiles_as_it_is {
                shell.status("Comparing", "with the unchanged source");
                compiles_as_it_is = compiler::run(self.compile_only(), shell)?.is_success;
                if !compiles_as_it_is {
                    // It fails again, this time in cargo's own words.
                    return Ok(self.as_typed());
                }
            }
            if blamed.is_empty() {
                blamed = look(Reach::ALL);
            }
            if blamed.is_empty() {
                shell.warn(format_args!(
                    "`--auto` cannot build this project, so it is built as it is\n\n{}",
                    verdict.explanation()
                ));
                return Ok(self.as_typed());
            }
            shell.status(
                "Retrying",
                format_args!("without {} that the compiler rejected", count(blamed.len(), "value")),
            );
            for (subject, error) in blamed {
                report.reject(survey, subject, error);
                rejected.insert(subject, error.reason(survey));
            }
        }
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = workspace::cargo();
        with_tuning(cargo.arg(subcommand).arg("--target-dir").arg(self.folder.join("auto")));
        // A build folder that the user has set would be shared with ordinary builds.
        cargo.env("CARGO_BUILD_BUILD_DIR", self.folder.join("auto"));
        cargo
    }

    fn as_typed(&self) -> Command {
        let mut cargo = self.cargo(self.subcommand);
        cargo.args(&self.words.all);
        cargo
    }

    /// Builds what [`Build::as_typed`] would, and runs nothing.
    fn compile_only(&self) -> Command {
        let is_test = self.subcommand == "test";
        let mut cargo = self.cargo(if is_test { "test" } else { "build" });
        cargo.arg(if is_test { "--no-run" } else { "--keep-going" }).args(&self.words.build);
        if self.subcommand == "run" && !self.words.names_program {
            let metadata = &self.survey.metadata;
            let mut packages = metadata.workspace_default_packages();
            if !self.words.packages.is_empty() {
                packages =
                    metadata.packages.iter().filter(|package| self.words.packages.contains(&package.name)).collect();
            }
            if let [program] =
                packages.iter().filter_map(|package| package.default_run.as_ref()).collect::<Vec<_>>()[..]
            {
                cargo.args(["--bin", program]);
            }
        }
        cargo
    }

    fn redirected(&self, mut cargo: Command) -> Result<Command> {
        redirect::install(&mut cargo, self.survey.workspace.root(), &self.mirror, &self.kit)?;
        Ok(cargo)
    }
}
