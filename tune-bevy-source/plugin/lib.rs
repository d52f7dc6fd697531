// The root of the plugin. `tune-bevy` includes this file in its own root, so it has no inner attributes.

mod adoption;
mod attempt;
mod auto;
mod controls;
mod engine;
mod fields;
mod locking;
mod made;
mod matching;
mod merging;
mod moving;
mod prints;
mod randomness;
mod recipes;
mod rehearsal;
mod renewal;
mod rewinding;
mod run;
mod runs;
mod saving;
mod setup;
#[cfg(feature = "shaders")]
mod shaders;
mod shapes;
mod stand_in;
mod states;
mod tuner;
mod versions;

/// What the macros of `auto.rs` expand to. Not a public interface.
#[doc(hidden)]
pub mod __auto {
    pub use crate::auto::install;
    pub use crate::fields::{Comparable, FieldOf, Incomparable, Site};
    pub use crate::moving::{Immovable, Movable};
    pub use crate::recipes::resource;
    pub use crate::setup::note_local;
    pub use crate::shapes::{Declaration, Hidden, Probe, Seen, declare};
    pub use crate::states::{Stateful, Stateless};
}
