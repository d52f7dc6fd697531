//! Builds, once for each compiler and target, the three crates that `--auto` adds to a program: the shim that
//! its crates see, the macros that patch them, and the agent. None has a dependency, so cargo plays no part.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::entrance::PATCH_CRATE;
use crate::child;
use crate::config::Config;
use crate::shell::Shell;

type Source = &'static [(&'static str, &'static str)];

const SHIM: Source =
    &[("lib.rs", include_str!("../../kit/shim/lib.rs")), ("agent.rs", include_str!("../../kit/shim/agent.rs"))];
const PATCH: Source = &[
    ("lib.rs", include_str!("../../kit/patch/lib.rs")),
    ("assertion.rs", include_str!("../../kit/patch/assertion.rs")),
    ("code.rs", include_str!("../../kit/patch/code.rs")),
    ("inlining.rs", include_str!("../../kit/patch/inlining.rs")),
    ("instructions.rs", include_str!("../../kit/patch/instructions.rs")),
    ("patcher.rs", include_str!("../../kit/patch/patcher.rs")),
    ("paths.rs", include_str!("../../kit/patch/paths.rs")),
    ("tokens.rs", include_str!("../../kit/patch/tokens.rs")),
];

/// The file that is written last, and marks a target's crates as whole. It holds the target's name.
const WHOLE: &str = "whole";

struct Crate {
    name: &'static str,
    source: Source,
    /// Whether it has a copy of the agent's folder `read`.
    has_read: bool,
    is_macro: bool,
    /// The agent runs only on cold paths, so the time to build it matters more than its speed.
    opt_level: &'static str,
}

const CRATES: [Crate; 3] = [
    Crate { name: "__tune", source: SHIM, has_read: true, is_macro: false, opt_level: "-Copt-level=2" },
    Crate { name: PATCH_CRATE, source: PATCH, has_read: false, is_macro: true, opt_level: "-Copt-level=2" },
    Crate {
        name: "__tune_agent",
        source: tune_agent::SOURCE,
        has_read: false,
        is_macro: false,
        opt_level: "-Copt-level=0",
    },
];

/// A folder whose name is a hash of the compiler and of all that went into it.
pub struct Kit {
    pub folder: PathBuf,
}

impl Kit {
    /// Each crate's name and file, if it could be built for `target`. `None` is this machine.
    pub fn crates(&self, target: Option<&str>) -> Option<[(&'static str, PathBuf); 3]> {
        let (hash, libraries) = (self.hash(), self.folder_for(target));
        libraries.join(WHOLE).exists().then(|| {
            CRATES.map(|Crate { name, is_macro, .. }| {
                if is_macro {
                    (name, self.folder.join(format!("{DLL_PREFIX}{name}-{hash}{DLL_SUFFIX}")))
                } else {
                    (name, libraries.join(format!("lib{name}-{hash}.rlib")))
                }
            })
        })
    }

    /// A target is a name, or the path of a file that describes one.
    fn folder_for(&self, target: Option<&str>) -> PathBuf {
        match target.filter(|&target| self.host().as_deref() != Some(target)) {
            Some(target) => self.folder.join("targets").join(Path::new(target).file_name().unwrap_or_default()),
            None => self.folder.clone(),
        }
    }

    pub fn hash(&self) -> String {
        self.folder.file_name().unwrap_or_default().display().to_string()
    }

    /// This machine's target.
    pub fn host(&self) -> Option<String> {
        fs::read_to_string(self.folder.join(WHOLE)).ok()
    }

    /// The caller holds the lock of `folder`. `version` is what the compiler prints for `-vV`.
    pub fn prepare(folder: &Path, version: &str, config: &Config, shell: &Shell) -> Result<Self> {
        let host = version.lines().find_map(|line| line.strip_prefix("host: ")).context("rustc named no host")?;
        let mut hasher = DefaultHasher::new();
        (version, CRATES.map(|it| it.source), tune_bevy_source::SOURCE, folder).hash(&mut hasher);
        let kit = Self { folder: folder.join("kits").join(format!("{:016x}", hasher.finish())) };
        if kit.host().is_some() {
            return Ok(kit);
        }
        shell.status("Preparing", "tune's agent, once for this target folder and compiler");
        std::thread::scope(|scope| {
            let builds = CRATES.each_ref().map(|it| scope.spawn(|| kit.build(it, config.rustc(), None)));
            builds
                .into_iter()
                .try_for_each(|build| build.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        write(&kit.folder.join(WHOLE), host)?;
        Ok(kit)
    }

    /// Builds the crates that go into a program for another machine. If that fails, it says why.
    pub fn prepare_target(&self, target: &str, config: &Config, shell: &Shell) {
        if self.crates(Some(target)).is_some() {
            return;
        }
        shell.status("Preparing", format_args!("tune's agent for {target}"));
        let built =
            CRATES.iter().filter(|it| !it.is_macro).try_for_each(|it| self.build(it, config.rustc(), Some(target)));
        if let Err(error) = built.and_then(|()| write(&self.folder_for(Some(target)).join(WHOLE), target)) {
            let error = error.to_string();
            let cause = error.lines().find(|line| line.starts_with("error")).unwrap_or(&error);
            shell.warn(format_args!("`--auto` needs std and 64-bit atomics, so it leaves {target} as it is: {cause}"));
        }
    }

    fn build(&self, part: &Crate, mut rustc: Command, target: Option<&str>) -> Result<()> {
        let &Crate { name, source, has_read, is_macro, opt_level } = part;
        let folder = self.folder.join(name);
        let read = tune_agent::SOURCE.iter().filter(|(file, _)| has_read && file.starts_with("read/"));
        source.iter().chain(read).try_for_each(|(file, text)| write(&folder.join(file), text))?;
        rustc.arg(folder.join("lib.rs")).args(["--crate-name", name]);
        rustc.args(["--crate-type", if is_macro { "proc-macro" } else { "rlib" }]);
        rustc.args(["--edition=2024", "--cap-lints=allow", "--cfg=kit", "-Cdebug-assertions=off", opt_level]);
        rustc.args(["metadata=", "extra-filename=-"].map(|option| format!("-C{option}{}", self.hash())));
        rustc.args(target.map(|target| format!("--target={target}")));
        child::output(rustc.arg("--out-dir").arg(self.folder_for(target))).map(drop)
    }
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}
