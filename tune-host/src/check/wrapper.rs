//! A program that cargo calls in place of rustc during a check. The user's own rustc compiles it,
//! so it needs no `cargo tune`, and may use only `std`.
//!
//! It changes only the crates that `builder.rs` has marked: they are read from the mirror, built
//! without optimisation, and not linked.

#[path = "../compiling/place.rs"]
mod place;

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::process::{self, Command};
use std::{env, fs, io};

/// The same as in `builder.rs`.
const LEAST_MARK: u32 = 20_000;

fn main() -> io::Result<()> {
    let mut words = env::args_os().skip(1);
    let mut rustc = Command::new(words.next().ok_or(io::ErrorKind::InvalidInput)?);
    let words: Vec<OsString> = words.collect();
    let folder = env::current_exe()?.with_file_name("");
    let arguments = expand(&words)?;
    // rustc starts its incremental work anew if the name of an output changes.
    let scratch = folder.join(format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&arguments)));
    let (list, output) = (scratch.with_extension("args"), scratch.with_extension("mir"));

    if is_marked(&arguments) {
        // Windows limits the length of a command line.
        fs::write(&list, change(arguments, &folder.join("source"), &output)?.join("\n"))?;
        rustc.arg(format!("@{}", list.display()));
    } else {
        rustc.args(words);
    }
    let status = rustc.status()?;
    let _ = fs::remove_file(list);
    let _ = fs::remove_file(output);
    process::exit(status.code().unwrap_or(1))
}

/// Cargo moves a long command line into a file, and passes `@file`.
fn expand(words: &[OsString]) -> io::Result<Vec<String>> {
    let mut arguments = Vec::new();
    for word in words.iter().map(|word| word.to_string_lossy()) {
        match word.strip_prefix('@') {
            Some(file) => arguments.extend(fs::read_to_string(file)?.lines().map(str::to_owned)),
            None => arguments.push(word.into_owned()),
        }
    }
    Ok(arguments)
}

fn is_marked(arguments: &[String]) -> bool {
    let mut units = arguments.iter().filter_map(|word| word.strip_prefix("codegen-units=")?.parse::<u32>().ok());
    units.any(|units| units >= LEAST_MARK)
}

fn change(mut arguments: Vec<String>, mirror: &Path, output: &Path) -> io::Result<Vec<String>> {
    if let Some(root) = arguments.iter_mut().find(|word| word.ends_with(".rs")) {
        let mirrored = mirror.join(place::place_of(&env::current_dir()?.join(&root)));
        if mirrored.is_file() {
            *root = mirrored.display().to_string();
        }
    }
    let has = |option: &str, value: &str| arguments.windows(2).any(|pair| pair == [option, value]);
    let is_needed = ["lib", "rlib", "dylib", "proc-macro"].iter().any(|kind| has("--crate-type", kind))
        || arguments.iter().any(|word| word.starts_with("build_script_"));
    if has("--crate-name", "tune_runtime") {
        // `tune!(7)` is then a bare `7`, as in a release build, and the compiler's lints can see it.
        remove(&mut arguments, "--cfg", "live");
    }
    if is_needed {
        remove(&mut arguments, "--crate-type", "cdylib");
        remove(&mut arguments, "--crate-type", "staticlib");
    } else {
        // Metadata alone would miss the lints on overflow and indexing, and constants of generic code.
        arguments.retain(|word| !word.starts_with("--emit="));
        arguments.extend(["--emit=dep-info".to_owned(), format!("--emit=mir={}", output.display())]);
    }
    arguments.extend(["-Copt-level=0", "-Cdebuginfo=0", "-Ccodegen-units=256"].map(str::to_owned));
    Ok(arguments)
}

fn remove(arguments: &mut Vec<String>, option: &str, value: &str) {
    if let Some(index) = arguments.windows(2).position(|pair| pair == [option, value]) {
        arguments.drain(index..index + 2);
    }
}
