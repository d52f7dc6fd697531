//! The panel's server. `docs/http-api.md` describes what it answers.

mod api;
mod events;
pub mod guard;
mod listener;
mod reply;
mod searches;
mod server;
mod wire;

pub use listener::Listener;
#[cfg(feature = "commands")]
pub use listener::token;
