//! The calls that start the agent if no read has, and those that land its changes.

use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tune_agent::message::{Call, Origin};
use tune_agent::{calls, link};

use super::extension::Runtime;
use super::files;
use crate::changes::Landed;
use crate::{Changes, Sample, loading};

/// The longest that a call which the program makes on purpose waits for the host.
pub const PATIENCE: Duration = Duration::from_secs(10);

#[cfg(not(target_family = "wasm"))]
extern "C" fn start_clock() {
    tune_agent::start_clock();
}

// The first read may come long after the program's start, and must not be taken for part of that.
tune_agent::before_main!(start_clock);

pub fn start(caller: &Location<'_>) {
    tune_agent::start(|| Origin::Caller { file: caller.file().to_owned() }, &Runtime);
}

static IS_OUTSIDE_CARGO: AtomicBool = AtomicBool::new(false);

pub fn start_outside_cargo(file: &Path) {
    let is_first = !IS_OUTSIDE_CARGO.swap(true, Relaxed);
    tune_agent::start(|| Origin::Data { file: file.display().to_string() }, &Runtime);
    if is_first && tune_agent::is_live() && link::host().is_none() {
        tune_agent::say(
            "there is no panel, since no project is around this program; make a folder `.tune` at its root",
        );
    }
}

pub fn address() -> Option<String> {
    link::host()?.address.clone()
}

#[inline]
pub fn frame() -> Changes {
    tune_agent::board::frame().map_or(Changes(None), changes)
}

#[cold]
#[expect(clippy::boxed_local, reason = "it keeps `frame` small")]
fn changes(landed: Box<tune_agent::board::Landed>) -> Changes {
    let files = landed.files.iter().map(|file| (file.name.clone(), file.path.clone())).collect();
    Changes(Some(Box::new(Landed { names: landed.names, files })))
}

pub fn sync() -> Changes {
    if tune_agent::forks::is_child() {
        return frame();
    }
    // The host must place a file's edits in its new text. The other files come after that, so that
    // this does not wait for it to scan them.
    let (edited, others): (Vec<_>, Vec<_>) = files::all().into_iter().partition(|watched| watched.file.has_edits());
    edited.iter().for_each(|watched| watched.reload());
    calls::call(Call::Sync, PATIENCE);
    others.iter().for_each(|watched| watched.reload());
    frame()
}

/// What `plot!` calls.
#[track_caller]
pub fn plot(name: &'static str, value: impl Sample) {
    static HAS_TRIED_TO_START: AtomicBool = AtomicBool::new(false);
    if tune_agent::plot::is_watched() {
        tune_agent::plot::push(name, value.height());
    } else if !HAS_TRIED_TO_START.load(Relaxed) {
        HAS_TRIED_TO_START.store(true, Relaxed);
        start(Location::caller());
    }
}

#[track_caller]
pub fn watch_file(name: &Path) {
    let caller = Location::caller();
    files::watch(name, files::Interest::Watched, || folders(caller));
}

/// Starts the agent, and gives the folders to look for files in. A debug build that is not started by
/// cargo still finds the files of the package that `caller` is in.
pub fn folders(caller: &Location<'_>) -> Vec<PathBuf> {
    start(caller);
    let root = link::host().map(|host| host.root.clone());
    if IS_OUTSIDE_CARGO.load(Relaxed) {
        // Build systems copy data files beside the program, where an edit would be lost at the next build.
        let others = loading::folders([]).into_iter().filter(|folder| Some(folder) != root.as_ref());
        return root.iter().cloned().chain(others).collect();
    }
    let source = root.as_ref().map(|root| root.join(caller.file()));
    let package = source.as_ref().and_then(|source| source.ancestors().find(|it| it.join("Cargo.toml").is_file()));
    loading::folders(package.map(Path::to_owned).into_iter().chain(root))
}
