//! Writes what an edit has changed into one of the game's components.
//!
//! Three versions decide it: the *old* one that set-up made last time, the *new* one that it makes now, and the game's.
//! Only the parts in which the first two differ are written.

#![expect(unsafe_code)]

use std::any::Any;
use std::ffi::c_void;
use std::ptr::{from_mut, swap_nonoverlapping};

use bevy::ecs::entity::{Entity, EntityHashMap};
use bevy::reflect::{PartialReflect, ReflectMut};

use crate::prints::{Ids, Node, Path, Print, form_of, mix, part_mut, trees};
use crate::randomness::Randomness;
use crate::shapes::{Field, Shape};

pub struct Merge<'a> {
    /// For each new entity that stands for one of the game's, that one.
    pub ids: &'a EntityHashMap<Entity>,
    pub random: &'a Randomness,
    /// Whether a part that the game has changed keeps its value, even if the edit has changed it too.
    pub yields_to_play: bool,
    /// Whether to take the hidden fields, which cannot be compared.
    pub takes_hidden: bool,
    pub takes_assets: bool,
}

impl Merge<'_> {
    /// Exchanges the parts that are to be written, and says whether there were any.
    ///
    /// # Safety
    ///
    /// `game` must be the address of a component of this shape, and `new_fields` those of the fields of another. Nothing
    /// else may use them meanwhile.
    pub unsafe fn component(
        &self,
        shape: &Shape,
        [old, new]: [&Print; 2],
        path: Path,
        game: *mut u8,
        new_fields: impl Iterator<Item = *mut u8>,
    ) -> bool {
        // What chance has put into a hidden field must go on fitting what it has put into the others.
        let takes_hidden = self.takes_hidden && !(shape.is_own && self.random.any());
        let mut has_written = false;
        let prints = trees(&old.nodes).zip(trees(&new.nodes));
        for (index, ((field, source), (old, new))) in shape.fields.iter().zip(new_fields).zip(prints).enumerate() {
            // SAFETY: the caller promises two values of the field's type.
            unsafe {
                let target = game.add(field.offset);
                if let Some((target, source)) = field.view(target).zip(field.view(source)) {
                    let (target, source) = (target.as_partial_reflect_mut(), source.as_partial_reflect_mut());
                    has_written |= self.value([old, new], mix(path, index as u64), target, source);
                } else if takes_hidden {
                    map_field(field, source, self.ids);
                    swap_nonoverlapping(target, source, field.layout.size());
                    has_written = true;
                }
            }
        }
        has_written
    }

    fn value(
        &self,
        [old, new]: [&[Node]; 2],
        path: Path,
        game: &mut dyn PartialReflect,
        source: &mut dyn PartialReflect,
    ) -> bool {
        if old[0].hash == new[0].hash || self.random.paths.contains(&path) || (new[0].is_handle && !self.takes_assets) {
            return false;
        }
        if old[0].form != 0 && old[0].form == new[0].form {
            // The game has put another variant there, or the items of a list have moved.
            if form_of(game).map(|(form, _)| form) != Some(old[0].form) {
                return false;
            }
            let mut has_written = false;
            for (index, prints) in trees(&old[1..]).zip(trees(&new[1..])).enumerate() {
                if let Some((game, source)) = part_mut(game, index).zip(part_mut(source, index)) {
                    has_written |= self.value(prints.into(), old[0].path_of(index, path), game, source);
                }
            }
            return has_written;
        }
        // An asset that set-up adds is a new one at each run, whatever was edited.
        let must_hold_old = self.yields_to_play || new[0].is_handle;
        if must_hold_old && Print::default().add(game, Ids::Mapped(&EntityHashMap::new())) != old[0].hash {
            return false;
        }
        map_value(source, self.ids);
        swap(game, source)
    }
}

/// Says whether they had one type, which is needed.
fn swap(left: &mut dyn PartialReflect, right: &mut dyn PartialReflect) -> bool {
    let Some((left, right)) = left.try_as_reflect_mut().zip(right.try_as_reflect_mut()) else { return false };
    let (left, right) = (left.as_any_mut(), right.as_any_mut());
    if Any::type_id(left) != Any::type_id(right) {
        return false;
    }
    let size = size_of_val(left);
    // SAFETY: this is `mem::swap` of two values of one type.
    unsafe { swap_nonoverlapping(from_mut(left).cast::<u8>(), from_mut(right).cast(), size) };
    true
}

/// Replaces each entity in a field that `ids` has.
///
/// # Safety
///
/// `address` must be that of a value of the field's type, which nothing else uses meanwhile.
pub unsafe fn map_field(field: &Field, address: *mut u8, ids: &EntityHashMap<Entity>) {
    unsafe extern "C" {
        // Unlike a read in Rust, it may be given padding.
        fn memcpy(target: *mut c_void, source: *const c_void, size: usize) -> *mut c_void;
    }
    // SAFETY: the caller promises that.
    if let Some(value) = unsafe { field.view(address) } {
        return map_value(value.as_partial_reflect_mut(), ids);
    }
    // A hidden value is searched for the 64 bits of an entity that was spawned a moment ago.
    let count = if field.layout.align() < align_of::<Entity>() { 0 } else { field.layout.size() / size_of::<Entity>() };
    for index in 0..count {
        let mut bits = 0_u64;
        // SAFETY: the word lies in the value, and is aligned. No pointer and no tag has such bits, so it is an entity,
        // padding or a number, and each of those may hold another entity's.
        unsafe {
            let word = address.cast::<Entity>().add(index);
            memcpy(from_mut(&mut bits).cast(), word.cast(), size_of::<u64>());
            if let Some(&kept) = Entity::try_from_bits(bits).and_then(|entity| ids.get(&entity)) {
                word.write(kept);
            }
        }
    }
}

fn map_value(value: &mut dyn PartialReflect, ids: &EntityHashMap<Entity>) {
    if let Some(entity) = value.try_downcast_mut::<Entity>() {
        *entity = *ids.get(entity).unwrap_or(entity);
        return;
    }
    match value.reflect_mut() {
        // A key that changes has another place.
        ReflectMut::Map(map) => {
            for (mut key, mut value) in map.drain() {
                map_value(&mut *key, ids);
                map_value(&mut *value, ids);
                map.insert_boxed(key, value);
            }
        }
        ReflectMut::Set(set) => {
            for mut key in set.drain() {
                map_value(&mut *key, ids);
                set.insert_boxed(key);
            }
        }
        _ => {
            for index in 0..form_of(value).map_or(0, |(_, count)| count) {
                part_mut(value, index).into_iter().for_each(|part| map_value(part, ids));
            }
        }
    }
}
