//! Walks two trees from their roots, and then looks for what moved to another branch.

use std::ops::Range;

use super::likeness::Comparer;
use super::moves::Moves;
use super::siblings::{Fate, Siblings, Trust};
use super::wrapping;
use crate::identity::tree::{Node, Rank, Sort, Tree};
use crate::identity::{Hash, HashedMap};
use crate::{Document, Found};

/// With fewer words than this, a statement could stand anywhere.
const TELLING_WORDS: usize = 3;
/// How many words on each side of a literal count as its line.
const LINE_REACH: usize = 32;

/// One version of a file.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub document: &'a Document,
    pub tree: &'a Tree,
}

/// Code in which only values changed.
#[derive(Debug)]
pub(super) struct Retyped {
    /// Its old sites, and the first of the new ones.
    pub sites: Range<usize>,
    pub new_start: usize,
    /// The old sites whose values changed.
    pub changed: Vec<usize>,
}

pub(super) struct Matcher<'a> {
    old: Version<'a>,
    new: Version<'a>,
    statements: Statements<'a>,
    verbatim_statements: Statements<'a>,
    /// Worked out when the first node seems to have moved.
    moves: Option<Moves<'a>>,
    guesses: Vec<(&'a Node, &'a Node)>,
    /// For each old site.
    found: Vec<Found>,
    /// For each new site, whether an old one is sure to be it.
    is_taken: Vec<bool>,
    /// Outer code comes before what it holds.
    retyped: Vec<Retyped>,
}

impl<'a> Matcher<'a> {
    /// Where each old site is now, and the code in which only values changed.
    pub fn run(old: Version<'a>, new: Version<'a>) -> (Vec<Found>, Vec<Retyped>) {
        let mut matcher = Self {
            old,
            new,
            statements: Statements::new(old.tree, new.tree, statement_or_branch),
            verbatim_statements: Statements::new(old.tree, new.tree, verbatim_statement_or_branch),
            moves: None,
            guesses: Vec::new(),
            found: vec![Found::Gone; old.document.sites.len()],
            is_taken: vec![false; new.document.sites.len()],
            retyped: Vec::new(),
        };
        if let Some((old_root, new_root)) = old.tree.nodes.last().zip(new.tree.nodes.last()) {
            matcher.pair(old_root, new_root, Trust::Sure);
        }
        matcher.pair_moved(|node| (node.rank == Rank::Item).then_some(node.owner), Trust::IfSameLine);
        matcher.pair_moved(statement_in_item, Trust::Sure);
        matcher.pair_moved(|node| is_telling(node).then(|| node.owner.and(node.exact)), Trust::IfSameLine);
        while let Some((old, new)) = matcher.guesses.pop() {
            matcher.pair(old, new, Trust::Doubted);
        }
        // Such as a statement that was taken out into a function of its own.
        matcher.pair_moved(
            |node| (node.rank == Rank::Statement && is_telling(node)).then_some(node.exact),
            Trust::Doubted,
        );
        for found in &mut matcher.found {
            if matches!(*found, Found::Likely(site) if matcher.is_taken[site]) {
                *found = Found::Gone;
            }
        }
        (matcher.found, matcher.retyped)
    }

