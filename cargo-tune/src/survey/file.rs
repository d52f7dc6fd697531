//! A surveyed file, and the ways to point into one.

use std::path::PathBuf;

use tune_source::Document;

use super::outline::Outline;

/// A file that some crate compiles.
pub struct File {
    /// The path by which the compiler reaches it.
    pub path: PathBuf,
    /// The other paths by which it does, through links or in another case.
    pub(super) aliases: Vec<PathBuf>,
    /// Relative to the workspace.
    pub name: String,
    pub document: Document,
    pub outline: Outline,
    pub package: usize,
    /// The root files of the crates that it is part of.
    pub roots: Vec<usize>,
    /// Whether it is part of a program, and not only of tests, build scripts or macros.
    pub is_in_program: bool,
    /// The scopes that declare it, each with the position of the `mod` item there, or [`INCLUDED`].
    pub(super) parents: Vec<(Node, usize)>,
}

impl File {
    /// Where a mirror must hold its text.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.aliases)
    }
}

/// Stands for the `mod` item of a file that `include!` brings in.
pub const INCLUDED: usize = usize::MAX;

/// A file, and one of its scopes.
pub type Node = (usize, usize);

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
    /// Whether it stands in a constant's value, and owes its meaning to an item in that value.
    pub is_local: bool,
}
