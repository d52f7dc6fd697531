//! A tiny package of our own, which the user's cargo builds, since only cargo knows all its configuration.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::cargo::{Cargo, first_error};
use crate::Error;
use crate::compiling::{Verdict, setting};

const MANIFEST: &str = r#"
workspace = {}
package = { name = "tools", edition = "2024" }
bin = [{ name = "wrapper", path = "check/wrapper.rs" }, { name = "warning", path = "warning.rs" }]
profile.dev = { debug = false, incremental = false }
"#;
const FILES: [(&str, &str); 5] = [
    ("Cargo.toml", MANIFEST),
    ("check/wrapper.rs", concat!("#![allow(warnings)]\n", include_str!("wrapper.rs"))),
    ("compiling/call.rs", include_str!("../compiling/call.rs")),
    ("compiling/place.rs", include_str!("../compiling/place.rs")),
    ("warning.rs", "fn main() {}\nfn unused() {}\n"),
];

/// The program of `wrapper.rs`. It finds the mirror beside it, in `folder`.
pub fn wrapper(cargo: &Cargo, folder: &Path) -> Result<PathBuf, Error> {
    let version = BuildHasherDefault::<DefaultHasher>::default().hash_one(FILES);
    let wrapper = folder.join(format!("wrapper-{version:016x}{EXE_SUFFIX}"));
    if !wrapper.exists() {
        let verdict = Verdict::of(command(cargo, folder, ["build", "--bin=wrapper"])?, &|_, _| {})?;
        let built = verdict.executable.ok_or_else(|| Error::Failed(first_error(&verdict.remarks)))?;
        fs::rename(built, &wrapper).map_err(Error::io("write", &wrapper))?;
    }
    Ok(wrapper)
}

/// Whether `build.warnings` is `deny`. Cargo passes over that setting when it reports warnings as JSON.
pub fn denies_warnings(cargo: &Cargo, folder: &Path) -> Result<bool, Error> {
    let mut command = command(cargo, folder, ["check", "--bin=warning"])?;
    command.args(["--keep-going", "--message-format=json-render-diagnostics"]).stdin(Stdio::null());
    let output = command.output().map_err(Error::io("run", "cargo".as_ref()))?;
    let has_compiled = String::from_utf8_lossy(&output.stdout).contains("compiler-artifact");
    Ok(has_compiled && !output.status.success())
}

fn command(cargo: &Cargo, folder: &Path, words: [&str; 2]) -> Result<Command, Error> {
    let package = folder.join("tools");
    for (name, text) in FILES {
        let path = package.join(name);
        if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, text));
            written.map_err(Error::io("write", &path))?;
        }
    }
    let mut command = cargo.command();
    command.args(words).args(["--offline", "--target=host-tuple"]).args(cargo.setting_options());
    command.arg("--manifest-path").arg(package.join("Cargo.toml")).arg("--target-dir").arg(package.join("target"));
    command.arg(setting("build.build-dir", &package.join("target")));
    command.arg(setting("resolver.lockfile-path", &package.join("Cargo.lock")));
    // The user's flags may be for another target.
    command.env("CARGO_ENCODED_RUSTFLAGS", "").env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
    Ok(command)
}
