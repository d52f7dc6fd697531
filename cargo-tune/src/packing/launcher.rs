//! Builds a pack's launcher with the user's compiler, for the program's system. Cargo does that once for each.
//!
//! A copy of this command would be several times as large, would fit only this machine, and would hold its paths.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tune_host::compiling::setting;

use super::folder::write;
use crate::config::{self, Config};
use crate::shell::Shell;
use crate::words::Words;
use crate::{compiler, workspace};

/// Names a launcher to take as it is, such as one that was signed.
const READY_MADE: &str = "TUNE_LAUNCHER";
const MAIN: &str = "fn main() -> std::process::ExitCode {\n    tune_launcher::pack::main()\n}\n";

/// Gives its file. `target_folder` is cargo's.
pub fn build(target_folder: &Path, words: &Words, shell: &Shell) -> Result<PathBuf> {
    if let Some(file) = env::var_os(READY_MADE).filter(|file| !file.is_empty()) {
        return Ok(file.into());
    }
    let config = Config::load(&words.settings)?;
    let target = config.targets(&words.targets)?.pop().map_or_else(|| config.host(), Ok)?;
    let folder = target_folder.join("tune").join("launcher");
    let name = if target.contains("windows") { "launcher.exe" } else { "launcher" };
    let file = folder.join(config::short_name(&target)).join("launcher").join(name);
    if !file.exists() {
        shell.status("Preparing", format_args!("the launcher for {target}, once for this target folder and compiler"));
    }
    write_package(&folder)?;

    let mut cargo = workspace::cargo();
    cargo.args(["build", "--profile=launcher", "--target", &target, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(&folder).args(words.settings.iter().map(|it| format!("--config={it}")));
    cargo.arg(setting("build.build-dir", &folder));
    cargo.args(words.options.iter().any(|it| it == "--offline" || it == "--frozen").then_some("--offline"));
    hide_paths(&mut cargo, &folder);
    let verdict = compiler::run(cargo, shell)?;
    if !verdict.is_success {
        bail!(
            "cannot build the launcher for {target}\n\n{}\n\nIt needs that target's standard library and linker, as the \
             program does, and the crate tune-launcher. {READY_MADE} can name a launcher that was built elsewhere.",
            verdict.explanation()
        );
    }
    Ok(file)
}

/// The checkout that this command was installed from, if it is still there. Otherwise the launcher is the registry's.
fn checkout() -> Option<&'static Path> {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().filter(|it| it.join("tune-launcher").join("Cargo.toml").is_file())
}

fn write_package(folder: &Path) -> Result<()> {
    let path = checkout().map(|checkout| checkout.join("tune-launcher").display().to_string());
    let path = path.map(|path| format!(", path = {}", toml_edit::Value::from(path))).unwrap_or_default();
    let manifest = format!(
        "[package]\nname = \"launcher\"\nedition = \"2024\"\n\n\
         [dependencies]\ntune-launcher = {{ version = \"={}\"{path} }}\n\n\
         [profile.launcher]\ninherits = \"release\"\nopt-level = \"s\"\nlto = true\ndebug = false\nstrip = true\npanic = \"unwind\"\n\n\
         [workspace]\n",
        env!("CARGO_PKG_VERSION")
    );
    if std::fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|old| old == manifest) {
        return Ok(());
    }
    write(&folder.join("src").join("main.rs"), MAIN)?;
    if let Some(lock) = checkout().map(|checkout| checkout.join("Cargo.lock")).filter(|lock| lock.is_file()) {
        write(&folder.join("Cargo.lock"), &std::fs::read_to_string(lock).context("cannot read tune's lock file")?)?;
    }
    write(&folder.join("Cargo.toml"), &manifest)
}

/// rustc writes the path of each source file that can panic into a program.
fn hide_paths(cargo: &mut std::process::Command, own_folder: &Path) {
    let homes = ["CARGO_HOME", "RUSTUP_HOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let folders =
        env::home_dir().into_iter().chain(homes).chain(checkout().into_iter().chain([own_folder]).map(PathBuf::from));
    let ours: Vec<String> = folders.map(|folder| format!("--remap-path-prefix={}=.", folder.display())).collect();
    // Cargo joins the flags of all `target` tables, and ignores those if one of these variables is set.
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS").ok();
    let plain = || Some(env::var("RUSTFLAGS").ok()?.split_whitespace().collect::<Vec<_>>().join("\x1f"));
    match encoded.or_else(plain) {
        Some(theirs) => {
            let all: Vec<String> = Some(theirs).filter(|it| !it.is_empty()).into_iter().chain(ours).collect();
            cargo.env("CARGO_ENCODED_RUSTFLAGS", all.join("\x1f"))
        }
        None => cargo.arg(format!("--config=target.'cfg(all())'.rustflags={}", toml_edit::Value::from_iter(ours))),
    };
}
