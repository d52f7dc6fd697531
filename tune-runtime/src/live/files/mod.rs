//! The files that the program has loaded or asked to have watched.
//!
//! They are reloaded on a [`thread`] of their own, so a reload does not wait for the session's
//! scans, and `sync()` works where there is no session. The session only lays pending edits over
//! a file's text, and hears what the program's types made of it.

mod handle;
mod ignored;
mod overlay;
mod reloads;
mod thread;
mod watched;

use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

#[cfg(feature = "data")]
pub use handle::Handle;
pub use overlay::{Edit, Overlay, has_edits, set_overlays};
pub use reloads::{Reload, Reloads};
use tune_source::Format;
pub use watched::{Reading, Watched};

use super::{lock, startup};
use crate::loading;

static FILES: Mutex<Vec<Arc<Watched>>> = Mutex::new(Vec::new());
/// The files that the session has yet to hear about.
static NEWS: Mutex<Vec<Arc<Watched>>> = Mutex::new(Vec::new());
/// Set whenever a new version of a file is read for the first time.
static WAS_READ: AtomicBool = AtomicBool::new(false);

pub fn all() -> Vec<Arc<Watched>> {
    lock(&FILES).clone()
}

pub fn take_news() -> Vec<Arc<Watched>> {
    std::mem::take(&mut lock(&NEWS))
}

pub fn take_was_read() -> bool {
    WAS_READ.swap(false, SeqCst)
}

/// Has the session look at a file again.
pub fn announce(file: &Arc<Watched>) {
    let mut news = lock(&NEWS);
    if !news.iter().any(|known| Arc::ptr_eq(known, file)) {
        news.push(file.clone());
        drop(news);
        startup::engine().inspect(|engine| engine.wake());
    }
}

#[track_caller]
pub fn watch_file(name: &Path) {
    if lock(&FILES).iter().any(|file| file.format.is_none() && file.name.as_os_str() == name.as_os_str()) {
        return;
    }
    let folders = folders(Location::caller());
    // A file that is not there yet is awaited where its folder is.
    let mut paths = folders.iter().map(|folder| folder.join(name));
    let awaited = paths.clone().find(|path| path.parent().is_some_and(Path::is_dir)).or_else(|| paths.next());
    if let Some(path) = loading::find(name, &folders).ok().or(awaited) {
        enter(name, path, None).reload();
        thread::wake();
    }
}

/// Starts the panel, and gives the folders to look in. A debug build that is not started by cargo
/// still finds the files of the package that `caller` is in.
fn folders(caller: &Location<'_>) -> Vec<PathBuf> {
    startup::start(caller);
    let root = startup::engine().map(|engine| engine.workspace.root());
    let source = root.map(|root| root.join(caller.file()));
    let package = source.as_ref().and_then(|source| source.ancestors().find(|it| it.join("Cargo.toml").is_file()));
    loading::folders(package.into_iter().chain(root).map(Path::to_owned))
}

fn enter(name: &Path, path: PathBuf, format: Option<Format>) -> Arc<Watched> {
    let mut files = lock(&FILES);
    let is_same = |file: &&Arc<Watched>| file.format == format && file.name.as_os_str() == name && file.path == path;
    files.iter().find(is_same).cloned().unwrap_or_else(|| {
        let file = Arc::new(Watched::new(name.to_owned(), path, format));
        files.push(file.clone());
        file
    })
}
