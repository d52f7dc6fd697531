//! Moves a component from one entity to another, with the hooks and observers of both.
//!
//! Bevy's cloner can do so with no type at hand. But it also drops what it moves out of a sparse set, where resources
//! are kept. So such a type can be moved only if it has nothing to drop, or if the game has declared it.

use std::marker::PhantomData;

use bevy::ecs::component::{ComponentCloneBehavior, ComponentId, ComponentInfo, StorageType};
use bevy::ecs::entity::EntityCloner;
use bevy::ecs::prelude::*;

/// Takes the source, the target and the component.
pub type Mover = fn(Entity, Entity, ComponentId, &mut World);

const fn needs_its_type(storage: StorageType, needs_drop: bool) -> bool {
    needs_drop && matches!(storage, StorageType::SparseSet)
}

pub fn untyped_mover(info: &ComponentInfo) -> Option<Mover> {
    let mover: Mover = |source, target, id, world| {
        let mut cloner = EntityCloner::build_opt_in(world);
        cloner.move_components(true).without_required_components(|cloner| _ = cloner.allow_by_ids([id]));
        cloner.override_clone_behavior_with_id(id, ComponentCloneBehavior::Default).clone_entity(source, target);
    };
    (!needs_its_type(info.storage_type(), info.drop().is_some())).then_some(mover)
}

fn move_typed<T: Component>(source: Entity, target: Entity, _: ComponentId, world: &mut World) {
    if let Some(component) = world.entity_mut(source).take::<T>() {
        world.entity_mut(target).insert(component);
    }
}

/// `(&PhantomData::<T>).mover()` is this trait's if `T` is a component, and else [`Immovable`]'s.
pub trait Movable {
    /// `None` if the cloner will do, which saves the game's build some code.
    fn mover(&self) -> Option<Mover>;
}

impl<T: Component> Movable for PhantomData<T> {
    fn mover(&self) -> Option<Mover> {
        if const { needs_its_type(T::STORAGE_TYPE, std::mem::needs_drop::<T>()) } {
            Some(move_typed::<T>)
        } else {
            None
        }
    }
}

/// See [`Movable`].
pub trait Immovable {
    /// Gives `None`.
    fn mover(&self) -> Option<Mover> {
        None
    }
}

impl<T> Immovable for &PhantomData<T> {}
