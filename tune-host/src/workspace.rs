//! Which files are the user's source.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use tune_source::manifest;

use crate::Error;

/// A Cargo workspace and its path dependencies.
#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
}

/// What a walk over the workspace found.
#[derive(Debug, Default)]
pub struct Tree {
    /// Every Rust file. A link comes before the file that it points to.
    pub files: Vec<PathBuf>,
    /// Every folder that was looked in.
    pub folders: Vec<PathBuf>,
    /// The root, and the packages that manifests name by path.
    pub packages: Vec<PathBuf>,
}

impl Workspace {
    /// The workspace whose root manifest is in `root`.
    pub fn new(root: &Path) -> Result<Self, Error> {
        Ok(Self { root: root.canonicalize().map_err(Error::io("find", root))? })
    }

    /// Its folder, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where pending edits are kept.
    pub fn store_folder(&self) -> PathBuf {
        self.root.join(".tune")
    }

    /// The name of a file: relative to the root, with `/`.
    pub fn name_of(&self, path: &Path) -> String {
        let shared = self.root.components().zip(path.components()).take_while(|(left, right)| left == right).count();
        if shared == 0 {
            // Another drive, on Windows.
            return path.display().to_string();
        }
        let up = self.root.components().skip(shared).map(|_| "..".into());
        let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        up.chain(down).collect::<Vec<_>>().join("/")
    }

    /// The opposite of [`Workspace::name_of`].
    pub fn path_of(&self, name: &str) -> PathBuf {
        let mut path = self.root.clone();
        for part in Path::new(name).components() {
            match part {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                part => path.push(part),
            }
        }
        path
    }

    /// Finds the source of the workspace and of its path dependencies.
    pub fn walk(&self) -> Tree {
        let mut tree = Tree { packages: vec![self.root.clone()], ..Tree::default() };
        let mut files = Vec::new();
        let mut visited = HashSet::new();
        let mut waiting = vec![self.root.clone()];
        while let Some(folder) = waiting.pop() {
            if !visited.insert(folder.clone()) {
                continue;
            }
            let manifest = manifest::read(&folder);
            for package in manifest::linked_packages(&folder, &manifest).iter().flat_map(|path| path.canonicalize()) {
                if !tree.packages.contains(&package) && !is_toolkit(&package) {
                    tree.packages.push(package.clone());
                    waiting.push(package);
                }
            }
            let is_outside_package = !manifest.is_empty() && !folder.starts_with(&self.root);
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                let name = entry.file_name();
                if name.as_encoded_bytes().starts_with(b".") {
                    continue;
                }
                // A dependency's tests and examples are not part of any program here.
                let is_unused =
                    is_outside_package && ["tests", "examples", "benches"].iter().any(|&unused| name == unused);
                if kind.is_dir() && !is_unused && !is_foreign(&path) && !manifest::is_workspace(&manifest::read(&path))
                {
                    waiting.push(path);
                } else if !kind.is_dir() && path.extension().is_some_and(|extension| extension == "rs") {
                    files.push((!kind.is_symlink(), path));
                }
            }
            tree.folders.push(folder);
        }
        tree.files = tune_source::sorted(files, Ord::cmp).into_iter().map(|(_, path)| path).collect();
        tree
    }
}

impl Tree {
    /// Whether the file at `path`, with its links resolved, is the user's own.
    pub fn owns(&self, path: &Path) -> bool {
        let package = self.packages.iter().filter(|package| path.starts_with(package)).max();
        package.is_some_and(|package| !path.ancestors().skip(1).take_while(|&folder| folder != package).any(is_foreign))
    }
}

/// Build output, other people's code, and other checkouts.
fn is_foreign(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || folder.ends_with(".git")
        || ["CACHEDIR.TAG", ".rustc_info.json"].iter().any(|mark| folder.join(mark).exists())
        || manifest::is_downloaded(folder)
        || is_worktree(folder)
}

/// A second checkout of a repository. A submodule has a `.git` file too, which ends in `modules/NAME`.
fn is_worktree(folder: &Path) -> bool {
    let link = fs::read_to_string(folder.join(".git")).unwrap_or_default();
    Path::new(link.trim_end()).parent().is_some_and(|parent| parent.ends_with("worktrees"))
}

/// Our own crates, when a project depends on them by path.
fn is_toolkit(package: &Path) -> bool {
    manifest::read(package).lines().any(|line| line == r#"name = "tune-runtime""#)
}
