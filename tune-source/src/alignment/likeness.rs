//! How alike two nodes are.

use std::collections::HashMap;
use std::ops::Range;

use crate::identity::tree::{Node, Rank, Tree};

/// What two nodes have in common, in words.
#[derive(Clone, Copy, Debug)]
pub(super) struct Likeness {
    shared: usize,
    smaller: usize,
    total: usize,
}

impl Likeness {
    /// How many words must be deleted or added to make one of the other.
    pub fn distance(self) -> usize {
        self.total - 2 * self.shared
    }

    /// Whether words were only added, or only deleted.
    pub fn is_nested(self) -> bool {
        self.shared == self.smaller
    }

    /// Whether one could have been edited into the other.
    pub fn is_related(self) -> bool {
        2 * self.shared >= self.smaller.max(1)
    }

    /// Whether one could be a slightly changed copy of the other.
    pub fn is_close(self) -> bool {
        10 * self.shared >= 3 * self.total
    }
}

/// Compares nodes of an old tree with those of a new one.
pub(super) struct Comparer<'a> {
    old: Bags<'a>,
    new: Bags<'a>,
}

impl<'a> Comparer<'a> {
    pub fn new(old: &'a Tree, new: &'a Tree) -> Self {
        Self { old: Bags { tree: old, known: HashMap::new() }, new: Bags { tree: new, known: HashMap::new() } }
    }

    pub fn compare(&mut self, old: &Node, new: &Node) -> Likeness {
        // In a row of a table, a value counts only in its own column.
        let shared = if old.shape == new.shape {
            old.words.len() - self.retyped(old, new).count()
        } else {
            count_shared(self.old.of(old), self.new.of(new))
        };
        Likeness { shared, smaller: old.words.len().min(new.words.len()), total: old.words.len() + new.words.len() }
    }

    /// Whether `new` has both another name and other contents, as when one arm is pasted over another.
    /// A name that only gained or lost words is the same.
    pub fn is_replaced(&self, old: &Node, new: &Node) -> bool {
        let Some((old_end, new_end)) = old.name_end.zip(new.name_end).filter(|_| old.name != new.name) else {
            return false;
        };
        let (old_name, new_name) =
            (self.old.sorted(old.words.start..old_end), self.new.sorted(new.words.start..new_end));
        let shared = count_shared(&old_name, &new_name);
        let is_same_name = shared > 0 && shared == old_name.len().min(new_name.len());
        !is_same_name && !self.old.words(old_end..old.words.end).eq(self.new.words(new_end..new.words.end))
    }

    /// Whether all that differs is inside one argument, field or element.
    pub fn differs_in_one_clause(&self, old: &Node, new: &Node) -> bool {
        let Some((old, new)) = self.only_changed_child(old, new) else { return false };
        old.rank == new.rank && (old.rank == Rank::Clause || self.differs_in_one_clause(old, new))
    }

    /// The two versions of a child, if the others and the node's own words are as they were.
    fn only_changed_child(&self, old: &Node, new: &Node) -> Option<(&'a Node, &'a Node)> {
        if old.head != new.head || old.children.len() != new.children.len() {
            return None;
        }
        let (old_tree, new_tree) = (self.old.tree, self.new.tree);
        let pairs =
            old.children.iter().zip(&new.children).map(|(&old, &new)| (&old_tree.nodes[old], &new_tree.nodes[new]));
        let mut changed = pairs.filter(|(old, new)| old.exact != new.exact);
        changed.next().filter(|_| changed.next().is_none())
    }

    /// The values of `old` that differ in `new`, which has the same shape.
    pub fn retyped(&self, old: &Node, new: &Node) -> impl Iterator<Item = usize> + use<'a> {
        let (old_tree, new_tree) = (self.old.tree, self.new.tree);
        let pairs = old.values.clone().zip(new.values.clone());
        pairs.filter(move |&(old, new)| old_tree.value_hash(old) != new_tree.value_hash(new)).map(|(old, _)| old)
    }
}

/// The words of a tree's nodes, in an order that does not depend on the text's.
struct Bags<'a> {
    tree: &'a Tree,
    known: HashMap<Range<usize>, Vec<u64>>,
}

impl Bags<'_> {
    fn of(&mut self, node: &Node) -> &[u64] {
        if !self.known.contains_key(&node.words) {
            self.known.insert(node.words.clone(), self.sorted(node.words.clone()));
        }
        &self.known[&node.words]
    }

    fn sorted(&self, range: Range<usize>) -> Vec<u64> {
        let mut words: Vec<u64> = self.words(range).collect();
        words.sort_unstable();
        words
    }

    fn words(&self, range: Range<usize>) -> impl Iterator<Item = u64> {
        self.tree.words[range].iter().map(|word| word.hash.0)
    }
}

fn count_shared(left: &[u64], right: &[u64]) -> usize {
    let (mut shared, mut at_left, mut at_right) = (0, 0, 0);
    while at_left < left.len() && at_right < right.len() {
        let (left, right) = (left[at_left], right[at_right]);
        shared += usize::from(left == right);
        at_left += usize::from(left <= right);
        at_right += usize::from(right <= left);
    }
    shared
}
