//! The panel's server. `docs/http-api.md` describes what it answers.

mod api;
mod events;
pub mod guard;
mod listener;
mod owner;
mod presets;
mod reply;
mod searches;
mod server;
#[cfg(feature = "commands")]
pub mod sharing;
mod wire;

pub use listener::Listener;
#[cfg(feature = "commands")]
pub use listener::token;
