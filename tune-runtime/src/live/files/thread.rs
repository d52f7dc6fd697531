//! The thread that reloads files as they are saved.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::Watched;
use crate::live::watching::{Folders, Wake, gather};
use crate::live::{liveness, messages, threads};

/// Where no events come, as on a network mount, stamps are compared this often.
const POLL: Duration = Duration::from_millis(500);

/// Starts the thread if it may run, and has it look for new files.
pub fn wake() {
    static THREAD: LazyLock<Option<Sender<Wake>>> = LazyLock::new(|| {
        let (wake, wakes) = mpsc::channel();
        let events = wake.clone();
        threads::spawn("tune-files", Box::new(move || run(Folders::new(events), &wakes))).ok().map(|()| wake)
    });
    if liveness::is_live() && THREAD.as_ref().is_none_or(|wake| wake.send(Wake::Arrival).is_err()) {
        messages::say("files will reload only at `sync()`: cannot start a thread");
    }
}

fn run(mut folders: Folders, wakes: &Receiver<Wake>) {
    let mut files = Vec::new();
    let mut next_poll = Instant::now();
    loop {
        let paths = gather(wakes, next_poll, None);
        let is_due = folders.forget(&paths) || Instant::now() >= next_poll;
        let mut fresh = HashSet::new();
        let all = super::all();
        if is_due || all.len() != files.len() {
            files = all.into_iter().map(|file| (spots(&file), file)).collect();
            let wanted = files.iter().flat_map(|(spots, _)| spots).filter_map(|spot| spot.parent().map(Path::to_owned));
            fresh = wanted.filter(|folder| !folders.has(folder) && folder.is_dir()).collect();
            folders.watch(fresh.clone());
            next_poll = Instant::now() + POLL;
        }
        // What was saved before its folder was watched sent no event.
        let is_hit = |spot: &PathBuf| paths.contains(spot) || spot.parent().is_some_and(|it| fresh.contains(it));
        for (spots, file) in &files {
            if spots.iter().any(is_hit) || (is_due && file.has_new_stamp()) {
                file.reload();
            }
        }
    }
}

/// The paths that events name: the file's own, and that of what it links to.
fn spots(file: &Watched) -> [PathBuf; 2] {
    let own = file.path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(file.path.file_name()?)));
    [own.unwrap_or_else(|| file.path.clone()), file.real()]
}
