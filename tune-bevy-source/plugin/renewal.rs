//! Runs one set-up system again, and keeps the world.
//!
//! The system spawns a second copy of its entities. Each of those is merged into the one that it stands for, and then
//! despawned. What it writes to anything older is merged in the same way. No other system runs meanwhile.

#![expect(unsafe_code)]

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use bevy::ecs::resource::IsResource;
use bevy::platform::collections::{HashMap, HashSet};

use crate::adoption::{Adoption, Kept, keep};
use crate::attempt::{attempt, discard};
use crate::engine::Reads;
use crate::made::{Made, Obstacle, Place, Write};
use crate::matching::Matching;
use crate::merging::map_field;
use crate::randomness::Randomness;
use crate::rehearsal::Rehearsal;
use crate::run::{Outcome, Run};
use crate::shapes::{Shapes, address_of};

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
    let observers = take_global_observers(&run.made, world);
    // What hooks do to such a thing as the old entities go cannot be undone. Others stay until the run has succeeded.
    if obstacle == Some(Obstacle::LastingChange) && context.is_latest {
        discard(&run.made.entities(), &[], shapes, world);
    }

    let alive = run.made.count_alive(world);
    let mut kept = keep(&mut run.made.writes, world);
    let hidden = hide_later_entities(run, context, world);
    let mut created = run.made.created();
    let mut rehearsal = None;
    if run.randomness.is_none() && obstacle.is_none() {
        rehearsal = Rehearsal::run(run, &mut created, &kept, shapes, world);
    }
    kept.retain(|(_, id), _| !run.tallies.contains(id));
    let mut reads = Reads::default();
    run.found.iter_mut().for_each(|found| found.rewind(&kept, world));
    let (mut new, mut failure) = attempt(&run.setup, &created, &mut reads, shapes, world);
    rehearsal.iter_mut().flat_map(|it| &mut it.unkept).for_each(|saved| _ = saved.put_back(world));
    // No edit can be why it has read nothing. A `Local` or a resource has told it that it has run before.
    let is_idle = reads.is_empty() && new.entities().is_empty() && !run.made.entities().is_empty();
    if is_idle && (context.is_afresh || run.reads.changed()) {
        failure.get_or_insert_with(|| "found its work done".to_owned());
    }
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
        let (saved, missing): (Vec<_>, Vec<_>) = kept.into_iter().partition(|(_, kept)| matches!(kept, Kept::Saved(_)));
        missing.into_iter().for_each(|(place, kept)| kept.put_back(place, world));
        discard(&new.entities(), &run.tallies, shapes, world);
        saved.into_iter().for_each(|(place, kept)| kept.put_back(place, world));
        observers.into_iter().for_each(|(entity, it)| _ = world.get_entity_mut(entity).map(|mut at| _ = at.insert(it)));
        return Outcome::Failed(failure);
    }
    observers.into_iter().for_each(|(entity, _)| _ = world.try_despawn(entity));
    if let Some(rehearsal) = rehearsal {
        run.randomness = Some(Randomness::between(&rehearsal.made, &new));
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
        random: randomness,
        has_random_counts: randomness.has_counts && !is_replacing,
        written,
        has_left_hidden: false,
        outgoing: Vec::new(),
        world,
    };
    let mut old_writes: HashMap<Place, Write> = old.writes.into_iter().map(|it| (it.place(), it)).collect();
    let mut has_lost_resource = false;
    let mut writes = std::mem::take(&mut new.writes);
    let earlier = writes.iter().map(|write| {
        let (old, kept) = (old_writes.remove(&write.place()), kept.remove(&write.place()));
        has_lost_resource |= write.is_created && old.is_some() && kept.is_none();
        old.zip(kept)
    });
    let earlier: Vec<_> = earlier.collect();
    let is_resource = |write: &Write| adoption.world.get::<IsResource>(write.entity).is_some();
    let (resources, components): (Vec<_>, Vec<_>) = writes.iter_mut().zip(earlier).partition(|it| is_resource(it.0));
    components.into_iter().for_each(|(write, earlier)| adoption.write(write, earlier, is_replacing));
    // What the run has not written this time stays as the game has it.
    kept.into_iter().for_each(|(place, kept)| kept.put_back(place, adoption.world));
    let heirs = is_replacing.then(|| Matching::new(&new.things, &old.things).ids);
    adoption.things(&mut new, old.things, &matching.old_of, context.is_latest);
    adoption.observers(&mut new.observers, old.observers, is_replacing);
    // An observer that has counted the copies must find them in its count as they go.
    discard(&adoption.outgoing, &run.tallies, shapes, adoption.world);
    resources.into_iter().for_each(|(write, earlier)| adoption.write(write, earlier, is_replacing));
    new.writes = writes.into_iter().chain(old_writes.into_values().filter(|write| write.is_created)).collect();

    let has_left_hidden = adoption.has_left_hidden;
    heirs.iter().for_each(|heirs| hand_down(heirs, shapes, world));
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

/// The run adds these again, and two of one would do their work twice.
fn take_global_observers(made: &Made, world: &mut World) -> Vec<(Entity, Observer)> {
    let take = |&entity: &Entity| {
        world.get::<Observer>(entity).filter(|observer| observer.descriptor().entities().is_empty())?;
        Some((entity, world.entity_mut(entity).take()?))
    };
    made.observers.iter().filter_map(take).collect()
}

/// Has the game's components and resources name the new entities in place of those that they replace.
fn hand_down(heirs: &EntityHashMap<Entity>, shapes: &mut Shapes, world: &mut World) {
    let mut holders = Vec::new();
    for archetype in world.archetypes().iter() {
        for shape in archetype.components().iter().map(|&id| shapes.of(id, world)) {
            if shape.is_own && shape.may_name_entities && shape.is_mutable && !shape.is_derived {
                holders.extend(archetype.entities().iter().map(|entity| (entity.id(), shape.clone())));
            }
        }
    }
    for (entity, shape) in holders {
        let Some(address) = address_of(entity, shape.id, world) else { continue };
        for field in shape.fields.iter().filter(|field| !field.is_hidden()) {
            // SAFETY: the field lies in the component, and we have the world to ourselves.
            unsafe { map_field(field, address.add(field.offset), heirs) };
        }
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
