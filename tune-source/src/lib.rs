//! Values in the text of a file: literals, the scanners, site identity and patches.
//!
//! The macros, the runtime and `cargo tune` all use it. The macros and the host ask for the same
//! features, so that a user's build compiles it once for both. Programs depend on `tune-runtime` instead;
//! nothing here is a stable interface.

mod alignment;
mod compiled;
pub mod data;
mod document;
mod formats;
mod identity;
mod importing;
mod literal;
#[cfg(feature = "manifest")]
pub mod manifest;
mod mentions;
mod menu;
pub mod merge;
#[cfg(feature = "manifest")]
pub mod names;
mod nearest;
mod options;
pub mod patch;
mod printable;
pub mod rust;
mod scan;
pub mod shader;
mod site;

pub use alignment::Alignment;
pub use compiled::{CompiledCrate, Location, build_key, describe, describe_shader};
pub use document::{Document, Format};
#[cfg(feature = "fluent")]
pub use formats::fluent_entries;
#[cfg(feature = "ron")]
pub use formats::ron_fault;
#[cfg(any(feature = "ron", feature = "toml"))]
pub use formats::with_lf;
pub use formats::{Syntax, json, mark_length};
pub use identity::{Anchor, Digest, Found, HashedMap, Id};
pub use importing::Renaming;
pub use literal::{Kind, Literal, MAX_STRING_BYTES, Rules, Type};
pub use menu::{Menu, Model, Palette};
pub use nearest::nearest;
pub use options::{Options, Range};
pub use printable::printable;
pub use scan::Cursor;
pub use site::{Choices, Position, Row, Site, Wrapper};
