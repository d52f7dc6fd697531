//! Runs one set-up system again, and keeps the world.
//!
//! The system spawns a second copy of its entities. Each of those is merged into the one that it stands for, and then
//! despawned. What it writes to anything older is merged in the same way. No other system runs meanwhile.

#![expect(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use bevy::ecs::system::RunSystemError;
use bevy::platform::collections::{HashMap, HashSet};

use crate::engine::Reads;
use crate::made::{Before, Made, Obstacle, Part, Thing, Write, is_alive, is_required};
use crate::matching::Matching;
use crate::merging::{Merge, map_field};
use crate::prints::{Path, mix};
use crate::runs::{Context, Run};
use crate::saving::{Saved, Shelved, mark_changed, move_component};
use crate::setup::Setup;
use crate::shapes::{Shapes, address_of};

/// Only a parameter that panics whenever it is applied should come to this.
const MAX_FAILED_COMMANDS: usize = 10_000;

#[derive(Default)]
pub enum Outcome {
    #[default]
    Fresh,
    Merged {
        has_left_hidden: bool,
    },
    Replaced(Obstacle),
    /// With what it did, such as "panicked".
    Failed(String),
}

/// How two runs with the same values differ, as with random numbers or a counter. An edit leaves all that alone.
#[derive(Default)]
pub struct Randomness {
    paths: HashSet<Path>,
    has_counts: bool,
}

impl Randomness {
    fn between(left: &Made, right: &Made) -> Self {
        let matching = Matching::new(&left.things, &right.things);
        let has_counts = left.things.len() != right.things.len() || matching.old_of.contains(&None);
        let mut paths = HashSet::new();
        for (thing, other) in right.things.iter().zip(matching.old_of).filter_map(|(it, other)| Some((it, other?))) {
            for (part, other) in thing.parts.iter().zip(&left.things[other].parts) {
                part.print.add_differences(&other.print, path_of(thing.kind, part), &mut paths);
            }
        }
        let others: HashMap<Place, &Write> = left.writes.iter().map(|write| (place_of(write), write)).collect();
        for (write, other) in right.writes.iter().filter_map(|it| Some((it, others.get(&place_of(it))?))) {
            write.part.print.add_differences(&other.part.print, path_of(0, &write.part), &mut paths);
        }
        Self { paths, has_counts }
    }

    pub fn any(&self) -> bool {
        self.has_counts || !self.paths.is_empty()
    }
}

fn path_of(kind: u64, part: &Part) -> Path {
    mix(kind, part.shape.id.index() as u64)
}

type Place = (Entity, ComponentId);

fn place_of(write: &Write) -> Place {
    (write.entity, write.part.shape.id)
}

/// What the game has where the system wrote last time.
enum Kept {
    Saved(Saved),
    Shelved(Shelved),
    /// A resource that the game has removed.
    Gone,
}

