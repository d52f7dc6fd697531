//! Finding and reading a file, in every kind of build.

mod error;
mod input;
#[cfg_attr(not(feature = "data"), expect(dead_code, reason = "no type reads a file"))]
mod trace;

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use error::LoadError;
#[cfg(feature = "data")]
pub use input::Build;
pub use input::Input;
#[cfg(live)]
pub use trace::Followed;
pub use trace::{Asked, Trace};
#[cfg(feature = "data")]
pub use trace::{Visit, Way};
use tune_source::Syntax;
pub use tune_source::data::Rejection;
use tune_source::data::{self, Fault};

/// The format that a file is read in.
pub fn syntax_of(name: &Path) -> Syntax {
    Syntax::of(&name.to_string_lossy())
}

/// Reads the file at `path`. `name` is for errors.
pub fn read(name: &Path, path: &Path) -> Result<String, LoadError> {
    let failed = |cause: std::io::Error| LoadError::of(name, format!("cannot read it: {cause}"));
    let file = File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    if length > data::MAX_BYTES as u64 {
        return Err(LoadError::of(name, data::TOO_LARGE.to_owned()));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(data::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    String::from_utf8(bytes).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        let fault = Fault { offset, reason: "this is not UTF-8; save the file with that encoding".to_owned() };
        LoadError::at(name, &String::from_utf8_lossy(&error.as_bytes()[..offset]), fault, String::new())
    })
}

/// The folders in which a relative path is looked for, in order. `more` come last.
pub fn folders(more: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    // A lock file marks the workspace's root, unless cargo is set to keep it elsewhere. A nearer one may be left over.
    let is_root = |folder: &&Path| {
        let is_workspace =
            || std::fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|it| it.contains("[workspace"));
        folder.join("Cargo.lock").is_file() || is_workspace()
    };
    let above = package.iter().flat_map(|package| package.ancestors());
    let workspaces: Vec<PathBuf> = above.filter(is_root).map(Path::to_owned).collect();
    let program = env::current_exe().ok().and_then(|program| program.parent().map(Path::to_owned));
    let mut folders = Vec::new();
    for folder in package.into_iter().chain(workspaces).chain(program).chain(env::current_dir().ok()).chain(more) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

/// The absolute path of the file that `name` means.
pub fn find(name: &Path, folders: &[PathBuf]) -> Result<PathBuf, LoadError> {
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Err(LoadError::of(name, "a web page has no files; put its path in `embed!`".to_owned()));
    }
    if name.is_absolute() {
        return Ok(name.to_owned());
    }
    folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file()).ok_or_else(|| {
        let folders: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
        LoadError::of(name, format!("there is no such file in any of these folders: {}", folders.join(", ")))
    })
}
