//! `target/tune`, where mirrors and their builds are kept.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tune_agent::Unshared;

/// In the target folder: where `--auto` leaves its programs.
pub const AUTO_PRODUCTS: &str = "tune/auto";
/// In the target folder: where `cargo tune` leaves other programs that are not of the `dev` profile.
pub const LIVE_PRODUCTS: &str = "tune/live";
/// In the build folder: where both build any profile but `dev`. The runtime's `build.rs` knows it by this name.
pub const LIVE_BUILD: &str = "tune/live-build";

/// Makes our folder in `target`, and locks the file `lock` in it. Calls `on_wait` if it must wait for that.
pub fn take_folder(target: &Path, lock: &str, on_wait: impl FnOnce()) -> io::Result<(PathBuf, Unshared<File>)> {
    let folder = target.join("tune");
    if !folder.exists() {
        // Cargo marks a target folder only if it makes it. Backups and our own search for source skip what is marked.
        let marked = if target.exists() { &folder } else { target };
        fs::create_dir_all(&folder)?;
        fs::write(marked.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
    }
    let lock = Unshared::open(|| File::create(folder.join(lock)))?;
    if lock.try_lock().is_err() {
        on_wait();
        lock.lock()?;
    }
    Ok((crate::paths::resolved(&folder)?, lock))
}
