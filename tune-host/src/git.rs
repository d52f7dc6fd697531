//! Tells a text that git put in a file from one that somebody typed.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// Whether the repository around `file` holds `text`, as it does after a checkout or a stash.
/// `None` where there is no repository, or no git.
pub(crate) fn holds(file: &Path, text: &str) -> Option<bool> {
    let git = || {
        let mut git = Command::new("git");
        git.current_dir(file.parent()?).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        tune_agent::threads::as_ordinary_child(&mut git);
        Some(git)
    };
    // The path makes git convert line ends as it would for that file.
    let mut hashing =
        git()?.args(["hash-object", "--stdin", "--path"]).arg(file.file_name()?).stdin(Stdio::piped()).spawn().ok()?;
    let written = hashing.stdin.take()?.write_all(text.as_bytes());
    let hash = String::from_utf8(hashing.wait_with_output().ok()?.stdout).ok().filter(|_| written.is_ok())?;
    match git()?.args(["cat-file", "-e", hash.trim()]).status().ok()?.code() {
        Some(0) => Some(true),
        Some(1) => Some(false),
        _ => None,
    }
}
