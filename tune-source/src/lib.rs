//! What the macros, the runtime and `cargo tune` share: literals, the scanner, site identity, the
//! store of pending edits and the one `apply`.
//!
//! This crate has no threads, globals, sockets or printing. Programs depend on `tune-runtime`
//! instead; nothing here is a stable interface.

mod compiled;
mod document;
mod error;
mod identity;
pub mod json;
mod literal;
pub mod manifest;
mod nearest;
mod options;
mod order;
pub mod patch;
pub mod rust;
mod site;

#[cfg(feature = "project")]
pub mod files;
#[cfg(feature = "project")]
pub mod project;
#[cfg(feature = "project")]
pub mod slot;
#[cfg(feature = "project")]
pub mod store;
#[cfg(feature = "project")]
mod workspace;

pub use compiled::Compiled;
pub use document::{Document, Format};
pub use error::{Error, printable};
pub use identity::{Anchor, Found, Id};
pub use literal::{Kind, Literal, MAX_STRING_BYTES, Rules, Type};
pub use nearest::nearest;
pub use options::{Options, Range};
pub use order::sorted;
pub use site::{Choices, Position, Row, Site, Wrapper};
#[cfg(feature = "project")]
pub use {project::Project, workspace::Workspace};

/// The text of [`slot`], which `--auto` compiles into programs.
#[cfg(feature = "commands")]
pub const SLOT_SOURCE: &str = include_str!("slot.rs");
