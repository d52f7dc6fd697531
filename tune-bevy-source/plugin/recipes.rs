//! The resources that are made from live values as the app is built, before there is a world to look at.

#![expect(unsafe_code)]

use std::any::TypeId;
use std::ptr::from_mut;
use std::sync::Mutex;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::prelude::*;

use crate::engine::{self, Reads};
use crate::locking::lock;
use crate::prints::{Ids, Print};
use crate::shapes::{Field, Shapes};

pub struct Recipe {
    pub ty: TypeId,
    pub insert: Box<dyn Fn(&mut Commands) + Send + Sync>,
    pub reads: Reads,
    /// What it made, if the game may have changed that since.
    pub made: Option<Print>,
}

/// `None` once the game runs.
static RECIPES: Mutex<Option<Vec<Recipe>>> = Mutex::new(Some(Vec::new()));

/// Makes a resource, and remembers how.
///
/// # Safety
///
/// `whole` must describe an `R`.
pub unsafe fn resource<R: Resource>(make: fn() -> R, whole: Field) -> R {
    if !engine::is_connected() || lock(&RECIPES).is_none() {
        return make();
    }
    let mut reads = Reads::default();
    let mut resource = reads.track(make);
    let (fields, address) = (Shapes::default().fields_of(whole), from_mut(&mut resource).cast());
    // SAFETY: those are its fields, as the caller promises.
    let made = Some(unsafe { Print::of(&fields, address, Ids::Mapped(&EntityHashMap::new())) });
    add(Recipe { ty: TypeId::of::<R>(), insert: Box::new(move |it| it.insert_resource(make())), reads, made });
    resource
}

fn add(recipe: Recipe) {
    if let Some(recipes) = &mut *lock(&RECIPES) {
        recipes.retain(|earlier| earlier.ty != recipe.ty);
        recipes.extend(Some(recipe).filter(|recipe| !recipe.reads.is_empty()));
    }
}

pub fn take_all() -> Vec<Recipe> {
    lock(&RECIPES).take().unwrap_or_default()
}
