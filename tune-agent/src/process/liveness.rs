//! Whether this process should be live at all.

use std::env;
use std::path::Path;
use std::sync::LazyLock;

use crate::IS_WASM;

/// Whether values can change in this process. They cannot in tests, build steps, trials and forked children.
pub fn is_live() -> bool {
    static IS_LIVE: LazyLock<bool> = LazyLock::new(|| match switch() {
        _ if super::trial::is_on() => false,
        // `cargo tune run` sets this for the whole build, which must not be tuned itself.
        Some(true) => !is_in_build(),
        Some(false) => false,
        None => IS_WASM || !(is_in_build() || is_in_test()),
    });
    !super::forks::is_child() && *IS_LIVE
}

/// What `TUNE` says.
pub(crate) fn switch() -> Option<bool> {
    match env::var("TUNE").unwrap_or_default().to_lowercase().as_str() {
        "on" | "1" | "true" => Some(true),
        "off" | "0" | "false" => Some(false),
        _ => None,
    }
}

/// What `TUNE_HOST` says.
pub(crate) fn named_host() -> Option<String> {
    env::var("TUNE_HOST").ok().filter(|address| !address.is_empty())
}

pub(crate) fn is_in_build() -> bool {
    env::current_exe().is_ok_and(|program| is_build_step(&program))
}

fn is_in_test() -> bool {
    env::current_exe().is_ok_and(|program| is_test(&program)) || is_started_by_test()
}

fn name(program: &Path) -> String {
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A build script, or the compiler running a procedural macro.
fn is_build_step(program: &Path) -> bool {
    let name = name(program).replace('_', "-");
    ["build-script-", "rust-analyzer"].iter().any(|start| name.starts_with(start))
        || matches!(name.as_str(), "rustc" | "rustdoc" | "clippy-driver")
}

/// Cargo runs tests under names that end in a hash, and rustdoc runs its own as `rust_out`.
fn is_test(program: &Path) -> bool {
    let name = name(program);
    let is_hash = |hash: &str| hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    name == "rust_out" || name.rsplit_once('-').is_some_and(|(_, hash)| is_hash(hash))
}

fn is_started_by_test() -> bool {
    env::var_os("NEXTEST").is_some()
        || env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(b"CARGO_BIN_EXE_"))
        || (env::var_os("CARGO").is_some() && has_test_ancestor())
}

/// Unit and doc tests leave no trace in the environment, so look at the processes up to cargo.
/// Only Linux shows them without a system library.
fn has_test_ancestor() -> bool {
    let parent = |process: &String| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        Some(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().to_owned())
    };
    std::iter::successors(parent(&"self".to_owned()), parent)
        .map_while(|process| std::fs::read_link(format!("/proc/{process}/exe")).ok())
        .take_while(|program| !matches!(name(program).as_str(), "cargo" | "cargo-tune"))
        .any(|program| is_test(&program))
}
