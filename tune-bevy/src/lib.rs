//! Has a Bevy game's set-up follow the values that you tune, and keeps the game's world.
//!
//! `cargo tune run --auto` adds this plugin by itself. Depend on it to have the same under a plain `cargo run`.
//!
//! ```
//! # #[cfg(feature = "bevy-0-20")]
//! # extern crate bevy_0_20 as bevy;
//! use bevy::prelude::*;
//! use tune_bevy::{SetupAppExt, TunePlugin};
//! use tune_runtime::tune;
//!
//! #[derive(Component)]
//! struct Lives(u32);
//!
//! fn spawn_player(mut commands: Commands) {
//!     commands.spawn(Lives(tune!(3)));
//! }
//!
//! App::new().add_plugins(TunePlugin).add_setup_systems(Startup, spawn_player).run();
//! ```
//!
//! An edit of the 3 changes the player's lives. In a release build the plugin adds nothing, and
//! [`SetupAppExt::add_setup_systems`] is `add_systems`.

#![allow(unexpected_cfgs, reason = "`--auto` builds the plugin with `--cfg kit`")]

#[cfg(not(any(feature = "bevy-0-19", feature = "bevy-0-20")))]
compile_error!("tune-bevy needs the feature for your Bevy: `bevy-0-19` or `bevy-0-20`");

#[cfg(feature = "bevy-0-20")]
extern crate bevy_0_20 as bevy;

include!(env!("PLUGIN_ROOT"));

mod app;

pub use app::{SetupAppExt, SetupSchedule, TunePlugin, TuneSystems, Tuned};
// Through this, `--auto` gives its values to the runtime in a game that does not depend on that itself.
#[doc(hidden)]
pub use tune_runtime::__private;
