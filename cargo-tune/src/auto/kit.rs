//! Builds, once for each compiler, the three things that `--auto` adds to a program: the shim that its
//! crates see, the macros that patch them, and the engine as a shared library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::entrance::PATCH_CRATE;
use crate::shell::Shell;
use crate::{compiler, workspace};

const SHIM: &[(&str, &str)] = &[
    ("lib.rs", include_str!("../../kit/shim/lib.rs")),
    ("engine.rs", include_str!("../../kit/shim/engine.rs")),
    ("gate.rs", include_str!("../../kit/shim/gate.rs")),
    ("tune_source/slot.rs", tune_source::SLOT_SOURCE),
];
const PATCH: &[(&str, &str)] = &[
    ("lib.rs", include_str!("../../kit/patch/lib.rs")),
    ("assertion.rs", include_str!("../../kit/patch/assertion.rs")),
    ("instructions.rs", include_str!("../../kit/patch/instructions.rs")),
    ("optimising.rs", include_str!("../../kit/patch/optimising.rs")),
    ("patcher.rs", include_str!("../../kit/patch/patcher.rs")),
    ("tokens.rs", include_str!("../../kit/patch/tokens.rs")),
];
/// The runtime's workspace, or nothing if this program came from a registry.
const RUNTIME: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/runtime.rs"));
const VERSION: &str = env!("CARGO_PKG_VERSION");

const ENGINE: &str = r#"#[unsafe(no_mangle)]
pub extern "C" fn tune_read(slot: &'static tune_runtime::__private::Slot, ty: &&'static str, compiled: u64) -> u64 {
    tune_runtime::__private::read_for_auto(slot, ty, compiled)
}
"#;

const PROFILE: &str = r#"
[profile.engine]
inherits = "dev"
opt-level = 1
debug = false
debug-assertions = false
incremental = false
panic = "unwind"
"#;

/// A folder whose name is a hash of the compiler and of all that went into it.
pub struct Kit {
    pub folder: PathBuf,
}

impl Kit {
    /// The shim and the macros, by their crates' names.
    pub fn crates(&self) -> [(&'static str, PathBuf); 2] {
        let hash = self.hash();
        [
            ("__tune", self.folder.join(format!("lib__tune-{hash}.rlib"))),
            (PATCH_CRATE, self.folder.join(format!("{DLL_PREFIX}{PATCH_CRATE}-{hash}{DLL_SUFFIX}"))),
        ]
    }

    pub fn hash(&self) -> String {
        self.folder.file_name().unwrap_or_default().display().to_string()
    }

    /// The target that it was built for.
    pub fn host(&self) -> Option<String> {
        fs::read_to_string(self.folder.join("host")).ok()
    }

    /// The caller holds the lock of `folder`. `version` is from [`compiler_version`].
    pub fn prepare(folder: &Path, version: &str, is_offline: bool, shell: &Shell) -> Result<Self> {
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).context("rustc named no host")?;
        let mut hasher = DefaultHasher::new();
        (version, SHIM, PATCH, ENGINE, RUNTIME, VERSION, folder).hash(&mut hasher);
        let kit = Self { folder: folder.join("kits").join(format!("{:016x}", hasher.finish())) };
        if kit.host().is_some() {
            return Ok(kit);
        }
        shell.status("Preparing", "tune's engine, once for this target folder and compiler");
        let library = format!("{DLL_PREFIX}tune_engine{DLL_SUFFIX}");
        let built = build_engine(&folder.join("engine"), host, is_offline, shell)?;
        write(&kit.folder.join(&library), &fs::read(built.join(&library)).context("cannot read the engine")?)?;
        for ((name, _), (files, kind)) in kit.crates().into_iter().zip([(SHIM, "rlib"), (PATCH, "proc-macro")]) {
            let source = kit.folder.join(name);
            files.iter().try_for_each(|(file, text)| write(&source.join(file), text.as_bytes()))?;
            let mut rustc = rustc();
            rustc.arg(source.join("lib.rs")).args(["--crate-name", name, "--crate-type", kind]);
            rustc.args(["--edition=2024", "--cap-lints=allow", "-Copt-level=2", "--cfg=kit"]);
            rustc.args(["metadata=", "extra-filename=-"].map(|option| format!("-C{option}{}", kit.hash())));
            output(rustc.arg("--out-dir").arg(&kit.folder).env("TUNE_ENGINE", kit.folder.join(&library)))?;
        }
        // This comes last, and marks the kit as whole.
        write(&kit.folder.join("host"), host.as_bytes())?;
        Ok(kit)
    }
}

/// Gives the folder that holds the library.
fn build_engine(folder: &Path, host: &str, is_offline: bool, shell: &Shell) -> Result<PathBuf> {
    let mut root = "[workspace]\nresolver = \"3\"\nmembers = []\n".into();
    for &(name, bytes) in RUNTIME {
        match name {
            "Cargo.toml" => root = String::from_utf8_lossy(bytes),
            _ => write(&folder.join(name), bytes)?,
        }
    }
    let members = regex::Regex::new(r"members = \[[^\]]*\]")?;
    write(
        &folder.join("Cargo.toml"),
        format!("{}{PROFILE}", members.replace(&root, "members = ['engine']")).as_bytes(),
    )?;
    let source = if RUNTIME.is_empty() { format!("version = '={VERSION}'") } else { "path = '../tune-runtime'".into() };
    let manifest = format!(
        "[package]\nname = 'tune-engine'\nversion = '{VERSION}'\nedition = '2024'\n\
         [lib]\npath = 'lib.rs'\ncrate-type = ['cdylib']\n\
         [dependencies]\ntune-runtime = {{ {source}, default-features = false, features = ['live-in-release'] }}\n"
    );
    write(&folder.join("engine/Cargo.toml"), manifest.as_bytes())?;
    write(&folder.join("engine/lib.rs"), ENGINE.as_bytes())?;

    let cargo = |subcommand| {
        let mut cargo = workspace::cargo();
        cargo.args([subcommand, "--target", host, "--manifest-path"]).arg(folder.join("engine/Cargo.toml"));
        cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
        cargo
    };
    // The registry is asked only for what is not on this machine yet.
    let is_offline = is_offline || output(cargo("fetch").arg("--offline")).is_ok();
    let mut build = cargo("build");
    build.args(["--profile=engine", "--target-dir"]).arg(folder.join("target")).args(is_offline.then_some("--offline"));
    let verdict = compiler::run(build, shell)?;
    if !verdict.is_success {
        bail!("cannot build tune's engine\n\n{}", verdict.explanation());
    }
    Ok(folder.join("target").join(host).join("engine"))
}

pub fn compiler_version() -> Result<String> {
    output(rustc().arg("-vV"))
}

fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    if !output.status.success() {
        bail!("{program} failed\n\n{}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// A file that is right already keeps its time, so that cargo does not build it again.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
    written.with_context(|| format!("cannot write {}", path.display()))
}
