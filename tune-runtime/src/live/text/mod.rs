//! Text in a live program.

#[cfg(feature = "data")]
mod keys;
mod rendering;

#[cfg(feature = "data")]
pub use keys::{miss_key, render_key};
pub use rendering::{edit_text, origin_of, render};
