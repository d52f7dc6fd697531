//! What tune says to the developer.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex};

use crate::sync::lock;

type Handler = Arc<dyn Fn(&str) + Send + Sync>;

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

/// Sends later messages to `handler` in place of stderr.
pub fn on_message(handler: impl Fn(&str) + Send + Sync + 'static) {
    *lock(&HANDLER) = Some(Arc::new(handler));
}

/// Says one line, which must be safe to print. The handler may read live values, so no lock may be held.
pub fn say(message: &str) {
    let line = format!("tune: {message}");
    let handler = lock(&HANDLER).clone();
    match handler {
        Some(handler) => handler(&line),
        None => drop(unlocked_stderr().and_then(|mut stderr| stderr.write_all(format!("{line}\n").as_bytes()))),
    }
}

/// The thread that holds stderr's lock may be waiting for a first read, and so for this message.
fn unlocked_stderr() -> std::io::Result<File> {
    #[cfg(unix)]
    let own = std::os::fd::AsFd::as_fd(&std::io::stderr()).try_clone_to_owned();
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&std::io::stderr()).try_clone_to_owned();
    own.map(File::from)
}
