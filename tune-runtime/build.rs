//! Decides whether this build can be live.
//!
//! The profile decides, not `debug_assertions`: games often ship with those on, or turn them off
//! for their dependencies while they develop. `tune-host`'s build script must allow all that this one does.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(live)");
    println!("cargo::rerun-if-changed=build.rs");
    let is_set = |name: &str| env::var_os(name).is_some();
    let lists = |name: &str, word: &str| env::var(name).is_ok_and(|list| list.split(',').any(|it| it == word));
    // The same targets as in `Cargo.toml`.
    let has_agent = ["unix", "windows", "wasm"].iter().any(|family| lists("CARGO_CFG_TARGET_FAMILY", family))
        && lists("CARGO_CFG_TARGET_HAS_ATOMIC", "64");
    let is_wanted = env::var("PROFILE").is_ok_and(|profile| profile == "debug")
        || is_set("CARGO_FEATURE_LIVE_IN_RELEASE")
        || is_built_by_cargo_tune();
    if is_set("CARGO_FEATURE_AGENT") && has_agent && is_wanted {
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
