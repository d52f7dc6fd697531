//! Asks git what it has done to a file.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// Whether the repository around `file` holds `text`, as it does after a checkout or a stash.
/// `None` where there is no repository, or no git.
pub(crate) fn holds(file: &Path, text: &str) -> Option<bool> {
    let git = || beside(file);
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

/// Whether a merge, a rebase or the like has left a conflict in `file` that was not marked as resolved.
pub(crate) fn is_unmerged(file: &Path) -> bool {
    let listing = || {
        let words = ["--literal-pathspecs", "ls-files", "--unmerged", "--"];
        beside(file)?.args(words).arg(file.file_name()?).output().ok()
    };
    listing().is_some_and(|listing| !listing.stdout.is_empty())
}

fn beside(file: &Path) -> Option<Command> {
    let mut git = Command::new("git");
    git.current_dir(file.parent()?).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    tune_agent::threads::as_ordinary_child(&mut git);
    Some(git)
}
