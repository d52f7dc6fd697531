//! Compiles the workspace with some literals changed, beside the user's own build.
//!
//! Cargo runs on the real workspace and in the user's build folder, so it finds the dependencies
//! built. The user's packages are marked with an unusual `codegen-units`. That gives their files
//! other names than in an ordinary build, and tells `wrapper.rs` to compile them from the mirror.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use super::cargo::{Cargo, first_error};
use super::last_build;
use super::layout::Layout;
use super::passes::Passes;
use crate::compiling::{LIVE_BUILD, Mirror, Progress, Verdict, mark, setting};
use crate::{Error, Workspace};

const WRAPPER_MANIFEST: &str = r#"
workspace = {}
package = { name = "wrapper", edition = "2024" }
bin = [{ name = "wrapper", path = "check/wrapper.rs" }]
lints.rust.warnings = "allow"
profile.dev = { debug = false, incremental = false }
"#;
const WRAPPER: [(&str, &str); 4] = [
    ("Cargo.toml", WRAPPER_MANIFEST),
    ("check/wrapper.rs", include_str!("wrapper.rs")),
    ("compiling/call.rs", include_str!("../compiling/call.rs")),
    ("compiling/place.rs", include_str!("../compiling/place.rs")),
];
/// It is marked too, for the wrapper to switch it off.
const RUNTIME: &str = "tune-runtime";

pub struct Builder {
    pub mirror: Mirror,
    pub passes: Passes,
    root: PathBuf,
    cargo: Cargo,
    /// They come after the user's, and so outrank them.
    options: Vec<String>,
    /// Two checks must not share the mirror.
    _lock: File,
}

impl Builder {
    /// `edited` are the files that will differ from the user's.
    pub fn new(workspace: &Workspace, edited: &[&Path], progress: Progress<'_>) -> Result<Self, Error> {
        let root = crate::paths::plain(workspace.root());
        let (cargo, layout, last) = last_build::recall(workspace)?;
        let (folder, lock) = take_folder(&layout.target_folder, progress)?;
        let profile = last.as_ref().and_then(|last| last.profile.as_deref()).unwrap_or("dev");
        let mut build_folder = layout.build_folder.clone();
        if last.as_ref().is_some_and(|last| last.is_apart) {
            build_folder.push(LIVE_BUILD);
        }
        let mut options = vec![
            format!("--target-dir={}", folder.join("target").display()),
            setting("build.build-dir", &build_folder),
            setting("build.rustc-wrapper", &build_wrapper(&cargo, &folder)?),
        ];

        // Cargo would take another checkout's files, in a shared build folder, for this one's.
        let names = packages(&cargo, &layout, edited)?;
        options.extend(names.iter().map(|name| mark(profile, name, ("check", &root))));
        if !names.contains(RUNTIME) {
            options.push(mark(profile, RUNTIME, "check"));
        }
        let common = cargo.setting_options().chain([format!("--profile={profile}")]).collect();
        let passes = Passes::new(last, common, &layout, edited);
        Ok(Self { mirror: Mirror { base: folder.join("source") }, passes, root, cargo, options, _lock: lock })
    }

    /// `texts` holds every Rust file, since cargo notices a change only by a file's time.
    pub fn build(&mut self, texts: &BTreeMap<PathBuf, String>, progress: Progress<'_>) -> Result<Verdict, Error> {
        self.mirror.update(&self.root, texts)?;
        self.passes.run(|words| {
            let mut cargo = self.cargo.command();
            cargo.args(words).arg(if words[0] == "test" { "--no-run" } else { "--keep-going" }).args(&self.options);
            // These would outrank our wrapper, or come between it and rustc.
            cargo.env_remove("RUSTC_WRAPPER").env("RUSTC_WORKSPACE_WRAPPER", "");
            Verdict::of(cargo, progress)
        })
    }
}

/// The names of the members, and of the path dependencies that hold `edited` files.
fn packages(cargo: &Cargo, layout: &Layout, edited: &[&Path]) -> Result<BTreeSet<String>, Error> {
    let mut names: BTreeSet<String> = layout.packages.iter().map(|package| package.name.clone()).collect();
    let folders: BTreeSet<&Path> =
        edited.iter().filter_map(|file| file.ancestors().find(|folder| folder.join("Cargo.toml").is_file())).collect();
    for folder in folders {
        if layout.packages.iter().all(|member| member.folder != folder) {
            names.extend(Layout::ask(cargo, folder)?.owner(folder).map(|package| package.name.clone()));
        }
    }
    Ok(names)
}

/// Makes our folder in `target`, and locks it.
fn take_folder(target: &Path, progress: Progress<'_>) -> Result<(PathBuf, File), Error> {
    let take = || {
        let (folder, lock) = crate::compiling::take_folder(target, "check.lock", || {
            progress("Blocking", "waiting for another check");
        })?;
        fs::create_dir_all(folder.join("check"))?;
        Ok((crate::paths::resolved(&folder.join("check"))?, lock))
    };
    take().map_err(Error::io("write to", target))
}

/// Cargo builds it, since only cargo knows which compiler and linker the user has set.
fn build_wrapper(cargo: &Cargo, folder: &Path) -> Result<PathBuf, Error> {
    let version = BuildHasherDefault::<DefaultHasher>::default().hash_one(WRAPPER);
    let wrapper = folder.join(format!("wrapper-{version:016x}{EXE_SUFFIX}"));
    if wrapper.exists() {
        return Ok(wrapper);
    }
    let package = folder.join("draft-wrapper");
    for (name, text) in WRAPPER {
        let path = package.join(name);
        let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, text));
        written.map_err(Error::io("write", &path))?;
    }
    let mut command = cargo.command();
    command.args(["build", "--offline", "--target=host-tuple"]).args(cargo.setting_options());
    command.arg("--manifest-path").arg(package.join("Cargo.toml")).arg("--target-dir").arg(package.join("target"));
    command.arg(setting("build.build-dir", &package.join("target")));
    command.arg(setting("resolver.lockfile-path", &package.join("Cargo.lock")));
    // The user's flags may be for another target.
    command.env("CARGO_ENCODED_RUSTFLAGS", "").env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
    let verdict = Verdict::of(command, &|_, _| {})?;
    let built = verdict.executable.ok_or_else(|| Error::Failed(first_error(&verdict.remarks)))?;
    fs::rename(built, &wrapper).map_err(Error::io("write", &wrapper))?;
    let _ = fs::remove_dir_all(package);
    Ok(wrapper)
}
