//! Notices when one of a program's files is saved.
//!
//! This has a thread of its own, so that no scan of the source delays a reload.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tune_agent::{lock, threads};

use crate::watching::{Folders, Wake, gather};

/// How often a folder that was missing is looked for.
const RETRY: Duration = Duration::from_secs(1);

/// By a file's number, the paths that events name: its own, and that of what it links to.
type Paths = Mutex<BTreeMap<u32, [PathBuf; 2]>>;

/// The watching ends when this is dropped.
pub struct FileWatch {
    /// Takes the number of a file that may have changed.
    on_save: Arc<dyn Fn(u32) + Send + Sync>,
    paths: Arc<Paths>,
    /// `None` until the first file.
    wake: Option<Sender<Wake>>,
}

impl FileWatch {
    pub fn new(on_save: impl Fn(u32) + Send + Sync + 'static) -> Self {
        Self { on_save: Arc::new(on_save), paths: Arc::default(), wake: None }
    }

    pub fn watch(&mut self, number: u32, path: &Path, real: &Path) {
        let own = path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(path.file_name()?)));
        let paths = [own.unwrap_or_else(|| path.to_owned()), real.to_owned()];
        if lock(&self.paths).insert(number, paths.clone()) == Some(paths) {
            return;
        }
        let wake = self.wake.get_or_insert_with(|| {
            let (wake, wakes) = mpsc::channel();
            let (on_save, paths, events) = (self.on_save.clone(), Arc::downgrade(&self.paths), wake.clone());
            // With no thread, the program still notices saves by their times.
            let _ = threads::spawn("tune-files", move || run(&*on_save, &paths, Folders::new(events), &wakes));
            wake
        });
        let _ = wake.send(Wake::News);
    }
}

fn run(on_save: &dyn Fn(u32), paths: &Weak<Paths>, mut folders: Folders, wakes: &Receiver<Wake>) {
    let mut known = HashSet::new();
    loop {
        let changed = gather(wakes, Instant::now() + RETRY, None);
        let Some(files) = paths.upgrade().map(|paths| lock(&paths).clone()) else { return };
        folders.forget(&changed);
        let parents = files.values().flatten().filter_map(|path| path.parent());
        let fresh: HashSet<PathBuf> =
            parents.filter(|it| !folders.has(it) && it.is_dir()).map(Path::to_owned).collect();
        folders.watch(fresh.clone());
        // What was saved before it was watched sent no event.
        let is_hit = |path: &PathBuf| changed.contains(path) || path.parent().is_some_and(|it| fresh.contains(it));
        for (&file, paths) in &files {
            if known.insert(file) || paths.iter().any(is_hit) {
                on_save(file);
            }
        }
    }
}
