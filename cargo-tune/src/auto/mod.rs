//! `--auto`: builds a project with its constants and literals live, and none of its files changed.
//!
//! A [`plan`] says what becomes live, and [`marking`] writes that into a mirror of the source. Cargo
//! builds the real project, while [`redirect`] hands rustc the mirror and the [`kit`]. Whatever the
//! compiler rejects is given up, and the [`report`] remembers it.

mod entrance;
mod kit;
mod library;
mod macros;
mod marking;
mod parameters;
mod plan;
pub mod redirect;
mod report;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use kit::Kit;
use plan::Plan;
pub use report::Report;
use tune_host::compiling::{self, Mirror};
use tune_source::patch;

use crate::compiler::{self, Rejection};
use crate::conversion::{self, Attempt, Builder, Ending, Refused, Subject};
use crate::launch::{self, Folders};
use crate::shell::{Shell, count};
use crate::survey::Survey;
use crate::words::Words;

/// The runtime cannot tune itself.
const TOOLKIT: [&str; 5] = ["tune-agent", "tune-macros", "tune-host", "tune-runtime", "tune-source"];

struct Build<'a> {
    subcommand: &'a str,
    words: &'a Words,
    survey: &'a Survey,
    chosen: Vec<bool>,
    /// The macros in whose arguments literals can be live.
    macros: HashSet<String>,
    folders: Folders,
    mirror: Mirror,
    kit: Kit,
    report: Report,
    shell: &'a Shell,
}

/// Builds until the compiler is content. Gives the command that the user is to see the output of.
pub fn build(subcommand: &str, words: &Words, shell: &Shell) -> Result<Command> {
    // In a small project, waiting for this would be a twentieth of a rebuild.
    let version = std::thread::spawn(kit::compiler_version);
    let survey = &Survey::new(launch::metadata(words)?)?;
    let mut chosen = survey.choose(&words.paths, &[])?;
    for (file, chosen) in chosen.iter_mut().enumerate() {
        *chosen &= !TOOLKIT.contains(&survey.package(file).name.as_str());
    }
    let target = survey.metadata.target_directory.as_std_path();
    let on_wait = || shell.status("Blocking", "waiting for another `--auto` build");
    let (folder, _lock) = compiling::take_folder(target, "lock", on_wait)
        .with_context(|| format!("cannot write to {}", target.display()))?;
    let version = version.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let kit = Kit::prepare(&folder, &version, shell)?;
    let (folders, mirror) = (Folders::new(&survey.metadata, words), Mirror { base: folder.join("source") });
    let mut report = Report::load(&survey.workspace).unwrap_or_default();
    let refused = report.recall(survey);
    let macros = macros::taking_expressions(survey, &full_metadata(survey, words, &kit), &folder.join("macros.json"));
    let mut build = Build { subcommand, words, survey, chosen, macros, folders, mirror, kit, report, shell };

    let mut command = build.folders.cargo(subcommand, &words.options);
    match conversion::settle(&mut build, survey, refused, shell)? {
        Ending::Built(plan, verdict) => {
            parameters::save(survey, &folder, &version)?;
            let summary = build.report.save(survey, &plan, &built_files(survey, &verdict.roots))?;
            let left = format!("{} left as they are (see `cargo tune list --left`)", summary.left);
            shell.status("Tuning", format_args!("{}; {left}", count(summary.live, "value")));
            build.folders.announce(subcommand, words, shell)?;
            redirect::install(&mut command, survey, words, &build.mirror, &build.kit)?;
        }
        // It fails again, this time in cargo's own words.
        Ending::Broken => {}
        Ending::Unexplained(errors) => {
            shell.warn(format_args!("`--auto` cannot build this project, so it is built as it is\n\n{errors}"));
        }
    }
    command.args(&words.rest);
    Ok(command)
}

/// Lists the packages that the build is about to fetch in any case.
fn full_metadata(survey: &Survey, words: &Words, kit: &Kit) -> MetadataCommand {
    let mut options: Vec<String> = words.settings.iter().map(|setting| format!("--config={setting}")).collect();
    options.extend(kit.host().map(|host| format!("--filter-platform={host}")));
    for flag in ["--offline", "--locked", "--frozen"] {
        if words.options.iter().any(|option| option == flag) {
            options.push(flag.to_owned());
        }
    }
    let mut command = MetadataCommand::new();
    command.manifest_path(survey.metadata.workspace_root.join("Cargo.toml")).other_options(options);
    command
}

/// For each file, whether it is part of a crate that has one of these root files.
fn built_files(survey: &Survey, roots: &[PathBuf]) -> Vec<bool> {
    let roots: HashSet<PathBuf> = roots.iter().flat_map(|root| root.canonicalize()).collect();
    let is_root = |file: &usize| survey.files[*file].path.canonicalize().is_ok_and(|real| roots.contains(&real));
    let built: HashSet<usize> = (0..survey.files.len()).filter(is_root).collect();
    survey.files.iter().map(|file| file.roots.iter().any(|root| built.contains(root))).collect()
}

impl Builder for Build<'_> {
    type Plan = Plan;
    const GETTERS: [&'static str; 2] = marking::GETTERS;

    fn attempt(&mut self, refused: &Refused) -> Result<Attempt<Plan>> {
        let survey = self.survey;
        let plan = Plan::new(survey, &self.chosen, &self.macros, refused);
        let patches = marking::patches(survey, &plan, &self.kit.hash());
        let mut texts = BTreeMap::new();
        for (file, patches) in survey.files.iter().zip(&patches) {
            let mut text = patch::apply(&file.document.text, patches).context("two changes overlap")?;
            if !patches.is_empty() {
                // The macros scan the real file, which may be saved before they run.
                text += &file.document.digest().stamp();
            }
            texts.extend(file.paths().map(|path| (path.clone(), text.clone())));
        }
        self.mirror.update(survey.workspace.root(), &texts)?;
        let mut cargo = self.compile_only();
        redirect::install(&mut cargo, survey, self.words, &self.mirror, &self.kit)?;
        let verdict = compiler::run(cargo, self.shell)?;
        let mut errors = compiler::rejections(&verdict, survey, &self.mirror, &patches);
        entrance::follow_attributes(survey, &mut errors);
        Ok(Attempt { suspects: plan.suspects(survey), plan, verdict, errors })
    }

    fn compiles_unchanged(&mut self) -> Result<bool> {
        self.shell.status("Comparing", "with the unchanged source");
        Ok(compiler::run(self.compile_only(), self.shell)?.is_success)
    }

    fn give_up(&mut self, subject: Subject, error: &Rejection) {
        self.report.reject(self.survey, subject, error);
    }
}

impl Build<'_> {
    /// Builds what the user's command would, and runs nothing.
    fn compile_only(&self) -> Command {
        let is_test = self.subcommand == "test";
        let mut cargo = self.folders.cargo(if is_test { "test" } else { "build" }, &self.words.build);
        cargo.arg(if is_test { "--no-run" } else { "--keep-going" });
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
}
