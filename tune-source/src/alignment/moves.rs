//! Tells code that was moved from a look-alike in code that was pasted.
//!
//! People delete one monster and paste another with the same `hp: 10.0`. That line has not moved.

use std::collections::{HashMap, HashSet};

use super::likeness::Comparer;
use crate::identity::Hash;
use crate::identity::tree::{Node, Rank, Tree};

/// What is around a node.
#[derive(Clone, Copy, Default)]
struct Context {
    depth: usize,
    /// The names of the items around it, modules too.
    path: Hash,
    /// The innermost statement or item around it.
    statement: Option<usize>,
    /// Whether it is in a branch, an arm or the like whose name the other version of its item lacks.
    is_under_unshared_name: bool,
}

/// Judges nodes, by their indices, that stand word for word in another branch of the new tree.
pub(super) struct Moves<'a> {
    old_tree: &'a Tree,
    new_tree: &'a Tree,
    old: Vec<Context>,
    new: Vec<Context>,
    new_paths: HashSet<u64>,
    comparer: Comparer<'a>,
    /// Whether an old statement and a new one are much alike, since many of their parts ask.
    are_close: HashMap<(usize, usize), bool>,
}

impl<'a> Moves<'a> {
    pub fn new(old_tree: &'a Tree, new_tree: &'a Tree) -> Self {
        let new = contexts(new_tree, old_tree);
        Self {
            old_tree,
            new_tree,
            old: contexts(old_tree, new_tree),
            new_paths: new.iter().map(|context| context.path.0).collect(),
            new,
            comparer: Comparer::new(old_tree, new_tree),
            are_close: HashMap::new(),
        }
    }

    pub fn is_believed(&mut self, old: usize, new: usize) -> bool {
        let (before, after) = (self.old[old], self.new[new]);
        match self.old_tree.nodes[old].rank {
            Rank::Item => true,
            // Its function is still there, so the one of that name in another module is a copy.
            _ if before.path != after.path && self.new_paths.contains(&before.path.0) => false,
            _ if before.is_under_unshared_name && after.is_under_unshared_name => false,
            Rank::Statement => true,
            // A part means something only in its statement, which may have been wrapped or unwrapped.
            Rank::Clause | Rank::Part => before.depth != after.depth && self.share_statement(before, after),
        }
    }

    fn share_statement(&mut self, before: Context, after: Context) -> bool {
        let Some((old, new)) = before.statement.zip(after.statement) else { return false };
        let compare = || self.comparer.compare(&self.old_tree.nodes[old], &self.new_tree.nodes[new]).is_close();
        *self.are_close.entry((old, new)).or_insert_with(compare)
    }
}

fn contexts(tree: &Tree, other: &Tree) -> Vec<Context> {
    let name = |node: &Node| Some(node.owner.and(node.name.filter(|_| node.rank != Rank::Item)?).0);
    let other_names: HashSet<u64> = other.nodes.iter().filter_map(name).collect();
    let mut contexts = vec![Context::default(); tree.nodes.len()];
    for (index, node) in tree.nodes.iter().enumerate().rev() {
        let mut inside = contexts[index];
        inside.depth += 1;
        inside.is_under_unshared_name |= name(node).is_some_and(|name| !other_names.contains(&name));
        if node.rank == Rank::Item {
            inside.path = inside.path.and(node.head);
        }
        if matches!(node.rank, Rank::Item | Rank::Statement) {
            inside.statement = Some(index);
        }
        for &child in &node.children {
            contexts[child] = inside;
        }
    }
    contexts
}
