//! The files that a build reads and the host does not follow: manifests, and what `include_bytes!` takes in.
//! The program's own file is among them, since another build may replace it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tune_host::compiling::Mirror;

use super::runner::Invocation;
use crate::auto;

#[derive(Clone)]
pub struct Inputs {
    files: Vec<(PathBuf, SystemTime)>,
    /// Whether one was saved during the build, which may have read it before.
    is_doubtful: bool,
}

impl Inputs {
    pub fn none() -> Self {
        Self { files: Vec::new(), is_doubtful: false }
    }

    /// Cargo lists a program's sources in a makefile beside it.
    pub fn of(program: &Invocation, build_began: SystemTime) -> Self {
        let makefile = fs::read_to_string(program.executable().with_extension("d")).unwrap_or_default();
        let package = program.variable("CARGO_MANIFEST_DIR").map(Path::new);
        let real = package.and_then(|package| tune_host::paths::resolved(package).ok());
        let drive = real.as_deref().and_then(|package| package.ancestors().last()).unwrap_or("/".as_ref());
        let files = prerequisites(&makefile).into_iter().map(|file| original_of(file, drive));
        let (rust, mut others): (Vec<_>, Vec<_>) = files.partition(|file| file.extension() == Some("rs".as_ref()));
        let folders: HashSet<&Path> =
            rust.iter().map(PathBuf::as_path).chain(package).flat_map(Path::ancestors).collect();
        let in_folders = |name: &'static str| folders.iter().map(move |folder| folder.join(name));
        others.extend(in_folders("Cargo.toml").chain(in_folders(".cargo/config.toml")));
        let mut files = with_times(others);
        // Build scripts write into the folder of the build's products.
        let is_product = |file: &Path| file.ancestors().any(|folder| folder.join("CACHEDIR.TAG").exists());
        let during_build = build_began..=SystemTime::now();
        let is_doubtful = files.iter().any(|(file, time)| during_build.contains(time) && !is_product(file));
        // The build itself writes these.
        files.extend(with_times(in_folders("Cargo.lock").chain([program.executable().to_owned()])));
        Self { files, is_doubtful }
    }

    pub fn have_changed(&self) -> bool {
        self.is_doubtful || self.files.iter().any(|(file, time)| modified(file) != Some(*time))
    }
}

fn with_times(paths: impl IntoIterator<Item = PathBuf>) -> Vec<(PathBuf, SystemTime)> {
    // A folder, which a build script may name, changes with whatever is put into it.
    let files = paths.into_iter().filter(|path| path.is_file());
    files.filter_map(|file| modified(&file).map(|time| (file, time))).collect()
}

/// The mirror of `--auto` holds each file under its whole path. A relative `include_bytes!` stays on its `drive`.
fn original_of(file: PathBuf, drive: &Path) -> PathBuf {
    let mirror = file.ancestors().find(|folder| folder.ends_with(Path::new("tune").join(auto::MIRROR)));
    let mirrored_drive = mirror.map(|base| Mirror { base: base.to_owned() }.path_of(drive));
    let original =
        mirrored_drive.and_then(|mirrored| file.strip_prefix(mirrored).ok()).map(|inside| drive.join(inside));
    original.filter(|original| original.exists()).unwrap_or(file)
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

fn prerequisites(makefile: &str) -> Vec<PathBuf> {
    let Some((_, list)) = makefile.lines().next().and_then(|rule| rule.split_once(": ")) else { return Vec::new() };
    // A space in a name has a backslash before it, and no name holds a NUL.
    list.replace("\\ ", "\0").split(' ').map(|name| name.replace('\0', " ").into()).collect()
}
