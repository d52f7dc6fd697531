//! Starts the agent's two threads: one finds a host and does what it says, and one tells it what is new.
//!
//! When a host goes, the program keeps its values and the next host is looked for.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::board::board;
use crate::busy::{Busy, has_live_allocator, note_live_allocator};
use crate::extension::Extension;
pub use crate::latest_host::{Host, host};
use crate::message::Origin;
use crate::search::Search;
use crate::sender::Sender;
use crate::{IS_WASM, calls, clock, is_live, liveness, program, say, starting, threads};

/// Whether a page's script keeps the link of this wasm module.
pub(crate) static HAS_SCRIPT: AtomicBool = AtomicBool::new(false);

/// Starts the link if values are live, and waits until the pending edits are in force.
pub fn start(origin: impl FnOnce() -> Origin, extension: &'static dyn Extension) {
    if starting::has_ended() || calls::IS_RECEIVER.get() {
        return;
    }
    let _busy = Busy::enter();
    if IS_WASM || !is_live() {
        return explain_if_expected();
    }
    if starting::begin() {
        if let Err(cause) = spawn_threads(origin(), extension) {
            say(&format!("values will not change: cannot start a thread: {cause}"));
            starting::end();
        }
    } else if has_live_allocator() {
        // This may be one of the threads that the start is waiting for.
        return;
    }
    starting::wait();
}

/// [`start`], before `main`, for a program whose allocator may read a value. That first read may come with the
/// allocator's lock held, so all that allocates or waits is done now.
pub fn start_for_allocator(origin: impl FnOnce() -> Origin, extension: &'static dyn Extension) {
    note_live_allocator();
    drop(board());
    start(origin, extension);
}

/// Says once why there is no link, if the environment asks for one.
pub(crate) fn explain_if_expected() {
    static WAS_CONSIDERED: AtomicBool = AtomicBool::new(false);
    if WAS_CONSIDERED.swap(true, Relaxed) || HAS_SCRIPT.load(Relaxed) || liveness::is_in_build() {
        return;
    }
    if !liveness::switch().unwrap_or_else(|| liveness::named_host().is_some()) {
        return;
    }
    if IS_WASM {
        say("values will not change: a wasm module is live only in a page, with `cargo tune serve --web`");
    } else {
        say("values will not change: this looks like a test; set TUNE=on as well as TUNE_HOST");
    }
}

fn spawn_threads(origin: Origin, extension: &'static dyn Extension) -> std::io::Result<()> {
    let is_library = threads::keep_library_loaded();
    crate::panics::record_from_now_on();
    // Made here, since the program may change its folder or its environment next.
    let search = Search::new(program::hello(origin, std::process::id(), is_library), extension);
    let sender = threads::spawn("tune-sender", move || keep_sending(extension))?;
    calls::SENDER.get_or_init(|| sender);
    threads::spawn("tune-agent", move || search.run()).map(drop)
}

/// Only this thread writes, so a host that stalls holds up nothing else.
fn keep_sending(extension: &dyn Extension) {
    // It allocates under its locks, and runs none of the program's code but the allocator.
    let _busy = Busy::enter();
    let mut sender = Sender::new();
    loop {
        std::thread::park_timeout(sender.step(clock::now(), extension));
    }
}
