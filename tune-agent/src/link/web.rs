//! The agent in a wasm module, which has no threads, sockets or clock.
//!
//! The page's script, `cargo-tune/src/web/tune.js`, has the link, and calls these functions between the
//! program's frames. The module imports nothing, so it also runs in a page that lacks the script.

use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::extension::Extension;
use super::message::Origin;
use super::receiver::{self, Ending};
use super::sender::Sender;
use super::{calls, wire};
use crate::lock;
use crate::process::say::UNPRINTED;
use crate::process::{clock, program, starting};

/// What the script has brought from the host: whole messages.
static RECEIVED: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static TO_SEND: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// The bytes that the script is reading.
static SHOWN: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// With the time of its next step.
static SENDER: Mutex<(Sender, Duration)> = Mutex::new((Sender::new(), Duration::ZERO));

struct ToScript;

impl Write for ToScript {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        lock(&TO_SEND).extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Starts a link. `page` tells this page from others, as a process's id would.
pub fn open(page: u32) {
    starting::HAS_SCRIPT.store(true, Relaxed);
    lock(&TO_SEND).clear();
    let mut hello = program::hello(Origin::Root { root: String::new() }, page, false);
    hello.was_sent = true;
    calls::set_host(Some((Box::new(ToScript), hello)));
}

/// Ends the link. The program keeps its values.
pub fn close() {
    receiver::hang_up();
}

/// Gives the address at which the script is to put this many bytes for [`receive`].
pub fn reserve(length: usize) -> *mut u8 {
    let mut received = lock(&RECEIVED);
    received.resize(length, 0);
    received.as_mut_ptr()
}

/// Does what the host says. Says whether that ended the greeting, so that the program may start.
pub fn receive(extension: &dyn Extension) -> bool {
    let received = std::mem::take(&mut *lock(&RECEIVED));
    let (mut rest, mut ending) = (&received[..], Ending::Lost);
    while let Ok(message) = wire::receive(&mut rest) {
        ending = receiver::obey(message, extension).unwrap_or(ending);
    }
    ending != Ending::Lost
}

/// Shows what the host has yet to hear at this time, and gives its length.
pub fn take_news(milliseconds: f64, extension: &dyn Extension) -> usize {
    clock::set(milliseconds);
    let (sender, due) = &mut *lock(&SENDER);
    let now = clock::now();
    if calls::WAS_WOKEN.swap(false, Relaxed) || now >= *due {
        *due = now + sender.step(now, extension);
    }
    show(std::mem::take(&mut *lock(&TO_SEND)))
}

/// Shows the lines that are for the browser's console, and gives their length.
pub fn take_lines() -> usize {
    show(std::mem::take(&mut *lock(&UNPRINTED)).into_bytes())
}

/// Shows the name of the protocol, and gives its length.
pub fn protocol() -> usize {
    show(wire::PROTOCOL.into())
}

/// The address of the bytes that were shown last.
pub fn shown() -> *const u8 {
    lock(&SHOWN).as_ptr()
}

fn show(bytes: Vec<u8>) -> usize {
    let mut shown = lock(&SHOWN);
    *shown = bytes;
    shown.len()
}

/// Exports this module's functions. A program built with `--auto` can hold two agents, so each has a prefix.
#[macro_export]
macro_rules! export_to_script {
    ($prefix:literal, $extension:expr) => {
        $crate::export_to_script! {
            $prefix:
            fn open(page: u32) -> ();
            fn close() -> ();
            fn reserve(length: usize) -> *mut u8;
            fn receive() -> bool, $extension;
            fn take_news(milliseconds: f64) -> usize, $extension;
            fn take_lines() -> usize;
            fn protocol() -> usize;
            fn shown() -> *const u8;
        }
    };
    ($prefix:literal: $(fn $name:ident($($argument:ident: $ty:ty)?) -> $result:ty $(, $extension:expr)?;)*) => {$(
        const _: () = {
            // SAFETY: the prefix makes the name ours alone.
            #[allow(unsafe_code)]
            #[unsafe(export_name = concat!($prefix, stringify!($name)))]
            extern "C" fn exported($($argument: $ty)?) -> $result {
                $crate::link::web::$name($($argument,)? $($extension)?)
            }
        };
    )*};
}

#[cfg(kit)]
export_to_script!("__tune_auto_", &crate::process::auto::CommandLine);
