//! Watches folders, and turns the events of one save into one set of paths.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tune_source::Syntax;

/// A save is several events. They are taken together once there is a pause this long.
const QUIET: Duration = Duration::from_millis(4);
/// The longest that events are gathered, and that an empty or absent file is given to come back.
const PATIENCE: Duration = Duration::from_millis(60);

pub enum Wake {
    News,
    Paths(Vec<PathBuf>),
}

/// Waits for something to happen, and gives the paths that it happened to.
pub fn gather(wakes: &Receiver<Wake>, deadline: Instant, store: Option<&Path>) -> HashSet<PathBuf> {
    let mut paths = HashSet::new();
    let mut next = wakes.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
    let limit = Instant::now() + PATIENCE;
    let is_mid_save = |path: &PathBuf| {
        let is_data = Syntax::named_by(&path.to_string_lossy()).is_some();
        let is_source = is_data || path.extension().is_some_and(|extension| extension == "rs");
        is_source
            && store.is_none_or(|store| !path.starts_with(store))
            && !path.metadata().is_ok_and(|metadata| metadata.len() > 0)
    };
    while let Some(wake) = next {
        if let Wake::Paths(more) = wake {
            paths.extend(more);
        }
        let left = || limit.checked_duration_since(Instant::now());
        next = left().and_then(|_| wakes.recv_timeout(QUIET).ok());
        if next.is_none() && paths.iter().any(is_mid_save) {
            next = left().and_then(|left| wakes.recv_timeout(left).ok());
        }
    }
    paths
}

/// Folders are watched, not files, because a file's watch dies when an editor renames over it.
pub struct Folders {
    watcher: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
}

impl Folders {
    pub fn new(wake: Sender<Wake>) -> Self {
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Otherwise reading a file would report it again.
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                let _ = wake.send(Wake::Paths(event.map(|event| event.paths).unwrap_or_default()));
            }
        });
        Self { watcher: watcher.ok(), watched: HashSet::new() }
    }

    pub fn has(&self, folder: &Path) -> bool {
        self.watched.contains(folder)
    }

    /// Drops the watches of folders that were removed or replaced. Says whether any folder came or went.
    pub fn forget(&mut self, paths: &HashSet<PathBuf>) -> bool {
        let folders: Vec<&PathBuf> =
            paths.iter().filter(|path| self.watched.contains(*path) || path.is_dir()).collect();
        for gone in self.watched.extract_if(|watched| folders.iter().any(|folder| watched.starts_with(folder))) {
            let _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(&gone));
        }
        !folders.is_empty()
    }

    /// Says whether any folder is new.
    pub fn watch(&mut self, wanted: HashSet<PathBuf>) -> bool {
        let new: Vec<PathBuf> =
            wanted.into_iter().filter(|folder| !self.watched.contains(folder) && folder.is_dir()).collect();
        if let Some(watcher) = &mut self.watcher {
            for folder in &new {
                // A folder that cannot be watched is left to the poll.
                let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
        self.watched.extend(new.iter().cloned());
        !new.is_empty()
    }
}
