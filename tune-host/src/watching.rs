//! Watches folders, and turns the events of one save into one set of paths.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, PipeReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tune_agent::{Unshared, lock};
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

/// Whether one watch must serve a whole tree of folders. Windows lets nobody rename a folder that has a watched one
/// inside it. macOS takes at most 4,096 watches, and starts all of them again for each new one.
const WATCHES_TREES: bool = cfg!(any(windows, target_os = "macos"));

/// Folders are watched, not files, because a file's watch dies when an editor renames over it.
pub struct Folders {
    watcher: Guarded,
    watches_trees: bool,
    /// Never locked during a call of the watcher, which may wait for the thread that delivers events.
    watched: Arc<Mutex<Watched>>,
}

/// Each call of a watcher writes to a descriptor that we cannot see. If the program has closed the pipe that was
/// opened with it, that number may stand for a file of the program's too.
struct Guarded(Option<(RecommendedWatcher, Unshared<PipeReader>)>);

impl Guarded {
    fn get(&mut self) -> Option<&mut RecommendedWatcher> {
        std::mem::forget(self.0.take_if(|(_, pipe)| pipe.still_ours().is_err()));
        self.0.as_mut().map(|(watcher, _)| watcher)
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        self.get();
    }
}

/// Each folder's own watch. It has none if that of a folder above serves it.
type Watched = HashMap<PathBuf, Option<RecursiveMode>>;

impl Folders {
    pub fn new(wake: Sender<Wake>) -> Self {
        let watched: Arc<Mutex<Watched>> = Arc::default();
        let folders = watched.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Otherwise reading a file would report it again.
            if event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                return;
            }
            let paths = event.map(|event| event.paths).unwrap_or_default();
            // A tree can hold folders that nobody asked for, such as a build's.
            let is_wanted = |path: &PathBuf| path.ancestors().take(2).any(|it| lock(&folders).contains_key(it));
            if paths.is_empty() || paths.iter().any(is_wanted) {
                let _ = wake.send(Wake::Paths(paths));
            }
        });
        let pipe = Unshared::open(|| io::pipe().map(|(reader, _)| reader));
        Self { watcher: Guarded(watcher.ok().zip(pipe.ok())), watches_trees: WATCHES_TREES, watched }
    }

    pub fn has(&self, folder: &Path) -> bool {
        lock(&self.watched).contains_key(folder)
    }

    /// Drops the watches of folders that were removed or replaced. Says whether any folder came or went.
    pub fn forget(&mut self, paths: &HashSet<PathBuf>) -> bool {
        let folders: Vec<&PathBuf> = paths.iter().filter(|path| self.has(path) || path.is_dir()).collect();
        let gone: Watched =
            lock(&self.watched).extract_if(|watched, _| folders.iter().any(|it| watched.starts_with(it))).collect();
        for (folder, _) in gone.iter().filter(|(_, watch)| watch.is_some()) {
            let _ = self.watcher.get().map(|watcher| watcher.unwatch(folder));
        }
        !folders.is_empty()
    }

    /// Says whether any folder is new.
    pub fn watch(&mut self, wanted: HashSet<PathBuf>) -> bool {
        let new: BTreeSet<PathBuf> = wanted.into_iter().filter(|folder| !self.has(folder) && folder.is_dir()).collect();
        for folder in &new {
            let watch = self.watch_for(folder);
            lock(&self.watched).insert(folder.clone(), watch);
            if let Some((watcher, mode)) = self.watcher.get().zip(watch) {
                // A folder that cannot be watched is left to the poll.
                let _ = watcher.watch(folder, mode);
            }
        }
        !new.is_empty()
    }

    /// The trees start below the outermost folders, since a workspace's root holds `target`.
    fn watch_for(&self, folder: &Path) -> Option<RecursiveMode> {
        match folder.parent().and_then(|parent| lock(&self.watched).get(parent).copied()) {
            Some(Some(RecursiveMode::NonRecursive)) if self.watches_trees => Some(RecursiveMode::Recursive),
            Some(_) if self.watches_trees => None,
            _ => Some(RecursiveMode::NonRecursive),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn one_watch_reports_the_wanted_folders_of_a_tree() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (wake, wakes) = std::sync::mpsc::channel();
        let mut folders = Folders { watches_trees: true, ..Folders::new(wake) };
        for name in ["", "src", "src/enemies", "src/enemies/bosses"] {
            fs::create_dir_all(root.join(name)).unwrap();
            folders.watch([root.join(name)].into());
        }
        assert_eq!(lock(&folders.watched).values().flatten().count(), 2);

        fs::create_dir(root.join("src/target")).unwrap();
        let [unwanted, wanted] = ["src/target/a.rs", "src/enemies/bosses/a.rs"].map(|name| root.join(name));
        let (mut heard, began) = (HashSet::new(), Instant::now());
        // A new folder joins its tree's watch a moment after it is made.
        while !heard.contains(&wanted) && began.elapsed() < Duration::from_secs(30) {
            [&unwanted, &wanted].into_iter().for_each(|file| fs::write(file, "1").unwrap());
            heard.extend(gather(&wakes, Instant::now() + PATIENCE, None));
        }
        assert!(heard.contains(&wanted) && !heard.contains(&unwanted), "{heard:?}");
    }
}
