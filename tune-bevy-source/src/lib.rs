//! The source of tune's Bevy plugin. Games depend on `tune-bevy`, or on nothing; this is not a stable interface.
//!
//! It is compiled in two ways. `tune-bevy` includes it, and `cargo tune run --auto` builds it against the game's own
//! Bevy with one call of rustc. The command line cannot depend on `tune-bevy`, which needs Bevy, so both depend on this.

// Through this, rustfmt finds the files.
#[cfg(false)]
#[path = "../plugin/lib.rs"]
mod plugin;

/// The path of the plugin's root file.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/plugin/lib.rs");

macro_rules! with_texts {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../plugin/", $name)))),*] };
}

/// The name and text of each of its files.
pub const SOURCE: &[(&str, &str)] = with_texts!(
    "adoption.rs" "attempt.rs" "auto.rs" "controls.rs" "engine.rs" "fields.rs" "lib.rs" "locking.rs" "made.rs"
    "matching.rs" "merging.rs" "moving.rs" "prints.rs" "randomness.rs" "recipes.rs" "rehearsal.rs" "renewal.rs" "rewinding.rs" "run.rs" "runs.rs"
    "saving.rs" "setup.rs" "shaders.rs" "shapes.rs" "stand_in.rs" "states.rs" "tuner.rs" "versions.rs"
);
