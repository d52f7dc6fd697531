//! Has the compiler check a changed copy of the workspace, so that the real one is never broken.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;
use tune_host::compiling::{Mirror, Verdict};
use tune_host::paths;
use tune_host::project::FileChange;

use super::lock_file::{LOCK_FILE, lock_change};
use crate::config::Config;
use crate::shell::Shell;
use crate::survey::Survey;
use crate::{compiler, rustc_wrapper, workspace};

/// Which targets to check. Benchmarks, and sometimes tests, do not compile in every project.
const TARGETS: [&[&str]; 3] = [&["--all-targets"], &["--bins", "--tests", "--examples"], &[]];
const RELEASE: &[&str] = &["--release"];

pub struct Trial<'a> {
    survey: &'a Survey,
    shell: &'a Shell,
    pub mirror: Mirror,
    /// The first of [`TARGETS`] that the unchanged workspace passes, once that is known.
    targets: Option<usize>,
    /// Whether the unchanged workspace passes as a release, once that is known.
    passes_as_release: Option<bool>,
    _folder: TempDir,
}

impl<'a> Trial<'a> {
    pub fn new(survey: &'a Survey, shell: &'a Shell) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("tune-").tempdir().context("cannot make a temporary folder")?;
        Ok(Self {
            survey,
            shell,
            mirror: Mirror { base: paths::resolved(folder.path())? },
            targets: None,
            passes_as_release: None,
            _folder: folder,
        })
    }

    /// Checks the workspace with `changes`. If it does not compile even without them, the inner
    /// error says why.
    pub fn judge(&mut self, changes: &[FileChange]) -> Result<Result<Verdict, String>> {
        match self.judge_debug(changes)? {
            Ok(verdict) if verdict.is_success && self.tells_profiles_apart() => {
                self.judge_release(changes, verdict).map(Ok)
            }
            judgement => Ok(judgement),
        }
    }

    /// Whether some code may be compiled in a release only. Checking that checks every dependency again.
    fn tells_profiles_apart(&self) -> bool {
        let words = ["debug_assertions", "\"PROFILE\"", "\"OPT_LEVEL\"", "\"DEBUG\"", "CARGO_CFG_DEBUG_ASSERTIONS"];
        self.survey.files.iter().any(|file| words.iter().any(|word| file.document.text.contains(word)))
    }

    /// `passed` is the verdict of the debug profile, which stands if a release cannot be judged.
    fn judge_release(&mut self, changes: &[FileChange], passed: Verdict) -> Result<Verdict> {
        if self.passes_as_release == Some(false) {
            return Ok(passed);
        }
        self.shell.status("Trying", "the release profile too");
        let verdict = self.check(changes, RELEASE)?;
        if verdict.is_success || self.passes_as_release == Some(true) {
            return Ok(verdict);
        }
        self.shell.status("Comparing", "with the unchanged source");
        let passes = self.check(&[], RELEASE)?.is_success;
        self.passes_as_release = Some(passes);
        if passes {
            return Ok(verdict);
        }
        self.shell.warn("a release does not compile as it is, and cannot be checked");
        // This puts the changes back, for the sake of the lock file.
        self.check(changes, TARGETS[self.targets.unwrap_or(0)])
    }

    fn judge_debug(&mut self, changes: &[FileChange]) -> Result<Result<Verdict, String>> {
        let verdict = self.check(changes, TARGETS[self.targets.unwrap_or(0)])?;
        if verdict.is_success || self.targets.is_some() {
            return Ok(Ok(verdict));
        }
        self.shell.status("Comparing", "with the unchanged source");
        let mut explanation = String::new();
        for (targets, arguments) in TARGETS.iter().enumerate() {
            let unchanged = self.check(&[], arguments)?;
            if unchanged.is_success {
                self.targets = Some(targets);
                if targets == 0 {
                    return Ok(Ok(verdict));
                }
                self.shell.warn("some benchmarks or tests do not compile as they are, and cannot be checked");
                return self.judge_debug(changes);
            }
            explanation = unchanged.explanation();
        }
        Ok(Err(explanation))
    }

    pub fn is_known_to_compile(&self) -> bool {
        self.targets.is_some() || self.passes_as_release == Some(true)
    }

    fn check(&self, changes: &[FileChange], arguments: &[&str]) -> Result<Verdict> {
        let Survey { workspace, metadata, files, .. } = self.survey;
        let root = workspace.root();
        let mut texts: BTreeMap<PathBuf, String> = BTreeMap::new();
        // Cargo writes the lock file, so it must not be a link.
        let manifests = metadata.packages.iter().map(|package| workspace.path_of(package.manifest_path.as_str()));
        for path in manifests.chain([root.join("Cargo.toml"), root.join(LOCK_FILE)]) {
            texts.extend(fs::read_to_string(&path).map(|text| (path, text)));
        }
        for change in changes {
            texts.insert(workspace.path_of(&change.name), change.after()?);
        }
        for file in files {
            let text = texts.remove(&file.path).unwrap_or_else(|| file.document.text.clone());
            texts.extend(file.paths().map(|path| (path.clone(), text.clone())));
        }
        self.mirror.update(root, &texts)?;
        if changes.iter().any(|change| change.name.ends_with(".toml")) {
            self.unlock()?;
        }
        let mut cargo = self.cargo(&["check", "--workspace", "--keep-going"]);
        cargo.args(arguments);
        // The dependencies' artifacts are shared with ordinary checks. A wrapper keeps the members' apart.
        cargo.arg("--target-dir").arg(&metadata.target_directory);
        rustc_wrapper::install(&mut cargo, &Config::load(&[])?, None)?;
        compiler::run(cargo, self.shell)
    }

    /// Cargo adds no dependency that needs a newer version of a locked package until told to update that.
    fn unlock(&self) -> Result<()> {
        let mut packages: Vec<String> = Vec::new();
        loop {
            let mut update = self.cargo(&["update", "--color=never"]);
            let output = if packages.is_empty() { update.arg("--workspace") } else { update.args(&packages) }.output();
            let said = String::from_utf8(output.context("cannot run cargo")?.stderr)?;
            // The package in the way comes first, and then those that may hold it at its version.
            let chain = said.split_once("previously selected").map_or("", |(_, chain)| chain);
            let named = chain.split("package `").skip(1).filter_map(|rest| rest.split('`').next());
            let mut locked =
                named.filter(|package| !package.contains('(')).map(|package| package.replacen(" v", "@", 1));
            match locked.find(|package| !packages.contains(package)) {
                Some(package) => packages.push(package),
                None => break,
            }
        }
        if !packages.is_empty() {
            self.shell.status("Unlocking", format_args!("{}, too old for the runtime", packages.join(", ")));
        }
        Ok(())
    }

    /// What the last check did to the lock file, if the workspace has one.
    pub fn lock_change(&self) -> Option<FileChange> {
        let path = self.survey.workspace.path_of(LOCK_FILE);
        lock_change(fs::read_to_string(&path).ok()?, fs::read_to_string(self.mirror.path_of(&path)).ok()?)
    }

    /// Runs at the real root, where the project's cargo settings and toolchain are found.
    fn cargo(&self, arguments: &[&str]) -> Command {
        let (mut cargo, root) = (workspace::cargo(), self.survey.workspace.root());
        cargo
            .args(arguments)
            .arg("--manifest-path")
            .arg(self.mirror.path_of(&root.join("Cargo.toml")))
            .current_dir(paths::plain(root));
        cargo
    }
}
