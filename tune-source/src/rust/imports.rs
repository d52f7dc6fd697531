//! Reads `use` items.

use std::ops::Range;

use super::{TokenKind, Tokens};

/// One name, or one glob, that a `use` item brings in.
#[derive(Clone, Debug)]
pub struct Import<'a> {
    /// What it names. For a glob, that is the module.
    pub path: Vec<&'a str>,
    /// The name that it gets, or `*`.
    pub name: &'a str,
    /// Its last token.
    pub last: usize,
}

impl<'a> Tokens<'a> {
    /// All that the tree of a `use` item brings in. `tree` lies between the keyword and the semicolon.
    pub fn imports(&self, tree: Range<usize>) -> Vec<Import<'a>> {
        let mut imports = Vec::new();
        self.add_imports(tree, Vec::new(), &mut imports);
        imports
    }

    /// Whether the file has something like `use Direction::*`. In any other, a bare `Up` is taken for a type.
    pub(super) fn imports_variants(&self) -> bool {
        let offsets = self.source.match_indices("::*").map(|(offset, _)| offset);
        let mut globs = offsets.map(|offset| self.all.partition_point(|token| token.start < offset));
        globs.any(|colons| self.text(colons) == "::" && self.before(colons).starts_with(char::is_uppercase))
    }

    fn add_imports(&self, branch: Range<usize>, mut path: Vec<&'a str>, imports: &mut Vec<Import<'a>>) {
        let Some(last) = branch.clone().last() else { return };
        let end = self.find(branch.clone(), &["{", "as"]).unwrap_or(branch.end);
        for index in (branch.start..end).filter(|&index| self.is(index, TokenKind::Word)) {
            if self.text(index) != "self" || path.is_empty() {
                path.push(self.text(index));
            }
        }
        if end < branch.end && self.text(end) == "{" {
            for inner in self.arguments(self.inside(end)) {
                self.add_imports(inner, path.clone(), imports);
            }
        } else if self.text(last) == "self" {
            imports.extend(path.last().copied().map(|name| Import { path, name, last }));
        } else {
            imports.push(Import { path, name: self.text(last), last });
        }
    }
}
