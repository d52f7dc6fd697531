//! Has a field such as that of `Boss { speed: 3.0 }` follow its literal, on entities that any system has spawned.
//!
//! `--auto` counts how often each such field is evaluated. At the next frame, the components that are new and hold its
//! value are tied to it, unless something else could have made them. An edit is written to those that still hold it.

#![expect(unsafe_code)]

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::prelude::*;
use bevy::ecs::resource::IsResource;

use crate::engine::Reads;
use crate::locking::lock;
use crate::made::{Before, is_alive};
use crate::shapes::address_of;

/// The fields that were evaluated for the first time.
static NEW: Mutex<Vec<Follower>> = Mutex::new(Vec::new());
/// Whether any was evaluated since the last frame.
static HAS_NEWS: AtomicBool = AtomicBool::new(false);

/// Where a field is.
#[derive(Clone, Copy)]
struct Place {
    /// That of the component.
    ty: TypeId,
    offset: usize,
    /// Whether it is all of the component.
    is_whole: bool,
}

/// The static of one field of one expression.
pub struct Site {
    /// How often it was evaluated since the last frame.
    count: AtomicU32,
    is_known: AtomicBool,
}

impl Site {
    /// One that was never evaluated.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        Self { count: AtomicU32::new(0), is_known: AtomicBool::new(false) }
    }

    /// Notes that a field was given a value that is computed, in place of that of a `..base`.
    pub fn note_computed<Whole: 'static>(&'static self, offset: usize) {
        self.note(Place { ty: TypeId::of::<Whole>(), offset, is_whole: false }, || None);
    }

    #[inline]
    fn note(&'static self, place: Place, value: impl FnOnce() -> Option<Box<dyn Value>>) {
        if self.count.fetch_add(1, Relaxed) == 0 {
            if !self.is_known.swap(true, Relaxed) {
                let (value, reads, ties) = (value(), None, EntityHashSet::new());
                lock(&NEW).push(Follower { site: self, place, value, reads, ties, count: 0 });
            }
            HAS_NEWS.store(true, Relaxed);
        }
    }
}

/// `(&field).make(…)` is [`Comparable`]'s if the field's type allows, and else [`Incomparable`]'s.
pub struct FieldOf<T> {
    place: Place,
    ty: PhantomData<T>,
}

impl<T> FieldOf<T> {
    /// The function only gives the two types.
    ///
    /// # Safety
    ///
    /// A `Whole` must have a `T` at this offset.
    pub unsafe fn new<Whole: 'static>(_: fn(&Whole) -> &T, offset: usize) -> Self {
        let is_whole = size_of::<Whole>() == size_of::<T>();
        Self { place: Place { ty: TypeId::of::<Whole>(), offset, is_whole }, ty: PhantomData }
    }
}

/// See [`FieldOf`].
pub trait Comparable<T> {
    /// Evaluates the field's expression, which has no effects.
    fn make(&self, site: &'static Site, expression: fn() -> T) -> T;
}

impl<T: PartialEq + Send + 'static> Comparable<T> for FieldOf<T> {
    fn make(&self, site: &'static Site, expression: fn() -> T) -> T {
        site.note(self.place, || Some(Box::new(Expression { expression, old: None, new: None })));
        expression()
    }
}

/// See [`FieldOf`].
pub trait Incomparable<T> {
    /// Only evaluates the expression.
    fn make(&self, _: &'static Site, expression: fn() -> T) -> T {
        expression()
    }
}

impl<T> Incomparable<T> for &FieldOf<T> {}

/// Each address must be that of a field of its type, which nothing else uses meanwhile.
trait Value: Send {
    fn evaluate(&mut self);
    /// Whether the field has the value before the latest, and whether it has the latest.
    unsafe fn compare(&self, address: *mut u8) -> [bool; 2];
    unsafe fn write(&self, address: *mut u8);
}

