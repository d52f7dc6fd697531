//! Ends a family if the command that started it is killed, which no code of that process can see to.
//!
//! A second process waits on a pipe, which the system closes however the first ends. Windows has job objects for this.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use tune_agent::panics::PANIC_FILE;

use super::Family;
use crate::child;

/// Our first argument as a guard.
const WORD: &str = "--guard-family";

/// The second process. Dropping this dismisses it, and leaves what a program that ended by itself has started.
pub struct Guard(Child);

impl Guard {
    /// `mark` is the family's. If it names a panic file, that file's folder is removed with them.
    pub fn start(mark: Option<(&str, &OsStr)>) -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(WORD).args(mark.into_iter().flat_map(|(name, value)| [name.as_ref(), value]));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // Ctrl-C, and whatever else is sent to our whole group, must not reach it.
        command.process_group(0).spawn().map(Self)
    }

    /// Names the family's head, which a runner may have started without the mark.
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
    let mark = match words {
        [_, word] if word == WORD => None,
        [_, word, name, value] if word == WORD => name.to_str().map(|name| (name, value.as_os_str())),
        _ => return false,
    };
    let head = io::stdin().lines().map_while(Result::ok).last().and_then(|line| line.parse().ok());
    child::end(&mut Family::of_another(mark), head);
    if let Some((PANIC_FILE, panic_file)) = mark {
        let _ = fs::remove_file(panic_file);
        let _ = Path::new(panic_file).parent().map(fs::remove_dir);
    }
    true
}
