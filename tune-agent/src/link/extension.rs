//! What the runtime adds to the agent.

use std::io::{Read, Write};
use std::path::PathBuf;

use super::message::{Clues, Overlay, Reads, Supply, Up};
use crate::board::{Look, Reload};

/// Both directions of a link.
pub struct Stream {
    /// Ends when the other side has gone.
    pub reader: Box<dyn Read + Send>,
    /// Dropping it ends the link.
    pub writer: Box<dyn Write + Send>,
}

/// Where a program's host is.
pub enum Hosting {
    /// It has to be looked for.
    Unknown,
    /// In the workspace at this root, if anywhere.
    In(PathBuf),
    /// In the workspace at this root, where another process has one, is starting one, or had one a moment ago.
    Claimed(PathBuf),
    /// In this process.
    Here(Stream),
}

/// Hosting, data files and text, none of which the agent knows about.
///
/// All of these run on the agent's threads, or in a wasm module between the program's frames.
pub trait Extension: Sync {
    /// Starts a host if it can and none is running. `is_starting` means that the program is waiting for one.
    fn find_host(&self, clues: &Clues, is_starting: bool) -> Hosting;

    /// Lays edits over files. `is_whole` means that no other file has any.
    fn overlay(&self, _overlays: Vec<Overlay>, _is_whole: bool) -> Vec<Reload> {
        Vec::new()
    }

    /// Takes a new version of an embedded file.
    fn supply(&self, _supply: Supply) {}

    /// Has a file read again.
    fn look(&self, _file: u32) {}

    /// Reads again the files whose times have changed.
    fn reload_saved(&self) {}

    /// Why the types that read a file would refuse this text.
    fn vet(&self, _file: u32, _text: &str) -> Option<String> {
        None
    }

    /// Has the files take part in a look. Gives those, and the keys, that were read since the last.
    fn look_at_files(&self, _look: &mut Look) -> Reads {
        Reads::default()
    }

    /// What the host has yet to hear. A new host has heard nothing.
    fn news(&self, _is_new_host: bool) -> Vec<Up> {
        Vec::new()
    }
}
