//! The agent as a guest in a process: when it starts, and how it keeps out of the program's way.

pub mod auto;
pub(crate) mod clock;
#[cfg(target_os = "linux")]
pub(crate) mod ending;
pub mod forks;
pub(crate) mod liveness;
pub mod panics;
pub(crate) mod program;
pub(crate) mod say;
pub(crate) mod starting;
pub mod threads;
pub mod trial;
pub(crate) mod unshared;
