//! Drives tune from outside, as a user does: real Cargo projects, processes and HTTP.
//!
//! ```no_run
//! use tune_tests::Project;
//!
//! let project = Project::showing(r#"let speed = tune!(4.0); format!("{speed}")"#);
//! let mut game = project.start();
//! game.set("speed", "5.5");
//! assert_eq!(game.show(), "5.5");
//! project.tune(&["apply"]).exits(0);
//! assert!(project.source().contains("tune!(5.5)"));
//! ```
//!
//! The tests are modules of one binary, `suite/main.rs`. A project whose test fails
//! is left on disk, and its path is printed.

mod api;
mod checkout;
mod events;
mod game;
#[cfg(doctest)]
mod manual;
mod outcome;
mod pages;
mod project;
#[cfg(unix)]
mod terminal;
mod waiting;

pub use api::{Api, Reply, named};
pub use checkout::{checkout, cli, launcher};
pub use events::{Event, Events};
pub use game::Game;
pub use outcome::{Outcome, Printed, assert_mentions, native};
pub use pages::Page;
pub use project::{GAME, Project, program};
#[cfg(unix)]
pub use terminal::{Terminal, allow_interrupts};
pub use waiting::{eventually, steadily};
