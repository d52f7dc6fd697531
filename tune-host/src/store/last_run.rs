//! `.tune/last-run.json`: how the project was last built, so that Apply's check can build it the same way.
//!
//! `.tune/last-runs/` has such a file for each program, since a server may have other features than its client.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use serde::{Deserialize, Serialize};

use super::{folder, line};
use crate::{Error, Workspace};

const NAME: &str = "last-run.json";
const OF_PROGRAMS: &str = "last-runs";
const FORMAT: u64 = 1;
/// The variables that choose the toolchain and its flags. Cargo's others may hold a registry's token.
const VARIABLES: [&str; 5] = ["CARGO", "CARGO_ENCODED_RUSTFLAGS", "RUSTC", "RUSTFLAGS", "RUSTUP_TOOLCHAIN"];
const PREFIXES: [&str; 4] = ["CARGO_BUILD_", "CARGO_PROFILE_", "CARGO_TARGET_", "CARGO_UNSTABLE_"];

/// The next run makes it again, so one that cannot be read counts as none.
#[derive(Debug, Serialize, Deserialize)]
pub struct LastRun {
    format: u64,
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) known_from: Witness,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Witness {
    Command(CargoCommand),
    Program(BuiltProgram),
}

/// What `cargo tune run`, `build` or `test` asked of cargo.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CargoCommand {
    /// Where it was given. Inside the workspace, that is relative to the root.
    pub folder: PathBuf,
    /// Whether it builds tests.
    pub is_test: bool,
    /// The options that say what to build.
    pub options: Vec<String>,
    /// The values of `--config` among them.
    pub settings: Vec<String>,
    /// The profile that they name.
    pub profile: Option<String>,
    /// The value of `--target-dir`, which is not among them.
    pub target_folder: Option<PathBuf>,
    /// Whether it was built in [`LIVE_BUILD`](crate::compiling::LIVE_BUILD).
    pub is_apart: bool,
}

/// What a program that cargo built on its own knows about that build.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BuiltProgram {
    pub executable: PathBuf,
    /// The package that cargo ran.
    pub package: Option<String>,
    /// The value of rustc's `--target`.
    pub target: Option<String>,
    /// Those of each package whose values it has read.
    pub features: BTreeMap<String, Vec<String>>,
}

impl LastRun {
    /// That of one `program`, or else the latest of all.
    pub(crate) fn load(workspace: &Workspace, program: Option<&str>) -> Option<Self> {
        let bytes = fs::read(path_of(&workspace.store_folder(), program)).ok()?;
        line::parse::<Self>(&bytes).filter(|run| run.format == FORMAT)
    }

    /// Remembers a command that this process is about to give, or that has built `program`.
    pub fn save_command(workspace: &Workspace, program: Option<&str>, command: CargoCommand) -> Result<(), Error> {
        Self::save(workspace, program, Witness::Command(command))
    }

    /// Takes no lock, since a program is waiting to start.
    pub(crate) fn save(workspace: &Workspace, program: Option<&str>, known_from: Witness) -> Result<(), Error> {
        let is_kept = |name: &str| VARIABLES.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let texts = env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let variables = texts.filter(|(name, _)| is_kept(name)).collect();
        let store = workspace.store_folder();
        let text = serde_json::to_vec(&Self { format: FORMAT, variables, known_from });
        text.map_err(Into::into)
            .and_then(|text| replace(&store, &path_of(&store, program), &text))
            .map_err(Error::io("write to", &store))
    }
}

fn path_of(store: &Path, program: Option<&str>) -> PathBuf {
    program.map_or_else(|| store.join(NAME), |program| store.join(OF_PROGRAMS).join(format!("{program}.json")))
}

fn replace(store: &Path, path: &Path, text: &[u8]) -> std::io::Result<()> {
    if !store.is_dir() {
        folder::create(store)?;
    }
    fs::create_dir_all(path.parent().unwrap_or(store))?;
    let draft = store.join(format!(".{NAME}.{}", process::id()));
    let written = fs::write(&draft, text).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}
