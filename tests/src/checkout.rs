//! The code under test, and the environment in which a user would run it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::Outcome;

/// The root of this workspace.
pub fn checkout() -> &'static Path {
    static ROOT: OnceLock<PathBuf> = OnceLock::new();
    ROOT.get_or_init(|| dunce::canonicalize(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).expect("the source is here"))
}

/// The `cargo-tune` executable, built on first use unless `TUNE_TESTED_CLI` names one.
pub fn cli() -> &'static Path {
    static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();
    EXECUTABLE.get_or_init(|| {
        if let Some(built) = env::var_os("TUNE_TESTED_CLI") {
            return built.into();
        }
        build("cargo-tune")
    })
}

/// A launcher for packs. The one that `cargo tune pack` would build is optimised, which takes minutes.
pub fn launcher() -> &'static Path {
    static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();
    EXECUTABLE.get_or_init(|| build("tune-launcher"))
}

fn build(executable: &str) -> PathBuf {
    let mut build = outside_tests("cargo");
    // With an example, cargo picks the features of `cargo test --workspace`, and finds the dependencies built.
    build.args(["build", "--quiet", "--workspace", "--bin", executable, "--example=shim"]).current_dir(checkout());
    Outcome::of(build.env("CARGO_TARGET_DIR", workspace_target())).exits(0);
    workspace_target().join("debug").join(executable).with_extension(env::consts::EXE_EXTENSION)
}

/// The target folder of all throwaway projects, so that the runtime is compiled once.
pub(crate) fn shared_target() -> PathBuf {
    workspace_target().join("projects")
}

fn workspace_target() -> PathBuf {
    checkout().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A command without the variables that tell the runtime that it is under a test.
pub(crate) fn outside_tests(program: impl AsRef<OsStr>) -> Command {
    const PREFIXES: [&str; 6] = ["CARGO_BIN_EXE_", "CARGO_MANIFEST_", "CARGO_PKG_", "CARGO_TERM_", "NEXTEST", "TUNE"];
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        if PREFIXES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.env_remove("CARGO");
    command
}
