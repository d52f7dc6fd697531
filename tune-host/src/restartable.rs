//! What a host needs of whoever starts its program, so that it can offer a restart.

use std::collections::HashMap;
use std::time::SystemTime;

use serde::Serialize;
use tune_source::Id;

/// A program that can be built and started again: a process, or a page that is reloaded.
///
/// The host makes one call at a time, and holds no lock of the session meanwhile.
pub trait Restartable: Send {
    /// Whether something that its build reads has changed, apart from the Rust files that the host follows.
    fn is_outdated(&self) -> bool;

    /// Builds it while it runs. The error is what the compiler said.
    fn build(&self) -> Result<Build, String>;

    /// Ends it, and starts the latest build. It calls [`Host::report_start`](crate::Host::report_start) in between.
    fn restart(&self) -> Result<(), String>;
}

/// What went into a build.
#[derive(Clone, Debug)]
pub struct Build {
    /// A file that was saved later may not be in it.
    pub began: SystemTime,
    /// The pending edits that were compiled into it, in plain form.
    pub edits: HashMap<Id, String>,
    /// Whether it was made by `--auto`.
    pub is_auto: bool,
}

/// Why a program has failed.
#[derive(Clone, Debug, Serialize)]
pub struct Crash {
    /// How it ended, as in "exit status 101".
    pub ending: String,
    /// What it said when it panicked, if it did.
    pub panic: Option<String>,
    /// The end of its stderr, if that was overheard.
    pub printed: Option<String>,
}
