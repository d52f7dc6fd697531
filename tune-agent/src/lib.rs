//! The part of tune that runs inside a program: its live values, and a link to a host.
//!
//! It knows nothing of source text, the store or the panel, and has no dependencies, so `--auto`
//! builds it with one call of rustc. It never makes the program wait without a limit. Programs
//! depend on `tune-runtime` instead; nothing here is a stable interface.

#![allow(unexpected_cfgs, reason = "`--auto` builds it with `--cfg kit`")]

pub mod auto;
mod bits;
pub mod board;
mod busy;
pub mod calls;
mod clock;
mod description;
pub mod dial;
mod exact;
mod extension;
mod first_read;
mod first_use;
pub mod kept;
pub mod kernel;
mod latest_host;
pub mod link;
mod liveness;
mod memory;
pub mod message;
pub mod panics;
pub mod plot;
mod program;
mod pulse;
mod receiver;
mod reloads;
mod repeats;
mod rhythm;
mod say;
mod search;
mod sender;
mod sites;
mod slot;
mod starting;
pub mod state;
mod sync;
pub mod threads;
mod trace;
pub mod tracking;
pub mod use_table;
mod uses;
#[cfg(target_family = "wasm")]
pub mod web;
pub mod wire;

pub use description::Description;
pub use extension::{Extension, Hosting, Stream};
pub use first_read::read_marked;
pub use first_use::first_use;
pub use liveness::is_live;
pub use memory::allocate;
pub use pulse::Pulse;
pub use reloads::{FileName, Landing, Reload};
pub use say::{on_message, say};
pub use sync::lock;

/// Whether this is a wasm module. Nothing in one can wait, and its link is kept by the page's script.
pub const IS_WASM: bool = cfg!(target_family = "wasm");

#[cfg(feature = "source")]
macro_rules! with_texts {
    ($($name:literal)*) => { &[$(($name, include_str!($name))),*] };
}

/// The name and text of each of this crate's files.
#[cfg(feature = "source")]
pub const SOURCE: &[(&str, &str)] = with_texts!(
    "auto.rs" "bits.rs" "board.rs" "busy.rs" "calls.rs" "clock.rs" "description.rs" "dial.rs" "exact.rs" "extension.rs"
    "first_read.rs" "first_use.rs" "kept.rs" "kernel.rs" "latest_host.rs" "lib.rs" "link.rs" "liveness.rs" "memory.rs"
    "message.rs" "panics.rs" "plot.rs" "program.rs" "pulse.rs" "receiver.rs" "reloads.rs" "repeats.rs" "rhythm.rs"
    "say.rs" "search.rs" "sender.rs" "sites.rs" "slot.rs" "starting.rs" "state.rs" "sync.rs" "threads.rs" "trace.rs"
    "tracking.rs" "use_table.rs" "uses.rs" "web.rs" "wire.rs"
);

/// The files that the shim of `--auto` compiles too.
#[cfg(feature = "source")]
pub const SHARED_SOURCE: &[(&str, &str)] = with_texts!("kept.rs" "kernel.rs" "state.rs" "use_table.rs");
