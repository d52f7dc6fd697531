//! Runs a set-up system outside its schedule, and takes away what such a run has spawned. Neither ends the game.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::prelude::*;
use bevy::ecs::system::RunSystemError;

use crate::engine::Reads;
use crate::made::{Before, Made};
use crate::saving::Saved;
use crate::setup::Setup;
use crate::shapes::Shapes;

/// Only a parameter that panics whenever it is applied should come to this.
const MAX_FAILED_COMMANDS: usize = 10_000;

/// Runs the system. A drag passes through bad values, so it may fail. `created` are the resources that it inserts.
pub fn attempt(
    setup: &Setup,
    created: &[ComponentId],
    reads: &mut Reads,
    shapes: &mut Shapes,
    world: &mut World,
) -> (Made, Option<String>) {
    // With its resources still there, `init_resource` would do nothing. Those that could not be shelved stay if it fails.
    let remove_resources = |world: &mut World| created.iter().for_each(|&id| _ = world.remove_resource_by_id(id));
    if setup.is_exclusive {
        remove_resources(world);
    }
    let before = Before::take(world);
    let mut system = setup.system();
    // At its first run, all was new to it.
    system.set_last_run(Tick::new(before.0.get().wrapping_sub(Tick::MAX.get())));
    let result = reads.track(|| survive(|| system.run_without_applying_deferred((), world)));
    if !setup.is_exclusive && matches!(result, Some(Ok(()))) {
        remove_resources(world);
    }
    // A command that panics leaves the later ones in the queue, where they must not wait for the next run.
    let fails = |_: &usize| survive(|| system.apply_deferred(world)).is_none();
    let failed_commands = reads.track(|| (0..MAX_FAILED_COMMANDS).take_while(fails).count());
    let failure = match result {
        Some(Ok(())) if failed_commands == 0 => None,
        Some(Err(RunSystemError::Failed(error))) => {
            Some(format!("failed ({})", error.to_string().lines().next().unwrap_or_default()))
        }
        Some(Err(RunSystemError::Skipped(_))) => Some("lacks something that it takes".to_owned()),
        _ => Some("panicked".to_owned()),
    };
    (Made::since(before, None, setup, shapes, world), failure)
}

/// Despawns entities, and undoes what the game's observers make of that: what they spawn, and the scores that they count.
/// Only the resources in `tallies` stay as they leave them.
pub fn discard(entities: &[Entity], tallies: &[ComponentId], shapes: &mut Shapes, world: &mut World) {
    if entities.is_empty() {
        return;
    }
    let before = Before::take(world);
    let resources: Vec<_> = world.resource_entities().iter().filter(|(id, _)| !tallies.contains(id)).collect();
    let mut saved = Vec::new();
    for (id, entity) in resources {
        let shape = shapes.of(id, world);
        saved.extend((shape.is_plain() || shape.is_own).then(|| Saved::take(entity, &shape, world)).flatten());
    }
    entities.iter().for_each(|&entity| _ = survive(|| despawn(entity, world)));
    let answers: Vec<Entity> = before.spawned(world).map(|entity| entity.id()).collect();
    answers.into_iter().for_each(|entity| _ = survive(|| despawn(entity, world)));
    saved.iter_mut().for_each(|saved| _ = saved.put_back(world));
}

/// Despawns an entity with its descendants, if it is still there. One that is older than it, such as a camera
/// that was attached to a player, only loses its parent.
fn despawn(entity: Entity, world: &mut World) {
    let Ok(spawned) = world.get_entity(entity).map(|entity| entity.spawn_tick()) else { return };
    let now = world.change_tick();
    let (mut parents, mut older) = (vec![entity], Vec::new());
    while let Some(parent) = parents.pop() {
        for &child in world.get::<Children>(parent).into_iter().flatten() {
            if spawned.is_newer_than(world.entity(child).spawn_tick(), now) {
                older.push(child);
            } else {
                parents.push(child);
            }
        }
    }
    older.into_iter().for_each(|child| _ = world.entity_mut(child).remove::<ChildOf>());
    let _ = world.try_despawn(entity);
}

/// Gives `None` after a panic, which the panic hook has printed.
fn survive<T>(code: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(code)).ok()
}
