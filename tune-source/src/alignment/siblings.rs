//! Pairs the children of a node with those of its counterpart.
//!
//! The simplest history that explains the new list is believed. Where another is as simple, the
//! pairs that depend on the choice are left in doubt.

use std::collections::HashSet;
use std::ops::Range;

use super::likeness::Comparer;
use super::places::Places;
use crate::identity::tree::{Node, Rank, Tree};
use crate::identity::{Hash, HashedMap};

/// Gaps within gaps are looked into this far, which bounds the time.
const MAX_DEPTH: usize = 8;
/// About how many nodes of one list are compared word by word.
const COMPARISONS: usize = 4096;
/// How far from a changed node its look-alikes are looked for, at the least.
const REACH: usize = 16;

/// How far a pair can be believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    /// Another history explains the text as well.
    Doubted,
    /// Words around it were replaced, so it counts only for a literal whose own line is the same.
    IfSameLine,
    Sure,
}

/// What became of an old node. Its counterpart is given by its index among the new siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Gone,
    /// It has exact copies, and nothing tells which it is.
    Ambiguous,
    Became(usize, Trust),
    /// This stands in its place, or is a little like it. Worth showing if nothing better turns up.
    Guessed(usize),
}

pub(super) struct Siblings<'a> {
    old: Vec<&'a Node>,
    new: Vec<&'a Node>,
    comparer: Comparer<'a>,
    /// For each exact hash, how many more old nodes have it than new ones.
    lost: HashedMap<isize>,
    fates: Vec<Fate>,
    /// For each new node, the old one that became it.
    origins: Vec<Option<usize>>,
}

/// The old and the new nodes between the same two neighbours.
type Gap = (Range<usize>, Range<usize>);

