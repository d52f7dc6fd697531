//! Runs one set-up system again, and keeps the world.
//!
//! The system spawns a second copy of its entities. Each of those is merged into the one that it stands for, and then
//! despawned. What it writes to anything older is merged in the same way. No other system runs meanwhile.

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use bevy::platform::collections::{HashMap, HashSet};

use crate::adoption::{Adoption, keep};
use crate::attempt::{attempt, discard};
use crate::engine::Reads;
use crate::made::{Made, Obstacle, Place, Write};
use crate::matching::Matching;
use crate::randomness::Randomness;
use crate::run::{Outcome, Run};
use crate::shapes::Shapes;

/// What a renewal needs to know of the other runs.
pub struct Context<'a> {
    /// Whether the user has asked for the scene to be spawned afresh.
    pub is_afresh: bool,
    pub is_latest: bool,
    /// The entities of the earlier runs.
    pub earlier: &'a dyn Fn() -> EntityHashSet,
}

/// Adds to `written` the types of all that it changes.
pub fn renew(
    run: &mut Run,
    context: &Context<'_>,
    written: &mut HashSet<ComponentId>,
    shapes: &mut Shapes,
    world: &mut World,
) -> Outcome {
    let mut obstacle = run.made.obstacle;
    let mut is_replacing = context.is_afresh || obstacle.is_some();
    // The run adds these again, and two of one would do their work twice.
    let is_global = |&it: &Entity| world.get::<Observer>(it).is_some_and(|it| it.descriptor().entities().is_empty());
    let outgoing =
        if is_replacing { run.made.entities() } else { run.made.observers.iter().copied().filter(is_global).collect() };
    discard(&outgoing, shapes, world);

    let alive = run.made.count_alive(world);
    let mut kept = keep(&mut run.made.writes, world);
    let hidden = hide_later_entities(run, context, world);
    let created_by =
        |made: &Made| Vec::from_iter(made.writes.iter().filter(|it| it.is_created).map(|it| it.part.shape.id));
    let mut created = created_by(&run.made);
    let mut control = None;
    if run.randomness.is_none() && !is_replacing {
        let (made, failure) = attempt(&run.setup, &created, &mut Reads::default(), shapes, world);
        discard(&made.entities(), shapes, world);
        created.extend(created_by(&made));
        control = failure.is_none().then_some(made);
    }
    let mut reads = Reads::default();
    let (mut new, failure) = attempt(&run.setup, &created, &mut reads, shapes, world);
    hidden.into_iter().for_each(|entity| _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove::<Disabled>()));
    if failure.is_some() {
        // It keeps its name in the panel.
        reads.keys = run.reads.keys.clone();
    }
    // One that was skipped has read nothing, but still depends on what it read before.
    if failure.is_none() || !reads.is_empty() {
        run.reads = reads;
    }
    if let Some(failure) = failure {
        kept.into_iter().for_each(|(place, kept)| kept.put_back(place, world));
        discard(&new.entities(), shapes, world);
        return Outcome::Failed(failure);
    }
    if let Some(control) = control {
        run.randomness = Some(Randomness::between(&control, &new));
    }

    if !is_replacing && run.made.count_alive(world) < alive {
        obstacle = Some(Obstacle::ClearsItself);
    }
    obstacle = obstacle.or(new.obstacle);
    is_replacing |= obstacle.is_some();
    let old = std::mem::take(&mut run.made);
    let matching = Matching::new(if is_replacing { &[] } else { &old.things }, &new.things);
    new.print_ids(&matching.ids, world);
    let unknown = Randomness::default();
    let randomness = run.randomness.as_ref().unwrap_or(&unknown);
    let mut adoption = Adoption {
        ids: &matching.ids,
        random: &randomness.paths,
        has_random_counts: randomness.has_counts && !is_replacing,
        written,
        has_left_hidden: false,
        outgoing: Vec::new(),
        world,
    };
    let mut old_writes: HashMap<Place, Write> = old.writes.into_iter().map(|it| (it.place(), it)).collect();
    let mut has_lost_resource = false;
    for write in &mut new.writes {
        let (old, kept) = (old_writes.remove(&write.place()), kept.remove(&write.place()));
        has_lost_resource |= write.is_created && old.is_some() && kept.is_none();
        adoption.write(write, old.zip(kept), is_replacing);
    }
    // What the run has not written this time stays as the game has it.
    kept.into_iter().for_each(|(place, kept)| kept.put_back(place, adoption.world));
    new.writes.extend(old_writes.into_values().filter(|write| write.is_created));
    adoption.things(&mut new, old.things, &matching.old_of, context.is_latest || is_replacing);
    adoption.observers(&mut new.observers, old.observers, is_replacing);

    let Adoption { outgoing, has_left_hidden, .. } = adoption;
    discard(&outgoing, shapes, world);
    // So that the game's next change has a tick of its own.
    world.increment_change_tick();
    run.made = new;
    match obstacle {
        _ if context.is_afresh => Outcome::Fresh,
        Some(obstacle) => Outcome::Replaced(obstacle),
        None if has_lost_resource => Outcome::ResourceReplaced,
        None => Outcome::Merged { has_left_hidden },
    }
}

/// The system is to see what it saw the first time. So it despawns no bullet, and does not find its own work done.
fn hide_later_entities(run: &Run, context: &Context<'_>, world: &mut World) -> Vec<Entity> {
    let mut is_seen = HashMap::new();
    let mut later: Vec<Entity> = Vec::new();
    for entity in run.first.spawned(world).filter(|it| !it.contains::<Disabled>() && !it.contains::<Observer>()) {
        let may_see = || entity.archetype().components().iter().any(|&id| run.setup.may_see(id));
        later.extend(is_seen.entry(entity.archetype().id()).or_insert_with(may_see).then_some(entity.id()));
    }
    if !later.is_empty() {
        let earlier = (context.earlier)();
        later.retain(|entity| !earlier.contains(entity));
    }
    later.iter().for_each(|&entity| _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(Disabled)));
    later
}
