//! Makes what stands for a user's file or folder in a mirror. Nothing here writes or removes through a link.

#[cfg(unix)]
use std::os::unix::fs::symlink as make_link;
use std::path::Path;
use std::{fs, io};

#[cfg(windows)]
use junction::create as make_link;

use crate::files::Stamp;

/// A larger file gets a hard link, if it is on the mirror's drive.
const LARGEST_COPY: u64 = 1024 * 1024;

/// Links a folder, and says whether that worked. On Windows the link is a junction, which needs no special right.
pub fn link(original: &Path, link: &Path) -> bool {
    // A junction to a network drive can be made, but not followed.
    let works = make_link(original, link).is_ok() && fs::read_dir(link).is_ok();
    if !works {
        let _ = remove(link);
    }
    works
}

/// Leaves out what is no plain file or cannot be read, since the compiler cannot use that either.
/// `is_worth_space` is asked about a large file that cannot be linked.
pub fn copy(original: &Path, copy: &Path, is_worth_space: impl FnOnce() -> bool) -> io::Result<()> {
    let Some(stamp) = Stamp::of(original) else { return Ok(()) };
    if stamp.length <= LARGEST_COPY {
        let Ok(bytes) = fs::read(original) else { return Ok(()) };
        write(copy, &bytes)?;
        // A build script may run it. A drive without permissions lets it run anything.
        #[cfg(unix)]
        let _ = fs::set_permissions(copy, fs::metadata(original)?.permissions());
    } else if Stamp::of(copy).is_none_or(|old| old.length != stamp.length || old.modified < stamp.modified) {
        remove(copy)?;
        if fs::hard_link(original.canonicalize()?, copy).is_err() && is_worth_space() {
            fs::copy(original, copy)?;
        }
    }
    Ok(())
}

/// The old file is removed and not overwritten, since it may be a hard link to the user's.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    remove(path)?;
    fs::write(path, bytes)
}

/// Removes a file, a link or a whole folder, if there is one.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
