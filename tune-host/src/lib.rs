//! What the runtime and `cargo tune` share: a workspace's values, the store of pending edits and
//! the one `apply`.
//!
//! This crate has no globals, sockets or printing, and a thread only while cargo runs. Programs depend on `tune-runtime`
//! instead; nothing here is a stable interface.

pub mod check;
pub mod compiling;
mod error;
pub mod files;
mod git;
pub mod project;
pub mod store;
mod workspace;

pub use error::Error;
pub use project::Project;
pub use tune_source::manifest::workspace_root;
pub use workspace::Workspace;
