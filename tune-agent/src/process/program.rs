//! What the program knows about itself.

use std::env;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use super::panics::PANIC_FILE;
use crate::link::message::{Clues, Hello, Origin};
use crate::lock;

/// The workspace of an `--auto` build.
pub static AUTO_ROOT: OnceLock<&'static str> = OnceLock::new();
/// The edits that it has compiled in.
pub static COMPILED_IN: Mutex<&'static str> = Mutex::new("");

/// When the program was linked. It is read at the start, since a rebuild replaces the executable.
pub static BUILT: LazyLock<SystemTime> = LazyLock::new(|| {
    let metadata = env::current_exe().and_then(|executable| executable.metadata());
    metadata.and_then(|metadata| metadata.modified()).unwrap_or(UNIX_EPOCH)
});

/// How it greets each host.
pub fn hello(origin: Origin, process: u32, is_library: bool) -> Hello {
    let text = |path: PathBuf| path.display().to_string();
    let compiled_in = *lock(&COMPILED_IN);
    Hello {
        clues: Clues {
            origin: AUTO_ROOT.get().map_or(origin, |&root| Origin::Root { root: root.to_owned() }),
            executable: env::current_exe().map(text).unwrap_or_default(),
            package_folder: env::var("CARGO_MANIFEST_DIR").ok(),
            package: env::var("CARGO_PKG_NAME").ok(),
            working_folder: env::current_dir().map(text).ok(),
        },
        process,
        built: BUILT.duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64),
        is_auto: AUTO_ROOT.get().is_some(),
        is_launched: env::var_os("TUNE_LAUNCHED").is_some(),
        is_library,
        was_sent: false,
        pointer_bits: usize::BITS,
        compiled_in: compiled_in.to_owned(),
        supervisor: env::var(PANIC_FILE).ok(),
    }
}
