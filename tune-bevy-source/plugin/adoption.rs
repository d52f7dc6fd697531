//! Brings the work of a set-up system's new run into the world: merges what stands for something, and keeps what is new.

#![expect(unsafe_code)]

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::prelude::*;
use bevy::platform::collections::{HashMap, HashSet};

use crate::made::{Made, Part, Place, Thing, Write, is_alive, is_required};
use crate::merging::{Merge, map_field};
use crate::prints::{Path, Print};
use crate::randomness::Randomness;
use crate::saving::{Saved, Shelved, mark_changed};
use crate::shapes::address_of;

/// What the game has where the system wrote last time.
pub enum Kept {
    Saved(Saved),
    Shelved(Shelved),
    /// The game has removed it.
    Gone,
}

/// Also forgets the stamps of those that the game has touched, which will be hard to tell later.
pub fn keep(writes: &mut [Write], world: &mut World) -> HashMap<Place, Kept> {
    let mut all = HashMap::new();
    for write in writes {
        let (entity, id) = write.place();
        write.part.stamp = write.part.stamp.filter(|_| write.part.is_untouched(entity, world));
        let kept = match write.part.shape.mover {
            _ if world.get_by_id(entity, id).is_none() => Some(Kept::Gone),
            Some(mover) if write.is_created => Shelved::take(entity, id, mover, world).map(Kept::Shelved),
            _ => Saved::take(entity, &write.part.shape, world).map(Kept::Saved),
        };
        all.extend(kept.map(|kept| ((entity, id), kept)));
    }
    all
}

impl Kept {
    pub fn put_back(self, (entity, id): Place, world: &mut World) {
        match self {
            Self::Saved(mut saved) => _ = saved.put_back(world),
            Self::Shelved(shelved) => shelved.put_back(world),
            Self::Gone => _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove_by_id(id)),
        }
    }
}

pub struct Adoption<'a> {
    pub ids: &'a EntityHashMap<Entity>,
    pub random: &'a Randomness,
    pub has_random_counts: bool,
    pub written: &'a mut HashSet<ComponentId>,
    pub has_left_hidden: bool,
    /// The entities to despawn at the end.
    pub outgoing: Vec<Entity>,
    pub world: &'a mut World,
}

