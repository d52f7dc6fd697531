//! Decides which entity of one run stands for which of the run before.

use std::collections::VecDeque;

use bevy::ecs::entity::{Entity, EntityHashMap};
use bevy::platform::collections::HashMap;

use crate::made::Thing;

/// Only things with one parent and of one kind can stand for each other.
type Family = (Option<Entity>, u64);

pub struct Matching {
    /// For each new thing, the index of the old one.
    pub old_of: Vec<Option<usize>>,
    /// The same by their entities.
    pub ids: EntityHashMap<Entity>,
}

impl Matching {
    pub fn new(old: &[Thing], new: &[Thing]) -> Self {
        let (old_families, mut new_families) = (families(old), families(new));
        let mut matching = Self { old_of: vec![None; new.len()], ids: EntityHashMap::new() };
        // A parent comes before its children, so it has been matched by the time that they are.
        for thing in new {
            let Some(members) = new_families.remove(&(thing.parent, thing.kind)) else { continue };
            let parent = thing.parent.map(|parent| *matching.ids.get(&parent).unwrap_or(&parent));
            let Some(old_members) = old_families.get(&(parent, thing.kind)) else { continue };
            let likenesses =
                |all: &[Thing], members: &[usize]| Vec::from_iter(members.iter().map(|&it| all[it].likeness));
            for (old_index, new_index) in pairs(&likenesses(old, old_members), &likenesses(new, &members)) {
                let (old_index, new_index) = (old_members[old_index], members[new_index]);
                matching.old_of[new_index] = Some(old_index);
                matching.ids.insert(new[new_index].entity, old[old_index].entity);
            }
        }
        matching
    }
}

fn families(things: &[Thing]) -> HashMap<Family, Vec<usize>> {
    let mut families: HashMap<Family, Vec<usize>> = HashMap::new();
    for (index, thing) in things.iter().enumerate() {
        families.entry((thing.parent, thing.kind)).or_default().push(index);
    }
    families
}

/// Pairs the indices of two lists of likenesses by their order. If their counts differ, equal ones are paired first, so
/// that a new column in a grid takes nobody's place.
fn pairs(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    if old.len() == new.len() {
        return (0..old.len()).zip(0..).collect();
    }
    let mut unpaired: HashMap<u64, VecDeque<usize>> = HashMap::new();
    old.iter().enumerate().for_each(|(index, &likeness)| unpaired.entry(likeness).or_default().push_back(index));
    let (mut pairs, mut new_left) = (Vec::new(), Vec::new());
    for (index, likeness) in new.iter().enumerate() {
        match unpaired.get_mut(likeness).and_then(VecDeque::pop_front) {
            Some(equal) => pairs.push((equal, index)),
            None => new_left.push(index),
        }
    }
    let mut old_left: Vec<usize> = unpaired.into_values().flatten().collect();
    old_left.sort_unstable();
    pairs.extend(old_left.into_iter().zip(new_left));
    pairs
}

#[cfg(test)]
mod tests {
    use super::pairs;

    #[test]
    fn equal_things_keep_their_places_when_the_count_changes() {
        assert_eq!(pairs(&[1, 2], &[2, 1]), [(0, 0), (1, 1)], "an edit has exchanged two values");
        assert_eq!(pairs(&[11, 12, 21, 22], &[11, 12, 13, 21, 22, 23]), [(0, 0), (1, 1), (2, 3), (3, 4)]);
        assert_eq!(pairs(&[5, 1, 6, 7], &[1, 8, 9]), [(1, 0), (0, 1), (2, 2)], "the rest go by their order");
        assert_eq!(pairs(&[4, 4], &[4, 4, 4]), [(0, 0), (1, 1)]);
    }
}