struct Expression<T> {
    expression: fn() -> T,
    old: Option<T>,
    new: Option<T>,
}

impl<T: PartialEq + Send> Value for Expression<T> {
    fn evaluate(&mut self) {
        self.old = self.new.replace((self.expression)());
    }

    unsafe fn compare(&self, address: *mut u8) -> [bool; 2] {
        // SAFETY: the caller promises that.
        let field = Some(unsafe { &*address.cast::<T>() });
        [field == self.old.as_ref(), field == self.new.as_ref()]
    }

    unsafe fn write(&self, address: *mut u8) {
        // SAFETY: the caller promises that.
        unsafe { *address.cast::<T>() = (self.expression)() };
    }
}

struct Follower {
    site: &'static Site,
    place: Place,
    /// `None` if the field is computed, and so may have any value.
    value: Option<Box<dyn Value>>,
    /// `None` until it is evaluated here.
    reads: Option<Reads>,
    /// The entities that it has made.
    ties: EntityHashSet,
    /// Its site's, at the latest frame.
    count: u32,
}

impl Follower {
    /// Says whether there is a new value.
    fn refresh(&mut self) -> bool {
        let is_outdated = self.reads.as_ref().is_none_or(Reads::changed);
        let Some(value) = self.value.as_mut().filter(|_| is_outdated) else { return false };
        self.reads.insert(Reads::default()).track(|| value.evaluate());
        true
    }

    /// Whether an entity's field has the value before the latest, and whether it has the latest.
    fn compare(&self, entity: Entity, id: ComponentId, world: &mut World) -> [bool; 2] {
        let Some(address) = address_of(entity, id, world) else { return [false; 2] };
        // SAFETY: `FieldOf::new` was promised this offset, and we have the world to ourselves.
        self.value.as_ref().map_or([true; 2], |value| unsafe { value.compare(address.add(self.place.offset)) })
    }

    fn follow(&mut self, world: &mut World) {
        let Some(id) = world.components().get_id(self.place.ty) else { return };
        if !self.refresh() {
            return;
        }
        let mut ties = std::mem::take(&mut self.ties);
        ties.retain(|&entity| {
            let [has_old, has_new] = self.compare(entity, id, world);
            let Some(value) = self.value.as_ref().filter(|_| has_old && !has_new) else { return has_new };
            // SAFETY: as in `compare`.
            let write = |address: *mut u8| unsafe { value.write(address.add(self.place.offset)) };
            match world.get_mut_by_id(entity, id) {
                Some(mut component) => write(component.as_mut().as_ptr()),
                None => _ = world.modify_component_by_id(entity, id, |mut it| write(it.as_mut().as_ptr())),
            }
            true
        });
        self.ties = ties;
    }
}

#[derive(Default)]
pub struct Fields {
    /// In the order of their types and offsets.
    followers: Vec<Follower>,
    /// The world at the last call of `tie`.
    last: Option<Before>,
}

impl Fields {
    /// Writes the edits that have landed. A field that has made nothing is not read, so its edit is shown as waiting.
    pub fn follow(&mut self, world: &mut World) {
        for follower in &mut self.followers {
            if follower.ties.iter().any(|&entity| is_alive(entity, world)) {
                follower.follow(world);
            } else {
                follower.ties.clear();
            }
        }
    }

    /// Ties what was made since the last call.
    pub fn tie(&mut self, world: &mut World) {
        let last = self.last.replace(Before::take(world));
        if !HAS_NEWS.swap(false, Relaxed) {
            return;
        }
        let known = self.followers.len();
        self.followers.append(&mut lock(&NEW));
        if self.followers.len() > known {
            self.followers.sort_by_key(|follower| (follower.place.ty, follower.place.offset));
        }
        self.followers.iter_mut().for_each(|follower| follower.count = follower.site.count.swap(0, Relaxed));
        for of_type in self.followers.chunk_by_mut(|left, right| left.place.ty == right.place.ty) {
            let is_active = of_type.iter().any(|follower| follower.count > 0 && follower.value.is_some());
            let Some(id) = world.components().get_id(of_type[0].place.ty).filter(|_| is_active) else { continue };
            of_type.iter_mut().filter(|follower| follower.count > 0).for_each(|follower| follower.follow(world));
            let fresh = Fresh::since(last, id, of_type[0].place.is_whole, world);
            for of_field in of_type.chunk_by_mut(|left, right| left.place.offset == right.place.offset) {
                tie_field(of_field, id, &fresh, world);
            }
        }
    }
}

