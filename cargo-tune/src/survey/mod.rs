//! The workspace's crates as the compiler will see them: their files, constants and uses.
//!
//! `wrap`, `strip` and `--auto` all start here. It reads tokens and expands no macro, so it can be
//! wrong, and the compiler checks whatever is built on it.

mod files;
mod imports;
mod needs;
mod outline;
mod resolve;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use cargo_metadata::{Metadata, Package};
pub use outline::{Constant, Import, Item, Mention, Outline};
use tune_project::{Error, Workspace};
use tune_source::Document;

pub struct Survey {
    pub workspace: Workspace,
    pub metadata: Metadata,
    pub files: Vec<File>,
    /// The mentions that may mean one of the workspace's constants.
    pub uses: Vec<Use>,
    /// The constants that a published library offers.
    pub exported: HashSet<ConstantId>,
}

/// A file that some crate compiles.
pub struct File {
    /// The path by which the compiler reaches it.
    pub path: PathBuf,
    /// Relative to the workspace.
    pub name: String,
    pub document: Document,
    pub outline: Outline,
    pub package: usize,
    /// The root files of the crates that it is part of.
    pub roots: Vec<usize>,
    /// Whether it is part of a program, and not only of tests, build scripts or macros.
    pub is_in_program: bool,
    /// The modules that declare it, and their items.
    parents: Vec<(Node, usize)>,
}

/// A file, and one of its scopes.
type Node = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstantId {
    pub file: usize,
    pub index: usize,
}

pub struct Use {
    pub file: usize,
    pub mention: usize,
    /// Several where a `cfg` chooses, or where the name is ambiguous to us.
    pub constants: Vec<ConstantId>,
}

impl Survey {
    pub fn new(manifest_path: Option<&Path>) -> Result<Self> {
        let mut command = cargo_metadata::MetadataCommand::new();
        // Cargo spells every path as this one is spelled, and the workspace has its links resolved.
        manifest_path.map(|path| command.manifest_path(path.canonicalize().unwrap_or_else(|_| path.to_owned())));
        let metadata = command.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!("{}", stderr.trim().trim_start_matches("error: "))
            }
            error => error.into(),
        })?;
        let workspace = Workspace::new(metadata.workspace_root.as_std_path())?;
        let mut files = files::read(&workspace, &metadata);
        mark_quoted(&mut files);
        let (uses, exported) = resolve::resolve(&files, &metadata);
        Ok(Self { workspace, metadata, files, uses, exported })
    }

    pub fn constants(&self) -> impl Iterator<Item = ConstantId> {
        let counts = self.files.iter().map(|file| file.outline.constants.len());
        counts.enumerate().flat_map(|(file, count)| (0..count).map(move |index| ConstantId { file, index }))
    }

    pub fn constant(&self, id: ConstantId) -> &Constant {
        &self.files[id.file].outline.constants[id.index]
    }

    pub fn mention(&self, used: &Use) -> &Mention {
        &self.files[used.file].outline.mentions[used.mention]
    }

    /// The constant in whose value a use stands.
    pub fn user(&self, used: &Use) -> Option<ConstantId> {
        let index = self.files[used.file].outline.constant_at(self.mention(used).span.start)?;
        Some(ConstantId { file: used.file, index })
    }

    pub fn package(&self, file: usize) -> &Package {
        &self.metadata.packages[self.files[file].package]
    }

    /// `file:line`
    pub fn location(&self, file: usize, offset: usize) -> String {
        format!("{}:{}", self.files[file].name, self.files[file].document.line_of(offset))
    }

    /// For each file, whether it is under one of `paths` and in one of `packages`. None means all.
    pub fn choose(&self, paths: &[PathBuf], packages: &[String]) -> Result<Vec<bool>> {
        let is_member = |name: &&String| self.metadata.packages.iter().any(|package| package.name == **name);
        if let Some(unknown) = packages.iter().find(|name| !is_member(name)) {
            bail!(Error::Unknown(format!("the workspace has no package `{unknown}`")));
        }
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut chosen = vec![paths.is_empty(); self.files.len()];
        for path in paths {
            let folder = real(path);
            let inside: Vec<usize> =
                (0..chosen.len()).filter(|&file| real(&self.files[file].path).starts_with(&folder)).collect();
            if inside.is_empty() {
                bail!(Error::Unknown(format!("the workspace compiles no Rust file at {}", path.display())));
            }
            inside.into_iter().for_each(|file| chosen[file] = true);
        }
        for (file, chosen) in chosen.iter_mut().enumerate() {
            *chosen &= packages.is_empty() || packages.contains(&self.package(file).name);
        }
        Ok(chosen)
    }
}

/// A macro that turns its arguments into text would show a getter.
fn mark_quoted(files: &mut [File]) {
    let declared = files.iter().flat_map(|file| file.outline.quoting_macros.iter().cloned());
    let quoting: HashSet<String> = declared.chain(["stringify".to_owned()]).collect();
    for mention in files.iter_mut().flat_map(|file| &mut file.outline.mentions) {
        if !mention.is_capture && mention.macro_call.as_ref().is_some_and(|name| quoting.contains(name)) {
            mention.need = Some("in a macro that turns it into text");
        }
    }
}

/// The name under which a package's code knows the runtime, if it depends on it.
pub fn runtime_name(package: &Package) -> Option<String> {
    let is_normal = |kind| kind == cargo_metadata::DependencyKind::Normal;
    let mut uses = package.dependencies.iter().filter(|dependency| dependency.name == "tune-runtime");
    let dependency = uses.find(|dependency| is_normal(dependency.kind))?;
    Some(dependency.rename.as_ref().unwrap_or(&dependency.name).replace('-', "_"))
}
