//! Leaves this crate empty in a release build that cannot use it, which would spend over a minute on optimising it.
//!
//! Cargo has no dependencies by profile. The conditions are those of `tune-runtime`'s build script, which cannot tell
//! its own dependencies what it has decided. If the two disagree, the runtime does not compile.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(used)");
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    if env::var("PROFILE").is_ok_and(|profile| profile == "debug")
        || env::var_os("CARGO_FEATURE_IN_RELEASE").is_some()
        || out.ancestors().any(|folder| folder.ends_with("tune/live-build"))
    {
        println!("cargo::rustc-cfg=used");
    }
}
