//! The files that a build has read, as cargo tells of them, and whether they have changed since.
//!
//! This only spares a restart the call of cargo. Whatever is in doubt counts as a change, and cargo then decides.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cargo_metadata::Artifact;
use tune_agent::dial::STORE;
use tune_host::Changes;
use tune_host::compiling::Mirror;
use walkdir::{DirEntry, WalkDir};

use crate::auto;
use crate::config::Config;

/// Cargo marks the folders of its products with this file.
const PRODUCTS_MARK: &str = "CACHEDIR.TAG";

/// The default is that of a build of which nothing is known.
#[derive(Clone, Default)]
pub struct Inputs {
    /// Files and folders. Some are not there, and would be read if they were.
    watched: BTreeSet<PathBuf>,
    /// When each file in those was written.
    times: BTreeMap<PathBuf, SystemTime>,
    /// The Rust files among them.
    sources: Option<HashSet<PathBuf>>,
    /// Whether a build script or a macro of the user's has run, for which no literal is live.
    runs_own_code: bool,
    /// Whether `times` is what the build saw. A file that was saved meanwhile may have been read before.
    is_certain: bool,
}

impl Inputs {
    /// `artifacts` are cargo's messages about the build of `program`.
    pub fn of(program: &Path, artifacts: &[String], config: &Config, build_began: SystemTime) -> Self {
        let artifacts = artifacts.iter().filter_map(|message| serde_json::from_str::<Artifact>(message).ok());
        let local: Vec<Artifact> = artifacts.filter(|artifact| artifact.package_id.repr.starts_with("path+")).collect();
        let Some(mut watched) = local.last().and_then(|last| listed_for(program, last.manifest_path.as_ref())) else {
            return Self::default();
        };
        let sources = watched.iter().filter(|file| file.extension() == Some("rs".as_ref()));
        let sources = sources.flat_map(|file| file.canonicalize()).collect();

        // Cargo's list leaves out what cargo itself reads.
        let mut written_by_build = BTreeSet::from_iter(config.lock_file().into_iter().chain([program.to_owned()]));
        watched.extend(config.paths().cloned());
        for artifact in &local {
            let Some(package) = artifact.manifest_path.as_std_path().parent() else { continue };
            watched.extend(package.ancestors().map(|folder| folder.join("Cargo.toml")));
            // Cargo finds a new one by its name alone.
            watched.insert(package.join("build.rs"));
            written_by_build.extend(package.ancestors().map(|folder| folder.join("Cargo.lock")));
            // A script that names no input depends on its whole package, and the list does not say which do.
            watched.extend(artifact.target.is_custom_build().then(|| package.to_owned()));
        }
        watched.extend(written_by_build.iter().cloned());

        let times = times_of(&watched);
        let during_build = build_began..=SystemTime::now();
        let is_product = |file: &Path| written_by_build.contains(file) || file.ancestors().any(holds_products);
        let is_certain = times.iter().all(|(file, time)| !during_build.contains(time) || is_product(file));
        let runs_own_code = local.iter().any(|it| it.target.is_custom_build() || it.target.is_proc_macro());
        Self { watched, times, sources: Some(sources), runs_own_code, is_certain }
    }

    /// With their links resolved.
    pub fn sources(&self) -> Option<HashSet<PathBuf>> {
        self.sources.clone()
    }

    pub fn changes(&self) -> Changes {
        let now = times_of(&self.watched);
        let mut changes = Changes { sources: Vec::new(), has_others: !self.is_certain };
        let new = now.keys().filter(|file| !self.times.contains_key(*file));
        let old = self.times.iter().filter(|&(file, time)| now.get(file) != Some(time)).map(|(file, _)| file);
        for file in new.chain(old) {
            let is_source = |real: &PathBuf| self.sources.as_ref().is_some_and(|sources| sources.contains(real));
            match file.canonicalize().ok().filter(is_source) {
                Some(real) if !self.runs_own_code => changes.sources.push(real),
                _ => changes.has_others = true,
            }
        }
        changes
    }
}

/// What cargo's dep-info file beside a program names: all that rustc read, and what build scripts watch.
///
/// `manifest` is that of the program's package, or another path on its drive.
pub fn listed_for(program: &Path, manifest: &Path) -> Option<BTreeSet<PathBuf>> {
    let makefile = fs::read_to_string(program.with_extension("d")).ok()?;
    let (_, list) = makefile.lines().next()?.split_once(": ")?;
    // A space in a name has a backslash before it, and no name holds a NUL.
    let files: Vec<PathBuf> = list.replace("\\ ", "\0").split(' ').map(|name| name.replace('\0', " ").into()).collect();
    let manifest = tune_host::paths::resolved(manifest).ok()?;
    let drive = manifest.ancestors().last()?;
    // `build.dep-info-basedir` makes them relative.
    files.into_iter().map(|file| file.is_absolute().then(|| original_of(file, drive))).collect()
}

/// The mirror of `--auto` holds each file under its whole path. A relative `include_bytes!` stays on its `drive`.
fn original_of(file: PathBuf, drive: &Path) -> PathBuf {
    let mirror = file.ancestors().find(|folder| folder.ends_with(Path::new("tune").join(auto::MIRROR)));
    let mirrored_drive = mirror.map(|base| Mirror { base: base.to_owned() }.path_of(drive));
    let original =
        mirrored_drive.and_then(|mirrored| file.strip_prefix(mirrored).ok()).map(|inside| drive.join(inside));
    original.filter(|original| original.exists()).unwrap_or(file)
}

fn times_of(watched: &BTreeSet<PathBuf>) -> BTreeMap<PathBuf, SystemTime> {
    // Cargo passes over these in a package, and they change all the time.
    let is_own_state = |entry: &DirEntry| {
        let is_inner_folder = entry.depth() > 0 && entry.file_type().is_dir();
        is_inner_folder && (entry.file_name() == STORE || entry.file_name() == ".git" || holds_products(entry.path()))
    };
    let walk = |path| WalkDir::new(path).follow_links(true).into_iter().filter_entry(|entry| !is_own_state(entry));
    let files = watched.iter().flat_map(walk).flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| Some((file.path().to_owned(), file.metadata().ok()?.modified().ok()?))).collect()
}

pub fn holds_products(folder: &Path) -> bool {
    folder.join(PRODUCTS_MARK).exists()
}
