//! The link to a host, on two threads: one finds a host and does what it says, and one tells it what is new.
//!
//! When a host goes, the program keeps its values and the next host is looked for.

pub mod calls;
pub mod dial;
pub(crate) mod extension;
mod latest_host;
pub mod message;
pub mod plot;
pub mod plugin;
mod receiver;
mod search;
mod sender;
mod shaders;
#[cfg(target_family = "wasm")]
pub mod web;
pub mod wire;

use extension::Extension;
pub use latest_host::{Host, host};
use message::Hello;
use search::Search;
use sender::Sender;

use crate::process::{clock, forks, threads};

pub(crate) fn spawn_threads(hello: Hello, extension: &'static dyn Extension) -> std::io::Result<()> {
    // Made here, since the program may change its folder or its environment next.
    let search = Search::new(hello, extension);
    let sender = threads::spawn("tune-sender", move || forks::hold_off(|| keep_sending(extension)))?;
    calls::SENDER.get_or_init(|| sender);
    threads::spawn("tune-agent", move || forks::hold_off(|| search.run())).map(drop)
}

/// Only this thread writes, so a host that stalls holds up nothing else.
fn keep_sending(extension: &dyn Extension) {
    let mut sender = Sender::new();
    loop {
        let pause = sender.step(clock::now(), extension);
        #[cfg(target_os = "linux")]
        crate::process::ending::exit_if_abandoned();
        forks::allow(|| std::thread::park_timeout(pause));
    }
}
