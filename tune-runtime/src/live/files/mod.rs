//! The files that the program has loaded or asked to have watched.
//!
//! The program reads them itself, so `sync()` works where there is no host. A host says when one is
//! saved, sends the pending edits to lay over its text, and hears what the program's types made of it.

mod awaiting;
mod building;
mod file;
mod following;
mod lessons;
mod overlay;
mod registry;
mod source;
mod watched;

pub use awaiting::watch;
#[cfg(feature = "data")]
pub use awaiting::{end_repair, track_repair};
#[cfg(feature = "data")]
pub use building::Reader;
#[cfg(feature = "data")]
pub use file::File;
#[cfg(feature = "data")]
pub use registry::enter;
pub use registry::{all, look_soon, news, numbered, overlay, reload_saved, supply, take_look};
#[cfg(feature = "data")]
pub use source::Source;
pub use watched::Interest;
#[cfg(feature = "data")]
pub use watched::Watched;
