//! The plugin's state in one app, and its work at the start of each frame.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::app::{App, Plugin};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::prelude::*;
use bevy::platform::time::Instant;

use crate::controls::Controls;
use crate::engine::{self, Reads, Report};
use crate::fields::Fields;
use crate::locking::lock;
use crate::made::{Before, Made, Part, Write};
use crate::recipes::Recipe;
use crate::rewinding::Found;
use crate::run::Edits;
use crate::runs::Runs;
use crate::setup::{Origin, Setup};
use crate::shapes::Shapes;

/// With no edit for this long, a drag is taken to have ended.
const REST: Duration = Duration::from_millis(300);
/// With no edit, it is asked this often what has changed. That keeps the marks of the values live.
const POLL_EVERY: Duration = Duration::from_millis(50);
/// The host names a system after the values that it read.
const KEYS_OF_A_SYSTEM: usize = 32;

/// It is no resource, since that would take an entity, and so change the ids of the game's own.
#[derive(Default)]
pub struct Tuner {
    /// It is taken out while systems run again, since one of them may run a schedule.
    set_up: Mutex<(Runs, Shapes)>,
    frames: Mutex<Frames>,
    has_own_system: AtomicBool,
}

#[derive(Default)]
struct Frames {
    fields: Fields,
    controls: Controls,
    batches: u32,
    last_edit: Option<Instant>,
    last_poll: Option<Instant>,
    reported: Option<Report>,
}

/// Through this, all that ask for an app's tuner get the same.
struct Installed(Arc<Tuner>);

impl Plugin for Installed {
    fn build(&self, _: &mut App) {}
}

impl Tuner {
    pub fn of(app: &mut App) -> Arc<Self> {
        if !app.is_plugin_added::<Installed>() {
            app.add_plugins(Installed(Arc::default()));
            #[cfg(feature = "shaders")]
            app.add_plugins(crate::shaders::Shaders);
        }
        app.get_added_plugins::<Installed>()[0].0.clone()
    }

    /// Whether the game has `TunePlugin`, which starts the frames.
    pub fn has_own_system(&self) -> bool {
        self.has_own_system.load(Relaxed)
    }

    /// Says whether it had none.
    #[cfg(not(kit))]
    pub fn take_own_system(&self) -> bool {
        !self.has_own_system.swap(true, Relaxed)
    }

    /// Remembers a run that a schedule has made. `body` is as for [`Made::since`].
    pub fn record(
        &self,
        setup: &Arc<Setup>,
        reads: Reads,
        before: Before,
        body: Option<Tick>,
        found: Vec<Found>,
        world: &mut World,
    ) {
        let (runs, shapes) = &mut *lock(&self.set_up);
        runs.note_schedule_of(setup);
        // One that reads no value may be a library's. It runs again only if it builds on what the game has made.
        let is_tuned = setup.origin.is_declared || !reads.is_empty();
        let dresses = || before.spawned(world).next().is_some() && runs.has_things_for(setup);
        if is_tuned || dresses() || runs.has_own_type_for(setup) {
            let made = Made::since(before, body, setup, shapes, world);
            if is_tuned || !made.things.is_empty() || !made.writes.is_empty() || !made.observers.is_empty() {
                runs.add(setup, reads, made, before, found, world);
            }
        }
    }

    /// Has a resource that is in the world follow what it was made from.
    pub fn add_resource(&self, Recipe { ty, insert, reads, made }: Recipe, world: &mut World) {
        let (runs, shapes) = &mut *lock(&self.set_up);
        let Some(id) = world.components().get_id(ty) else { return };
        let Some(entity) = world.resource_entities().get(id) else { return };
        let Some(mut part) = Part::of(entity, shapes.of(id, world), world) else { return };
        if let Some(made) = made {
            part.print = made;
            // No tick tells what a plugin has changed since. So a hidden field is replaced only if it is all there is.
            part.stamp = part.stamp.filter(|_| part.shape.fields.len() == 1 && part.shape.is_plain());
        }
        let system = IntoSystem::into_system(move |mut commands: Commands| insert(&mut commands));
        let origin = Origin { schedule: "insert_resource".to_owned(), is_declared: true, ..Origin::default() };
        let setup = Setup::new(Box::new(system.with_name("")), origin, world);
        let write = Write { entity, part, is_created: setup.has_created(id, true), is_overruled: false };
        runs.add(
            &setup,
            reads,
            Made { writes: vec![write], ..Made::default() },
            Before::take(world),
            Vec::new(),
            world,
        );
    }

    /// Lets edits land, and has the world follow them.
    pub fn start_frame(&self, world: &mut World) {
        let frames = &mut *lock(&self.frames);
        let now = Instant::now();
        frames.fields.tie(world);
        let batches = engine::land();
        let has_edits = std::mem::replace(&mut frames.batches, batches) != batches;
        if has_edits {
            frames.last_edit = Some(now);
        }
        let edits = Edits { batches, are_at_rest: frames.last_edit.is_none_or(|last| now - last >= REST) };
        frames.controls.read_keys(now, world);
        let orders = engine::take_orders();
        let is_due = has_edits || !orders.is_empty() || frames.last_poll.is_none_or(|last| now - last >= POLL_EVERY);
        frames.controls.steer_time(&orders, world);
        lock(&self.set_up).0.frame += 1;
        if !is_due {
            return;
        }

        let (mut runs, mut shapes) = std::mem::take(&mut *lock(&self.set_up));
        for (name, number) in orders.iter().filter(|(name, _)| name == "on" || name == "off") {
            let meant = runs.all.iter().filter(|run| f64::from(run.setup.number) == *number);
            meant.for_each(|run| run.setup.is_on.store(name == "on", Relaxed));
        }
        runs.poll(edits, world);
        let has_run = runs.renew(edits, orders.iter().any(|(name, _)| name == "afresh"), &mut shapes, world);
        frames.fields.follow(world);
        if has_run {
            frames.fields.tie(world);
        }
        let report = report(&runs, frames.controls.time(world));
        if frames.reported.as_ref() != Some(&report) {
            engine::report(frames.reported.insert(report).clone());
        }
        let mut set_up = lock(&self.set_up);
        runs.append(std::mem::take(&mut set_up.0));
        *set_up = (runs, shapes);
        frames.last_poll = Some(now);
    }
}

fn report(runs: &Runs, (is_paused, speed): (bool, f64)) -> Report {
    let shown = runs.all.iter().filter(|run| !run.reads.is_empty() || run.note().1).map(|run| {
        let (Setup { number, origin, name, is_on, .. }, (note, is_problem)) = (&*run.setup, run.note());
        let keys = run.reads.keys.iter().copied().take(KEYS_OF_A_SYSTEM).collect();
        (*number, origin.schedule.clone(), name.clone(), keys, is_on.load(Relaxed), note, is_problem)
    });
    (is_paused, speed, shown.collect())
}
