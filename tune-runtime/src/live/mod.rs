//! The live side of the public API, on top of the agent.
//!
//! The agent has the slots, the frames and the link to a host. What needs the program's own types
//! is here: loading data files, and rendering text.

mod allocator;
mod choice;
mod extension;
#[cfg_attr(not(feature = "data"), expect(dead_code, reason = "only `watch_file` is left"))]
mod files;
#[cfg(feature = "data")]
mod handle;
mod outdated;
#[cfg_attr(not(feature = "data"), expect(dead_code, reason = "only `text!` is left"))]
mod recent;
mod slot;
mod starting;
pub mod table;
pub mod text;

#[cfg(feature = "data")]
pub use handle::Handle;
pub use starting::{address, frame, start, start_outside_cargo, sync, watch_file};
pub use tune_agent::on_message;
pub use tune_agent::tracking::{Reads, track};
#[cfg(feature = "tunable")]
pub use tune_macros::tunable_live as tunable;

pub mod expansion {
    pub use tune_agent::read::{Home, Pass, Slot, Versions, for_plugin};
    pub use tune_agent::{before_main, choose, constant, hoist, menu};
    pub use tune_macros::{template, tune};

    pub use super::allocator::start_for_allocator;
    pub use super::choice::{IsChoice, IsNoChoice, Probe, choose, name};
    pub use super::outdated::Outdated;
    pub use super::slot::{auto_common_6, part, use_tunable_for_constants};
    pub use super::starting::plot;
    pub use super::text::render;
    pub use crate::__start_before_main as start_before_main;
}
