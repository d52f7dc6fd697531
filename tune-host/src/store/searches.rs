//! Where `optimize` and `rank` leave what they found. The command line writes it, and a host hands it to the panel.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use tune_source::Digest;

use super::{Lock, micros};
use crate::files::{self, Stamp};
use crate::{Error, Workspace};

/// In the store: the name of the study that was last begun, a space, and when.
const LATEST: &str = "search";
/// In the store: the figures of the last `rank`.
const RANKS: &str = "ranks.json";

/// Two texts, which change when a search begins and when new ranks are stored.
#[derive(PartialEq, Eq, Serialize)]
pub(crate) struct Latest {
    pub search: Option<String>,
    ranks: Option<String>,
}

impl Latest {
    pub fn read(workspace: &Workspace) -> Self {
        Self {
            search: fs::read_to_string(workspace.store_folder().join(LATEST)).ok(),
            ranks: Stamp::of(&ranks_file(workspace)).map(|stamp| micros(stamp.modified).to_string()),
        }
    }

    pub fn study_file(&self, workspace: &Workspace) -> Option<PathBuf> {
        Some(study_file(workspace, self.search.as_ref()?.split(' ').next()?.parse().ok()?))
    }
}

pub(crate) fn ranks_file(workspace: &Workspace) -> PathBuf {
    workspace.store_folder().join(RANKS)
}

/// The folder of the studies.
pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.store_folder().join("searches")
}

/// The file of the study with this name.
pub fn study_file(workspace: &Workspace, name: Digest) -> PathBuf {
    folder(workspace).join(format!("{name}.jsonl"))
}

/// The file that a search keeps locked. On Windows, a lock on the study itself would keep readers out.
pub fn lock_file(study: &Path) -> PathBuf {
    study.with_extension("lock")
}

/// Whether a search is adding to a study.
pub fn is_running(study: &Path) -> bool {
    let lock = tune_agent::Unshared::open(|| File::open(lock_file(study)));
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

/// Has panels show the study with this name.
pub fn announce(workspace: &Workspace, name: Digest) -> Result<(), Error> {
    write(workspace, LATEST, &format!("{name} {}", micros(SystemTime::now())))
}

/// Has panels show these figures of `rank`, which are JSON.
pub fn save_ranks(workspace: &Workspace, ranks: &str) -> Result<(), Error> {
    write(workspace, RANKS, ranks)
}

fn write(workspace: &Workspace, name: &str, text: &str) -> Result<(), Error> {
    let folder = workspace.store_folder();
    let (_lock, path) = (Lock::take(&folder)?, folder.join(name));
    files::write(&path, text).map_err(Error::io("write", &path))
}