    fn pair(&mut self, old: &'a Node, new: &'a Node, mut trust: Trust) {
        if old.values.is_empty() || new.values.is_empty() {
            return;
        }
        let has_other_trimmings = old.trimmings != new.trimmings;
        if has_other_trimmings && self.verbatim_statements.has_rival(old, new) {
            trust = Trust::Doubted;
        }
        if old.exact == new.exact || (old.sort == Sort::Value && new.sort == Sort::Value) {
            if trust == Trust::IfSameLine && (old.rank == Rank::Item || statement_in_item(old).is_some()) {
                trust = Trust::Sure;
            }
            if has_other_trimmings {
                // Twins within it may have changed places.
                return self.pair_children(old, new, trust);
            }
            return old.values.clone().zip(new.values.clone()).for_each(|(old, new)| self.conclude(old, new, trust));
        }
        if let Some(inner) = wrapping::inner_pair((self.old.tree, old), (self.new.tree, new)) {
            // What is unchanged in it is found later, as code that moved.
            return self.guesses.push(inner);
        }
        if self.statements.has_rival(old, new) {
            trust = Trust::Doubted;
        }
        if old.shape == new.shape && old.rank == Rank::Item && trust == Trust::IfSameLine {
            trust = Trust::Sure;
        }
        // Under other words, the new values may be meant for another branch than the one that was compiled.
        if old.shape == new.shape && trust == Trust::Sure {
            self.note_retyped(old, new);
        }
        if old.sort != new.sort || (old.sort == Sort::Phrase && old.head != new.head) {
            trust = trust.min(Trust::IfSameLine);
        }
        if old.sort == Sort::Phrase && old.children.len() == new.children.len() {
            for (&old, &new) in old.children.iter().zip(&new.children) {
                self.pair(&self.old.tree.nodes[old], &self.new.tree.nodes[new], trust);
            }
        } else {
            self.pair_children(old, new, trust);
        }
    }

    fn pair_children(&mut self, old: &'a Node, new: &'a Node, trust: Trust) {
        let (old_tree, new_tree) = (self.old.tree, self.new.tree);
        let fates = Siblings::pair((old_tree, old), (new_tree, new));
        // A lone literal is known only by what is around it, and `1.0` may be anybody's.
        let kept = fates.iter().filter(|fate| matches!(fate, Fate::Became(..))).count();
        let is_rewritten = match old.rank {
            _ if Comparer::new(old_tree, new_tree).differs_in_one_clause(old, new) => false,
            Rank::Part => kept < old.children.len().min(new.children.len()),
            _ => old.shape != new.shape,
        };
        for (turn, (&child, fate)) in old.children.iter().zip(fates).enumerate() {
            let child = &old_tree.nodes[child];
            let has_moved = matches!(fate, Fate::Became(index, _) if index != turn);
            let trust = match is_rewritten && child.is_lone_value() {
                true if has_moved && old.children.len() == new.children.len() => Trust::Doubted,
                true => trust.min(Trust::IfSameLine),
                false => trust,
            };
            match fate {
                Fate::Became(index, own) => self.pair(child, &new_tree.nodes[new.children[index]], trust.min(own)),
                Fate::Guessed(index) => self.guesses.push((child, &new_tree.nodes[new.children[index]])),
                Fate::Ambiguous => {
                    child.values.clone().for_each(|value| self.record(old_tree.values[value].site, Found::Ambiguous));
                }
                Fate::Gone => {}
            }
        }
    }

    /// Pairs the nodes that were not found in their own branch, if `key` is theirs alone in both trees.
    fn pair_moved(&mut self, key: fn(&Node) -> Option<Hash>, trust: Trust) {
        let (old_tree, new_tree) = (self.old.tree, self.new.tree);
        if !self.found.contains(&Found::Gone) {
            return;
        }
        let (old_keys, new_keys) = (Unique::by(old_tree, key), Unique::by(new_tree, key));
        for (old_index, old) in old_tree.nodes.iter().enumerate().rev() {
            let own_key = key(old).filter(|&key| old_keys.get(key).is_some());
            let Some(new_index) = own_key.and_then(|key| new_keys.get(key)) else { continue };
            let new = &new_tree.nodes[new_index];
            let is_lost = old_tree.values[old.values.clone()].iter().all(|it| self.found[it.site] == Found::Gone);
            if is_lost && !new_tree.values[new.values.clone()].iter().any(|it| self.is_taken[it.site]) {
                let moves = self.moves.get_or_insert_with(|| Moves::new(old_tree, new_tree));
                let trust = if moves.is_believed(old_index, new_index) { trust } else { Trust::Doubted };
                self.pair(old, new, trust);
            }
        }
    }

    fn note_retyped(&mut self, old: &Node, new: &Node) {
        let (old_tree, new_tree) = (self.old.tree, self.new.tree);
        let start = old_tree.values[old.values.start].site;
        let changed = Comparer::new(old_tree, new_tree).retyped(old, new).map(|value| old_tree.values[value].site);
        self.retyped.push(Retyped {
            sites: start..start + old.values.len(),
            new_start: new_tree.values[new.values.start].site,
            changed: changed.collect(),
        });
    }