impl<'a> Siblings<'a> {
    /// The fate of each child of `old`.
    pub fn pair(old: (&'a Tree, &Node), new: (&'a Tree, &Node)) -> Vec<Fate> {
        let children = |(tree, node): (&'a Tree, &Node)| node.children.iter().map(|&it| &tree.nodes[it]).collect();
        let mut siblings = Self {
            old: children(old),
            new: children(new),
            comparer: Comparer::new(old.0, new.0),
            lost: HashedMap::default(),
            fates: vec![Fate::Gone; old.1.children.len()],
            origins: vec![None; new.1.children.len()],
        };
        let whole = (0..siblings.old.len(), 0..siblings.new.len());
        siblings.lost = siblings.surplus(&whole);
        siblings.pair_gap(&whole, 0);
        siblings.doubt_traded_names(old.0, new.0);
        siblings.mark_twins();
        siblings.pair_changed(&whole);
        siblings.doubt_traded_trimmings();
        siblings.fates
    }

    fn link(&mut self, old: usize, new: usize, trust: Trust) {
        self.fates[old] = Fate::Became(new, trust);
        self.origins[new] = Some(old);
    }

    /// For each exact hash in a gap, how many more old nodes have it than new ones.
    fn surplus(&self, (old, new): &Gap) -> HashedMap<isize> {
        let mut surplus: HashedMap<isize> = HashedMap::default();
        self.old[old.clone()].iter().for_each(|node| *surplus.entry(node.exact.0).or_default() += 1);
        self.new[new.clone()].iter().for_each(|node| *surplus.entry(node.exact.0).or_default() -= 1);
        surplus
    }

    /// Pairs what is unchanged or keeps its name, and then looks between those.
    fn pair_gap(&mut self, gap: &Gap, depth: usize) {
        if gap.0.is_empty() || gap.1.is_empty() || depth == MAX_DEPTH || self.pair_retyped(gap) {
            return;
        }
        let unique = self.pair_unique(gap, |node| Some(node.exact)) + self.pair_unique(gap, |node| node.name);
        if unique > 0 || self.pair_twins_in_turn(gap) {
            for inner in self.gaps_in(gap) {
                self.pair_gap(&inner, depth + 1);
            }
        }
    }

    /// If only values differ, and retyping them is as simple a history as any, pairs the nodes in turn.
    fn pair_retyped(&mut self, gap @ (old, new): &Gap) -> bool {
        let pairs = || old.clone().zip(new.clone());
        if old.len() != new.len() || pairs().any(|(old, new)| self.old[old].shape != self.new[new].shape) {
            return false;
        }
        let changed: Vec<_> = pairs().filter(|&(old, new)| self.old[old].exact != self.new[new].exact).collect();
        let retyped: usize =
            changed.iter().map(|&(old, new)| self.comparer.retyped(self.old[old], self.new[new]).count()).sum();
        // The other history moves nodes, and deletes or adds those that are left over.
        let added_or_deleted: usize = self.surplus(gap).values().map(|count| count.unsigned_abs()).sum();
        let could_have_moved = added_or_deleted < 2 * changed.len();
        if could_have_moved && retyped > added_or_deleted {
            return false;
        }
        let doubted = match (changed.first(), changed.last()) {
            (Some(first), Some(last)) if could_have_moved && retyped == added_or_deleted => first.0..last.0 + 1,
            _ => 0..0,
        };
        for (old, new) in pairs() {
            if doubted.contains(&old) {
                self.link(old, new, Trust::Doubted);
            } else if self.old[old].exact == self.new[new].exact || self.was_retyped(old, new) {
                self.link(old, new, Trust::Sure);
            }
        }
        true
    }

    /// Whether `new` is `old` with other values, rather than a changed copy of a node near it.
    fn was_retyped(&self, old: usize, new: usize) -> bool {
        let (own, new) = (self.old[old], self.new[new]);
        if self.lost[&own.exact.0] <= 0 {
            // It still stands, word for word, in another place.
            return false;
        }
        if self.comparer.is_replaced(own, new) {
            return false;
        }
        let retyped = self.comparer.retyped(own, new).count();
        let near = &self.old[old.saturating_sub(REACH)..self.old.len().min(old + REACH + 1)];
        let is_nearer = |other: &&Node| other.shape == new.shape && self.comparer.retyped(other, new).count() < retyped;
        retyped == 1 || (own.name.is_some() && own.name == new.name) || !near.iter().any(is_nearer)
    }

    /// Pairs the nodes whose key no other node of the gap has, before or after. Gives their number.
    fn pair_unique(&mut self, (old, new): &Gap, key: fn(&Node) -> Option<Hash>) -> usize {
        let (old_keys, new_keys) = (unique(&self.old, old.clone(), key), unique(&self.new, new.clone(), key));
        let mut count = 0;
        for (key, old) in old_keys {
            let Some((old, new)) = old.zip(new_keys.get(&key).copied().flatten()) else { continue };
            if self.fates[old] == Fate::Gone && self.origins[new].is_none() {
                self.link(old, new, Trust::Sure);
                count += 1;
            }
        }
        count
    }

    /// Pairs exact copies by their turn, if their number and their order are the same.
    fn pair_twins_in_turn(&mut self, gap @ (old, new): &Gap) -> bool {
        let surplus = self.surplus(gap);
        let old = old.clone().filter(|&index| surplus[&self.old[index].exact.0] == 0);
        let new = new.clone().filter(|&index| surplus[&self.new[index].exact.0] == 0);
        let pairs: Vec<(usize, usize)> = old.zip(new).collect();
        if pairs.is_empty() || pairs.iter().any(|&(old, new)| self.old[old].exact != self.new[new].exact) {
            return false;
        }
        pairs.into_iter().for_each(|(old, new)| self.link(old, new, Trust::Sure));
        true
    }

    /// The runs of unpaired nodes that have the same neighbour on both sides, before and after.
    fn gaps_in(&self, (old, new): &Gap) -> Vec<Gap> {
        let mut gaps = Vec::new();
        let (mut old_start, mut new_start) = (old.start, new.start);
        for old_end in old.start..=old.end {
            let new_end = match self.fates.get(old_end) {
                _ if old_end == old.end => new.end,
                Some(&Fate::Became(index, _)) => index,
                _ => continue,
            };
            if old_start < old_end && new_start < new_end && (new_start..new_end).all(|it| self.origins[it].is_none()) {
                gaps.push((old_start..old_end, new_start..new_end));
            }
            (old_start, new_start) = (old_end + 1, new_end + 1);
        }
        gaps
    }

    /// An item's body now stands under a name that another item had.
    fn doubt_traded_names(&mut self, old_tree: &Tree, new_tree: &Tree) {
        let body = |tree: &Tree, item: &Node| {
            let body = &tree.nodes[*item.children.first()?];
            (body.words.len() > body.values.len()).then_some(body.exact.0)
        };
        let changed: Vec<(usize, usize)> = (self.origins.iter().enumerate())
            .filter_map(|(new, old)| Some(((*old)?, new)))
            .filter(|&(old, _)| self.old[old].rank == Rank::Item)
            .filter(|&(old, new)| body(old_tree, self.old[old]) != body(new_tree, self.new[new]))
            .collect();
        let bodies: HashSet<u64> = changed.iter().filter_map(|&(_, new)| body(new_tree, self.new[new])).collect();
        for (old, new) in changed {
            if body(old_tree, self.old[old]).is_some_and(|body| bodies.contains(&body)) {
                self.link(old, new, Trust::Doubted);
            }
        }
    }

    /// A node seems to have got other trimmings, but they may be those of a twin that has taken its place.
    /// The node itself may have been retyped meanwhile, so values do not count.
    fn doubt_traded_trimmings(&mut self) {
        let mut is_old_explained = vec![false; self.old.len()];
        let mut is_new_explained = vec![false; self.new.len()];
        let mut changed = Vec::new();
        for (old, fate) in self.fates.iter().enumerate() {
            let Fate::Became(new, _) = *fate else { continue };
            if self.old[old].trimmed_shape() == self.new[new].trimmed_shape() {
                (is_old_explained[old], is_new_explained[new]) = (true, true);
            } else if self.old[old].trimmings != self.new[new].trimmings {
                changed.push((old, new));
            }
        }
        let unexplained = |nodes: &[&Node], is_explained: Vec<bool>| -> HashSet<u64> {
            let nodes = nodes.iter().zip(is_explained).filter(|(_, is_explained)| !is_explained);
            nodes.map(|(node, _)| node.trimmed_shape().0).collect()
        };
        let (left, came) = (unexplained(&self.old, is_old_explained), unexplained(&self.new, is_new_explained));
        for (old, new) in changed {
            if came.contains(&self.old[old].trimmed_shape().0) || left.contains(&self.new[new].trimmed_shape().0) {
                self.link(old, new, Trust::Doubted);
            }
        }
    }

    /// What still stands word for word was not changed into something else.
    fn mark_twins(&mut self) {
        let mut twins: HashedMap<(Vec<usize>, Vec<usize>)> = HashedMap::default();
        for old in (0..self.old.len()).filter(|&old| self.fates[old] == Fate::Gone) {
            twins.entry(self.old[old].exact.0).or_default().0.push(old);
        }
        for new in (0..self.new.len()).filter(|&new| self.origins[new].is_none()) {
            twins.entry(self.new[new].exact.0).or_default().1.push(new);
        }
        for (old, new) in twins.into_values().filter(|(_, new)| !new.is_empty()) {
            if old.len() == new.len() {
                // The last of its kind has moved. Several could have moved in any order.
                // One with other trimmings reads like a deleted twin and a pasted one.
                let has_moved = old.len() == 1 && self.old[old[0]].trimmings == self.new[new[0]].trimmings;
                let trust = if has_moved { Trust::IfSameLine } else { Trust::Doubted };
                old.into_iter().zip(new).for_each(|(old, new)| self.link(old, new, trust));
            } else {
                old.into_iter().for_each(|old| self.fates[old] = Fate::Ambiguous);
            }
        }
    }

    /// Pairs what is left by likeness.
    fn pair_changed(&mut self, whole: &Gap) {
        let is_left = |old: &usize| self.fates[*old] == Fate::Gone && !self.old[*old].values.is_empty();
        let old_left: Vec<usize> = whole.0.clone().filter(is_left).collect();
        if old_left.is_empty() {
            return;
        }
        let mut in_place: HashedMap<usize> = HashedMap::default();
        for (old, new) in self.gaps_in(whole).into_iter().filter(|(old, new)| old.len() == new.len()) {
            in_place.extend(old.map(|old| old as u64).zip(new));
        }
        let heirs = self.heirs(&old_left);
        let places = Places::new(&self.origins, self.old.len());
        for old in old_left {
            let in_place = in_place.get(&(old as u64)).copied();
            let heirs = heirs.get(&(old as u64)).map_or(&[][..], Vec::as_slice);
            self.fates[old] = self.choose(old, heirs, in_place, &places);
        }
    }

    /// For each old node, the unpaired new ones that are more like it than like any other old one.
    fn heirs(&mut self, old_left: &[usize]) -> HashedMap<Vec<usize>> {
        let is_left = |new: usize| self.origins[new].is_none() && !self.new[new].values.is_empty();
        let reach = REACH.max(COMPARISONS / (0..self.new.len()).filter(|&new| is_left(new)).count().max(1));
        let far = if old_left.len() <= reach { old_left } else { &[] };
        let mut heirs: HashedMap<Vec<usize>> = HashedMap::default();
        let mut centre = 0;
        for new in 0..self.new.len() {
            centre = self.origins[new].unwrap_or(centre + 1);
            if !is_left(new) {
                continue;
            }
            let near = centre.saturating_sub(reach)..self.old.len().min(centre + reach);
            let (mut least, mut nearest) = (usize::MAX, None);
            for old in far.iter().copied().filter(|old| !near.contains(old)).chain(near.clone()) {
                let likeness = self.comparer.compare(self.old[old], self.new[new]);
                if likeness.is_related() && likeness.distance() <= least {
                    nearest = (likeness.distance() < least).then_some(old);
                    least = likeness.distance();
                }
            }
            if let Some(old) = nearest {
                heirs.entry(old as u64).or_default().push(new);
            }
        }
        heirs
    }

    fn choose(&mut self, old: usize, heirs: &[usize], in_place: Option<usize>, places: &Places) -> Fate {
        let mut heirs: Vec<_> =
            heirs.iter().map(|&new| (self.comparer.compare(self.old[old], self.new[new]), new)).collect();
        heirs.sort_by_key(|(likeness, _)| likeness.distance());
        let Some((&(likeness, new), others)) = heirs.split_first() else {
            return in_place.map_or(Fate::Gone, Fate::Guessed);
        };
        // A node that was both changed and moved reads like a deleted one and a pasted one.
        let keeps_name = self.old[old].name.is_some() && self.old[old].name == self.new[new].name;
        if !(keeps_name || places.are_same(old, new)) || self.comparer.is_replaced(self.old[old], self.new[new]) {
            return Fate::Guessed(new);
        }
        let is_retyped = in_place == Some(new) && self.old[old].shape == self.new[new].shape;
        let rival = in_place.filter(|&rival| rival != new && !keeps_name);
        let has_rival = rival.is_some_and(|rival| self.comparer.compare(self.old[old], self.new[rival]).is_close());
        let trust = if has_rival || others.iter().any(|(likeness, _)| likeness.is_close()) {
            // The original and a copy were both changed, and either can have been changed more.
            Trust::Doubted
        } else if is_retyped
            || likeness.is_nested()
            || self.comparer.differs_in_one_clause(self.old[old], self.new[new])
        {
            Trust::Sure
        } else {
            Trust::IfSameLine
        };
        Fate::Became(new, trust)
    }
}

/// The index of the node that has each key, or `None` if several have it.
fn unique(nodes: &[&Node], range: Range<usize>, key: fn(&Node) -> Option<Hash>) -> HashedMap<Option<usize>> {
    let mut found = HashedMap::default();
    for index in range {
        if let Some(key) = key(nodes[index]) {
            found.entry(key.0).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    found
}
