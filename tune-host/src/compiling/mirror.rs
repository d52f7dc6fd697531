//! A likeness of the workspace in which some files say something else.
//!
//! A file `/a/b.rs` is at `BASE/a/b.rs`. Everything around the files that are written is there too,
//! so that `include_str!`, `#[path]` and path dependencies find what they did: files as copies, and
//! folders as links. Where a drive has no links, as with exFAT and network drives, folders are copied.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tune_agent::dial::STORE;

use super::listings::Listings;
use super::place::place_of;
use super::stand_ins;
use crate::Error;
use crate::paths::plain;
use crate::workspace::is_bulk;

/// A folder that holds changed source.
#[derive(Debug)]
pub struct Mirror {
    /// The folder, in its [plain] spelling.
    pub base: PathBuf,
}

impl Mirror {
    /// Where the file at the absolute `path` is mirrored.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        self.base.join(place_of(path))
    }

    /// Makes the mirror of the workspace at `root` hold `texts`. A file that is right already keeps its time.
    pub fn update(&self, root: &Path, texts: &BTreeMap<PathBuf, String>) -> Result<(), Error> {
        self.update_with(stand_ins::link, root, texts)
    }

    fn update_with(&self, link: Link, root: &Path, texts: &BTreeMap<PathBuf, String>) -> Result<(), Error> {
        let (root, mut listings) = (plain(root), Listings::default());
        let texts: BTreeMap<_, _> =
            texts.iter().map(|(path, text)| (listings.respell(&plain(path)), &**text)).collect();
        let folders: BTreeSet<&Path> = texts.keys().flat_map(|path| path.ancestors().skip(1)).collect();
        let strings = texts.values().flat_map(|text| text.split(['"', '\'']));
        let escapes = strings.filter(|string| string.contains("../") || string.contains(r"..\"));
        let named = escapes.flat_map(|path| path.split(['/', '\\'])).map(str::to_lowercase).collect();
        let mut update = Update {
            mirror: self,
            link,
            texts: &texts,
            folders: &folders,
            named,
            mentioned: OnceCell::new(),
            listings,
        };
        for &folder in &folders {
            let is_above = root.starts_with(folder) && root != folder;
            let part = if is_above { Part::Above } else { Part::Whole };
            update.fill(folder, part, &[]).map_err(Error::io("mirror", folder))?;
        }
        Ok(())
    }
}

/// Links a folder, and says whether that worked.
type Link = fn(&Path, &Path) -> bool;

/// How much of a folder is mirrored.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    /// Above the workspace anything may lie, so only what a relative path names is taken.
    Above,
    /// The same goes for build output and the like, where it would have to be copied.
    Bulk,
}

struct Update<'a> {
    mirror: &'a Mirror,
    link: Link,
    texts: &'a BTreeMap<PathBuf, &'a str>,
    /// Those that hold the texts, and all above them.
    folders: &'a BTreeSet<&'a Path>,
    /// The names in the texts' relative paths, in lower case.
    named: HashSet<String>,
    /// Whatever in the texts could be a file's name.
    mentioned: OnceCell<HashSet<String>>,
    listings: Listings,
}

