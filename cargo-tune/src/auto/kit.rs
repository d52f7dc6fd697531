//! Builds, once for each compiler, the three crates that `--auto` adds to a program: the shim that
//! its crates see, the macros that patch them, and the agent. None has a dependency, so cargo plays no part.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::entrance::PATCH_CRATE;
use crate::shell::Shell;

type Source = &'static [(&'static str, &'static str)];

const SHIM: Source = &[
    ("lib.rs", include_str!("../../kit/shim/lib.rs")),
    ("agent.rs", include_str!("../../kit/shim/agent.rs")),
    ("constant.rs", include_str!("../../kit/shim/constant.rs")),
    ("frame.rs", include_str!("../../kit/shim/frame.rs")),
    ("gate.rs", include_str!("../../kit/shim/gate.rs")),
];
const PATCH: Source = &[
    ("lib.rs", include_str!("../../kit/patch/lib.rs")),
    ("assertion.rs", include_str!("../../kit/patch/assertion.rs")),
    ("constant.rs", include_str!("../../kit/patch/constant.rs")),
    ("gate.rs", include_str!("../../kit/patch/gate.rs")),
    ("helper.rs", include_str!("../../kit/patch/helper.rs")),
    ("instructions.rs", include_str!("../../kit/patch/instructions.rs")),
    ("kernel.rs", include_str!("../../kit/patch/kernel.rs")),
    ("optimising.rs", include_str!("../../kit/patch/optimising.rs")),
    ("patcher.rs", include_str!("../../kit/patch/patcher.rs")),
    ("tokens.rs", include_str!("../../kit/patch/tokens.rs")),
];

struct Crate {
    name: &'static str,
    source: Source,
    /// The agent's files that it has a copy of, in a folder `tune_agent`.
    shared: Source,
    is_macro: bool,
    /// The agent runs only on cold paths, so the time to build it matters more than its speed.
    opt_level: &'static str,
}

const CRATES: [Crate; 3] = [
    Crate {
        name: "__tune",
        source: SHIM,
        shared: tune_agent::SHARED_SOURCE,
        is_macro: false,
        opt_level: "-Copt-level=2",
    },
    Crate { name: PATCH_CRATE, source: PATCH, shared: &[], is_macro: true, opt_level: "-Copt-level=2" },
    Crate {
        name: "__tune_agent",
        source: tune_agent::SOURCE,
        shared: &[],
        is_macro: false,
        opt_level: "-Copt-level=0",
    },
];

/// A folder whose name is a hash of the compiler and of all that went into it.
pub struct Kit {
    pub folder: PathBuf,
}

impl Kit {
    /// Each crate's name and file.
    pub fn crates(&self) -> [(&'static str, PathBuf); 3] {
        let hash = self.hash();
        CRATES.map(|Crate { name, is_macro, .. }| {
            let file = if is_macro {
                format!("{DLL_PREFIX}{name}-{hash}{DLL_SUFFIX}")
            } else {
                format!("lib{name}-{hash}.rlib")
            };
            (name, self.folder.join(file))
        })
    }

    pub fn hash(&self) -> String {
        self.folder.file_name().unwrap_or_default().display().to_string()
    }

    /// The target that it was built for.
    pub fn host(&self) -> Option<String> {
        fs::read_to_string(self.folder.join("host")).ok()
    }

    /// The caller holds the lock of `folder`. `version` is from [`compiler_version`].
    pub fn prepare(folder: &Path, version: &str, shell: &Shell) -> Result<Self> {
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).context("rustc named no host")?;
        let mut hasher = DefaultHasher::new();
        (version, CRATES.map(|it| it.source), folder).hash(&mut hasher);
        let kit = Self { folder: folder.join("kits").join(format!("{:016x}", hasher.finish())) };
        if kit.host().is_some() {
            return Ok(kit);
        }
        shell.status("Preparing", "tune's agent, once for this target folder and compiler");
        std::thread::scope(|scope| {
            let builds = CRATES.each_ref().map(|it| scope.spawn(|| kit.build(it)));
            builds
                .into_iter()
                .try_for_each(|build| build.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        // This comes last, and marks the kit as whole.
        write(&kit.folder.join("host"), host)?;
        Ok(kit)
    }

    fn build(&self, &Crate { name, source, shared, is_macro, opt_level }: &Crate) -> Result<()> {
        let folder = self.folder.join(name);
        source.iter().try_for_each(|(file, text)| write(&folder.join(file), text))?;
        shared.iter().try_for_each(|(file, text)| write(&folder.join("tune_agent").join(file), text))?;
        let mut rustc = rustc();
        rustc.arg(folder.join("lib.rs")).args(["--crate-name", name]);
        rustc.args(["--crate-type", if is_macro { "proc-macro" } else { "rlib" }]);
        rustc.args(["--edition=2024", "--cap-lints=allow", "--cfg=kit", "-Cdebug-assertions=off", opt_level]);
        rustc.args(["metadata=", "extra-filename=-"].map(|option| format!("-C{option}{}", self.hash())));
        output(rustc.arg("--out-dir").arg(&self.folder)).map(drop)
    }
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

fn write(path: &Path, text: &str) -> Result<()> {
    let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}
