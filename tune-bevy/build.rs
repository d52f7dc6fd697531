//! Tells the crate where the plugin's source is. `--auto` compiles the same files.

fn main() {
    println!("cargo::rustc-env=PLUGIN_ROOT={}", tune_bevy_source::ROOT);
    println!("cargo::rerun-if-changed=build.rs");
}
