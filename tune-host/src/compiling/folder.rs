//! `target/tune`, where mirrors and their builds are kept.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Makes our folder in `target`, and locks the file `lock` in it. Calls `on_wait` if it must wait for that.
pub fn take_folder(target: &Path, lock: &str, on_wait: impl FnOnce()) -> io::Result<(PathBuf, File)> {
    let folder = target.join("tune");
    if !folder.exists() {
        // Cargo marks a target folder only if it makes it. Backups and our own search for source skip what is marked.
        let marked = if target.exists() { &folder } else { target };
        fs::create_dir_all(&folder)?;
        fs::write(marked.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
    }
    let lock = File::create(folder.join(lock))?;
    if lock.try_lock().is_err() {
        on_wait();
        lock.lock()?;
    }
    Ok((folder, lock))
}
