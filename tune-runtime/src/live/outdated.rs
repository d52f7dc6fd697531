//! Files that were saved while they were being compiled.
//!
//! The macros cannot tell which of such a file's literals is which, so its sites get no slots. They
//! only start the panel, and say why they are not live.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use tune_agent::message::Origin;
use tune_agent::{calls, is_live, lock, say};
use tune_source::{Location, printable};

use super::extension::{OUTDATED, Runtime};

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
        if !self.was_reached.swap(true, Relaxed) && is_live() {
            report(self.location);
        }
        value
    }
}

fn report(location: &'static str) {
    let Some(Location { root, file }) = Location::parse(location) else { return };
    tune_agent::start(|| Origin::File { location: location.to_owned() }, &Runtime);
    let mut outdated = lock(&OUTDATED);
    if outdated.0.contains(&location) {
        return;
    }
    outdated.0.push(location);
    drop(outdated);
    calls::wake();
    let name = root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(file).display();
    say(&printable(&format!(
        "{name} was saved while it was being compiled, so its values are not live; build again to tune them"
    )));
}
