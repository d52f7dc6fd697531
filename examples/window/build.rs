//! For the web, puts macroquad's loader beside the module, so that the page has the version that fits.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const LOADER: &str = "mq_js_bundle.js";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=Cargo.lock");
    let target = env::var("TARGET")?;
    if !target.starts_with("wasm32") {
        return Ok(());
    }
    let mut cargo = Command::new(env::var("CARGO")?);
    let listing = cargo.args(["metadata", "--format-version=1", "--filter-platform", &target]).output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&listing.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let macroquad = packages.find(|package| package["name"] == "macroquad").ok_or("cargo lists no macroquad")?;
    let manifest = Path::new(macroquad["manifest_path"].as_str().unwrap_or_default());

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let build = out.ancestors().find(|folder| folder.ends_with("build")).ok_or("there is no build folder")?;
    fs::copy(manifest.with_file_name("js").join(LOADER), build.with_file_name(LOADER))?;
    Ok(())
}
