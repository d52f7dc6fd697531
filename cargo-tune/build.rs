//! Packs the runtime's source into the program, so that `--auto` works after the checkout is gone.
//!
//! A package from a registry has no such source beside it, and takes the runtime from the registry.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const PACKED: [&str; 13] = [
    "Cargo.lock",
    "Cargo.toml",
    "tune-macros/Cargo.toml",
    "tune-macros/src",
    "tune-host/Cargo.toml",
    "tune-host/src",
    // The manifest names this target, and cargo insists on finding it.
    "tune-host/tests/project/main.rs",
    "tune-runtime/Cargo.toml",
    "tune-runtime/build.rs",
    "tune-runtime/panel/dist",
    "tune-runtime/src",
    "tune-source/Cargo.toml",
    "tune-source/src",
];

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let package = variable("CARGO_MANIFEST_DIR");
    let root = package.parent().unwrap_or(&package);
    let mut entries = Vec::new();
    println!("cargo::rerun-if-changed=build.rs");
    if PACKED.iter().all(|name| root.join(name).exists()) {
        for name in PACKED {
            println!("cargo::rerun-if-changed={}", root.join(name).display());
            pack(root, name, &mut entries)?;
        }
    }
    entries.sort();
    fs::write(variable("OUT_DIR").join("runtime.rs"), format!("&[{}]", entries.concat()))
}

fn pack(root: &Path, name: &str, entries: &mut Vec<String>) -> io::Result<()> {
    let path = root.join(name);
    if path.is_file() {
        entries.push(format!("({name:?}, include_bytes!({path:?})),\n"));
        return Ok(());
    }
    fs::read_dir(path)?.try_for_each(|entry| pack(root, &format!("{name}/{}", entry?.file_name().display()), entries))
}