/// The entities on which a component may have been made in the last frame.
#[derive(Default)]
struct Fresh {
    added: Vec<Entity>,
    /// Those on which it may have been replaced. Elsewhere a change is more likely to be one of another field.
    changed: Vec<Entity>,
}

impl Fresh {
    fn since(last: Option<Before>, id: ComponentId, has_one_field: bool, world: &mut World) -> Self {
        let (mut fresh, now) = (Self::default(), world.change_tick());
        let is_new = |tick: Tick| last.is_none_or(|last| tick.is_newer_than(last.0, now));
        let resource_mark = world.component_id::<IsResource>();
        for archetype in world.archetypes().iter().filter(|archetype| archetype.contains(id)) {
            let may_be_replaced = has_one_field || resource_mark.is_some_and(|mark| archetype.contains(mark));
            // This runs in each frame that spawns, so a table's old rows are passed over without a lookup.
            let table = &world.storages().tables[archetype.table_id()];
            let column = if may_be_replaced {
                table.get_changed_ticks_slice_for(id)
            } else {
                table.get_added_ticks_slice_for(id)
            };
            // SAFETY: we have the world to ourselves, so nothing writes a tick meanwhile.
            let is_old = |row: usize| column.is_some_and(|column| !is_new(unsafe { *column[row].get() }));
            for entity in archetype.entities().iter().filter(|entity| !is_old(entity.table_row().index())) {
                let Some(ticks) = world.entity(entity.id()).get_change_ticks_by_id(id) else { continue };
                if is_new(ticks.added) {
                    fresh.added.push(entity.id());
                } else if may_be_replaced && is_new(ticks.changed) {
                    fresh.changed.push(entity.id());
                }
            }
        }
        fresh
    }
}

/// `followers` are all that give one field of one type.
fn tie_field(followers: &mut [Follower], id: ComponentId, fresh: &Fresh, world: &mut World) {
    let active: Vec<usize> = (0..followers.len()).filter(|&index| followers[index].count > 0).collect();
    for &index in &active {
        let follower = &followers[index];
        if follower.value.is_none() {
            continue;
        }
        let mut holding = |entities: &[Entity]| -> Vec<Entity> {
            entities.iter().copied().filter(|&entity| follower.compare(entity, id, world)[1]).collect()
        };
        let (mut made, count) = (holding(&fresh.added), follower.count as usize);
        let replaced = if made.len() < count { holding(&fresh.changed) } else { Vec::new() };
        made.extend(&replaced);
        // More than it has made, or another field with the same value, and it is not known which are its own.
        let is_rival = |&other: &usize| {
            other != index && made.iter().take(1).any(|&it| followers[other].compare(it, id, world)[1])
        };
        let is_sure = made.len() <= count && !active.iter().any(is_rival);
        for (other, follower) in followers.iter_mut().enumerate() {
            if other != index && !follower.ties.is_empty() {
                made.iter().for_each(|entity| _ = follower.ties.remove(entity));
            }
        }
        let ties = &mut followers[index].ties;
        if ties.len() + made.len() > ties.capacity() {
            ties.retain(|&entity| is_alive(entity, world));
            let alive = ties.len();
            ties.reserve(alive);
        }
        ties.extend(made.into_iter().filter(|_| is_sure));
    }
}
