//! The extra run at a system's first edit. It has the same values as the next, so it shows what no edit is the cause of.

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::prelude::*;
use bevy::ecs::resource::IsResource;
use bevy::platform::collections::HashMap;

use crate::adoption::Kept;
use crate::attempt::{attempt, discard};
use crate::engine::Reads;
use crate::made::{Made, Part, Place, Write};
use crate::run::Run;
use crate::saving::Saved;
use crate::shapes::Shapes;

pub struct Rehearsal {
    pub made: Made,
    /// What it has written for the first time. The next run must not add to that again.
    pub unkept: Vec<Saved>,
}

impl Rehearsal {
    /// Also finds the run's tallies, and adds to the resources that it has `created`. `None` if it fails.
    pub fn run(
        run: &mut Run,
        created: &mut Vec<ComponentId>,
        kept: &HashMap<Place, Kept>,
        shapes: &mut Shapes,
        world: &mut World,
    ) -> Option<Self> {
        let is_seen = |it: &&Write| !it.is_created && !it.part.shape.has_hidden_fields();
        let is_of_observers = |it: &&Write| {
            let is_saved = matches!(kept.get(&it.place()), Some(Kept::Saved(_)));
            is_saved && world.get::<IsResource>(it.entity).is_some() && !run.setup.may_see(it.part.shape.id)
        };
        let watched: Vec<&Write> = run.made.writes.iter().filter(is_seen).filter(is_of_observers).collect();
        let ids: Vec<ComponentId> = watched.iter().map(|write| write.part.shape.id).collect();
        let hashes = |world: &mut World| Vec::from_iter(watched.iter().map(|write| hash_now(write, world)));

        run.found.iter_mut().for_each(|found| found.rewind(kept, world));
        let before = hashes(world);
        let (made, failure) = attempt(&run.setup, created, &mut Reads::default(), shapes, world);
        let between = hashes(world);
        discard(&made.entities(), &ids, shapes, world);
        let after = hashes(world);
        let is_tally = |&index: &usize| before[index] != between[index] && before[index] == after[index];
        run.tallies = (0..ids.len()).filter(is_tally).map(|index| ids[index]).collect();

        created.extend(made.created());
        let unkept =
            made.writes.iter().filter(is_seen).filter(|it| !it.part.print.has_ids && !kept.contains_key(&it.place()));
        let unkept = unkept.filter_map(|it| Saved::take(it.entity, &it.part.shape, world)).collect();
        failure.is_none().then_some(Self { made, unkept })
    }
}

fn hash_now(write: &Write, world: &mut World) -> Option<u64> {
    let mut part = Part::of(write.entity, write.part.shape.clone(), world)?;
    part.print_ids(write.entity, &EntityHashMap::new(), world);
    Some(part.print.hash())
}
