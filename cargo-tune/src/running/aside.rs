//! Windows lets no build replace a program that runs, but it does let that program be renamed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::runner::Invocation;

/// The files of running programs that were moved out of the way. They are deleted with it.
#[derive(Default)]
pub struct Aside(Vec<PathBuf>);

impl Aside {
    /// Runs a build with `program` out of its way, and puts back what the build has not replaced.
    pub fn during<T>(&mut self, program: Option<&Invocation>, build: impl FnOnce() -> T) -> T {
        let mut names = program.filter(|_| cfg!(windows)).map(names_of).unwrap_or_default();
        let old_name = |name: &Path| name.with_extension("replaced");
        names.retain(|name| fs::rename(name, old_name(name)).is_ok());
        let outcome = build();
        for name in names {
            if name.exists() {
                self.0.push(old_name(&name));
            } else {
                let _ = fs::rename(old_name(&name), name);
            }
        }
        outcome
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        for file in &self.0 {
            let _ = fs::remove_file(file);
        }
    }
}

/// The program is a hard link to the linker's output, in or beside a `deps` that cargo puts on the path.
fn names_of(program: &Invocation) -> Vec<PathBuf> {
    let executable = program.executable();
    let deps = env::split_paths(program.variable("PATH").unwrap_or_default()).filter(|path| path.ends_with("deps"));
    let folders = deps.flat_map(|deps| [deps.with_file_name("examples"), deps]);
    let files = folders.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let is_same = |file: &PathBuf| {
        file.extension() == executable.extension() && same_file::is_same_file(file, executable).unwrap_or(false)
    };
    files.filter(is_same).chain([executable.to_owned()]).collect()
}
