//! Finds out what a set-up system has added to the world, and takes that away again.

use std::collections::HashSet;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;

/// The world just before a system changes it. Nothing else may run until [`Made::add_since`].
pub struct Before {
    tick: Tick,
    resources: HashSet<ComponentId>,
}

impl Before {
    pub fn take(world: &mut World) -> Self {
        // Commands that are waiting are somebody else's.
        world.flush();
        Self { tick: world.increment_change_tick(), resources: resources(world).collect() }
    }
}

/// It includes the work of the hooks and observers that the system set off, since it will do so again.
#[derive(Default)]
pub struct Made {
    entities: Vec<Entity>,
    /// Those that were not there before.
    resources: HashSet<ComponentId>,
    /// These two include earlier runs, since the latest may have failed half way.
    pub components: HashSet<ComponentId>,
    pub changed_resources: HashSet<ComponentId>,
}

impl Made {
    pub fn add_since(&mut self, before: &Before, world: &World) {
        let is_new = |tick: Tick| tick.is_newer_than(before.tick, world.read_change_tick());
        for entity in world.iter_entities() {
            if is_new(entity.spawn_tick()) && !entity.contains::<IsResource>() {
                self.entities.push(entity.id());
                self.components.extend(entity.archetype().components());
            }
        }
        self.resources.retain(|&id| world.contains_resource_by_id(id));
        for id in resources(world) {
            if !before.resources.contains(&id) {
                self.resources.insert(id);
            }
            if world.get_resource_change_ticks_by_id(id).is_some_and(|ticks| is_new(ticks.changed)) {
                self.changed_resources.insert(id);
            }
        }
    }

    /// Gives its entities in the order to despawn them: observers first, so that they do not take that for play.
    pub fn take_entities(&mut self, world: &World) -> Vec<Entity> {
        let mut entities = std::mem::take(&mut self.entities);
        entities.sort_by_key(|&entity| world.get::<Observer>(entity).is_none());
        entities
    }

    pub fn remove_resources(&self, world: &mut World, is_spared: impl Fn(ComponentId) -> bool) {
        for &id in self.resources.iter().filter(|&&id| !is_spared(id)) {
            world.remove_resource_by_id(id);
        }
    }
}

/// Despawns an entity with its descendants, if it is still there. One that is older than it, such as a camera
/// that was attached to a player, only loses its parent.
pub fn despawn(entity: Entity, world: &mut World) {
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
    for child in older {
        world.commands().entity(child).try_remove::<ChildOf>();
    }
    world.commands().entity(entity).try_despawn();
    world.flush();
}

fn resources(world: &World) -> impl Iterator<Item = ComponentId> {
    world.resource_entities().iter().map(|(id, _)| id).filter(|&id| world.contains_resource_by_id(id))
}
