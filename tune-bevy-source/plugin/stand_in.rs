//! Takes a set-up system's place in its schedule.
//!
//! The stand-in has the system's access and flags, so it is ordered, and its commands are applied, as in a
//! release build. It is a parameter and not a `System`, since that trait's methods depend on Bevy's features.

#![expect(unsafe_code)]

use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::{SystemKey, SystemWithAccess};
use bevy::ecs::system::{RunSystemError, ScheduleSystem, SystemMeta, SystemParam, SystemParamValidationError};
use bevy::ecs::world::unsafe_world_cell::UnsafeWorldCell;

use crate::engine::Reads;
use crate::made::Before;
use crate::rewinding::{Found, changed_by};
use crate::setup::{Origin, Setup};
use crate::shapes::Shape;
use crate::tuner::Tuner;
use crate::versions::Access;
#[allow(unused_imports, reason = "each Bevy needs only some")]
use crate::versions::Fallbacks;

/// Those of a schedule's systems that have yet to run, and are neither stand-ins nor sync points.
pub fn replaceable(schedule: &Schedule, tuner: &Arc<Tuner>) -> Vec<SystemKey> {
    let others = [ApplyDeferred.system_type(), new(Box::new(ApplyDeferred), Origin::default(), tuner).system_type()];
    let systems = &schedule.graph().systems;
    let all =
        systems.iter().filter(|(_, system, _)| !systems.is_initialized() && !others.contains(&system.system_type()));
    all.map(|(key, ..)| key).collect()
}

/// The system keeps its order, sets and conditions.
pub fn replace(schedule: &mut Schedule, key: SystemKey, origin: &Origin, tuner: &Arc<Tuner>) {
    let place = schedule.graph_mut().systems.get_mut(key).expect("the key was just listed");
    let system = std::mem::replace(place, SystemWithAccess::new(Box::new(ApplyDeferred)));
    *place = SystemWithAccess::new(new(Box::new(system), origin.clone(), tuner));
}

fn new(system: ScheduleSystem, origin: Origin, tuner: &Arc<Tuner>) -> ScheduleSystem {
    let stand_in = (Builder { system, origin, tuner: tuner.clone() },).build_system(run);
    Box::new(IntoSystem::into_system(stand_in))
}

fn run(StandIn { state, world }: StandIn) -> Result<(), RunSystemError> {
    if state.setup.is_exclusive {
        // SAFETY: `init_access` has made this system exclusive too.
        return run_alone(&state.setup, &state.tuner, unsafe { world.world_mut() });
    }
    // SAFETY: `init_access` has claimed the right to write these.
    state.found = state.changed.iter().filter_map(|shape| unsafe { Found::take(shape, world) }).collect();
    // SAFETY: `init_access` has claimed the system's access, and its thread, in the world that initialised it.
    let body = |system: &mut ScheduleSystem| unsafe { system.run_unsafe((), world) };
    state.unapplied.insert(Reads::default()).track(|| state.setup.run_as_scheduled(body))
}

/// Runs a system for the first time, with the world to itself.
pub fn run_alone(setup: &Arc<Setup>, tuner: &Tuner, world: &mut World) -> Result<(), RunSystemError> {
    let (before, mut reads) = (Before::take(world), Reads::default());
    let result = reads.track(|| setup.run_as_scheduled(|system| system.run_without_applying_deferred((), world)));
    reads.track(|| setup.system().apply_deferred(world));
    tuner.record(setup, reads, before, None, Vec::new(), world);
    result
}

struct StandIn<'w, 's> {
    state: &'s mut State,
    world: UnsafeWorldCell<'w>,
}

struct State {
    setup: Arc<Setup>,
    tuner: Arc<Tuner>,
    /// What a run has read whose commands are still to be applied.
    unapplied: Option<Reads>,
    /// The types that it may change, and the resources among them as that run found them.
    changed: Vec<Arc<Shape>>,
    found: Vec<Found>,
}

// SAFETY: the world is only handed to the system, all of whose needs `init_access` declares. There is no other
// parameter to conflict with.
unsafe impl SystemParam for StandIn<'_, '_> {
    type State = State;
    type Item<'w, 's> = StandIn<'w, 's>;

    fn init_state(_: &mut World) -> State {
        unreachable!("only a `Builder` makes a stand-in")
    }

    fn init_access(state: &State, meta: &mut SystemMeta, access: &mut Access, _: &mut World) {
        let system = state.setup.system();
        access.extend(state.setup.access.clone());
        meta.set_name(system.name().to_string());
        if !system.is_send() {
            meta.set_non_send();
        }
        if state.setup.is_exclusive {
            meta.set_exclusive();
        }
        if system.has_deferred() {
            meta.set_has_deferred();
        }
    }

    fn apply(state: &mut State, _: &SystemMeta, world: &mut World) {
        if let Some(mut reads) = state.unapplied.take() {
            let before = Before::take(world);
            reads.track(|| state.setup.system().apply_deferred(world));
            let body = state.setup.system().get_last_run();
            state.tuner.record(&state.setup, reads, before, Some(body), std::mem::take(&mut state.found), world);
        }
    }

    unsafe fn get_param<'w, 's>(
        state: &'s mut State,
        _: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Result<StandIn<'w, 's>, SystemParamValidationError> {
        Ok(StandIn { state, world })
    }
}

/// Bevy calls it when it would have initialised the system.
struct Builder {
    system: ScheduleSystem,
    origin: Origin,
    tuner: Arc<Tuner>,
}

// SAFETY: the state holds a system that was initialised in this world, and the access that this gave.
unsafe impl SystemParamBuilder<StandIn<'_, '_>> for Builder {
    fn build(self, world: &mut World) -> State {
        let setup = Setup::new(self.system, self.origin, world);
        State { changed: changed_by(&setup, world), setup, tuner: self.tuner, unapplied: None, found: Vec::new() }
    }
}
