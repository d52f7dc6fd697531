//! What a host needs of whoever starts a program, so that it can offer a restart.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// A program that can be built and started again: a process, or a page that is reloaded.
///
/// The host makes one call at a time, and holds no lock of the session meanwhile.
pub trait Restartable: Send + Sync {
    /// What has become of the files that its latest build read.
    fn changes(&self) -> Result<Changes, String>;

    /// Builds it while it runs. The error is what the compiler said.
    fn build(&self) -> Result<Build, String>;

    /// Ends it, and starts the latest build.
    fn restart(&self) -> Result<(), String>;
}

/// A program that is offered for restarts.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Offer {
    /// What its processes name as their supervisor when they join.
    pub key: String,
    /// The name of its executable.
    pub name: String,
    /// Its latest build.
    pub build: Build,
    /// Set while it has failed.
    pub crash: Option<Crash>,
}

/// What went into a build.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Build {
    /// A file that was saved later may not be in it.
    pub began: SystemTime,
    /// When its product was written. A build that found nothing to do leaves that as it was.
    pub linked: SystemTime,
    /// The pending edits that were compiled into it, in plain form and by id.
    pub edits: HashMap<String, String>,
    /// Its Rust files with their links resolved, if cargo has told.
    pub sources: Option<HashSet<PathBuf>>,
    /// Whether it was made by `--auto`.
    pub is_auto: bool,
}

/// How the inputs of a build have changed since.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Changes {
    /// Rust files that only the compiler reads, so that a new live literal in one needs no build.
    pub sources: Vec<PathBuf>,
    /// Whether anything else has changed, or may have.
    pub has_others: bool,
}

/// Why a program has failed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Crash {
    /// How it ended, as in "exit status 101".
    pub ending: String,
    /// What it said when it panicked, if it did.
    pub panic: Option<String>,
    /// The end of its stderr, if that was overheard.
    pub printed: Option<String>,
}
