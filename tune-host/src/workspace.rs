//! Which files are the user's source.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use tune_source::Syntax;
use tune_source::manifest::{self, Manifest};

use crate::pack::Pack;
use crate::{Error, paths};

/// A Cargo workspace and its path dependencies, or a project in another language, which has only data files,
/// or the folder of a pack.
#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
    /// The folder that holds its store.
    home: PathBuf,
    pack: Option<Arc<Pack>>,
}

/// What a walk over the workspace found.
#[derive(Debug, Default)]
pub struct Tree {
    /// Every Rust file. A link comes before the file that it points to.
    pub files: Vec<PathBuf>,
    /// Every shader's file, in order.
    pub shaders: Vec<PathBuf>,
    /// Every folder that was looked in.
    pub folders: Vec<PathBuf>,
    /// The root, and the packages that manifests name by path.
    pub packages: Vec<PathBuf>,
}

impl Workspace {
    /// The workspace whose root manifest is in `root`.
    pub fn new(root: &Path) -> Result<Self, Error> {
        let root = root.canonicalize().map_err(Error::io("find", root))?;
        Ok(Self { home: root.clone(), root, pack: None })
    }

    #[cfg(feature = "commands")]
    pub(crate) fn with_pack(self, pack: Pack, home: &Path) -> Self {
        Self { home: home.to_owned(), pack: Some(Arc::new(pack)), ..self }
    }

    pub(crate) fn pack(&self) -> Option<&Pack> {
        self.pack.as_deref()
    }

