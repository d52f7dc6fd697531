//! Gives a system that runs again the resources that it changes as it first found them.
//!
//! So it does not add to its own list, find its own flag set, or draw other numbers from a seeded generator.

#![expect(unsafe_code)]

use std::sync::Arc;

use bevy::ecs::prelude::*;
use bevy::ecs::world::unsafe_world_cell::UnsafeWorldCell;
use bevy::platform::collections::HashMap;

use crate::adoption::Kept;
use crate::made::Place;
use crate::prints::{Ids, Print};
use crate::saving::{Copies, mark_changed};
use crate::setup::Setup;
use crate::shapes::{Shape, Shapes, address_of, own_types};

/// Those of the game's own types that a system's parameters may change.
pub fn changed_by(setup: &Setup, world: &World) -> Vec<Arc<Shape>> {
    let (mut shapes, ids) = (Shapes::default(), own_types().filter_map(|ty| world.components().get_id(ty)));
    ids.filter(|&id| setup.names_to_write(id)).map(|id| shapes.of(id, world)).collect()
}

/// A resource as a system found it.
pub struct Found {
    pub shape: Arc<Shape>,
    fields: Copies,
}

impl Found {
    /// `None` if there is no such resource, or it cannot be copied.
    ///
    /// # Safety
    ///
    /// Nothing else may use the resource meanwhile.
    pub unsafe fn take(shape: &Arc<Shape>, world: UnsafeWorldCell<'_>) -> Option<Self> {
        // SAFETY: the caller promises that, and the resource has this shape.
        unsafe {
            let address: *const u8 = world.get_resource_by_id(shape.id)?.as_ptr();
            let address = address.cast_mut();
            let fields = Copies::of(shape, shape.addresses(address))?;
            // A copy of a handle would keep its asset loaded.
            let has_assets = !Print::of(&shape.fields, address, Ids::Blank).assets.is_empty();
            (!has_assets).then(|| Self { shape: shape.clone(), fields })
        }
    }

    /// Does nothing unless the game's own is among `kept`.
    pub fn rewind(&mut self, kept: &HashMap<Place, Kept>, world: &mut World) {
        let Self { shape, fields } = self;
        let is_saved = |&entity: &Entity| matches!(kept.get(&(entity, shape.id)), Some(Kept::Saved(_)));
        let Some(entity) = world.resource_entities().get(shape.id).filter(is_saved) else { return };
        let Some(address) = address_of(entity, shape.id, world) else { return };
        // SAFETY: all three are of this shape, and we have the world to ourselves.
        unsafe { Copies::of(shape, fields.addresses()).into_iter().for_each(|mut copies| copies.swap(shape, address)) };
        mark_changed(entity, shape.id, world);
    }
}
