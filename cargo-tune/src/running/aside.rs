//! Windows lets no build replace a program that runs, but it does let that program be renamed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The files of running programs that were moved out of the way.
#[derive(Default)]
pub struct Aside {
    moved: Vec<PathBuf>,
    count: u32,
    /// Where the linker's output was found the last time, which spares the next search.
    linked: Option<PathBuf>,
}

impl Aside {
    /// Puts a copy in the place of `program`, and of the linker's output in `build_folder`, which is the same file.
    ///
    /// Cargo takes the copies for its own products, so it still links only if something has changed.
    pub fn make_way(&mut self, program: &Path, build_folder: &Path) {
        let known = self.linked.take().filter(|linked| is_same(linked, program));
        self.linked = known.or_else(|| other_name(program, build_folder));
        for name in self.linked.iter().map(PathBuf::as_path).chain([program]) {
            // Another `cargo tune run` may still run a file that it has moved.
            self.count += 1;
            let moved = name.with_extension(format!("replaced-{}-{}", std::process::id(), self.count));
            if fs::rename(name, &moved).is_err() {
                continue;
            }
            match copy_with_time(&moved, name) {
                Ok(()) => self.moved.push(moved),
                // The build then says what is wrong.
                Err(_) => drop(fs::rename(&moved, name)),
            }
        }
    }

    /// Deletes those that no longer run.
    pub fn tidy(&mut self) {
        self.moved.retain(|file| fs::remove_file(file).is_err() && file.exists());
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        self.tidy();
    }
}

/// Cargo gives the program as a hard link to the linker's output, and does not say where in its folder that is.
fn other_name(program: &Path, build_folder: &Path) -> Option<PathBuf> {
    let (length, real) = (program.metadata().ok()?.len(), program.canonicalize().ok()?);
    let files = WalkDir::new(build_folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let alike = files.filter(|file| file.path().extension() == program.extension());
    let alike = alike.filter(|file| file.metadata().is_ok_and(|metadata| metadata.len() == length));
    let mut same = alike.map(walkdir::DirEntry::into_path).filter(|file| is_same(file, program));
    same.find(|file| file.canonicalize().is_ok_and(|file| file != real))
}

fn is_same(left: &Path, right: &Path) -> bool {
    same_file::is_same_file(left, right).unwrap_or(false)
}

fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    File::options().write(true).open(to)?.set_modified(from.metadata()?.modified()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cargo_keeps_no_name_of_the_running_file_and_has_nothing_to_link() {
        // Stable cargo passes over the variable, and has whichever layout is its own.
        for new_layout in ["false", "true"] {
            let folder = tempfile::tempdir().unwrap();
            let (root, target) = (folder.path(), folder.path().join("target"));
            fs::write(root.join("Cargo.toml"), "package.name = 'a-game'\n[[bin]]\nname = 'a-game'\npath = 'main.rs'")
                .unwrap();
            fs::write(root.join("main.rs"), "fn main() {}").unwrap();
            let build = || {
                let mut cargo = crate::workspace::cargo();
                cargo.arg("build").current_dir(root).env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", new_layout);
                let output =
                    cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target).output().unwrap();
                assert!(output.status.success(), "{output:?}");
                String::from_utf8_lossy(&output.stderr).contains("Compiling")
            };
            assert!(build());
            let program = target.join("debug/a-game").with_extension(std::env::consts::EXE_EXTENSION);
            let running = root.join("running");
            fs::hard_link(&program, &running).unwrap();
            let linked = program.metadata().unwrap().modified().unwrap();

            let mut aside = Aside::default();
            aside.make_way(&program, &target);
            aside.tidy();
            let files = WalkDir::new(&target).into_iter().flatten();
            assert_eq!(files.filter(|file| is_same(file.path(), &running)).count(), 0);
            assert!(!build());
            assert_eq!(program.metadata().unwrap().modified().unwrap(), linked);
        }
    }
}
