//! Reading and replacing files so that a crash leaves each one whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// What a file's metadata says about its version. It can miss a quick second save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// Its size in bytes.
    pub length: u64,
    /// When it was last written.
    pub modified: SystemTime,
}

impl Stamp {
    /// The stamp of the file at `path`, or `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok()? })
    }
}

/// Writes a file of ours in one step.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    write_beside(path, text, |_| Ok(()), || Ok(()))
}

/// Writes a file of ours that holds the panel's token, and which only its owner may read.
pub fn write_secret(path: &Path, text: &str) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)?.write_all(text.as_bytes())
}

/// Replaces a user's file in one step, if it still holds `expected`. Keeps its permissions and
/// owner. `path` must have its links resolved, or the link itself would be replaced.
pub fn replace(path: &Path, expected: &str, text: &str) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    // A rename needs no permission on the file, so this is ours to check.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let prepare = |file: &File| {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and for anyone else it is already theirs.
            let _ = fchown(file, Some(metadata.uid()), Some(metadata.gid()));
        }
        file.set_permissions(metadata.permissions())
    };
    write_beside(path, text, prepare, || {
        if fs::read(path)? == expected.as_bytes() {
            Ok(())
        } else {
            Err(io::Error::other("it was saved by something else just now; try again"))
        }
    })
}

/// The temporary name is fixed, so the next write clears up after a killed one. Callers hold the
/// store's lock, which keeps two from sharing it.
fn write_beside(
    path: &Path,
    text: &str,
    prepare: impl FnOnce(&File) -> io::Result<()>,
    confirm: impl Fn() -> io::Result<()>,
) -> io::Result<()> {
    let temporary = path.with_file_name(format!(".{}.tune-new", path.file_name().unwrap_or_default().display()));
    let _ = fs::remove_file(&temporary);
    let written = File::create_new(&temporary).and_then(|mut file| {
        prepare(&file)?;
        file.write_all(text.as_bytes())?;
        flush(&file)?;
        drop(file);
        once_free(|| confirm().and_then(|()| fs::rename(&temporary, path)))
    });
    written.inspect_err(|_| drop(fs::remove_file(&temporary)))
}

fn flush(file: &File) -> io::Result<()> {
    /// macOS is asked to empty the disk's own cache, which it cannot do for a network drive.
    const ENOTSUP: i32 = 45;
    match file.sync_data() {
        Err(cause) if cfg!(target_os = "macos") && cause.raw_os_error() == Some(ENOTSUP) => Ok(()),
        outcome => outcome,
    }
}

/// On Windows a file that is open cannot be replaced, and virus scanners and indexers open each new file for a moment.
fn once_free(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const PAUSES_MS: [u64; 6] = [2, 8, 20, 70, 150, 250];
    let is_busy = |cause: &io::Error| matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
    for pause in PAUSES_MS {
        match attempt() {
            Err(cause) if cfg!(windows) && is_busy(&cause) => std::thread::sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    attempt()
}
