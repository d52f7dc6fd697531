//! Files that were saved while they were being compiled.
//!
//! The macros cannot tell which of such a file's literals is which, so its sites get no slots. They
//! only start the panel, and say why they are not live.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use tune_source::Location;

use super::{liveness, lock, messages, startup};

/// Their real paths, in the order in which the program came upon them.
static FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// What a macro leaves in such a file.
pub struct Outdated {
    location: &'static str,
    was_reached: AtomicBool,
}

impl Outdated {
    /// `location` is the text of the file's [`Location`].
    pub const fn new(location: &'static str) -> Self {
        Self { location, was_reached: AtomicBool::new(false) }
    }

    /// Gives back the compiled value.
    pub fn pass<T>(&self, value: T) -> T {
        if !self.was_reached.swap(true, Relaxed) && liveness::is_live() {
            report(self.location);
        }
        value
    }
}

fn report(location: &str) {
    let Some(location) = Location::parse(location) else { return };
    let Some(engine) = startup::start_for_outdated(location) else { return };
    let real = match location.root.and_then(|root| location.file.strip_prefix(root).ok()) {
        Some(relative) => engine.workspace.root().join(relative),
        None => location.file.to_owned(),
    };
    let name = engine.workspace.name_of(&real);
    let mut files = lock(&FILES);
    if files.contains(&real) {
        return;
    }
    files.push(real);
    drop(files);
    messages::say(&format!(
        "{name} was saved while it was being compiled, so its values are not live; build again to tune them"
    ));
    engine.wake();
}

pub fn files() -> Vec<PathBuf> {
    lock(&FILES).clone()
}
