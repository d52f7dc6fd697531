//! Decides whether this build can be live.
//!
//! The profile decides, not `debug_assertions`: games often ship with those on, or turn them off
//! for their dependencies while they develop.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(live)");
    println!("cargo::rerun-if-env-changed=TUNE_LIVE_IN_RELEASE");
    let is_set = |name: &str| env::var_os(name).is_some();
    let is_desktop = (is_set("CARGO_CFG_UNIX") || is_set("CARGO_CFG_WINDOWS"))
        && !env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm"));
    // `cargo tune run --release` sets the variable, since `--features` reaches only direct dependencies.
    let is_wanted = env::var("PROFILE").is_ok_and(|profile| profile == "debug")
        || is_set("CARGO_FEATURE_LIVE_IN_RELEASE")
        || is_set("TUNE_LIVE_IN_RELEASE");
    if is_set("CARGO_FEATURE_LIVE") && is_desktop && is_wanted {
        println!("cargo::rustc-cfg=live");
    }
}
