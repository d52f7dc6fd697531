//! Remembers a value well enough to tell later which of its parts differ.
//!
//! A print is a tree of hashes. Unlike a copy it needs no `Clone`, and keeps no asset loaded.

#![expect(unsafe_code)]

use std::fmt::{self, Debug, Write};
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use bevy::ecs::entity::{Entity, EntityHashMap};
use bevy::platform::collections::HashSet;
use bevy::reflect::{PartialReflect, ReflectMut, ReflectRef};

use crate::shapes::Field;

/// Stands for the way from a kind of entity to one part of one of its components.
pub type Path = u64;

#[derive(Clone, Copy, Default)]
pub struct Node {
    pub hash: u64,
    /// Two values of one form have the same parts. Zero if it has none, or they must change together.
    pub form: u64,
    /// How many nodes it has, with itself.
    size: u32,
    pub is_list: bool,
    pub is_handle: bool,
}

/// A tree for each field of a component, each node before its parts.
#[derive(Default)]
pub struct Print {
    pub nodes: Vec<Node>,
    /// Whether it has entities or assets, which are new at each run of a system.
    pub has_ids: bool,
    /// A hash of each of its handles, also where the nodes leave them blank.
    pub assets: Vec<u64>,
}

/// How to print those.
#[derive(Clone, Copy)]
pub enum Ids<'a> {
    Blank,
    /// With some entities in place of others.
    Mapped(&'a EntityHashMap<Entity>),
}

impl Print {
    /// # Safety
    ///
    /// `address` must be that of a value with these fields, which nothing else uses meanwhile.
    pub unsafe fn of(fields: &[Field], address: *mut u8, ids: Ids<'_>) -> Self {
        let mut print = Self::default();
        for field in fields {
            // SAFETY: the field lies in the value.
            unsafe {
                let address = address.add(field.offset);
                match field.view(address) {
                    Some(value) => _ = print.add(value.as_partial_reflect(), ids),
                    None => print.nodes.push(Node { hash: (field.variant)(address), size: 1, ..Node::default() }),
                }
            }
        }
        print
    }

    pub fn hash(&self) -> u64 {
        trees(&self.nodes).fold(0, |hash, tree| mix(hash, tree[0].hash))
    }

    /// Gives the value's hash.
    pub fn add(&mut self, value: &dyn PartialReflect, ids: Ids<'_>) -> u64 {
        let start = self.nodes.len();
        self.nodes.push(Node::default());
        let mut node = Node::default();
        match (value.reflect_ref(), form_of(value)) {
            (ReflectRef::Enum(_), _) if value.reflect_type_ident() == Some("Handle") => {
                (self.has_ids, node.is_handle) = (true, true);
                let asset = hash_of_leaf(value);
                self.assets.push(asset);
                node.hash = if matches!(ids, Ids::Blank) { 0 } else { asset };
            }
            (kind, Some((form, count))) => {
                let parts = (0..count).filter_map(|index| part(&kind, index));
                node.hash = parts.fold(form, |hash, part| mix(hash, self.add(part, ids)));
                node.is_list = matches!(kind, ReflectRef::List(_) | ReflectRef::Array(_));
                // Some parts of one rotation and the rest of another make no rotation.
                node.form = if count == 4 && value.reflect_type_ident() == Some("Quat") { 0 } else { form };
            }
            // The entries of these two have no order.
            (ReflectRef::Map(map), _) => {
                let entries = map.iter().map(|(key, value)| mix(self.add(key, ids), self.add(value, ids)));
                node.hash = entries.fold(0, u64::wrapping_add);
            }
            (ReflectRef::Set(set), _) => {
                node.hash = set.iter().map(|key| mix(1, self.add(key, ids))).fold(0, u64::wrapping_add);
            }
            _ => match (value.try_downcast_ref::<Entity>(), ids) {
                (Some(_), Ids::Blank) => self.has_ids = true,
                (Some(entity), Ids::Mapped(map)) => node.hash = map.get(entity).unwrap_or(entity).to_bits(),
                (None, _) => node.hash = hash_of_leaf(value),
            },
        }
        if node.form == 0 {
            self.nodes.truncate(start + 1);
        }
        self.nodes[start] = Node { size: (self.nodes.len() - start) as u32, ..node };
        node.hash
    }

