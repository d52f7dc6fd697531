//! What tune says to the developer.

use std::io::Write;
use std::sync::{Arc, Mutex};

use super::starting;
use crate::{IS_WASM, lock};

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
    if handler.is_some() && !IS_WASM && !starting::has_ended() {
        // It may need a lock whose holder is waiting for the start.
        starting::hurry();
    }
    match handler {
        Some(handler) => handler(&line),
        None => print(line + "\n"),
    }
}

/// The thread that holds stderr's lock may be waiting for a first read, and so for this message.
#[cfg(not(target_family = "wasm"))]
pub(super) fn print(line: String) {
    #[cfg(windows)]
    if print_to_console(&line) {
        return;
    }
    #[cfg(unix)]
    let own = std::os::fd::AsFd::as_fd(&std::io::stderr()).try_clone_to_owned();
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&std::io::stderr()).try_clone_to_owned();
    let _ = own.and_then(|own| std::fs::File::from(own).write_all(line.as_bytes()));
}

/// A console would read bytes in its own code page, and garble every letter beyond ASCII. Fails if stderr is no console.
#[cfg(windows)]
#[expect(unsafe_code)]
fn print_to_console(line: &str) -> bool {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn WriteConsoleW(console: RawHandle, text: *const u16, length: u32, written: *mut u32, zero: usize) -> i32;
    }
    let text: Vec<u16> = line.encode_utf16().collect();
    // SAFETY: the call checks the handle, reads no more than the length of `text`, and writes one number.
    unsafe { WriteConsoleW(std::io::stderr().as_raw_handle(), text.as_ptr(), text.len() as u32, &mut 0, 0) != 0 }
}

/// The lines that the page's script has yet to put in the console.
#[cfg(target_family = "wasm")]
pub(crate) static UNPRINTED: Mutex<String> = Mutex::new(String::new());

#[cfg(target_family = "wasm")]
pub(super) fn print(line: String) {
    // A page without the script never takes them.
    const MAX_BYTES: usize = 64 * 1024;
    if !cfg!(target_os = "unknown") {
        let _ = std::io::stderr().write_all(line.as_bytes());
    } else if lock(&UNPRINTED).len() < MAX_BYTES {
        lock(&UNPRINTED).push_str(&line);
    }
}
