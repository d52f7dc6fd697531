//! The workspace's crates as the compiler will see them: their files, constants and uses.
//!
//! `wrap`, `strip` and `--auto` all start here. It expands no macro, so it can be
//! wrong, and the compiler checks whatever is built on it.

mod file;
mod files;
mod outline;
mod reading;
mod resolve;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cargo_metadata::{Dependency, DependencyKind, Metadata, Package};
pub use file::{ConstantId, File, Use};
pub use outline::{
    Access, BEHIND_REFERENCE, BevyKind, Constant, IN_QUOTING_MACRO, IN_STATIC, Import, Inclusion, Item, MAX_ELEMENTS,
    Mention, Needs, Outline, SCENE_MACROS, TypeItem,
};
use tune_host::{Error, Workspace};

use crate::workspace;

pub struct Survey {
    pub workspace: Workspace,
    pub metadata: Metadata,
    pub files: Vec<File>,
    /// The mentions that may mean one of the workspace's constants.
    pub uses: Vec<Use>,
    /// The constants that a published library offers.
    pub exported: HashSet<ConstantId>,
}

impl Survey {
    pub fn new(metadata: Metadata) -> Result<Self> {
        let workspace = Workspace::new(metadata.workspace_root.as_std_path())?;
        let mut files = files::read(&workspace, &metadata);
        mark_macro_arguments(&mut files);
        mark_lending_calls(&mut files);
        let (uses, exported) = resolve::resolve(&files, &metadata);
        Ok(Self { workspace, metadata, files, uses, exported })
    }

    pub fn constants(&self) -> impl Iterator<Item = ConstantId> {
        let counts = self.files.iter().map(|file| file.outline.constants.len());
        counts.enumerate().flat_map(|(file, count)| (0..count).map(move |index| ConstantId { file, index }))
    }

    pub fn primitive_type(&self, id: ConstantId) -> Option<tune_source::Type> {
        tune_source::Type::from_name(&self.files[id.file].document.text[self.constant(id).ty.clone()])
    }

    pub fn constant(&self, id: ConstantId) -> &Constant {
        &self.files[id.file].outline.constants[id.index]
    }

    /// The names in a constant's type.
    pub fn type_words(&self, id: ConstantId) -> impl Iterator<Item = &str> {
        let ty = &self.files[id.file].document.text[self.constant(id).ty.clone()];
        ty.split(|character: char| !character.is_alphanumeric() && character != '_')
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

    /// For each file, whether it is under one of `paths` and in one of `packages`. An empty list means all.
    pub fn choose(&self, paths: &[PathBuf], packages: &[String]) -> Result<Vec<bool>> {
        workspace::check_members(&self.metadata, packages)?;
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

/// Some macros could tell that a getter was added, and would still compile.
fn mark_macro_arguments(files: &mut [File]) {
    let declared = files.iter().flat_map(|file| file.outline.observant_macros.iter().cloned());
    let needs: HashMap<String, &str> = declared.chain([("stringify".to_owned(), IN_QUOTING_MACRO)]).collect();
    for mention in files.iter_mut().flat_map(|file| &mut file.outline.mentions).filter(|it| !it.is_capture) {
        mention.need = mention.macro_call.as_ref().and_then(|name| needs.get(name).copied()).or(mention.need);
    }
}

/// A method of the workspace may borrow where the standard library's of that name does not.
fn mark_lending_calls(files: &mut [File]) {
    let lending: HashSet<String> = files.iter().flat_map(|file| file.outline.lending_methods.iter().cloned()).collect();
    for outline in files.iter_mut().map(|file| &mut file.outline) {
        for mention in &mut outline.mentions {
            if outline.trusted_calls.get(&mention.span.end).is_some_and(|method| lending.contains(method)) {
                mention.access = Access::Within;
            }
        }
    }
}

/// The name under which a package's code knows the runtime, if it depends on it.
pub fn runtime_name(package: &Package) -> Option<String> {
    runtime_dependencies(package).find(|dependency| dependency.kind == DependencyKind::Normal).map(name_in_code)
}

/// Those for tests and build scripts too.
pub fn runtime_dependencies(package: &Package) -> impl Iterator<Item = &Dependency> {
    package.dependencies.iter().filter(|dependency| dependency.name == "tune-runtime")
}

pub fn name_in_code(dependency: &Dependency) -> String {
    dependency.rename.as_ref().unwrap_or(&dependency.name).replace('-', "_")
}