impl Update<'_> {
    /// Folders come parents first, and each takes the place of any link, so nothing is ever written through one.
    ///
    /// `copied` has the real paths of this folder and of those around it, as far as they are copies for want of links.
    fn fill(&mut self, folder: &Path, part: Part, copied: &[PathBuf]) -> io::Result<()> {
        let mirrored = self.mirror.path_of(folder);
        if mirrored.is_symlink() {
            stand_ins::remove(&mirrored)?;
        }
        fs::create_dir_all(&mirrored)?;
        let mut neighbours = self.neighbours_in(folder, part);
        for entry in fs::read_dir(&mirrored)? {
            let entry = entry?;
            let (original, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            let is_right = if kind.is_symlink() {
                original.is_dir() && neighbours.remove(&original)
            } else if neighbours.contains(&original) || self.is_ours(&original) {
                if kind.is_dir() { original.is_dir() } else { original.is_file() }
            } else {
                // Another workspace may share this mirror.
                part == Part::Above
            };
            if !is_right {
                stand_ins::remove(&entry.path())?;
            }
        }
        for original in &neighbours {
            if !original.is_dir() {
                let is_worth_space = || copied.is_empty() || self.may_be_compiled(original);
                stand_ins::copy(original, &self.mirror.path_of(original), is_worth_space)?;
            } else if !copied.is_empty() || !self.link_folder(original)? {
                self.copy_folder(original, part, copied)?;
            }
        }
        let inside = self.texts.range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
        for (path, text) in inside.filter(|(path, _)| path.parent() == Some(folder)) {
            stand_ins::write(&self.mirror.path_of(path), text.as_bytes())?;
        }
        Ok(())
    }

    fn neighbours_in(&mut self, folder: &Path, part: Part) -> HashSet<PathBuf> {
        let is_wanted = |name: &OsStr| part == Part::Whole || self.named.contains(&lower_case(name));
        let names = self.listings.of(folder).iter().filter(|&name| name != STORE && is_wanted(name));
        let mut paths: HashSet<PathBuf> = names.map(|name| folder.join(name)).collect();
        paths.retain(|path| !self.is_ours(path) && !self.mirror.base.starts_with(path));
        paths
    }

    fn is_ours(&self, path: &Path) -> bool {
        self.texts.contains_key(path) || self.folders.contains(path)
    }

    fn link_folder(&self, original: &Path) -> io::Result<bool> {
        let mirrored = self.mirror.path_of(original);
        // A copy gives way only to a link that works, since making it again would have cargo build again.
        if mirrored.exists() {
            let trial = mirrored.with_file_name(".tune-link");
            stand_ins::remove(&trial)?;
            if !(self.link)(original, &trial) {
                return Ok(false);
            }
            stand_ins::remove(&trial)?;
            stand_ins::remove(&mirrored)?;
        }
        Ok((self.link)(original, &mirrored))
    }

    fn copy_folder(&mut self, original: &Path, around: Part, copied: &[PathBuf]) -> io::Result<()> {
        let real = original.canonicalize().unwrap_or_else(|_| original.to_owned());
        // A link of the user's may lead round in a circle.
        if copied.iter().any(|outer| outer.starts_with(&real)) {
            return Ok(());
        }
        let part = if around == Part::Bulk || is_bulk(original) { Part::Bulk } else { Part::Whole };
        self.fill(original, part, &[copied, &[real]].concat())
    }

    /// Spares the drive a second copy of a game's music and textures.
    fn may_be_compiled(&self, file: &Path) -> bool {
        let pieces = || self.texts.values().flat_map(|text| text.split(['"', '/', '\\'])).map(str::to_lowercase);
        let mentioned = self.mentioned.get_or_init(|| pieces().collect());
        let mut names = file.file_name().into_iter().chain(file.file_stem());
        file.extension() == Some("rs".as_ref()) || names.any(|name| mentioned.contains(&lower_case(name)))
    }
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Stamp;

    #[test]
    fn without_links_folders_are_copied_and_follow_their_originals() {
        let folder = tempfile::tempdir().unwrap();
        let around = crate::paths::resolved(folder.path()).unwrap();
        let (root, mirror) = (around.join("game"), Mirror { base: around.join("mirror") });
        let write = |name: &str, text: &str| {
            fs::create_dir_all(around.join(name).parent().unwrap()).unwrap();
            fs::write(around.join(name), text).unwrap();
        };
        let needed = ["game/assets/deep/a.txt", "game/assets/b.txt", "game/.git/HEAD", "engine/src/lib.rs"];
        let needless = ["game/.git/objects/1", "game/target/CACHEDIR.TAG", "game/target/debug/game", "stranger/a.rs"];
        needed.iter().chain(&needless).chain(&["game/src/main.rs"]).for_each(|name| write(name, "old"));
        #[cfg(unix)]
        std::os::unix::fs::symlink("..", root.join("assets/deep/circle")).unwrap();
        let main = r#"include_str!("../.git/HEAD"); #[path = "..\\..\\engine\\src\\lib.rs"] mod engine;"#;
        let texts = BTreeMap::from([(root.join("src/main.rs"), main.to_owned())]);
        let mirrored = |name: &str| mirror.path_of(&around.join(name));
        let read = |name: &str| fs::read_to_string(mirrored(name)).ok();

        mirror.update_with(|_, _| false, &root, &texts).unwrap();
        assert_eq!(read("game/src/main.rs").unwrap(), main);
        assert_eq!(needed.map(|name| read(name).unwrap()), ["old"; 4]);
        assert_eq!(needless.map(read), [None, None, None, None]);
        assert!(!mirrored("game/assets/deep/circle").exists());

        let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
        fs::File::options().write(true).open(mirrored(needed[3])).unwrap().set_modified(long_ago).unwrap();
        write(needed[0], "new");
        fs::remove_file(around.join(needed[1])).unwrap();
        mirror.update_with(|_, _| false, &root, &texts).unwrap();
        assert_eq!((read(needed[0]).as_deref(), read(needed[1])), (Some("new"), None));
        assert_eq!(Stamp::of(&mirrored(needed[3])).unwrap().modified, long_ago, "cargo would build again");

        mirror.update(&root, &texts).unwrap();
        assert_eq!(read(needed[0]).unwrap(), "new");
        assert!(cfg!(windows) || mirrored("game/assets").is_symlink());
    }
}
