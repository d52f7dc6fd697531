//! Takes a set-up system's place in its schedule.
//!
//! The stand-in has the system's access and flags, so it is ordered, and its commands are applied, as in a
//! release build. It is a parameter and not a `System`, since that trait's methods depend on Bevy's features.

#![expect(unsafe_code)]

use std::collections::HashSet;
use std::sync::Arc;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::query::FilteredAccessSet;
use bevy_ecs::schedule::{InternedScheduleLabel, SystemWithAccess};
use bevy_ecs::system::{RunSystemError, ScheduleSystem, SystemMeta, SystemParam, SystemParamValidationError};
use bevy_ecs::world::unsafe_world_cell::UnsafeWorldCell;
use tune_runtime::{Reads, track};

use crate::made::Before;
use crate::runs;
use crate::setup::Setup;

/// Adds systems with their order, sets and conditions, and then swaps each for a stand-in.
pub fn add_systems<M>(
    schedule: &mut Schedule,
    systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    end: Option<InternedScheduleLabel>,
) {
    let keys = |schedule: &Schedule| -> HashSet<_> {
        let systems = schedule.graph().systems.iter();
        let is_sync_point = |system: &ScheduleSystem| system.system_type() == ApplyDeferred.system_type();
        systems.filter(|(_, system, _)| !is_sync_point(system)).map(|(key, ..)| key).collect()
    };
    let earlier = keys(schedule);
    schedule.add_systems(systems);
    for &key in keys(schedule).difference(&earlier) {
        let place = schedule.graph_mut().systems.get_mut(key).expect("the key was just listed");
        let system = std::mem::replace(place, SystemWithAccess::new(Box::new(ApplyDeferred)));
        let stand_in = (Builder { system: Box::new(system), end },).build_system(run);
        *place = SystemWithAccess::new(Box::new(IntoSystem::into_system(stand_in)));
    }
}

fn run(StandIn { state, world }: StandIn) -> Result<(), RunSystemError> {
    if state.setup.is_exclusive {
        // SAFETY: `init_access` has made this system exclusive too.
        return runs::run_first(&state.setup, unsafe { world.world_mut() });
    }
    // SAFETY: `init_access` has claimed the system's access, and its thread, in the world that initialised it.
    let (result, reads) = track(|| unsafe { state.setup.system().run_unsafe((), world) });
    state.unapplied = Some(reads);
    result
}

struct StandIn<'w, 's> {
    state: &'s mut State,
    world: UnsafeWorldCell<'w>,
}

struct State {
    setup: Arc<Setup>,
    /// What a run has read whose commands are still to be applied.
    unapplied: Option<Reads>,
}

// SAFETY: the world is only handed to the system, all of whose needs `init_access` declares. There is no other
// parameter to conflict with.
unsafe impl SystemParam for StandIn<'_, '_> {
    type State = State;
    type Item<'w, 's> = StandIn<'w, 's>;

    fn init_state(_: &mut World) -> State {
        unreachable!("only a `Builder` makes a stand-in")
    }

    fn init_access(state: &State, meta: &mut SystemMeta, access: &mut FilteredAccessSet, _: &mut World) {
        let system = state.setup.system();
        access.extend(state.setup.access.clone());
        meta.set_name(system.name().to_string());
        if !system.is_send() {
            meta.set_non_send();
        }
        if system.is_exclusive() {
            meta.set_exclusive();
        }
        if system.has_deferred() {
            meta.set_has_deferred();
        }
    }

    fn apply(state: &mut State, _: &SystemMeta, world: &mut World) {
        if let Some(reads) = state.unapplied.take() {
            let before = Before::take(world);
            runs::finish_first(&state.setup, reads, &before, world);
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
    end: Option<InternedScheduleLabel>,
}

// SAFETY: the state holds a system that was initialised in this world, and the access that this gave.
unsafe impl SystemParamBuilder<StandIn<'_, '_>> for Builder {
    fn build(self, world: &mut World) -> State {
        State { setup: Setup::new(self.system, self.end, world), unapplied: None }
    }
}