    fn conclude(&mut self, old: usize, new: usize, trust: Trust) {
        let (old_site, new_site) = (self.old.tree.values[old].site, self.new.tree.values[new].site);
        if self.old.document.sites[old_site].is_name() != self.new.document.sites[new_site].is_name() {
            return;
        }
        let is_sure = trust == Trust::Sure || (trust == Trust::IfSameLine && self.old.line(old).eq(self.new.line(new)));
        let is_free = !self.is_taken[new_site];
        self.record(old_site, if is_sure && is_free { Found::Certain(new_site) } else { Found::Likely(new_site) });
    }

    /// The first finding is the best.
    fn record(&mut self, site: usize, found: Found) {
        if self.found[site] == Found::Gone {
            self.found[site] = found;
            if let Found::Certain(new_site) = found {
                self.is_taken[new_site] = true;
            }
        }
    }
}

impl Version<'_> {
    /// The words on a value's line.
    fn line(&self, value: usize) -> impl Iterator<Item = Hash> {
        let value = self.tree.values[value];
        let line = self.document.line_span(self.document.sites[value.site].line);
        let near = value.word.saturating_sub(LINE_REACH)..self.tree.words.len().min(value.word + LINE_REACH);
        self.tree.words[near].iter().filter(move |word| line.contains(&word.offset)).map(|word| word.hash)
    }
}

fn is_telling(node: &Node) -> bool {
    !node.values.is_empty() && node.words.len() >= TELLING_WORDS && node.words.len() > node.values.len()
}

fn statement_in_item(node: &Node) -> Option<Hash> {
    (node.rank == Rank::Statement && is_telling(node)).then(|| node.owner.and(node.exact))
}

fn statement_or_branch(node: &Node) -> Option<Hash> {
    let is_branch = node.sort == Sort::Phrase && node.rank == Rank::Part && node.name.is_some() && is_telling(node);
    if is_branch { Some(node.owner.and(node.exact)) } else { statement_in_item(node) }
}

fn verbatim_statement_or_branch(node: &Node) -> Option<Hash> {
    statement_or_branch(node).map(|key| key.and(node.trimmings))
}

/// The statements and branches that stand once in their item, before and after.
struct Statements<'a> {
    key: fn(&Node) -> Option<Hash>,
    old: (&'a Tree, Unique),
    new: (&'a Tree, Unique),
}

impl<'a> Statements<'a> {
    fn new(old: &'a Tree, new: &'a Tree, key: fn(&Node) -> Option<Hash>) -> Self {
        Self { key, old: (old, Unique::by(old, key)), new: (new, Unique::by(new, key)) }
    }

    /// Whether `old` still stands elsewhere, so that `new` may be a copy, or `new` stood elsewhere and may have moved here.
    fn has_rival(&self, old: &Node, new: &Node) -> bool {
        let is_elsewhere = |node: &Node, own: &Unique, (tree, others): &(&Tree, Unique), counterpart: &Node| {
            let same = (self.key)(node).filter(|&key| own.get(key).is_some()).and_then(|key| others.get(key));
            same.is_some_and(|same| !counterpart.words.contains(&tree.nodes[same].words.start))
        };
        is_elsewhere(old, &self.old.1, &self.new, new) || is_elsewhere(new, &self.new.1, &self.old, old)
    }
}

/// The indices of a tree's nodes whose key no other has.
struct Unique(HashedMap<Option<usize>>);

impl Unique {
    fn by(tree: &Tree, key: fn(&Node) -> Option<Hash>) -> Self {
        let mut nodes = HashedMap::default();
        for (index, node) in tree.nodes.iter().enumerate() {
            if let Some(key) = key(node) {
                nodes.entry(key.0).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        Self(nodes)
    }

    fn get(&self, key: Hash) -> Option<usize> {
        self.0.get(&key.0).copied().flatten()
    }
}
