//! The names in folders, as the disk spells them.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// Reads each folder once.
#[derive(Debug, Default)]
pub struct Listings(HashMap<PathBuf, HashSet<OsString>>);

impl Listings {
    /// Empty if the folder cannot be read.
    pub(super) fn of(&mut self, folder: &Path) -> &HashSet<OsString> {
        let entries = || fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
        self.0.entry(folder.to_owned()).or_insert_with(entries)
    }

    /// On Windows and macOS, `mod Enemy;` finds `enemy.rs`. This gives such a path the names that are listed.
    pub fn respell(&mut self, path: &Path) -> PathBuf {
        let mut spelled = PathBuf::new();
        for part in path.components() {
            let listed = match part {
                Component::Normal(name) => other_spelling(self.of(&spelled), name),
                _ => None,
            };
            // Where case counts, that is another file.
            let listed = listed.filter(|_| spelled.join(part).exists());
            spelled.push(listed.unwrap_or(part.as_os_str()));
        }
        spelled
    }
}

fn other_spelling<'a>(listing: &'a HashSet<OsString>, name: &OsStr) -> Option<&'a OsStr> {
    if listing.contains(name) {
        return None;
    }
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    listing.iter().map(OsString::as_os_str).find(|listed| folded(listed) == folded(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_not_listed_is_found_in_another_case() {
        let listing = ["Ärger.rs", "a.rs", "A.rs"].map(OsString::from).into();
        let found = ["ärger.RS", "a.rs", "A.rs", "b.rs"].map(|name| other_spelling(&listing, name.as_ref()));
        assert_eq!(found, [Some("Ärger.rs".as_ref()), None, None, None]);
    }
}
