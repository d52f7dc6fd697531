//! Keeps what the game has out of the way of a system that runs again.

#![expect(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr::{copy_nonoverlapping, from_mut, swap_nonoverlapping};
use std::sync::Arc;

use bevy::ecs::change_detection::{ComponentTicks, Tick};
use bevy::ecs::component::ComponentId;
use bevy::ecs::prelude::*;
use bevy::reflect::Reflect;

use crate::moving::Mover;
use crate::shapes::{Shape, address_of};

/// No field is copied that needs more alignment.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block(#[expect(dead_code, reason = "it is used through pointers")] MaybeUninit<[u8; 64]>);

enum Copy {
    Bytes(Vec<Block>),
    Clone(Box<dyn Reflect>),
}

/// One for each field of a shape.
pub struct Copies(Vec<Copy>);

impl Copies {
    /// `None` if a field cannot be copied.
    ///
    /// # Safety
    ///
    /// `addresses` must be those of the shape's fields in a value that nothing else uses meanwhile.
    pub unsafe fn of(shape: &Shape, addresses: impl Iterator<Item = *mut u8>) -> Option<Self> {
        let mut copies = Vec::new();
        for (field, address) in shape.fields.iter().zip(addresses) {
            // SAFETY: the caller promises a value of the field's type. The blocks have room for it.
            copies.push(unsafe {
                if field.owns_memory || field.layout.align() > align_of::<Block>() {
                    Copy::Clone(field.view(address)?.reflect_clone().ok()?)
                } else {
                    let size = field.layout.size();
                    let mut blocks = vec![Block(MaybeUninit::uninit()); size.div_ceil(size_of::<Block>())];
                    copy_nonoverlapping(address, blocks.as_mut_ptr().cast(), size);
                    Copy::Bytes(blocks)
                }
            });
        }
        Some(Self(copies))
    }

    pub fn addresses(&mut self) -> impl Iterator<Item = *mut u8> {
        self.0.iter_mut().map(|copy| match copy {
            Copy::Bytes(blocks) => blocks.as_mut_ptr().cast(),
            Copy::Clone(value) => from_mut(&mut **value).cast(),
        })
    }

    /// # Safety
    ///
    /// These must be of the shape, and `address` that of a value of it which nothing else uses meanwhile.
    pub unsafe fn swap(&mut self, shape: &Shape, address: *mut u8) {
        for (field, copy) in shape.fields.iter().zip(self.addresses()) {
            // SAFETY: both are values of the field's type.
            unsafe { swap_nonoverlapping(address.add(field.offset), copy, field.layout.size()) };
        }
    }
}

/// A copy of one of the game's components or resources.
pub struct Saved {
    pub entity: Entity,
    pub shape: Arc<Shape>,
    ticks: ComponentTicks,
    fields: Copies,
}

impl Saved {
    /// `None` if it is gone, or cannot be copied or written.
    pub fn take(entity: Entity, shape: &Arc<Shape>, world: &mut World) -> Option<Self> {
        let ticks = ticks_of(entity, shape.id, world).filter(|_| shape.is_mutable)?;
        let address = address_of(entity, shape.id, world)?;
        // SAFETY: it is a component of this shape, and we have the world to ourselves.
        let fields = unsafe { Copies::of(shape, shape.addresses(address)) }?;
        Some(Self { entity, shape: shape.clone(), ticks, fields })
    }

    /// The address of each of its fields.
    pub fn fields(&mut self) -> impl Iterator<Item = *mut u8> {
        self.fields.addresses()
    }

    /// Puts it back if the component was changed, and takes what that held in its place. Says whether it did.
    pub fn put_back(&mut self, world: &mut World) -> bool {
        let (entity, shape) = (self.entity, self.shape.clone());
        let is_changed = ticks_of(entity, shape.id, world).is_some_and(|ticks| ticks.changed != self.ticks.changed);
        let Some(address) = address_of(entity, shape.id, world).filter(|_| is_changed) else { return false };
        // SAFETY: both are of this shape, and we have the world to ourselves.
        unsafe { self.fields.swap(&shape, address) };
        set_ticks(entity, shape.id, self.ticks, world);
        true
    }
}

/// Holds the game's resources while set-up inserts them anew. On any other entity, Bevy would take one for a duplicate.
#[derive(Resource, Default)]
struct Shelf;

/// A resource that is missing from the world for now.
pub struct Shelved {
    pub shelf: Entity,
    /// Its own entity.
    pub entity: Entity,
    pub id: ComponentId,
    ticks: ComponentTicks,
    mover: Mover,
}

impl Shelved {
    pub fn take(entity: Entity, id: ComponentId, mover: Mover, world: &mut World) -> Option<Self> {
        let ticks = ticks_of(entity, id, world)?;
        let shelf = world.init_resource::<Shelf>();
        let shelf = world.resource_entities().get(shelf)?;
        mover(entity, shelf, id, world);
        Some(Self { shelf, entity, id, ticks, mover })
    }

    pub fn put_back(self, world: &mut World) {
        (self.mover)(self.shelf, self.entity, self.id, world);
        set_ticks(self.entity, self.id, self.ticks, world);
    }
}

pub fn ticks_of(entity: Entity, id: ComponentId, world: &World) -> Option<ComponentTicks> {
    world.get_entity(entity).ok()?.get_change_ticks_by_id(id)
}

fn set_ticks(entity: Entity, id: ComponentId, ticks: ComponentTicks, world: &mut World) {
    if let Some(mut component) = world.get_mut_by_id(entity, id) {
        component.set_last_added(ticks.added);
        component.set_last_changed(ticks.changed);
    }
}

/// Gives the tick of the change.
pub fn mark_changed(entity: Entity, id: ComponentId, world: &mut World) -> Tick {
    world.get_mut_by_id(entity, id).into_iter().for_each(|mut component| component.set_changed());
    world.change_tick()
}