/// Adds to `written` the types of all that it changes.
pub fn renew(
    run: &mut Run,
    context: &Context<'_>,
    written: &mut HashSet<ComponentId>,
    shapes: &mut Shapes,
    world: &mut World,
) -> Outcome {
    let mut obstacle = run.made.obstacle;
    let mut is_replacing = context.is_afresh || obstacle.is_some();
    // The run adds these again, and two of one would do their work twice.
    let is_global = |&it: &Entity| world.get::<Observer>(it).is_some_and(|it| it.descriptor().entities().is_empty());
    let outgoing =
        if is_replacing { run.made.entities() } else { run.made.observers.iter().copied().filter(is_global).collect() };
    discard(&outgoing, shapes, world);

    let alive = run.made.count_alive(world);
    let mut kept = keep(&mut run.made.writes, world);
    let hidden = hide_later_entities(run, context, world);
    let mut control = None;
    if run.randomness.is_none() && !is_replacing {
        let (made, failure) = attempt(&run.setup, &mut Reads::default(), shapes, world);
        discard(&made.entities(), shapes, world);
        made.writes.iter().filter(|it| it.is_created).for_each(|it| _ = world.remove_resource_by_id(it.part.shape.id));
        control = failure.is_none().then_some(made);
    }
    let mut reads = Reads::default();
    let (mut new, failure) = attempt(&run.setup, &mut reads, shapes, world);
    hidden.into_iter().for_each(|entity| _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove::<Disabled>()));
    // One that was skipped has read nothing, but still depends on what it read before.
    if failure.is_none() || !reads.is_empty() {
        run.reads = reads;
    }
    if let Some(failure) = failure {
        kept.into_iter().for_each(|(place, kept)| kept.put_back(place, world));
        discard(&new.entities(), shapes, world);
        return Outcome::Failed(failure);
    }
    if let Some(control) = control {
        run.randomness = Some(Randomness::between(&control, &new));
    }

    if !is_replacing && run.made.count_alive(world) < alive {
        obstacle = Some(Obstacle::ClearsItself);
    }
    obstacle = obstacle.or(new.obstacle);
    is_replacing |= obstacle.is_some();
    let old = std::mem::take(&mut run.made);
    let matching = Matching::new(if is_replacing { &[] } else { &old.things }, &new.things);
    new.print_ids(&matching.ids, world);
    let randomness = run.randomness.as_ref().filter(|_| !is_replacing);
    let mut renewal = Renewal {
        ids: &matching.ids,
        random: run.randomness.as_ref().map_or(&NO_PATHS, |it| &it.paths),
        has_random_counts: randomness.is_some_and(|it| it.has_counts),
        written,
        has_left_hidden: false,
        outgoing: Vec::new(),
        world,
    };
    let mut old_writes: HashMap<Place, Write> = old.writes.into_iter().map(|it| (place_of(&it), it)).collect();
    for write in &mut new.writes {
        let (old, kept) = (old_writes.remove(&place_of(write)), kept.remove(&place_of(write)));
        renewal.write(write, old.zip(kept), is_replacing);
    }
    // What the run has not written this time stays as the game has it.
    kept.into_iter().for_each(|(place, kept)| kept.put_back(place, renewal.world));
    new.writes.extend(old_writes.into_values().filter(|write| write.is_created));
    renewal.things(&mut new, old.things, &matching.old_of, context.is_latest || is_replacing);
    renewal.observers(&mut new.observers, old.observers, is_replacing);

    let Renewal { outgoing, has_left_hidden, .. } = renewal;
    discard(&outgoing, shapes, world);
    // So that the game's next change has a tick of its own.
    world.increment_change_tick();
    run.made = new;
    match obstacle {
        _ if context.is_afresh => Outcome::Fresh,
        Some(obstacle) => Outcome::Replaced(obstacle),
        None => Outcome::Merged { has_left_hidden },
    }
}

static NO_PATHS: HashSet<Path> = HashSet::new();

/// Also forgets the stamps of those that the game has touched, which will be hard to tell later.
fn keep(writes: &mut [Write], world: &mut World) -> HashMap<Place, Kept> {
    let mut all = HashMap::new();
    for write in writes {
        let (entity, id) = place_of(write);
        write.part.stamp = write.part.stamp.filter(|_| write.part.is_untouched(entity, world));
        let kept = match write.is_created {
            true => Some(Shelved::take(entity, id, world).map_or(Kept::Gone, Kept::Shelved)),
            false => Saved::take(entity, &write.part.shape, world).map(Kept::Saved),
        };
        all.extend(kept.map(|kept| ((entity, id), kept)));
    }
    all
}

impl Kept {
    fn put_back(self, (_, id): Place, world: &mut World) {
        match self {
            Self::Saved(mut saved) => _ = saved.put_back(world),
            Self::Shelved(shelved) => shelved.put_back(world),
            Self::Gone => _ = world.remove_resource_by_id(id),
        }
    }
}

/// The system is to see what it saw the first time. So it despawns no bullet, and does not find its own work done.
fn hide_later_entities(run: &Run, context: &Context<'_>, world: &mut World) -> Vec<Entity> {
    let mut is_seen = HashMap::new();
    let mut later: Vec<Entity> = Vec::new();
    for entity in run.first.spawned(world).filter(|it| !it.contains::<Disabled>() && !it.contains::<Observer>()) {
        let may_see = || entity.archetype().components().iter().any(|&id| run.setup.may_see(id));
        later.extend(is_seen.entry(entity.archetype().id()).or_insert_with(may_see).then_some(entity.id()));
    }
    if !later.is_empty() {
        let earlier = (context.earlier)();
        later.retain(|entity| !earlier.contains(entity));
    }
    later.iter().for_each(|&entity| _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(Disabled)));
    later
}

/// Runs the system. A drag passes through bad values, so it may fail.
fn attempt(setup: &Setup, reads: &mut Reads, shapes: &mut Shapes, world: &mut World) -> (Made, Option<String>) {
    let before = Before::take(world);
    let mut system = setup.system();
    // At its first run, all was new to it.
    system.set_last_run(Tick::new(before.0.get().wrapping_sub(Tick::MAX.get())));
    let result = reads.track(|| survive(|| system.run_without_applying_deferred((), world)));
    // A command that panics leaves the later ones in the queue, where they must not wait for the next run.
    let fails = |_: &usize| survive(|| system.apply_deferred(world)).is_none();
    let failed_commands = reads.track(|| (0..MAX_FAILED_COMMANDS).take_while(fails).count());
    let failure = match result {
        Some(Ok(())) if failed_commands == 0 => None,
        Some(Err(RunSystemError::Failed(error))) => {
            Some(format!("failed ({})", error.to_string().lines().next().unwrap_or_default()))
        }
        Some(Err(RunSystemError::Skipped(_))) => Some("lacks something that it takes".to_owned()),
        _ => Some("panicked".to_owned()),
    };
    (Made::since(before, None, setup, shapes, world), failure)
}

