//! How two runs with the same values differ, as with random numbers or a counter. An edit leaves all that alone.

use bevy::platform::collections::{HashMap, HashSet};

use crate::made::{Made, Place, Write};
use crate::matching::Matching;
use crate::prints::Path;

#[derive(Default)]
pub struct Randomness {
    pub paths: HashSet<Path>,
    /// Those of the components that have any of these.
    pub parts: HashSet<Path>,
    /// Those of the components whose assets are picked by chance.
    pub assets: HashSet<Path>,
    /// Whether they spawned other numbers of entities.
    pub has_counts: bool,
}

impl Randomness {
    pub fn between(left: &Made, right: &Made) -> Self {
        let matching = Matching::new(&left.things, &right.things);
        let has_counts = left.things.len() != right.things.len() || matching.old_of.contains(&None);
        let (mut paths, mut parts, mut assets) = (HashSet::new(), HashSet::new(), HashSet::new());
        // An asset may be a new one at each run. But those that share one in the first share one in the second.
        let (mut to_left, mut to_right) = (HashMap::new(), HashMap::new());
        for (thing, other) in right.things.iter().zip(matching.old_of).filter_map(|(it, other)| Some((it, other?))) {
            for (part, other) in thing.parts.iter().zip(&left.things[other].parts) {
                let path = part.path(thing.kind);
                part.print.add_differences(&other.print, path, &mut paths);
                parts.extend((part.print.hash() != other.print.hash()).then_some(path));
                for (&right, &left) in part.print.assets.iter().zip(&other.print.assets) {
                    let partners = (*to_left.entry(right).or_insert(left), *to_right.entry(left).or_insert(right));
                    assets.extend((partners != (left, right)).then_some(path));
                }
            }
        }
        let others: HashMap<Place, &Write> = left.writes.iter().map(|write| (write.place(), write)).collect();
        for (write, other) in right.writes.iter().filter_map(|it| Some((it, others.get(&it.place())?))) {
            write.part.print.add_differences(&other.part.print, write.part.path(0), &mut paths);
        }
        Self { paths, parts, assets, has_counts }
    }

    pub fn any(&self) -> bool {
        self.has_counts || !self.paths.is_empty() || !self.assets.is_empty()
    }
}
