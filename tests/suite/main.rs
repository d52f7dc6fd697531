//! The end-to-end tests. They are one binary, since each binary is linked and run on its own.

// Some tests need a Unix terminal, shell or permissions, and leave their helpers unused elsewhere.
#![cfg_attr(not(unix), allow(unused))]

mod apply;
mod auto;
mod check;
mod checkouts;
mod command_line;
mod compiled_text;
mod constants;
mod crates;
mod data;
mod demo;
mod drift;
mod editor;
mod effects;
mod events;
mod expansion;
mod faults;
mod file_formats;
mod formats;
mod frames;
mod going_back;
mod guards;
mod guests;
mod hardship;
mod hosts;
mod in_force;
mod kills;
mod liveness;
mod loading;
mod manual;
mod misuse;
mod model;
mod pack;
mod release;
mod restarting;
mod restarts;
mod search;
mod shaders;
mod strip;
mod text;
mod toolchains;
mod values;
mod wire;
mod wrap;
mod wrap_generated;
mod writers;

/// The body of a `show` function for tests that need nothing special. `speed` is on line 4.
const SPEED_AND_LIVES: &str = r#"    let speed: f32 = tune!(4.0);
    let lives: u8 = tune!(3);
    format!("{speed} {lives}")"#;

/// Two sites that only their names tell apart. `x` is on line 4.
const TWINS: &str = r#"    let x = tune!(1.0);
    let y = tune!(1.0);
    format!("{x} {y}")"#;
