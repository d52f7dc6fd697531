//! Decides whether this build can be live.
//!
//! The profile decides, not `debug_assertions`: games often ship with those on, or turn them off
//! for their dependencies while they develop.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(live)");
    println!("cargo::rerun-if-changed=build.rs");
    let is_set = |name: &str| env::var_os(name).is_some();
    let is_desktop = (is_set("CARGO_CFG_UNIX") || is_set("CARGO_CFG_WINDOWS"))
        && !env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm"));
    let is_wanted = env::var("PROFILE").is_ok_and(|profile| profile == "debug")
        || is_set("CARGO_FEATURE_LIVE_IN_RELEASE")
        || is_built_by_cargo_tune();
    if is_set("CARGO_FEATURE_AGENT") && is_desktop && is_wanted {
        println!("cargo::rustc-cfg=live");
    }
}

/// `cargo tune run --release` has a build folder of its own. `--features` would reach only direct dependencies,
/// and a variable would reach the builds that the program starts.
fn is_built_by_cargo_tune() -> bool {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    // It is `[TARGET/]PROFILE/build/PACKAGE[/HASH]/out`. Anything deeper is some build script's own build.
    out.ancestors().take(7).any(|folder| folder.ends_with("tune/live-build"))
}
