//! The host's view of its project and its programs: what is edited, what is compiled, and what is shown.

mod assets;
mod bindings;
mod capture;
mod data;
mod feed;
mod games;
mod inspection;
mod launch;
mod launches;
mod moment;
mod notes;
mod notices;
mod program;
mod publishing;
mod restarts;
mod restored;
mod rows;
mod saves;
mod searches;
mod settings;
mod shaders;
mod state;
mod supply;
mod suspects;
mod tracing;
mod turns;

pub use data::format_of;
pub use feed::{Point, Subscription, Update};
pub use launch::Handle;
pub use program::program_name;
pub use state::Session;
