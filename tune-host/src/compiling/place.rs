//! Where a mirror keeps a file. The check's `wrapper.rs` has this module too, so it may use only `std`.

use std::path::{Component, Path, PathBuf, Prefix};

/// `a/b.rs` for `/a/b.rs`. On Windows the drive comes first, so that no two files share a place.
pub fn place_of(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Prefix(drive) => place.push(folder_of(drive.kind())),
            Component::Normal(_) | Component::ParentDir => place.push(part),
            Component::RootDir | Component::CurDir => {}
        }
    }
    place
}

fn folder_of(drive: Prefix<'_>) -> PathBuf {
    match drive {
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => char::from(letter).to_string().into(),
        Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => Path::new("UNC").join(server).join(share),
        Prefix::Verbatim(volume) | Prefix::DeviceNS(volume) => volume.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_drive_has_one_folder_of_its_own() {
        let (pc, games) = ("pc".as_ref(), "games".as_ref());
        for (drives, folder) in [
            ([Prefix::Disk(b'C'), Prefix::VerbatimDisk(b'C')], "C"),
            ([Prefix::Disk(b'D'), Prefix::VerbatimDisk(b'D')], "D"),
            ([Prefix::UNC(pc, games), Prefix::VerbatimUNC(pc, games)], "UNC/pc/games"),
        ] {
            assert_eq!(drives.map(folder_of), [Path::new(folder); 2]);
        }
    }
}
