//! Asks cargo which workspace and packages the user means.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::{Metadata, MetadataCommand};
use tune_host::project::{Entry, Selection};
use tune_host::{Error, Project, Workspace, paths};
use tune_source::{Id, manifest};

use crate::arguments::{Filter, Global};
use crate::shell::Shell;

pub const NOTHING_TO_TUNE: &str = "this program has nothing to tune; add `--auto`";

/// Whether any of its packages may depend on the runtime. Only a build brings the lock file up to date.
pub fn has_runtime(workspace: &Workspace) -> bool {
    std::fs::read_to_string(workspace.path_of("Cargo.lock")).map_or(true, |lock| lock.contains("\"tune-runtime\""))
}

/// The cargo that started us, or the one on the path.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| OsString::from("cargo")))
}

/// The workspace of a manifest, or of the current folder, found without the wait for cargo.
pub fn at(manifest_path: Option<&Path>) -> Option<Workspace> {
    let manifest = std::path::absolute(manifest_path.unwrap_or("Cargo.toml".as_ref())).ok()?;
    Workspace::new(&tune_host::workspace_root(manifest.parent()?)?).ok()
}

pub fn locate(global: &Global) -> Result<Workspace> {
    let mut command = cargo();
    command.args(["locate-project", "--workspace", "--message-format", "plain"]);
    if let Some(path) = &global.manifest_path {
        command.arg("--manifest-path").arg(path);
    }
    let output = command.output().context("cannot run cargo")?;
    if !output.status.success() {
        let around = std::env::current_dir().ok().and_then(|folder| Workspace::around(&folder));
        // A repository alone shows no use of tune, and cargo's words then say best what is missing.
        let is_foreign = |it: &Workspace| it.is_cmake_project() || (!it.has_manifest() && it.store_folder().is_dir());
        let foreign = around.filter(|it| global.manifest_path.is_none() && is_foreign(it));
        return foreign.ok_or_else(|| cargo_error(&String::from_utf8_lossy(&output.stderr)));
    }
    let manifest = PathBuf::from(String::from_utf8(output.stdout)?.trim_end_matches(['\r', '\n']));
    Ok(Workspace::new(manifest.parent().context("cargo named no manifest")?)?)
}

/// The workspace's members, without their dependencies.
pub fn metadata(manifest_path: Option<&Path>) -> Result<Metadata> {
    metadata_with(MetadataCommand::new(), manifest_path)
}

/// The same, from a `command` that has settings of its own.
pub fn metadata_with(mut command: MetadataCommand, manifest_path: Option<&Path>) -> Result<Metadata> {
    // Cargo spells every path as it was led there, and the workspace has its links and mapped drives resolved.
    let resolved = |path: &Path| paths::resolved(path).unwrap_or_else(|_| path.to_owned());
    match manifest_path {
        Some(path) => command.manifest_path(resolved(path)),
        None => command.current_dir(resolved(".".as_ref())),
    };
    command.no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => cargo_error(&stderr),
        error => error.into(),
    })
}

fn cargo_error(stderr: &str) -> anyhow::Error {
    anyhow!("{}", stderr.trim().trim_start_matches("error: "))
}

/// Fails unless each of `names` is that of a member.
pub fn check_members(metadata: &Metadata, names: &[String]) -> Result<()> {
    if let Some(unknown) = names.iter().find(|&name| metadata.packages.iter().all(|package| package.name != *name)) {
        bail!(Error::Unknown(format!("the workspace has no package `{unknown}`")));
    }
    Ok(())
}

/// Reads the store and the source, and warns of what could not be read.
pub fn open(global: &Global, shell: &Shell) -> Result<Project> {
    // Cargo takes as long to answer as a scan does, so the likely workspace is scanned meanwhile.
    let (workspace, likely) = std::thread::scope(|scope| {
        let answer = scope.spawn(|| locate(global));
        let here = std::env::current_dir().ok().filter(|_| global.manifest_path.is_none());
        let likely = here.and_then(|here| Workspace::new(&manifest::workspace_root(&here)?).ok()).map(Project::open);
        (answer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), likely)
    });
    let workspace = workspace?;
    let likely = likely.filter(|likely| likely.workspace().root() == workspace.root());
    let project = likely.unwrap_or_else(|| Project::open(workspace));
    project.problems().iter().for_each(|problem| shell.warn(problem));
    Ok(project)
}

/// The values that `--package` and `--only` choose.
pub struct Choice<'a> {
    filter: Option<&'a regex::Regex>,
    /// The folder of every member, as a prefix of file names, and whether it was asked for.
    packages: Vec<(PathBuf, bool)>,
}

impl<'a> Choice<'a> {
    pub fn new(workspace: &Workspace, global: &Global, filter: Option<&'a Filter>) -> Result<Self> {
        let mut choice = Self { filter: filter.and_then(|filter| filter.only.as_ref()), packages: Vec::new() };
        if global.package.is_empty() {
            return Ok(choice);
        }
        let metadata = metadata(Some(&workspace.root().join("Cargo.toml")))?;
        check_members(&metadata, &global.package)?;
        for package in &metadata.packages {
            let folder = package.manifest_path.parent().context("cargo named no manifest")?.canonicalize()?;
            choice.packages.push((workspace.name_of(&folder).into(), global.package.contains(&package.name)));
        }
        Ok(choice)
    }

    /// The values of any package that `--only` chooses.
    pub fn matching(filter: &'a Filter) -> Self {
        Self { filter: filter.only.as_ref(), packages: Vec::new() }
    }

    pub fn is_everything(&self) -> bool {
        self.filter.is_none() && self.packages.is_empty()
    }

    pub fn entries(&self, project: &Project) -> impl Iterator<Item = Entry> + Clone {
        project.entries().filter(|entry| self.includes(entry))
    }

    pub fn pending(&self, project: &Project) -> Vec<Entry> {
        project.pending().into_iter().filter(|entry| self.includes(entry)).collect()
    }

    /// The value of this name, or with no name all that have an edit.
    pub fn edits(&self, project: &Project, name: Option<&str>) -> Result<Vec<Id>> {
        let pending = self.pending(project);
        let Some(name) = name else { return Ok(pending.iter().map(|entry| entry.id).collect()) };
        // Of several values with one name, the user means the one that has an edit.
        match Project::find(name, pending) {
            Err(Error::Unknown(_)) => Ok(vec![Project::find(name, self.entries(project))?.id]),
            found => Ok(vec![found?.id]),
        }
    }

    pub fn selection(&self, project: &Project, force: bool) -> Selection {
        let ids = (!self.is_everything()).then(|| self.pending(project).iter().map(|entry| entry.id).collect());
        Selection { ids, force, with_unticked: false }
    }

    fn includes(&self, entry: &Entry) -> bool {
        // A root package's folder holds the other members too, so the deepest folder decides.
        let owners = self.packages.iter().filter(|(folder, _)| Path::new(&*entry.target.file).starts_with(folder));
        let in_package = self.packages.is_empty() || owners.max().is_some_and(|&(_, is_chosen)| is_chosen);
        let matches = |filter: &regex::Regex| {
            let (name, group) = (entry.full_name(), entry.target.options.group.as_deref());
            let mut texts = [&*entry.target.name, &*name, &*entry.target.file].into_iter().chain(group);
            texts.any(|text| filter.is_match(text)) || filter.is_match(&format!("{}::{name}", entry.target.scope))
        };
        in_package && self.filter.is_none_or(matches)
    }
}
