//! A program that cargo calls in place of rustc during a check. The user's own cargo builds it,
//! so it needs no `cargo tune`, and may use only `std`.
//!
//! It changes only the crates that `checker.rs` has marked: they are read from the mirror, built
//! without optimisation, and not linked.

#[path = "../compiling/call.rs"]
mod call;
#[path = "../compiling/place.rs"]
mod place;

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::process::{self, Command};
use std::{env, fs, io};

use call::Call;

fn main() -> io::Result<()> {
    let mut words = env::args_os().skip(1);
    let mut rustc = Command::new(words.next().ok_or(io::ErrorKind::InvalidInput)?);
    let words: Vec<OsString> = words.collect();
    let folder = env::current_exe()?.with_file_name("");
    let mut call = Call::read(&words)?;
    // rustc starts its incremental work anew if the name of an output changes.
    let scratch = folder.join(format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&call.0)));
    let (list, output) = (scratch.with_extension("args"), scratch.with_extension("mir"));

    if call.remove_mark() {
        change(&mut call, &folder.join("source"), &output)?;
        rustc.arg(call.write(&list)?);
    } else {
        rustc.args(words);
    }
    let status = rustc.status()?;
    let _ = fs::remove_file(list);
    let _ = fs::remove_file(output);
    process::exit(status.code().unwrap_or(1))
}

fn change(call: &mut Call, mirror: &Path, output: &Path) -> io::Result<()> {
    if let Some(root) = call.root() {
        let mirrored = mirror.join(place::place_of(&env::current_dir()?.join(&call.0[root])));
        if mirrored.is_file() {
            call.0[root] = mirrored.into();
        }
    }
    let name = call.values("--crate-name").next().unwrap_or_default().to_owned();
    if name == "tune_runtime" {
        // `tune!(7)` is then a bare `7`, as in a release build, and the compiler's lints can see it.
        call.remove("--cfg", |cfg| cfg == "live");
    }
    let is_library = call.values("--crate-type").any(|kind| matches!(kind, "lib" | "rlib" | "dylib" | "proc-macro"));
    if is_library || name.starts_with("build_script_") {
        call.remove("--crate-type", |kind| kind == "cdylib");
        call.remove("--crate-type", |kind| kind == "staticlib");
    } else {
        // Metadata alone would miss the lints on overflow and indexing, and constants of generic code.
        call.0.retain(|word| !word.as_encoded_bytes().starts_with(b"--emit="));
        call.0.extend(["--emit=dep-info".into(), format!("--emit=mir={}", output.display()).into()]);
    }
    if call.is_optimised() {
        // Cargo leaves this to the optimisation. It comes first, so that the profile's own setting outranks it.
        call.0.insert(0, "-Cdebug-assertions=off".into());
    }
    call.0.extend(["-Copt-level=0".into(), "-Cdebuginfo=0".into()]);
    Ok(())
}
