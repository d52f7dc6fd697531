//! How two runs with the same values differ, as with random numbers or a counter. An edit leaves all that alone.

use bevy::platform::collections::{HashMap, HashSet};

use crate::made::{Made, Place, Write};
use crate::matching::Matching;
use crate::prints::Path;

#[derive(Default)]
pub struct Randomness {
    pub paths: HashSet<Path>,
    /// Whether they spawned other numbers of entities.
    pub has_counts: bool,
}

impl Randomness {
    pub fn between(left: &Made, right: &Made) -> Self {
        let matching = Matching::new(&left.things, &right.things);
        let has_counts = left.things.len() != right.things.len() || matching.old_of.contains(&None);
        let mut paths = HashSet::new();
        for (thing, other) in right.things.iter().zip(matching.old_of).filter_map(|(it, other)| Some((it, other?))) {
            for (part, other) in thing.parts.iter().zip(&left.things[other].parts) {
                part.print.add_differences(&other.print, part.path(thing.kind), &mut paths);
            }
        }
        let others: HashMap<Place, &Write> = left.writes.iter().map(|write| (write.place(), write)).collect();
        for (write, other) in right.writes.iter().filter_map(|it| Some((it, others.get(&it.place())?))) {
            write.part.print.add_differences(&other.part.print, write.part.path(0), &mut paths);
        }
        Self { paths, has_counts }
    }

    pub fn any(&self) -> bool {
        self.has_counts || !self.paths.is_empty()
    }
}