/// Despawns entities, and undoes what the game's observers make of that: what they spawn, and the scores that they count.
fn discard(entities: &[Entity], shapes: &mut Shapes, world: &mut World) {
    if entities.is_empty() {
        return;
    }
    let before = Before::take(world);
    let resources: Vec<_> = world.resource_entities().iter().collect();
    let mut saved = Vec::new();
    for (id, entity) in resources {
        let shape = shapes.of(id, world);
        saved.extend((shape.is_plain() || shape.is_own).then(|| Saved::take(entity, &shape, world)).flatten());
    }
    entities.iter().for_each(|&entity| _ = survive(|| despawn(entity, world)));
    let answers: Vec<Entity> = before.spawned(world).map(|entity| entity.id()).collect();
    answers.into_iter().for_each(|entity| _ = survive(|| despawn(entity, world)));
    saved.iter_mut().for_each(|saved| _ = saved.put_back(world));
}

/// Despawns an entity with its descendants, if it is still there. One that is older than it, such as a camera
/// that was attached to a player, only loses its parent.
fn despawn(entity: Entity, world: &mut World) {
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
    older.into_iter().for_each(|child| _ = world.entity_mut(child).remove::<ChildOf>());
    let _ = world.try_despawn(entity);
}

/// Gives `None` after a panic, which the panic hook has printed.
fn survive<T>(code: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(code)).ok()
}

/// Brings a new run's work into the world.
struct Renewal<'a> {
    ids: &'a EntityHashMap<Entity>,
    random: &'a HashSet<Path>,
    has_random_counts: bool,
    written: &'a mut HashSet<ComponentId>,
    has_left_hidden: bool,
    /// The entities to despawn at the end.
    outgoing: Vec<Entity>,
    world: &'a mut World,
}

impl Renewal<'_> {
    /// `earlier` is the last run's write to the same place, and what the game had made of it.
    fn write(&mut self, new: &mut Write, earlier: Option<(Write, Kept)>, is_replacing: bool) {
        let (entity, id) = place_of(new);
        let Some((old, kept)) = earlier.filter(|_| !(is_replacing && new.is_created)) else {
            self.written.insert(id);
            return self.map_entities(entity, &new.part);
        };
        let is_untouched = old.part.stamp.is_some();
        let merge = Merge { ids: self.ids, random: self.random, yields_to_play: true, takes_hidden: is_untouched };
        let (shape, prints, path) = (&*new.part.shape, [&old.part.print, &new.part.print], path_of(0, &new.part));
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
                self.world.remove_resource_by_id(id);
                false
            }
        };
        new.part.stamp = self.note_merge(entity, &old.part, is_untouched, has_written);
    }

    /// Leaves in `new` the things that are in the world, or that the game has despawned.
    fn things(&mut self, new: &mut Made, old: Vec<Thing>, old_of: &[Option<usize>], is_latest: bool) {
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
            let has_written = if !differs && !takes_hidden {
                false
            } else if shape.is_mutable {
                let merge = Merge { ids: self.ids, random: self.random, yields_to_play: false, takes_hidden };
                let (prints, path) = ([&old_part.print, &part.print], path_of(new.kind, part));
                merge_between(&merge, part, prints, path, [old.entity, new.entity], self.world)
            } else if self.world.get_by_id(old.entity, shape.id).is_some() {
                // Its hooks must hear of a change.
                self.map_entities(new.entity, part);
                move_component(new.entity, old.entity, shape.id, self.world);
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
    fn observers(&mut self, new: &mut Vec<Entity>, old: Vec<Entity>, is_replacing: bool) {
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
    prints: [&crate::prints::Print; 2],
    path: Path,
    entities: [Entity; 2],
    world: &mut World,
) -> bool {
    let [Some(game), Some(new)] = entities.map(|entity| address_of(entity, shape.id, world)) else { return false };
    // SAFETY: they are two components of this shape, and we have the world to ourselves.
    unsafe { merge.component(shape, prints, path, game, shape.fields.iter().map(|field| new.add(field.offset))) }
}
