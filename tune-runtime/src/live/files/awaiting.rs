//! Files that no value follows, of which `frame()` only says that they changed.

use std::path::{Path, PathBuf};

use tune_agent::message::FileFormat;

use super::registry::{all, enter};
use super::source::Source;
use super::watched::{Interest, Watched};
use crate::loading;

/// Says whether the interest is new. A file that is not there yet is awaited in all the folders.
pub fn watch(name: &Path, interest: Interest, folders: impl FnOnce() -> Vec<PathBuf>) -> bool {
    if named(name).any(|watched| watched.has_interest(interest)) {
        return false;
    }
    let folders = folders();
    let awaited = |_| folders.iter().map(|folder| folder.join(name)).collect();
    for path in loading::find(name, &folders).map_or_else(awaited, |path| vec![path]) {
        let watched = enter(name, path, FileFormat::Other, Source::Disk);
        watched.reload();
        watched.set_interest(interest, true);
    }
    true
}

/// Has a `track` on this thread wait for the next change to a file that did not load.
#[cfg(feature = "data")]
pub fn track_repair(name: &Path) {
    use std::sync::Arc;
    use std::sync::atomic::Ordering::SeqCst;
    use tune_agent::tracking;

    for file in named(name).filter(|_| tracking::is_on()).map(|watched| watched.file.clone()) {
        let version = file.version.load(SeqCst);
        tracking::note_file(Arc::as_ptr(&file).addr(), move || file.version.load(SeqCst) != version);
    }
}

/// A file that has loaded reports its own changes.
#[cfg(feature = "data")]
pub fn end_repair(name: &Path) {
    named(name).for_each(|watched| watched.set_interest(Interest::Repair, false));
}

fn named(name: &Path) -> impl Iterator<Item = std::sync::Arc<Watched>> {
    all()
        .into_iter()
        .filter(move |watched| watched.file.format == FileFormat::Other && watched.file.id.name.as_os_str() == name)
}
