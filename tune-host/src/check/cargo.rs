//! Runs cargo as the user did.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

/// What cargo gives a program that it starts. A dependency whose build script watches one would be built again.
const GIVEN: [&str; 9] = [
    "CARGO_BIN_",
    "CARGO_CRATE_NAME",
    "CARGO_MAKEFLAGS",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "CARGO_PRIMARY_PACKAGE",
    "CARGO_TARGET_TMPDIR",
    "OUT_DIR",
    "TUNE_",
];

/// All that decides which toolchain and which configuration a command has.
#[derive(Clone, Default)]
pub struct Cargo {
    pub folder: PathBuf,
    pub variables: BTreeMap<String, String>,
    /// The values of `--config`.
    pub settings: Vec<String>,
}

impl Cargo {
    /// Its settings are left to the caller, who may have them among other options.
    pub fn command(&self) -> Command {
        let program = self.variables.get("CARGO").map(OsString::from).or_else(|| env::var_os("CARGO"));
        let mut cargo = Command::new(program.unwrap_or_else(|| "cargo".into()));
        tune_agent::threads::as_ordinary_child(&mut cargo);
        cargo.current_dir(&self.folder).envs(&self.variables).env_remove("TUNE");
        for (name, _) in env::vars_os() {
            if GIVEN.iter().any(|given| name.as_encoded_bytes().starts_with(given.as_bytes())) {
                cargo.env_remove(name);
            }
        }
        cargo
    }

    pub fn setting_options(&self) -> impl Iterator<Item = String> {
        self.settings.iter().map(|setting| format!("--config={setting}"))
    }
}

/// The line that tells why cargo failed.
pub fn first_error(said: &str) -> String {
    let error = said.lines().find_map(|line| line.strip_prefix("error: "));
    error.or(said.lines().next()).unwrap_or("it gave no reason").to_owned()
}
