//! Starts a program, watches it and starts it again, for `cargo tune run` and for the launcher of a pack.
//!
//! Nothing here needs cargo. Users install `cargo-tune` instead; nothing here is a stable interface.

pub mod browser;
pub mod child;
#[cfg_attr(unix, path = "family/unix.rs")]
#[cfg_attr(windows, path = "family/windows.rs")]
pub mod family;
pub mod outcome;
pub mod pack;
pub mod running;
pub mod shell;
pub mod signals;