    /// Adds the paths at which it differs from another print of the same type.
    pub fn add_differences(&self, other: &Self, path: Path, paths: &mut HashSet<Path>) {
        for (index, (left, right)) in trees(&self.nodes).zip(trees(&other.nodes)).enumerate() {
            add_differences(left, right, mix(path, index as u64), paths);
        }
    }
}

fn add_differences(left: &[Node], right: &[Node], path: Path, paths: &mut HashSet<Path>) {
    if left[0].hash == right[0].hash {
        return;
    }
    if left[0].form == 0 || left[0].form != right[0].form {
        paths.insert(path);
        return;
    }
    for (index, (left_part, right_part)) in trees(&left[1..]).zip(trees(&right[1..])).enumerate() {
        add_differences(left_part, right_part, left[0].path_of(index, path), paths);
    }
}

impl Node {
    /// The path of one of its parts. The items of a list have one, since what holds for some holds for all.
    pub fn path_of(&self, index: usize, own: Path) -> Path {
        mix(own, if self.is_list { 0 } else { index as u64 })
    }
}

/// Cuts trees that stand one after another apart.
pub fn trees(mut nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    std::iter::from_fn(move || nodes.split_off(..nodes.first()?.size as usize))
}

/// With its count of parts, if it has parts in an order.
pub fn form_of(value: &dyn PartialReflect) -> Option<(u64, usize)> {
    let (variant, count) = match value.reflect_ref() {
        ReflectRef::Struct(value) => (0, value.field_len()),
        ReflectRef::TupleStruct(value) => (0, value.field_len()),
        ReflectRef::Tuple(value) => (0, value.field_len()),
        ReflectRef::List(value) => (0, value.len()),
        ReflectRef::Array(value) => (0, value.len()),
        ReflectRef::Enum(value) => (value.variant_index(), value.field_len()),
        _ => return None,
    };
    Some((mix(mix(1, variant as u64), count as u64).max(1), count))
}

fn part<'a>(value: &ReflectRef<'a>, index: usize) -> Option<&'a dyn PartialReflect> {
    match *value {
        ReflectRef::Struct(value) => value.field_at(index),
        ReflectRef::TupleStruct(value) => value.field(index),
        ReflectRef::Tuple(value) => value.field(index),
        ReflectRef::List(value) => value.get(index),
        ReflectRef::Array(value) => value.get(index),
        ReflectRef::Enum(value) => value.field_at(index),
        _ => None,
    }
}

pub fn part_mut(value: &mut dyn PartialReflect, index: usize) -> Option<&mut dyn PartialReflect> {
    match value.reflect_mut() {
        ReflectMut::Struct(value) => value.field_at_mut(index),
        ReflectMut::TupleStruct(value) => value.field_mut(index),
        ReflectMut::Tuple(value) => value.field_mut(index),
        ReflectMut::List(value) => value.get_mut(index),
        ReflectMut::Array(value) => value.get_mut(index),
        ReflectMut::Enum(value) => value.field_at_mut(index),
        _ => None,
    }
}

fn hash_of_leaf(value: &dyn PartialReflect) -> u64 {
    struct Hasher(u64);
    impl Write for Hasher {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.bytes().fold(self.0, |hash, byte| mix(hash, byte.into()));
            Ok(())
        }
    }
    if let Some(number) = value.try_downcast_ref::<f32>() {
        return number.to_bits().into();
    }
    value.reflect_hash().unwrap_or_else(|| {
        let mut hasher = Hasher(0);
        let _ = write!(hasher, "{:?}", as_range(value).unwrap_or(&value));
        hasher.0
    })
}

/// Bevy can neither hash nor print a range.
fn as_range(value: &dyn PartialReflect) -> Option<&dyn Debug> {
    macro_rules! of {
        ($($ty:ty)*) => {
            None$(
                .or_else(|| Some(value.try_downcast_ref::<Range<$ty>>()? as &dyn Debug))
                .or_else(|| Some(value.try_downcast_ref::<RangeInclusive<$ty>>()? as &dyn Debug))
            )*
        };
    }
    of!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize Duration)
}

/// For one `hash`, no two words give the same result.
pub fn mix(hash: u64, word: u64) -> u64 {
    let mixed = (hash.wrapping_mul(0xd6e8_feb8_6659_fd93).wrapping_add(1) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}
