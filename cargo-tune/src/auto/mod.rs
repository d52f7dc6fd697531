//! `--auto`: builds a project with its constants and literals live, and none of its files changed.
//!
//! A [`plan`] says what becomes live, and [`marking`] writes that into a mirror of the source. Cargo
//! builds the real project, while [`redirect`] hands rustc the mirror and the [`kit`]. Whatever the
//! compiler rejects is given up, and the [`report`] remembers it. What is given up is [`fixed`].

mod again;
mod bevy;
mod crates;
mod entrance;
mod fixed;
mod instructions;
mod kit;
mod library;
mod macros;
mod marking;
mod names;
mod narrowing;
mod obstacles;
mod parameters;
mod plan;
mod plugin;
pub mod redirect;
mod report;
mod scenes;
mod shaders;
mod wanted;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use cargo_metadata::MetadataCommand;
use kit::Kit;
use library::Dependencies;
use names::Names;
pub use narrowing::{Built, Narrowing, Picker};
use plan::{Plan, Planner};
pub use report::Report;
use tune_host::compiling::{self, Mirror, Verdict};
use tune_source::Id;
use tune_source::patch::{self, Patch};
use wanted::Wanted;

use crate::child;
use crate::compiler::{self, Rejection};
use crate::config::Config;
use crate::conversion::{self, Attempt, Ending, Refused, Rewriter, Subject};
use crate::launch::{self, Folders};
use crate::shell::{Shell, count};
use crate::survey::Survey;
use crate::words::Words;

/// The name of the mirror, in `target/tune`.
pub const MIRROR: &str = "source";

/// Which edits a build compiles in, of those to literals that must stay constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edits {
    Pending,
    None,
}

/// A cargo command that lacks only the program's own words, and the edits that it compiles in.
pub type Ready = (Command, HashMap<Id, String>);

/// What the compiler said of the source with those edits in it.
#[derive(Debug)]
pub struct Unbuildable(String);

impl std::fmt::Display for Unbuildable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "the source does not compile with its pending edits\n\n{}", self.0)
    }
}

impl std::error::Error for Unbuildable {}

struct Build<'a> {
    subcommand: &'a str,
    words: &'a Words,
    config: &'a Config,
    survey: &'a Survey,
    planner: Planner<'a>,
    folders: Folders,
    mirror: Mirror,
    kit: Kit,
    report: Report,
    pending: Vec<fixed::Edit>,
    /// For each file, the pending edits that the latest attempt compiled in.
    edits: Vec<Vec<Patch>>,
    shell: &'a Shell,
}

/// Builds until the compiler is content. Gives the command that the user is to see the output of.
pub fn build(subcommand: &str, words: &Words, edits: Edits, shell: &Shell) -> Result<Ready> {
    build_narrowed(subcommand, words, edits, &mut Narrowing::default(), shell)
}

/// The same, with only those values live that `narrowing` picks.
pub fn build_narrowed(
    subcommand: &str,
    words: &Words,
    edits: Edits,
    narrowing: &mut Narrowing<'_>,
    shell: &Shell,
) -> Result<Ready> {
    let config = &Config::load(&words.settings)?;
    let mut rustc = config.rustc();
    // In a small project, waiting for this would be a twentieth of a rebuild.
    let version = std::thread::spawn(move || child::output(rustc.arg("-vV")));
    let survey = &Survey::new(launch::metadata(words)?)?;
    let target = survey.metadata.target_directory.as_std_path();
    let on_wait = || shell.status("Blocking", "waiting for another `--auto` build");
    let (folder, lock) = compiling::take_folder(target, "lock", on_wait)
        .with_context(|| format!("cannot write to {}", target.display()))?;
    narrowing.lock = Some(lock);
    let version = version.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let kit = Kit::prepare(&folder, &version, config, shell)?;
    let targets = config.targets(&words.targets)?;
    targets.iter().for_each(|target| kit.prepare_target(target, config, shell));
    let (folders, mirror) = (Folders::new(&survey.metadata, words), Mirror { base: folder.join(MIRROR) });
    if !targets.is_empty() && targets.iter().all(|target| kit.crates(Some(target)).is_none()) {
        if words.pack.is_asked {
            let hint = format!("if its standard library is missing, run `rustup target add {}`", targets[0]);
            bail!(tune_host::Error::Refused(format!("no value would be live in a pack for that target; {hint}")));
        }
        return Ok((folders.cargo(subcommand, &words.options), HashMap::new()));
    }
    let mut report = Report::load(&survey.workspace).unwrap_or_default();
    let refused = report.recall(survey);
    let packages = Dependencies::new(
        full_metadata(survey, words, kit.host().into_iter().chain(targets)),
        config.lock_file().unwrap_or_else(|| survey.workspace.path_of("Cargo.lock")),
    );
    let macros = macros::taking_expressions(survey, &packages, &folder.join("macros.json"));
    let pending = if edits == Edits::Pending { fixed::pending_edits(survey) } else { Vec::new() };
    report.edited.extend(pending.iter().map(|edit| edit.id.to_string()));
    // `--only` goes by names, which these are part of.
    parameters::save(survey, &folder, &packages)?;
    let (shaders, edited) = (&shaders::all(survey), pending.iter().map(|edit| (edit.file, edit.site)));
    let wanted = Wanted::new(survey, shaders, words, edited, report.edited.clone())?;
    let narrowed = narrowing.pick(survey, shaders)?.map(|picked| wanted.narrowed(picked, &pending));
    let (edits, crates) = (Vec::new(), folder.join("crates"));
    let names = Names::new(survey, &packages, &crates);
    let mut build = Build {
        subcommand,
        words,
        config,
        survey,
        planner: Planner::new(survey, shaders, narrowed.as_ref().unwrap_or(&wanted), names, &macros),
        folders,
        mirror,
        kit,
        report,
        pending,
        edits,
        shell,
    };

    let mut command = build.folders.cargo(subcommand, &words.options);
    let mut compiled_in = HashMap::new();
    match conversion::settle(&mut build, survey, refused, shell)? {
        Ending::Built(plan, verdict) => {
            compiled_in.extend(build.edits_in(&plan).map(|edit| (edit.id, edit.value.clone())));
            let [is_built, is_optimised] = [&verdict.roots, &verdict.optimised_roots].map(|it| built_files(survey, it));
            let mut plan = plan.into_built(&is_optimised);
            narrowing.note(survey, &folder, &plan, &is_built);
            if narrowed.is_some() {
                build.planner.wanted = &wanted;
                plan = build.planner.plan(&build.report.recall(survey)).into_built(&is_optimised);
            }
            let summary = build.report.save(survey, &plan, &wanted, &is_built)?;
            if narrowed.is_none() {
                let left = format!("{} left as they are (see `cargo tune list --left`)", summary.left);
                shell.status("Tuning", format_args!("{}; {left}", count(summary.live, "value")));
            }
            build.folders.announce(subcommand, words, shell)?;
            redirect::install(&mut command, survey, words, config, &build.mirror, &build.kit)?;
        }
        // It fails again, this time in cargo's own words.
        Ending::Broken => {}
        Ending::Unexplained(errors) => {
            shell.warn(format_args!("`--auto` cannot build this project, so it is built as it is\n\n{errors}"));
        }
    }
    Ok((command, compiled_in))
}

