//! Compiles the workspace with some literals changed, beside the user's own build.
//!
//! Cargo runs on the real workspace and in the user's build folder, so it finds the dependencies
//! built. The user's packages are marked with an unusual `codegen-units`. That gives their files
//! other names than in an ordinary build, and tells `wrapper.rs` to compile them from the mirror.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tune_agent::Unshared;

use super::cargo::Cargo;
use super::layout::Layout;
use super::passes::Passes;
use super::{last_build, tools};
use crate::compiling::{LIVE_BUILD, Mirror, Progress, Verdict, mark, setting};
use crate::store::{CargoCommand, LastRun};
use crate::{Error, Workspace};

/// It is marked too, for the wrapper to switch it off.
const RUNTIME: &str = "tune-runtime";

pub struct Checker {
    pub mirror: Mirror,
    pub passes: Passes,
    root: PathBuf,
    folder: PathBuf,
    /// That of the last run, and then one for each earlier run of `passes`.
    setups: Vec<Setup>,
    /// Two checks must not share the mirror.
    _lock: Unshared<File>,
}

/// How cargo is called for the passes of one run.
struct Setup {
    cargo: Cargo,
    /// They come after the user's, and so outrank them.
    options: Vec<String>,
}

impl Checker {
    /// `edited` are the files that will differ from the user's.
    pub fn new(workspace: &Workspace, edited: &[&Path], progress: Progress<'_>) -> Result<Self, Error> {
        let root = crate::paths::plain(workspace.root());
        let (cargo, layout, last) = last_build::recall(workspace, LastRun::load(workspace, None))?;
        let (folder, lock) = take_folder(&layout.target_folder, progress)?;
        let wrapper = tools::wrapper(&cargo, &folder)?;
        let names = packages(&cargo, &layout, edited)?;
        let setup = |cargo, layout: &Layout, command: Option<&CargoCommand>| {
            let mut build_folder = layout.build_folder.clone();
            if command.is_some_and(|command| command.is_apart) {
                build_folder.push(LIVE_BUILD);
            }
            let mut options = vec![
                format!("--target-dir={}", folder.join("target").display()),
                setting("build.build-dir", &build_folder),
                setting("build.rustc-wrapper", &wrapper),
            ];
            // Cargo would take another checkout's files, in a shared build folder, for this one's.
            options.extend(names.iter().map(|name| mark(profile_of(command), name, ("check", &root))));
            if !names.contains(RUNTIME) {
                options.push(mark(profile_of(command), RUNTIME, "check"));
            }
            Setup { cargo, options }
        };

        let common = cargo.setting_options().chain([format!("--profile={}", profile_of(last.as_ref()))]).collect();
        let mut setups = vec![setup(cargo, &layout, last.as_ref())];
        let mut passes = Passes::new(last.clone(), common, &layout, edited);
        for program in layout.affected(edited).into_iter().filter(|target| target.kind == "bin") {
            let Some(run) = LastRun::load(workspace, Some(&program.name)) else { continue };
            let (cargo, layout, command) = last_build::recall(workspace, Some(run))?;
            if let Some(command) = command.filter(|command| Some(command) != last.as_ref()) {
                setups.push(setup(cargo, &layout, Some(&command)));
                passes.add_earlier(program.root, command);
            }
        }
        Ok(Self { mirror: Mirror { base: folder.join("source") }, passes, root, folder, setups, _lock: lock })
    }

    /// `texts` holds every Rust file, since cargo notices a change only by a file's time.
    pub fn build(&mut self, texts: &BTreeMap<PathBuf, String>, progress: Progress<'_>) -> Result<Verdict, Error> {
        self.mirror.update(&self.root, texts)?;
        self.passes.run(|run, words| {
            let setup = &self.setups[run];
            let mut cargo = setup.cargo.command();
            cargo.args(words).arg(if words[0] == "test" { "--no-run" } else { "--keep-going" }).args(&setup.options);
            // These would outrank our wrapper, or come between it and rustc.
            cargo.env_remove("RUSTC_WRAPPER").env("RUSTC_WORKSPACE_WRAPPER", "");
            let mut verdict = Verdict::of(cargo, progress)?;
            let has_only_warnings = verdict.errors.is_empty() && !verdict.lints.is_empty();
            if has_only_warnings && tools::denies_warnings(&setup.cargo, &self.folder)? {
                verdict.errors.append(&mut verdict.lints);
                verdict.is_success = false;
            }
            Ok(verdict)
        })
    }
}

fn profile_of(command: Option<&CargoCommand>) -> &str {
    command.and_then(|command| command.profile.as_deref()).unwrap_or("dev")
}

/// The names of the members, and of the path dependencies that hold `edited` files.
fn packages(cargo: &Cargo, layout: &Layout, edited: &[&Path]) -> Result<BTreeSet<String>, Error> {
    let mut names: BTreeSet<String> = layout.packages.iter().map(|package| package.name.clone()).collect();
    let folders: BTreeSet<&Path> =
        edited.iter().filter_map(|file| file.ancestors().find(|folder| folder.join("Cargo.toml").is_file())).collect();
    for folder in folders {
        if layout.packages.iter().all(|member| member.folder != folder) {
            names.extend(Layout::ask(cargo, folder)?.owner(folder).map(|package| package.name.clone()));
        }
    }
    Ok(names)
}

/// Makes our folder in `target`, and locks it.
fn take_folder(target: &Path, progress: Progress<'_>) -> Result<(PathBuf, Unshared<File>), Error> {
    let take = || {
        let (folder, lock) = crate::compiling::take_folder(target, "check.lock", || {
            progress("Blocking", "waiting for another check");
        })?;
        fs::create_dir_all(folder.join("check"))?;
        Ok((crate::paths::resolved(&folder.join("check"))?, lock))
    };
    take().map_err(Error::io("write to", target))
}
