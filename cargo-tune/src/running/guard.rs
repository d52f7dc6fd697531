//! Ends the program if `cargo tune run` is killed, which no code of that process can see to.
//!
//! A second process waits on a pipe, which the system closes however the first ends. Windows has job objects for this.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use tune_agent::panics::PANIC_FILE;

use super::process::{GRACE, KILL_PATIENCE, wait_until};
use crate::family::Family;

/// Our first argument as a guard.
const WORD: &str = "--guard-program";

/// The second process. Dropping this dismisses it, and leaves what a program that ended by itself has started.
pub struct Guard(Child);

impl Guard {
    /// `panic_file` marks the program and its descendants. Its folder is removed with them.
    pub fn start(panic_file: &Path) -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(WORD).arg(panic_file).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // Ctrl-C, and whatever else is sent to our whole group, must not reach it.
        command.process_group(0).spawn().map(Self)
    }

    /// Names the program's process, which a runner may have started without the mark.
    pub fn watch(&self, head: Option<u32>) {
        if let Some(mut pipe) = self.0.stdin.as_ref() {
            let line = head.map_or("\n".to_owned(), |id| format!("{id}\n"));
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}

/// Acts as the guard, if that is what `words`, the command line, asks for. Says whether it was.
pub fn keep_watch(words: &[OsString]) -> bool {
    let [_, word, panic_file] = words else { return false };
    if word != WORD {
        return false;
    }
    let head = io::stdin().lines().map_while(Result::ok).last().and_then(|line| line.parse().ok());
    let mut family = Family::marked((PANIC_FILE, panic_file));
    if family.ask_to_end(head) {
        wait_until(GRACE, || family.has_ended());
    }
    wait_until(KILL_PATIENCE, || !family.kill());
    let _ = fs::remove_file(panic_file);
    let _ = Path::new(panic_file).parent().map(fs::remove_dir);
    true
}
