//! `program/launch.json`: how a pack's program is started. Its paths are relative to the pack.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// The folder of a pack that holds the program, its libraries and these two files.
pub const PROGRAM_FOLDER: &str = "program";
/// The file of its values.
pub const VALUES_FILE: &str = "values.json";
const LAUNCH_FILE: &str = "launch.json";

/// Where the system looks for libraries.
pub const LIBRARY_VARIABLE: &str = match () {
    () if cfg!(windows) => "PATH",
    () if cfg!(target_os = "macos") => "DYLD_FALLBACK_LIBRARY_PATH",
    () => "LD_LIBRARY_PATH",
};

/// What `cargo run` would have done.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    /// [`Launch::FORMAT`], when it was written.
    pub format: u64,
    /// The same in all packs of one program, and in no other.
    pub series: String,
    /// The program's file name.
    pub executable: String,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// Its working folder.
    pub folder: String,
    /// The variables in which cargo names a folder, such as `CARGO_MANIFEST_DIR`.
    pub folders: BTreeMap<String, String>,
    /// All the files of the pack, which the next pack in its folder removes.
    pub files: Vec<String>,
}

impl Launch {
    /// The version of the file.
    pub const FORMAT: u64 = 1;

    /// That of the pack in `root`.
    pub fn read(root: &Path) -> Result<Self> {
        let path = Self::path(root);
        let read = || -> Result<Self> {
            let launch: Self = serde_json::from_slice(&fs::read(&path)?)?;
            ensure!(launch.format <= Self::FORMAT, "it is from a newer version of tune");
            Ok(launch)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Saves it in the pack in `root`.
    pub fn write(&self, root: &Path) -> Result<()> {
        let path = Self::path(root);
        fs::write(&path, serde_json::to_vec_pretty(self)?).with_context(|| format!("cannot write {}", path.display()))
    }

    fn path(root: &Path) -> PathBuf {
        root.join(PROGRAM_FOLDER).join(LAUNCH_FILE)
    }

    /// The program's name, which is that of its file without `.exe`.
    pub fn name(&self) -> &str {
        self.executable.strip_suffix(".exe").unwrap_or(&self.executable)
    }

    pub(super) fn command(&self, root: &Path) -> Result<Command> {
        let folder = |name: &str| -> Result<PathBuf> {
            let path: PathBuf = root.join(name).components().collect();
            // Some archives leave out a folder that is empty.
            fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
            Ok(path)
        };
        let own = root.join(PROGRAM_FOLDER);
        let mut command = Command::new(own.join(&self.executable));
        command.args(&self.arguments).args(env::args_os().skip(1)).current_dir(folder(&self.folder)?);
        for (variable, name) in &self.folders {
            command.env(variable, folder(name)?);
        }
        // Windows looks beside the program by itself.
        if cfg!(unix) {
            make_executable(&own.join(&self.executable));
            let others = env::var_os(LIBRARY_VARIABLE).filter(|list| !list.is_empty());
            let folders = [own].into_iter().chain(others.iter().flat_map(env::split_paths));
            // A folder with a colon in its name cannot be listed, and most programs have no library of their own.
            command.envs(env::join_paths(folders).map(|list| (LIBRARY_VARIABLE, list)));
        }
        Ok(command)
    }
}

/// An archive that was made on Windows has no permissions.
pub fn make_executable(file: &Path) {
    #[cfg(unix)]
    if file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o100 == 0) {
        let _ = fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755));
    }
    #[cfg(not(unix))]
    let _ = file;
}
