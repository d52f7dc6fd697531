//! All the program's files, and the thread that reloads them.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use tune_agent::message::{FileFormat, Overlay, Supply, Up};
use tune_agent::{FileName, IS_WASM, Reload, calls, forks, is_live, lock, say, threads};

use super::file::File;
use super::overlay::{overlay_of, set_overlays};
use super::source::{Source, keep_supply};
use super::watched::Watched;

/// Stamps are compared too, since a network mount may send the host no events, and there may be no host.
const POLL: Duration = Duration::from_millis(500);
const POLL_WITHOUT_HOST: Duration = Duration::from_millis(100);

/// By their numbers.
static FILES: Mutex<Vec<Arc<Watched>>> = Mutex::new(Vec::new());
/// Takes the numbers of the files to look at. `None` if the thread could not start.
static THREAD: LazyLock<Option<Sender<u32>>> = LazyLock::new(|| {
    let (sender, numbers) = mpsc::channel();
    threads::spawn("tune-files", move || forks::hold_off(|| run(&numbers))).ok().map(|_| sender)
});

pub fn all() -> Vec<Arc<Watched>> {
    lock(&FILES).clone()
}

pub fn numbered(number: u32) -> Option<Arc<Watched>> {
    lock(&FILES).get(number as usize).cloned()
}

pub fn enter(name: &Path, path: PathBuf, format: FileFormat, source: Source) -> Arc<Watched> {
    if !IS_WASM && source == Source::Disk && is_live() && THREAD.is_none() {
        say("files will reload only at `sync()`: cannot start a thread");
    }
    let mut files = lock(&FILES);
    let is_same = |watched: &&Arc<Watched>| {
        let file = &watched.file;
        (file.format, file.source) == (format, source) && file.id.name.as_os_str() == name && file.id.path == path
    };
    if let Some(known) = files.iter().find(is_same) {
        return known.clone();
    }
    let file = File::new(files.len() as u32, FileName { name: name.to_owned(), path }, format, source);
    let watched = Arc::new(Watched::new(file));
    files.push(watched.clone());
    watched
}

pub fn supply(supply: Supply) {
    let mut files = all();
    files.retain(|watched| watched.file.source.embedded().is_some_and(|embedded| embedded.name == supply.name));
    keep_supply(supply);
    files.iter().for_each(|watched| watched.reload());
}

pub fn look_soon(number: u32) {
    let _ = THREAD.as_ref().map(|thread| thread.send(number));
}

pub fn reload_saved() {
    all().iter().filter(|watched| watched.has_new_stamp()).for_each(|watched| watched.reload());
}

fn run(numbers: &Receiver<u32>) {
    let mut next_poll = Instant::now() + POLL_WITHOUT_HOST;
    loop {
        let number = forks::allow(|| numbers.recv_timeout(next_poll.saturating_duration_since(Instant::now())));
        if let Some(watched) = number.ok().and_then(numbered) {
            watched.reload();
        }
        if Instant::now() >= next_poll {
            reload_saved();
            next_poll = Instant::now() + if calls::is_linked() { POLL } else { POLL_WITHOUT_HOST };
        }
    }
}

/// Takes in a host's edits. Gives the new versions of the files concerned, which land with its other changes.
pub fn overlay(mut overlays: Vec<Overlay>, is_whole: bool) -> Vec<Reload> {
    let names: Vec<(PathBuf, Vec<String>)> =
        overlays.iter_mut().map(|overlay| (overlay.path.clone().into(), std::mem::take(&mut overlay.names))).collect();
    for new in overlays.iter().filter(|overlay| !overlay.applied.is_empty()) {
        let real = Path::new(&new.path);
        let Some(old) = overlay_of(real) else { continue };
        all()
            .iter()
            .filter(|watched| watched.file.real() == real)
            .for_each(|watched| watched.note_applied(&old, &new.applied));
    }
    set_overlays(overlays, is_whole);
    let reload = |watched: &Arc<Watched>| {
        let real = watched.file.real();
        let own = names.iter().find(|(path, _)| *path == real).map(|(_, names)| names.clone());
        let names = own.or_else(|| is_whole.then(Vec::new))?;
        Some(Reload { names, ..watched.look_for_host(is_whole)? })
    };
    all().iter().filter_map(reload).collect()
}

pub fn news(is_new_host: bool) -> Vec<Up> {
    let report = |file: &File| Some(Up::File { number: file.number, report: file.report(is_new_host)? });
    let files = all();
    let requests = files.iter().filter_map(|watched| watched.file.request(is_new_host));
    requests.chain(files.iter().filter_map(|watched| report(&watched.file))).collect()
}

/// The numbers of the files whose values were taken since the last look.
pub fn take_look(look: &mut tune_agent::board::Look) -> Vec<u32> {
    all().iter().filter(|watched| watched.file.pulse.look(look)).map(|watched| watched.file.number).collect()
}
