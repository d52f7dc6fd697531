//! Notices a statement that was put into a block, or taken out of one.
//!
//! It is much like that block. If the two were paired, each of its branches would be compared with
//! those that are one level further out.

use super::likeness::Comparer;
use crate::identity::Hash;
use crate::identity::tree::{Node, Rank, Tree};

/// The better pair, if one of two statements is only a block around the other's counterpart.
pub(super) fn inner_pair<'a>(old: (&'a Tree, &'a Node), new: (&'a Tree, &'a Node)) -> Option<(&'a Node, &'a Node)> {
    if old.1.rank != Rank::Statement || new.1.rank != Rank::Statement || old.1.shape == new.1.shape {
        return None;
    }
    let wrapped = counterpart_inside(old, new).map(|inner| (old.1, inner));
    wrapped.or_else(|| counterpart_inside(new, old).map(|inner| (inner, new.1)))
}

/// The statement in `block` that is at least as much like `own` as the whole block is.
fn counterpart_inside<'a>((own_tree, own): (&Tree, &Node), (tree, block): (&'a Tree, &'a Node)) -> Option<&'a Node> {
    let starts_alike = |other: &Node| opening(tree, other) == opening(own_tree, own);
    // Leaving out the small ones keeps the time linear.
    let is_candidate =
        |inner: &&Node| 2 * inner.words.len() >= own.words.len() && (starts_alike(inner) || !starts_alike(block));
    let mut comparer = Comparer::new(own_tree, tree);
    let candidates = statements_in(tree, block).into_iter().filter(is_candidate);
    let (distance, nearest) = candidates
        .map(|inner| (comparer.compare(own, inner).distance(), inner))
        .min_by_key(|(distance, _)| *distance)?;
    (distance <= comparer.compare(own, block).distance()).then_some(nearest)
}

/// A statement's name, and the words of its first phrase.
fn opening(tree: &Tree, statement: &Node) -> (Option<Hash>, Option<Hash>) {
    (statement.name, statement.children.first().map(|&first| tree.nodes[first].head))
}

/// The outermost statements within a node.
fn statements_in<'a>(tree: &'a Tree, node: &Node) -> Vec<&'a Node> {
    let (mut statements, mut unseen) = (Vec::new(), node.children.clone());
    while let Some(index) = unseen.pop() {
        let node = &tree.nodes[index];
        match node.rank {
            Rank::Statement => statements.push(node),
            _ => unseen.extend(&node.children),
        }
    }
    statements
}
