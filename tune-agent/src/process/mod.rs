//! The agent as a guest in a process: when it starts, and how it keeps out of the program's way.

pub mod auto;
pub(crate) mod clock;
pub(crate) mod liveness;
pub mod panics;
pub(crate) mod program;
pub(crate) mod say;
pub(crate) mod starting;
pub mod threads;
