//! Finds out what a run of a set-up system has done to the world.

#![expect(unsafe_code)]

use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::prelude::*;
use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemIdMarker;

use crate::prints::{Ids, Path, Print, mix};
use crate::saving::{Saved, ticks_of};
use crate::setup::Setup;
use crate::shapes::{Shape, Shapes, address_of};

/// The world just before a system changes it. Nothing else may run until it is compared.
#[derive(Clone, Copy)]
pub struct Before(pub Tick);

impl Before {
    pub fn take(world: &mut World) -> Self {
        // Commands that are waiting are somebody else's.
        world.flush();
        Self(world.increment_change_tick())
    }

    pub fn precedes(self, tick: Tick, world: &World) -> bool {
        tick.is_newer_than(self.0, world.read_change_tick())
    }

    /// The entities that were spawned since, without those that Bevy keeps resources and systems in.
    pub fn spawned(self, world: &World) -> impl Iterator<Item = EntityRef<'_>> {
        let new = world.iter_entities().filter(move |entity| self.precedes(entity.spawn_tick(), world));
        new.filter(|entity| !entity.contains::<IsResource>() && !entity.contains::<SystemIdMarker>())
    }
}

/// One component, as set-up left it.
pub struct Part {
    pub shape: Arc<Shape>,
    pub print: Print,
    /// The tick at which set-up last wrote all of it. While it has no later one, the game has not touched it.
    pub stamp: Option<Tick>,
}

impl Part {
    /// Its print has no ids yet.
    pub fn of(entity: Entity, shape: Arc<Shape>, world: &mut World) -> Option<Self> {
        let stamp = Some(ticks_of(entity, shape.id, world)?.changed);
        let address = address_of(entity, shape.id, world)?;
        // SAFETY: it is a component of this shape, and we have the world to ourselves.
        Some(Self { print: unsafe { Print::of(&shape.fields, address, Ids::Blank) }, shape, stamp })
    }

    pub fn print_ids(&mut self, entity: Entity, ids: &EntityHashMap<Entity>, world: &mut World) {
        if self.print.has_ids
            && let Some(address) = address_of(entity, self.shape.id, world)
        {
            // SAFETY: as above.
            self.print = Print { has_ids: true, ..unsafe { Print::of(&self.shape.fields, address, Ids::Mapped(ids)) } };
        }
    }

    /// `kind` is that of its entity, or 0 if set-up did not spawn that.
    pub fn path(&self, kind: u64) -> Path {
        mix(kind, self.shape.id.index() as u64)
    }

    pub fn is_untouched(&self, entity: Entity, world: &World) -> bool {
        self.stamp.is_some() && self.stamp == ticks_of(entity, self.shape.id, world).map(|ticks| ticks.changed)
    }
}

/// An entity that set-up has spawned. The game may have despawned it since.
pub struct Thing {
    pub entity: Entity,
    pub parent: Option<Entity>,
    /// A hash of the types of its parts, and one of their values.
    pub kind: u64,
    pub likeness: u64,
    /// In the order of their ids.
    pub parts: Vec<Part>,
}

/// A resource that set-up has written, or a component of an entity that was there before.
pub struct Write {
    pub entity: Entity,
    pub part: Part,
    /// Whether it is a resource that this system brought into the world.
    pub is_created: bool,
    /// Whether its state has ended, and later set-up has inserted its own in that place.
    pub is_overruled: bool,
}

pub type Place = (Entity, ComponentId);

impl Write {
    pub fn place(&self) -> Place {
        (self.entity, self.part.shape.id)
    }
}

/// It includes the work of the hooks and observers that the system set off, since it will do so again.
#[derive(Default)]
pub struct Made {
    /// Each before its children, which are in their order.
    pub things: Vec<Thing>,
    pub observers: Vec<Entity>,
    pub writes: Vec<Write>,
    /// Why another run could not be merged into it.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// It changes something that cannot be put back.
    LastingChange,
    HiddenEntities,
    /// It spawns an entity that gets its components later, such as a queued scene.
    EmptyEntity,
    /// It despawns what it spawned the time before.
    ClearsItself,
}

impl Made {
    /// `body` is the tick of the system's body, if that ran before `before`. The prints have no ids yet.
    pub fn since(before: Before, body: Option<Tick>, setup: &Setup, shapes: &mut Shapes, world: &mut World) -> Self {
        let mut made = Self::default();
        made.add_things(before, shapes, world);
        made.add_writes(before, body, setup, shapes, world);
        let may_hide_entities = |write: &Write| write.is_created && write.part.shape.may_hide_entities;
        if !made.things.is_empty() && made.writes.iter().any(may_hide_entities) {
            made.obstacle.get_or_insert(Obstacle::HiddenEntities);
        }
        made
    }

