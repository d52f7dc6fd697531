//! The part of tune that runs inside a program: its live values, and a link to a host.
//!
//! It knows nothing of source text, the store or the panel, and has no dependencies, so `--auto`
//! builds it with one call of rustc. It never makes the program wait without a limit. Programs
//! depend on `tune-runtime` instead; nothing here is a stable interface.

#![allow(unexpected_cfgs, reason = "`--auto` builds it with `--cfg kit`")]

pub mod board;
pub mod link;
pub mod process;
pub mod read;
mod sync;

pub use board::{FileName, Landing, Pulse, Reload, tracking};
pub use link::extension::{Extension, Hosting, Stream};
pub use link::{calls, dial, message, plot, wire};
pub use process::clock::start as start_clock;
pub use process::liveness::is_live;
pub use process::say::{on_message, say};
pub use process::starting::{start, start_early};
pub use process::unshared::Unshared;
pub use process::{auto, forks, panics, threads, trial};
pub use sync::lock;

/// For [`read`]. In the shim it is `None` until the agent is handed over.
#[inline(always)]
fn common() -> Option<&'static read::Common> {
    Some(&board::COMMON)
}

/// Whether this is a wasm module. Nothing in one can wait, and its link is kept by the page's script.
pub const IS_WASM: bool = cfg!(target_family = "wasm");

#[cfg(feature = "source")]
macro_rules! with_texts {
    ($($name:literal)*) => { &[$(($name, include_str!($name))),*] };
}

/// The name and text of each of this crate's files.
#[cfg(feature = "source")]
pub const SOURCE: &[(&str, &str)] = with_texts!(
    "board/common.rs" "board/mod.rs" "board/pulse.rs" "board/reloads.rs" "board/sightings.rs" "board/sites.rs"
    "board/texts.rs" "board/tracking.rs" "board/uses.rs" "lib.rs" "link/calls.rs" "link/dial.rs" "link/extension.rs"
    "link/latest_host.rs" "link/message.rs" "link/mod.rs" "link/plot.rs" "link/plugin.rs" "link/receiver.rs"
    "link/search.rs"
    "link/sender.rs" "link/shaders.rs" "link/web.rs" "link/wire.rs" "process/auto.rs" "process/clock.rs" "process/ending.rs"
    "process/forks.rs" "process/liveness.rs" "process/mod.rs" "process/panics.rs" "process/program.rs"
    "process/say.rs" "process/starting.rs" "process/threads.rs" "process/trial.rs" "process/unshared.rs"
    "read/arena.rs" "read/before_main.rs" "read/choices.rs"
    "read/constant.rs" "read/description.rs" "read/edits.rs" "read/list.rs" "read/loops.rs"
    "read/mod.rs" "read/protocol.rs" "read/slot.rs" "read/uses.rs" "read/value.rs" "read/versions.rs" "sync.rs"
);
