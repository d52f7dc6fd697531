//! The two spellings of a path on Windows.
//!
//! `canonicalize` gives the *verbatim* `\\?\C:\a`, and so every path of a [`Workspace`](crate::Workspace) is spelled.
//! Cargo, build scripts and editors use the *plain* `C:\a`. The two never compare equal.

use std::io;
use std::path::{Path, PathBuf};

/// `path` as other programs take it. It may be of any length, since `std` adds the prefix again where Windows needs it.
pub fn plain(path: &Path) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|path| path.strip_prefix(r"\\?\")) else { return path.to_owned() };
    match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}").into(),
        None if rest.as_bytes().get(1) == Some(&b':') => rest.into(),
        // A volume with no letter has no other spelling.
        None => path.to_owned(),
    }
}

/// The plain form of `path` with its links resolved, as are substituted and mapped drives.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    Ok(plain(&path.canonicalize()?))
}

/// A drive such as `c:` or `//server/share`, as `canonicalize` spells it.
pub(crate) fn verbatim_drive(drive: &str) -> String {
    let drive = drive.replace('/', r"\");
    match drive.strip_prefix(r"\\") {
        Some(rest) if rest.starts_with(r"?\") => drive,
        Some(share) => format!(r"\\?\UNC\{share}"),
        None => format!(r"\\?\{}", drive.to_ascii_uppercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_shares_and_long_paths_have_a_plain_form() {
        let long = format!(r"C:\{}a.rs", r"folder\".repeat(50));
        for (verbatim, expected) in [
            (r"\\?\C:\my game\a.rs", r"C:\my game\a.rs"),
            (r"\\?\UNC\server\share\a.rs", r"\\server\share\a.rs"),
            (&format!(r"\\?\{long}"), &long),
            (r"\\?\Volume{1}\a.rs", r"\\?\Volume{1}\a.rs"),
            ("/home/a.rs", "/home/a.rs"),
        ] {
            assert_eq!(plain(verbatim.as_ref()).as_os_str(), expected);
        }
    }

    #[test]
    fn every_spelling_of_a_drive_has_one_verbatim_form() {
        assert_eq!(["c:", "C:", r"\\?\C:"].map(verbatim_drive), [r"\\?\C:"; 3]);
        assert_eq!(["//pc/games", r"\\pc\games", r"\\?\UNC\pc\games"].map(verbatim_drive), [r"\\?\UNC\pc\games"; 3]);
    }
}
