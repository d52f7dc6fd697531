//! Starts the agent's two threads: one finds a host and does what it says, and one tells it what is new.
//!
//! When a host goes, the program keeps its values and the next host is looked for.

use crate::busy::{Busy, has_live_allocator};
use crate::extension::Extension;
pub use crate::latest_host::{Host, host};
use crate::message::Origin;
use crate::search::Search;
use crate::{calls, is_live, program, say, sender, starting, threads};

/// Starts the link if values are live, and waits until the pending edits are in force.
pub fn start(origin: impl FnOnce() -> Origin, extension: &'static dyn Extension) {
    if starting::has_ended() || calls::IS_RECEIVER.get() {
        return;
    }
    let _busy = Busy::enter();
    if !is_live() {
        return;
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

fn spawn_threads(origin: Origin, extension: &'static dyn Extension) -> std::io::Result<()> {
    let is_library = threads::keep_library_loaded();
    crate::panics::record_from_now_on();
    // Made here, since the program may change its folder or its environment next.
    let search = Search::new(program::hello(origin, is_library), extension);
    let sender = threads::spawn("tune-sender", move || sender::run(extension))?;
    calls::SENDER.get_or_init(|| sender);
    threads::spawn("tune-agent", move || search.run()).map(drop)
}