/// Lists the packages that the build is about to fetch in any case.
fn full_metadata(survey: &Survey, words: &Words, targets: impl Iterator<Item = String>) -> MetadataCommand {
    let mut options: Vec<String> = words.settings.iter().map(|setting| format!("--config={setting}")).collect();
    options.extend(targets.map(|target| format!("--filter-platform={target}")));
    for flag in ["--offline", "--locked", "--frozen"] {
        if words.options.iter().any(|option| option == flag) {
            options.push(flag.to_owned());
        }
    }
    options.extend_from_slice(&words.features);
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

impl<'a> Rewriter for Build<'a> {
    type Plan = Plan<'a>;
    const GETTERS: &'static [&'static str] = marking::GETTERS;

    fn attempt(&mut self, refused: &Refused) -> Result<Attempt<Plan<'a>>> {
        let survey = self.survey;
        let plan = self.planner.plan(refused);
        let mut of_files = vec![Vec::new(); survey.files.len()];
        for edit in self.edits_in(&plan) {
            of_files[edit.file].push(edit);
        }
        let edits: Vec<Vec<Patch>> =
            of_files.iter().map(|edits| edits.iter().map(|edit| edit.patch.clone()).collect()).collect();
        let compiled_in = |root| fixed::compiled_in(survey, &of_files, root);
        let patches = marking::patches(survey, &plan, &edits, &compiled_in, &self.kit.hash());
        self.edits = edits;
        let verdict = self.compile_mirror(&patches)?;
        let mut errors = compiler::rejections(&verdict, survey, &self.mirror, &patches);
        entrance::follow_attributes(survey, &mut errors);
        Ok(Attempt { suspects: plan.suspects(survey), plan, verdict, errors })
    }

    fn compiles_unchanged(&mut self) -> Result<bool> {
        if self.edits.iter().all(Vec::is_empty) {
            self.shell.status("Comparing", "with the unchanged source");
            return Ok(compiler::run(self.compile_only(), self.shell)?.is_success);
        }
        self.shell.status("Comparing", "with the source as `apply` would leave it");
        let verdict = self.compile_mirror(&self.edits)?;
        if !verdict.is_success {
            bail!(Unbuildable(verdict.explanation()));
        }
        Ok(true)
    }

    fn give_up(&mut self, subject: Subject, error: &Rejection) {
        self.report.reject(self.survey, subject, error);
    }
}

impl Build<'_> {
    /// The pending edits that a plan has no slots for.
    fn edits_in(&self, plan: &Plan<'_>) -> impl Iterator<Item = &fixed::Edit> {
        self.pending.iter().filter(|edit| plan.fixed[edit.file].binary_search(&edit.site).is_ok())
    }

    /// `patches` are those of each of the survey's files.
    fn compile_mirror(&self, patches: &[Vec<Patch>]) -> Result<Verdict> {
        let mut texts = BTreeMap::new();
        for (file, patches) in self.survey.files.iter().zip(patches) {
            let mut text = patch::apply(&file.document.text, patches).context("two changes overlap")?;
            if !patches.is_empty() {
                // The macros scan the real file, which may be saved before they run.
                text += &file.document.digest().stamp();
            }
            texts.extend(file.paths().map(|path| (path.clone(), text.clone())));
        }
        // Only the folders around a text are brought up to date. A package has none if its root has a merge conflict.
        let surveyed: HashSet<usize> = self.survey.files.iter().map(|file| file.package).collect();
        for (_, package) in self.survey.metadata.packages.iter().enumerate().filter(|(it, _)| !surveyed.contains(it)) {
            let manifest = self.survey.workspace.path_of(package.manifest_path.as_str());
            let text =
                fs::read_to_string(&manifest).with_context(|| format!("cannot read {}", package.manifest_path))?;
            texts.insert(manifest, text);
        }
        self.mirror.update(self.survey.workspace.root(), &texts)?;
        let mut cargo = self.compile_only();
        redirect::install(&mut cargo, self.survey, self.words, self.config, &self.mirror, &self.kit)?;
        compiler::run(cargo, self.shell)
    }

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
