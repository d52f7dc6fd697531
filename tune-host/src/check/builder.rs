//! Compiles the workspace with some literals changed, beside the user's own build.
//!
//! Cargo runs on the real workspace and in the user's build folder, so it finds the dependencies
//! built. The user's packages are marked with an unusual `codegen-units`. That gives their files
//! other names than in an ordinary build, and tells `wrapper.rs` to compile them from the mirror.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::layout::{self, Layout};
use crate::Error;
use crate::compiling::{Mirror, Progress, Verdict};

/// Its root comes first.
const WRAPPER: [(&str, &str); 2] =
    [("check/wrapper.rs", include_str!("wrapper.rs")), ("compiling/place.rs", include_str!("../compiling/place.rs"))];
/// No real profile has so many codegen units.
const LEAST_MARK: u64 = 20_000;

pub struct Builder {
    pub mirror: Mirror,
    root: PathBuf,
    arguments: Vec<String>,
    /// Two checks must not share the mirror.
    _lock: File,
}

impl Builder {
    /// `edited` are the files that will differ from the user's.
    pub fn new(root: &Path, edited: &[&Path], progress: Progress<'_>) -> Result<Self, Error> {
        let layout = Layout::ask(root)?;
        let (folder, lock) = take_folder(&layout.target_folder, progress)?;
        let build = layout.last_build();
        let setting = |key: &str, path: &Path| format!("--config=build.{key}={}", json!(path.display().to_string()));
        let mut arguments = vec![
            format!("--profile={}", build.profile),
            format!("--target-dir={}", folder.join("target").display()),
            setting("build-dir", &build.folder),
            setting("rustc-wrapper", &build_wrapper(root, &folder)?),
        ];
        arguments.extend(layout.scope(edited));

        // Cargo would take another checkout's files, in a shared build folder, for this one's.
        let own_mark = LEAST_MARK + 1 + hash(root) % 40_000;
        let mut marks = BTreeMap::from([("tune-runtime".to_owned(), LEAST_MARK)]);
        marks.extend(packages(&layout, edited)?.into_iter().map(|name| (name, own_mark)));
        for (name, mark) in marks {
            arguments.push(format!("--config=profile.{}.package.{}.codegen-units={mark}", build.profile, json!(name)));
        }
        Ok(Self { mirror: Mirror { base: folder.join("source") }, root: root.to_owned(), arguments, _lock: lock })
    }

    /// `texts` holds every Rust file, since cargo notices a change only by a file's time.
    pub fn build(&self, texts: &BTreeMap<PathBuf, String>, progress: Progress<'_>) -> Result<Verdict, Error> {
        self.mirror.update(&self.root, texts)?;
        let mut cargo = layout::cargo(&self.root);
        cargo.args(["build", "--keep-going"]).args(&self.arguments);
        // These would outrank our wrapper, or come between it and rustc.
        cargo.env_remove("RUSTC_WRAPPER").env("RUSTC_WORKSPACE_WRAPPER", "");
        Verdict::of(cargo, progress)
    }
}

/// The names of the members, and of the path dependencies that hold `edited` files.
fn packages(layout: &Layout, edited: &[&Path]) -> Result<BTreeSet<String>, Error> {
    let mut names: BTreeSet<String> = layout.packages.iter().map(|package| package.name.clone()).collect();
    let folders: BTreeSet<&Path> =
        edited.iter().filter_map(|file| file.ancestors().find(|folder| folder.join("Cargo.toml").is_file())).collect();
    for folder in folders {
        if layout.packages.iter().all(|member| member.folder != folder) {
            names.extend(Layout::ask(folder)?.owner(folder).map(|package| package.name.clone()));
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

fn build_wrapper(root: &Path, folder: &Path) -> Result<PathBuf, Error> {
    let wrapper = folder.join(format!("wrapper-{:016x}{EXE_SUFFIX}", hash(WRAPPER)));
    if !wrapper.exists() {
        for (name, text) in WRAPPER {
            let path = folder.join(name);
            let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, text));
            written.map_err(Error::io("write", &path))?;
        }
        let (source, draft) = (folder.join(WRAPPER[0].0), folder.join(format!("draft{EXE_SUFFIX}")));
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        rustc.current_dir(root).arg(source).args(["--edition=2024", "--cap-lints=allow", "-o"]).arg(&draft);
        layout::output(tune_agent::threads::as_ordinary_child(&mut rustc))?;
        fs::rename(draft, &wrapper).map_err(Error::io("write", &wrapper))?;
    }
    Ok(wrapper)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
