//! Flattens a `use` item.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens};

use super::outline::Import;

/// The imports of the tree between `use` and `;`.
pub fn of_tree(tokens: &Tokens<'_>, tree: Range<usize>, is_public: bool) -> Vec<Import> {
    let mut imports = Vec::new();
    let mut waiting = vec![(tree, Vec::new())];
    while let Some((tree, mut path)) = waiting.pop() {
        let end = tokens.find(tree.clone(), &["{", "as", "*"]).unwrap_or(tree.end);
        for index in (tree.start..end).filter(|&index| tokens.is(index, TokenKind::Word)) {
            if tokens.text(index) != "self" || path.is_empty() {
                path.push(plain(tokens.text(index)).to_owned());
            }
        }
        let name = match tokens.text(end) {
            "{" => {
                let branches = tokens.arguments(tokens.inside(end));
                waiting.extend(branches.into_iter().rev().map(|branch| (branch, path.clone())));
                continue;
            }
            "as" => plain(tokens.text(end + 1)),
            "*" => "*",
            _ => path.last().map_or("", String::as_str),
        };
        imports.push(Import { name: name.to_owned(), path, is_public, tokens: tree });
    }
    imports
}

/// A name without its `r#`.
pub fn plain(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}
