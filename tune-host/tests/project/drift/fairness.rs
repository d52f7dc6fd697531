//! Keeps out the histories that leave the same text as a simpler one, in which other tokens are the
//! originals. No reader could follow those. Nothing that is generated is excused afterwards.
//!
//! 1. A node that is copied or reordered is not changed or deleted, before or after.
//! 2. An exact copy has no equal neighbour, and nothing else happens in its list.
//! 3. A node with an equal sibling is not deleted, reordered or passed by another.
//! 4. No list both gains and loses a node, for that reads as a change in place.
//! 5. A changed node never comes to read like another that was itself changed or deleted.
//!
//! Also, each number and name that is typed is new to the file.

use std::collections::HashSet;
use std::ops::Range;

use super::syntax::{List, Sort};
use super::version::{Identity, Version};

#[derive(Clone)]
pub struct Fairness<'a> {
    first: &'a Version,
    /// Runs of tokens that have to stay as they are.
    frozen: Vec<Vec<Identity>>,
    grown: HashSet<ListMark>,
    shrunk: HashSet<ListMark>,
}

/// A list is known in later versions by the first or last token of any of its nodes.
type ListMark = (Sort, Identity);

/// Each method notes an operation on `now`, or gives `None` if the rules forbid it.
impl<'a> Fairness<'a> {
    pub fn new(first: &'a Version) -> Self {
        Self { first, frozen: Vec::new(), grown: HashSet::new(), shrunk: HashSet::new() }
    }

    pub fn paste(&mut self, now: &Version, list: &List, original: usize) -> Option<()> {
        self.freeze(now, &list.nodes[original])?;
        self.grown.extend(marks(now, list));
        require(marks(now, list).is_disjoint(&self.shrunk))
    }

    /// `pasted` is the list's span in `next`, where the copy stands before node `gap`.
    pub fn paste_exactly(
        &mut self,
        (now, list): (&Version, &List),
        (original, gap): (usize, usize),
        (next, pasted): (&Version, &Range<usize>),
    ) -> Option<()> {
        let copy = now.words(&list.nodes[original]);
        let neighbours = &list.nodes[gap.saturating_sub(1)..list.nodes.len().min(gap + 1)];
        require(neighbours.iter().all(|neighbour| now.words(neighbour) != copy))?;
        let run = now.identities(&list.span());
        require(self.first.lists.iter().any(|old| self.first.identities(&old.span()) == run))?;
        self.frozen.push(next.identities(pasted));
        Some(())
    }

    pub fn delete(&mut self, now: &Version, list: &List, index: usize) -> Option<()> {
        self.shrunk.extend(marks(now, list));
        require(!has_twin(now, list, index) && marks(now, list).is_disjoint(&self.grown))
    }

    /// The `moved` nodes change places within `stretch`.
    pub fn reorder(&mut self, now: &Version, list: &List, moved: &[usize], mut stretch: Range<usize>) -> Option<()> {
        require(!stretch.any(|index| has_twin(now, list, index)))?;
        moved.iter().try_for_each(|&index| self.freeze(now, &list.nodes[index]))
    }

    /// Whether the outcome of an operation respects the earlier ones.
    pub fn allows(&self, next: &Version) -> bool {
        self.frozen.iter().all(|run| next.has_run(run)) && !nodes(next).any(|node| self.is_impostor(next, node))
    }

    fn freeze(&mut self, now: &Version, node: &Range<usize>) -> Option<()> {
        let run = now.identities(node);
        require(nodes(self.first).any(|old| self.first.identities(old) == run))?;
        self.frozen.push(run);
        Some(())
    }

    fn is_impostor(&self, next: &Version, node: &Range<usize>) -> bool {
        let tokens = next.tokens_in(node);
        if tokens.windows(2).all(|pair| pair[0].identity + 1 == pair[1].identity) {
            return false;
        }
        let own = next.identities(node);
        let words = next.words(node);
        nodes(self.first).filter(|old| self.first.tokens_in(old).len() == tokens.len()).any(|old| {
            let run = self.first.identities(old);
            self.first.words(old) == words && run != own && !next.has_run(&run)
        })
    }
}

pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn nodes(version: &Version) -> impl Iterator<Item = &Range<usize>> {
    version.lists.iter().flat_map(|list| &list.nodes)
}

fn has_twin(version: &Version, list: &List, index: usize) -> bool {
    let words = version.words(&list.nodes[index]);
    list.nodes.iter().filter(|node| version.words(node) == words).count() > 1
}

fn marks(version: &Version, list: &List) -> HashSet<ListMark> {
    let ends = |node| {
        let tokens = version.tokens_in(node);
        [&tokens[0], &tokens[tokens.len() - 1]].map(|token| (list.sort, token.identity))
    };
    list.nodes.iter().flat_map(ends).collect()
}