    /// The folder that holds its store. It is the root, except for a pack, whose edits outlast its folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The project that an absolute path lies in, whatever builds it.
    ///
    /// The nearest folder with a manifest, a store or a repository decides. Failing that, it is the outermost with a CMake file.
    pub fn around(path: &Path) -> Option<Self> {
        // Some keep their settings in a repository there.
        let home = std::env::home_dir();
        let folders = || path.ancestors().filter(|&folder| Some(folder) != home.as_deref());
        let has = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.join(name).exists());
        let root = match folders().find(|folder| has(folder, &["Cargo.toml", ".tune", ".git"])) {
            Some(package) if has(package, &["Cargo.toml"]) => manifest::workspace_root(package)?,
            Some(root) => root.to_owned(),
            None => folders().filter(|folder| has(folder, &["CMakeLists.txt"])).last()?.to_owned(),
        };
        Self::new(&root).ok()
    }

    /// Whether cargo builds it.
    pub fn has_manifest(&self) -> bool {
        self.root.join("Cargo.toml").is_file()
    }

    /// Whether CMake builds it, and cargo does not.
    pub fn is_cmake_project(&self) -> bool {
        !self.has_manifest() && self.root.join("CMakeLists.txt").is_file()
    }

    /// Its folder, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where pending edits are kept.
    pub fn store_folder(&self) -> PathBuf {
        self.home.join(".tune")
    }

    /// The name of a file: relative to the root, with `/`.
    pub fn name_of(&self, path: &Path) -> String {
        let shared = self
            .root
            .components()
            .zip(path.components())
            .take_while(|&(left, right)| is_same_part(left, right))
            .count();
        if shared == 0 {
            // Another drive, on Windows.
            return paths::plain(path).display().to_string().replace(MAIN_SEPARATOR, "/");
        }
        let up = self.root.components().skip(shared).map(|_| "..".into());
        let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        up.chain(down).collect::<Vec<_>>().join("/")
    }

    /// The opposite of [`Workspace::name_of`]. An absolute path comes back spelled as the root is.
    pub fn path_of(&self, name: &str) -> PathBuf {
        let mut path = self.root.clone();
        for part in Path::new(name).components() {
            match part {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                Component::Prefix(_) => path = verbatim(part).into(),
                part => path.push(part),
            }
        }
        path
    }

    /// Finds the source of the workspace and of its path dependencies.
    pub fn walk(&self) -> Tree {
        let mut tree = Tree { packages: vec![self.root.clone()], ..Tree::default() };
        // Such a project can be huge, and its programs name the files that matter.
        if self.pack.is_some() || self.is_cmake_project() {
            tree.folders.push(self.root.clone());
            tree.shaders.extend(self.pack.iter().flat_map(|pack| pack.shaders.clone()));
            return tree;
        }
        let mut files = Vec::new();
        let mut visited = HashSet::new();
        let root = Manifest::read(&self.root);
        let mut waiting = vec![(self.root.clone(), Manifest::read(&self.root))];
        while let Some((folder, manifest)) = waiting.pop() {
            if !visited.insert(folder.clone()) {
                continue;
            }
            let is_dependency = manifest.as_ref().is_some_and(|manifest| !self.has_member(manifest));
            let linked = manifest.iter().flat_map(|manifest| self.linked_folders(manifest, is_dependency));
            for package in linked.flat_map(|folder| folder.canonicalize()) {
                if !tree.packages.contains(&package)
                    && let Some(manifest) = Manifest::read(&package).filter(|manifest| !is_toolkit(manifest))
                {
                    tree.packages.push(package.clone());
                    waiting.push((package, Some(manifest)));
                }
            }
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                let name = entry.file_name();
                if name.as_encoded_bytes().starts_with(b".") {
                    continue;
                }
                // A dependency's tests and examples are not part of any program here.
                let is_unused = is_dependency && ["tests", "examples", "benches"].iter().any(|&unused| name == unused);
                if kind.is_dir() && !is_unused && !is_foreign(&path) {
                    let inner = Manifest::read(&path);
                    let is_excluded = root.as_ref().is_some_and(|root| root.excludes(&path));
                    if inner.as_ref().is_none_or(|inner| !inner.is_workspace && !is_excluded) {
                        waiting.push((path, inner));
                    }
                } else if !kind.is_dir() && path.extension().is_some_and(|extension| extension == "rs") {
                    files.push((!kind.is_symlink(), path));
                } else if !kind.is_dir() && name.to_str().and_then(Syntax::named_by).is_some_and(Syntax::is_shader) {
                    tree.shaders.push(path);
                }
            }
            tree.folders.push(folder);
        }
        files.sort();
        tree.shaders.sort();
        tree.files = files.into_iter().map(|(_, path)| path).collect();
        tree
    }

    fn has_member(&self, package: &Manifest) -> bool {
        package.folder.starts_with(&self.root) || package.root().is_some_and(|root| root.folder == self.root)
    }

    /// The folders that a manifest brings into the build.
    fn linked_folders(&self, manifest: &Manifest, is_dependency: bool) -> Vec<PathBuf> {
        let mut dependencies = manifest.dependencies();
        dependencies.retain(|dependency| !(is_dependency && dependency.is_dev));
        let mut folders = Vec::new();
        // Cargo heeds members and patches only at the root.
        if manifest.folder == self.root {
            dependencies.extend_from_slice(&manifest.patches);
            for member in &manifest.members {
                folders.extend(self.matches(member).filter(|folder| !manifest.excludes(folder)));
            }
        }
        folders.extend(dependencies.into_iter().filter_map(|dependency| dependency.folder));
        folders
    }

    /// The paths that a glob pattern of the root manifest stands for.
    fn matches(&self, pattern: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let root = glob::Pattern::escape(&paths::plain(&self.root).to_string_lossy());
        let found = glob::glob(&Path::new(&root).join(pattern).to_string_lossy());
        found.into_iter().flatten().flatten().flat_map(|path| path.canonicalize())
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
    is_bulk(folder) || manifest::is_downloaded(folder)
}

/// The foreign folders that hold no crate of the build, and can be huge.
pub(crate) fn is_bulk(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || folder.ends_with(".git")
        || ["CACHEDIR.TAG", ".rustc_info.json"].iter().any(|mark| folder.join(mark).exists())
        || (folder.join("CMakeCache.txt").exists() && !folder.join("CMakeLists.txt").exists())
        || is_worktree(folder)
}

/// A second checkout of a repository. A submodule has a `.git` file too, which ends in `modules/NAME`.
fn is_worktree(folder: &Path) -> bool {
    let link = fs::read_to_string(folder.join(".git")).unwrap_or_default();
    Path::new(link.trim_end()).parent().is_some_and(|parent| parent.ends_with("worktrees"))
}

/// Our own crates, when a project depends on them by path.
fn is_toolkit(package: &Manifest) -> bool {
    package.name.as_deref() == Some("tune-runtime")
}

/// On Windows the root starts with `\\?\C:`, and a path from cargo with `C:`.
fn is_same_part(left: Component<'_>, right: Component<'_>) -> bool {
    left == right
        || matches!((left, right), (Component::Prefix(_), Component::Prefix(_)) if verbatim(left) == verbatim(right))
}

fn verbatim(drive: Component<'_>) -> String {
    paths::verbatim_drive(&drive.as_os_str().to_string_lossy())
}