impl Adoption<'_> {
    /// `earlier` is the last run's write to the same place, and what the game had made of it.
    pub fn write(&mut self, new: &mut Write, earlier: Option<(Write, Kept)>, is_replacing: bool) {
        let (entity, id) = new.place();
        new.is_overruled = earlier.as_ref().is_some_and(|(old, _)| old.is_overruled);
        let Some((old, kept)) = earlier.filter(|_| new.is_overruled || !(is_replacing && new.is_created)) else {
            self.written.insert(id);
            return self.map_entities(entity, &new.part);
        };
        if new.is_overruled {
            return kept.put_back((entity, id), self.world);
        }
        let is_untouched = old.part.stamp.is_some();
        let merge = Merge {
            ids: self.ids,
            random: self.random,
            yields_to_play: true,
            takes_hidden: is_untouched,
            takes_assets: true,
        };
        let (shape, prints, path) = (&*new.part.shape, [&old.part.print, &new.part.print], new.part.path(0));
        let has_written = match kept {
            Kept::Saved(mut saved) => {
                let game = saved.put_back(self.world).then(|| address_of(entity, id, self.world)).flatten();
                // SAFETY: the copy now holds the new fields, and we have the world to ourselves.
                game.is_some_and(|game| unsafe { merge.component(shape, prints, path, game, saved.fields()) })
            }
            Kept::Shelved(shelved) => {
                let has_written = merge_between(&merge, &new.part, prints, path, [shelved.shelf, entity], self.world);
                shelved.put_back(self.world);
                has_written
            }
            Kept::Gone => {
                kept.put_back((entity, id), self.world);
                false
            }
        };
        new.part.stamp = self.note_merge(entity, &old.part, is_untouched, has_written);
    }

    /// Leaves in `new` the things that are in the world, or that the game has despawned.
    pub fn things(&mut self, new: &mut Made, old: Vec<Thing>, old_of: &[Option<usize>], is_latest: bool) {
        // With all of a kind gone and the game in another state, a new one would turn up in the wrong place.
        let mut kinds: HashMap<u64, bool> = HashMap::new();
        old.iter().for_each(|thing| *kinds.entry(thing.kind).or_default() |= is_alive(thing.entity, self.world));
        let mut old: Vec<Option<Thing>> = old.into_iter().map(Some).collect();
        let mut unwanted = EntityHashSet::new();
        // For each parent, the child that was last met.
        let mut last_children: EntityHashMap<Entity> = EntityHashMap::new();
        for (thing, old_index) in new.things.iter_mut().zip(old_of) {
            let is_orphan = thing.parent.is_some_and(|parent| unwanted.contains(&parent));
            let is_child_of_kept = thing.parent.is_some_and(|parent| self.ids.contains_key(&parent));
            thing.parent = thing.parent.map(|parent| *self.ids.get(&parent).unwrap_or(&parent));
            if let Some(old) = old_index.and_then(|index| old[index].take()) {
                self.outgoing.push(thing.entity);
                if is_alive(old.entity, self.world) {
                    self.merge_thing(thing, &old);
                } else {
                    unwanted.insert(thing.entity);
                }
                thing.entity = old.entity;
            } else if is_orphan || self.has_random_counts || (!is_latest && kinds.get(&thing.kind) == Some(&false)) {
                self.outgoing.push(thing.entity);
                unwanted.insert(thing.entity);
            } else {
                thing.parts.iter().for_each(|part| self.map_entities(thing.entity, part));
                self.written.extend(thing.parts.iter().map(|part| part.shape.id));
                if let Some(parent) = thing.parent.filter(|_| is_child_of_kept) {
                    self.place_child(thing.entity, parent, last_children.get(&parent).copied());
                }
            }
            last_children.extend(thing.parent.map(|parent| (parent, thing.entity)));
        }
        if self.has_random_counts {
            new.things.retain(|thing| !unwanted.contains(&thing.entity));
            return new.things.extend(old.into_iter().flatten());
        }
        for removed in old.into_iter().flatten() {
            self.written.extend(removed.parts.iter().map(|part| part.shape.id));
            self.outgoing.push(removed.entity);
        }
    }

    fn merge_thing(&mut self, new: &mut Thing, old: &Thing) {
        for (part, old_part) in new.parts.iter_mut().zip(&old.parts) {
            let (shape, is_untouched) = (&*part.shape, old_part.is_untouched(old.entity, self.world));
            let has_hidden = shape.has_hidden_fields() && !shape.is_relationship;
            // Such a one is here only if set-up did not give it.
            let takes_hidden = has_hidden && is_untouched && !shape.may_hide_entities;
            let differs = part.print.hash() != old_part.print.hash();
            let path = part.path(new.kind);
            let takes_assets = !self.random.assets.contains(&path);
            let has_written = if !differs && !takes_hidden {
                false
            } else if shape.is_mutable {
                let merge =
                    Merge { ids: self.ids, random: self.random, yields_to_play: false, takes_hidden, takes_assets };
                let prints = [&old_part.print, &part.print];
                merge_between(&merge, part, prints, path, [old.entity, new.entity], self.world)
            } else if self.random.parts.contains(&path) || !takes_assets {
                false
            } else if let Some(mover) = shape.mover.filter(|_| self.world.get_by_id(old.entity, shape.id).is_some()) {
                // Its hooks must hear of a change.
                self.map_entities(new.entity, part);
                mover(new.entity, old.entity, shape.id, self.world);
                true
            } else {
                false
            };
            part.stamp = self.note_merge(old.entity, old_part, is_untouched, has_written);
        }
    }

    /// Gives the part's new stamp.
    fn note_merge(&mut self, entity: Entity, old: &Part, is_untouched: bool, has_written: bool) -> Option<Tick> {
        let shape = &*old.shape;
        if !is_untouched && shape.has_hidden_fields() && !self.has_left_hidden {
            let is_there = self.world.get_by_id(entity, shape.id).is_some();
            self.has_left_hidden = is_there && !shape.is_relationship && !is_required(shape, entity, self.world);
        }
        if !has_written {
            return old.stamp.filter(|_| is_untouched);
        }
        self.written.insert(shape.id);
        Some(mark_changed(entity, shape.id, self.world)).filter(|_| is_untouched)
    }

    /// Has a component that stays name the game's entities in place of the new ones.
    fn map_entities(&mut self, entity: Entity, Part { shape, print, .. }: &Part) {
        if self.ids.is_empty() || !(print.has_ids || shape.has_hidden_fields()) {
            return;
        }
        let map = |address: *mut u8| {
            // SAFETY: the fields lie in the component, and we have the world to ourselves.
            shape.fields.iter().for_each(|field| unsafe { map_field(field, address.add(field.offset), self.ids) });
        };
        if shape.is_mutable {
            address_of(entity, shape.id, self.world).into_iter().for_each(map);
        } else {
            let _ = self.world.modify_component_by_id(entity, shape.id, |mut it| map(it.as_mut().as_ptr()));
        }
    }

    /// Puts a new child where set-up has it, which matters in a layout.
    fn place_child(&mut self, child: Entity, parent: Entity, previous: Option<Entity>) {
        let Some(children) = self.world.get::<Children>(parent) else { return };
        let index =
            previous.map_or(Some(0), |previous| children.iter().rposition(|it| it == previous).map(|it| it + 1));
        if let Some(index) = index.filter(|index| index + 1 < children.len()) {
            self.world.entity_mut(parent).insert_child(index, child);
        }
    }

    /// An entity that stays keeps the observers that it has.
    pub fn observers(&mut self, new: &mut Vec<Entity>, old: Vec<Entity>, is_replacing: bool) {
        if is_replacing {
            self.outgoing.splice(..0, old);
            return;
        }
        let outgoing: EntityHashSet = self.outgoing.iter().copied().collect();
        let watched =
            |observer: Entity| self.world.get::<Observer>(observer).map_or(&[][..], |it| it.descriptor().entities());
        let known: EntityHashSet = old.iter().flat_map(|&observer| watched(observer)).copied().collect();
        let is_spare =
            |observer: &mut Entity| watched(*observer).iter().any(|it| outgoing.contains(it) || known.contains(it));
        let mut spare: Vec<Entity> = new.extract_if(.., is_spare).collect();
        for observer in old.into_iter().filter(|&observer| is_alive(observer, self.world)) {
            if watched(observer).iter().any(|it| outgoing.contains(it)) { &mut spare } else { &mut *new }
                .push(observer);
        }
        self.outgoing.splice(..0, spare);
    }
}

/// Merges a part from the second entity into the first. Says whether anything was written.
fn merge_between(
    merge: &Merge<'_>,
    Part { shape, .. }: &Part,
    prints: [&Print; 2],
    path: Path,
    entities: [Entity; 2],
    world: &mut World,
) -> bool {
    let [Some(game), Some(new)] = entities.map(|entity| address_of(entity, shape.id, world)) else { return false };
    // SAFETY: they are two components of this shape, and we have the world to ourselves.
    unsafe { merge.component(shape, prints, path, game, shape.addresses(new)) }
}
