//! The host: a workspace's values, the store of pending edits, the one `apply`, and the panel.
//!
//! It runs on threads of a program, or in `cargo tune`. Either way it shares nothing with a program's
//! agent but messages. Programs depend on `tune-runtime` instead; nothing here is a stable interface.

#![cfg(used)]

pub mod api;
pub mod captions;
pub mod check;
mod compiled_in;
pub mod compiling;
mod embedded;
mod error;
mod file_watch;
pub mod files;
mod git;
mod host;
mod http;
mod hub;
mod keys;
mod link;
mod listing;
pub mod pack;
#[cfg(feature = "commands")]
pub mod pages;
pub mod parallel;
pub mod paths;
mod presets;
pub mod project;
mod restartable;
mod restarting;
mod serving;
mod session;
pub mod shader_compiler;
mod sources;
pub mod store;
pub mod supervisors;
mod table;
mod watching;
mod whereabouts;
mod workspace;

pub use compiled_in::CompiledIn;
pub use embedded::{embedded_by, embedded_files};
pub use error::Error;
pub use host::Host;
pub use presets::read_text as read_preset_file;
pub use project::Project;
pub use restartable::{Build, Changes, Crash, Offer, Restartable};
pub use tune_source::manifest::workspace_root;
pub use whereabouts::workspace_of;
pub use workspace::Workspace;
