//! All that runs when a program reads a value. None of it locks, waits or calls an allocator.
//!
//! The agent and the shim of `--auto` both compile this folder, so it uses only `core`. Each gives it a function
//! `crate::common`. A change to a layout here needs a new number in the runtime's `auto_common_6`.

#![expect(unsafe_code)]

mod arena;
mod before_main;
pub mod choices;
mod constant;
mod description;
mod edits;
mod list;
pub mod loops;
pub(crate) mod protocol;
mod slot;
mod uses;
mod value;
mod versions;

use core::any::Any;
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};
/// The test of the protocol gives it loom's in their place.
use core::sync::atomic::{AtomicU32, AtomicU64};

pub use arena::Arena;
pub use constant::{Constant, Pass, Place, Typed, keep};
pub use description::Description;
pub use edits::{Edits, Text};
pub use list::List;
use protocol::Clock;
pub use protocol::TRAP;
pub use slot::Slot;
pub(crate) use slot::bits_of;
pub use uses::{Home, Use};
pub use value::{SlotType, Value};
pub use versions::Versions;

/// What the reads of a program have in common with its agent.
#[repr(C)]
pub struct Common {
    pub(crate) clock: Clock,
    pub(crate) edits: Edits,
    pub(crate) arena: Arena,
    /// Those that were read for the first time, until the agent takes them.
    pub(crate) new_slots: List<Slot>,
    pub(crate) new_uses: List<Use>,
    /// Set while it matters which values the program really reaches, as in a capture.
    pub(crate) is_exact: AtomicBool,
    /// Under `--auto`, starts the agent if that was not done before `main`, and speaks up in a forked child.
    pub(crate) start: fn(),
    /// Tells the agent that one of those lists has grown.
    pub(crate) wake: fn(),
    /// This thread's part of `clock.tracks`.
    pub(crate) own_tracks: fn() -> u64,
    /// The constant whose initialiser this thread is running for the first time.
    pub(crate) evaluated: fn() -> Option<&'static Home>,
    /// The functions of `link/plugin.rs`.
    pub(crate) for_plugin: &'static (dyn Any + Sync),
}

impl Common {
    /// A bit for each call of `track` that this thread is in.
    fn tracks(&self) -> u64 {
        if self.clock.tracks.load(SeqCst) == 0 { 0 } else { (self.own_tracks)() }
    }
}

/// What the plugin of a game engine calls, if there is an agent.
pub fn for_plugin() -> Option<&'static dyn Any> {
    Some(crate::common()?.for_plugin)
}