    fn add_things(&mut self, before: Before, shapes: &mut Shapes, world: &mut World) {
        let (observers, spawned): (Vec<_>, Vec<_>) = before.spawned(world).partition(EntityRef::contains::<Observer>);
        self.observers = observers.iter().map(EntityRef::id).collect();
        let is_new: EntityHashSet = spawned.iter().map(EntityRef::id).collect();
        // An archetype has its entities in the order in which they were spawned.
        let is_root = |entity: &&EntityRef| entity.get::<ChildOf>().is_none_or(|it| !is_new.contains(&it.parent()));
        let mut waiting: Vec<Entity> = spawned.iter().filter(is_root).map(EntityRef::id).rev().collect();
        while let Some(entity) = waiting.pop() {
            let children = world.get::<Children>(entity).into_iter().flatten();
            waiting.extend(children.rev().filter(|child| is_new.contains(*child)));
            let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
            let mut ids = world.entity(entity).archetype().components().to_vec();
            if ids.len() == usize::from(parent.is_some()) {
                self.obstacle = Some(Obstacle::EmptyEntity);
            }
            ids.sort_unstable();
            let mut thing = Thing { entity, parent, kind: 0, likeness: 0, parts: Vec::with_capacity(ids.len()) };
            for &id in &ids {
                let shape = shapes.of(id, world);
                if shape.is_derived {
                    continue;
                }
                if shape.may_hide_entities && is_new.len() > 1 && !is_required(&shape, entity, world) {
                    self.obstacle = Some(Obstacle::HiddenEntities);
                }
                let Some(part) = Part::of(entity, shape, world) else { continue };
                thing.kind = mix(thing.kind, id.index() as u64);
                thing.likeness = mix(thing.likeness, part.print.hash());
                thing.parts.push(part);
            }
            self.things.push(thing);
        }
    }

    fn add_writes(
        &mut self,
        before: Before,
        body: Option<Tick>,
        setup: &Setup,
        shapes: &mut Shapes,
        world: &mut World,
    ) {
        let mut written = Vec::new();
        for entity in world.iter_entities() {
            let is_resource = entity.contains::<IsResource>();
            if !is_resource && before.precedes(entity.spawn_tick(), world) {
                continue;
            }
            for &id in entity.archetype().components() {
                let Some(ticks) = entity.get_change_ticks_by_id(id) else { continue };
                let is_changed = before.precedes(ticks.changed, world) || Some(ticks.changed) == body;
                // A later system may have written a resource too, before this one's commands were applied.
                if is_changed || (is_resource && setup.writes(id)) {
                    written.push((entity.id(), id, is_resource, is_changed, before.precedes(ticks.added, world)));
                }
            }
        }
        for (entity, id, is_resource, is_changed, is_added) in written {
            let shape = shapes.of(id, world);
            // As with `Assets`, whose writers only add to them.
            let is_shared = world.resource::<Schedules>().ignored_scheduling_ambiguities.contains(&id);
            if shape.is_derived || is_shared {
                continue;
            }
            // A system that asks for a resource looks after it itself.
            let is_created = is_resource && !setup.reads(id) && setup.has_created(id, is_added);
            // The rest is what Bevy's hooks keep about the new entities, which they undo when those go.
            let is_its_work = !is_resource || setup.writes(id) || shape.is_own || shape.is_plain();
            if !is_created && !is_its_work {
                continue;
            }
            let must_be_saved = !is_created && is_changed && shape.is_mutable && (setup.writes(id) || shape.is_own);
            if must_be_saved && Saved::take(entity, &shape, world).is_none() {
                self.obstacle = Some(Obstacle::LastingChange);
            }
            self.writes.extend(Part::of(entity, shape, world).map(|part| Write {
                entity,
                part,
                is_created,
                is_overruled: false,
            }));
        }
    }

    /// Completes the prints, with the entities of `ids` in place of the new ones.
    pub fn print_ids(&mut self, ids: &EntityHashMap<Entity>, world: &mut World) {
        for thing in &mut self.things {
            thing.parts.iter_mut().for_each(|part| part.print_ids(thing.entity, ids, world));
        }
        self.writes.iter_mut().for_each(|write| write.part.print_ids(write.entity, ids, world));
    }

    /// The resources that it has brought into the world.
    pub fn created(&self) -> Vec<ComponentId> {
        self.writes.iter().filter(|write| write.is_created).map(|write| write.part.shape.id).collect()
    }

    pub fn count_alive(&self, world: &World) -> usize {
        self.things.iter().filter(|thing| is_alive(thing.entity, world)).count()
    }

    /// Its entities in the order to despawn them: observers first, so that they do not take that for play.
    pub fn entities(&self) -> Vec<Entity> {
        self.observers.iter().copied().chain(self.things.iter().map(|thing| thing.entity)).collect()
    }
}

pub fn is_alive(entity: Entity, world: &World) -> bool {
    world.get_entity(entity).is_ok()
}

/// Whether another of the entity's components brings this one with it.
pub fn is_required(shape: &Shape, entity: Entity, world: &World) -> bool {
    let others = world.get_entity(entity).into_iter().flat_map(|entity| entity.archetype().components().to_vec());
    let mut others = others.filter_map(|id| world.components().get_info(id));
    others.any(|other| other.required_components().iter_ids().any(|id| id == shape.id))
}
