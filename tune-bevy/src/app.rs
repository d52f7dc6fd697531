//! What a game calls.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy::app::{App, First, Plugin, PostStartup, PreStartup, Startup};
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::ScheduleSystem;
use bevy::state::state::{OnEnter, OnExit, OnTransition, States};
use bevy::time::TimeSystems;
use tune_runtime::Changes;

use crate::engine::{self, Reads};
use crate::recipes::Recipe;
use crate::setup::Origin;
use crate::stand_in;
use crate::states::{StateTest, Stateful};
use crate::tuner::Tuner;

/// If not, the compiler leaves out all that depends on it.
const CAN_CHANGE: bool = tune_runtime::Reads::CAN_CHANGE;

/// Lets edits land between frames, in [`First`], and then has the set-up that read them follow.
///
/// It may be added more than once, and the methods of [`SetupAppExt`] add it too.
#[derive(Clone, Copy, Debug, Default)]
pub struct TunePlugin;

impl Plugin for TunePlugin {
    fn build(&self, app: &mut App) {
        if CAN_CHANGE {
            install(app);
        }
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// The set in [`First`] in which edits land and set-up runs again.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TuneSystems;

/// Tells observers what [`tune_runtime::frame`] reported, after the set-up has run again.
#[derive(Event, Clone, Debug)]
pub struct Tuned(pub Changes);

/// A schedule that builds something, which then lasts for a while.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a schedule for set-up",
    note = "use `Startup` or `OnEnter(state)`; a system that runs in every frame follows edits with `add_systems`"
)]
pub trait SetupSchedule: ScheduleLabel {
    /// Whether it runs as a state changes.
    fn is_of_state(&self) -> bool {
        true
    }

    #[doc(hidden)]
    fn state_test(&self) -> Option<StateTest> {
        None
    }
}

macro_rules! at_the_start {
    ($($schedule:ty)*) => {$(
        impl SetupSchedule for $schedule {
            fn is_of_state(&self) -> bool {
                false
            }
        }
    )*};
}

at_the_start!(PreStartup Startup PostStartup);
impl<S: States> SetupSchedule for OnExit<S> {}
impl<S: States> SetupSchedule for OnTransition<S> {}

impl<S: States> SetupSchedule for OnEnter<S> {
    fn state_test(&self) -> Option<StateTest> {
        PhantomData::<S>.state_test()
    }
}

/// Adds set-up that follows edits to an [`App`].
pub trait SetupAppExt {
    /// [`App::add_systems`], for systems that are to run again when a value or a file that they read has changed.
    ///
    /// What such a system made changes only where the edit makes a difference. Later set-up systems that use it run
    /// again too.
    fn add_setup_systems<M>(
        &mut self,
        schedule: impl SetupSchedule,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;

    /// [`App::insert_resource`], for a resource that is to follow the values and the files that `make` reads.
    fn insert_setup_resource<R: Resource>(&mut self, make: impl Fn() -> R + Send + Sync + 'static) -> &mut Self;
}

impl SetupAppExt for App {
    fn add_setup_systems<M>(
        &mut self,
        label: impl SetupSchedule,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        if !CAN_CHANGE {
            return self.add_systems(label, systems);
        }
        let tuner = install(self);
        let (is_of_state, is_current) = (label.is_of_state(), label.state_test().and_then(|test| test(&label)));
        let origin = Origin { schedule: format!("{label:?}"), is_of_state, is_current, is_declared: true };
        let mut schedules = self.world_mut().resource_mut::<Schedules>();
        let schedule = schedules.entry(label);
        let others = stand_in::replaceable(schedule, &tuner);
        schedule.add_systems(systems);
        for key in stand_in::replaceable(schedule, &tuner).into_iter().filter(|key| !others.contains(key)) {
            stand_in::replace(schedule, key, &origin, &tuner);
        }
        self
    }

    fn insert_setup_resource<R: Resource>(&mut self, make: impl Fn() -> R + Send + Sync + 'static) -> &mut Self {
        if !CAN_CHANGE {
            return self.insert_resource(make());
        }
        let (tuner, mut reads) = (install(self), Reads::default());
        self.insert_resource(reads.track(&make));
        let insert = Box::new(move |commands: &mut Commands| commands.insert_resource(make()));
        tuner.add_resource(Recipe { ty: TypeId::of::<R>(), insert, reads, made: None }, self.world_mut());
        self
    }
}

fn install(app: &mut App) -> Arc<Tuner> {
    assert!(engine::connect(tune_runtime::__private::for_plugin()), "a live runtime has an agent");
    let tuner = Tuner::of(app);
    if tuner.take_own_system() {
        let own = tuner.clone();
        let land_edits = move |world: &mut World| {
            own.start_frame(world);
            let changes = tune_runtime::frame();
            if changes.any() {
                world.trigger(Tuned(changes));
            }
        };
        app.add_systems(First, land_edits.in_set(TuneSystems).before(TimeSystems).ambiguous_with_all());
    }
    tuner
}
