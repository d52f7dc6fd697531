//! Runs a Bevy game's set-up again when you tune a value that it read.
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*};
//! use tune_bevy::{SetupAppExt, TunePlugin};
//!
//! const LIVES: u32 = 3;
//!
//! #[derive(Component)]
//! struct Lives(u32);
//!
//! fn spawn_player(mut commands: Commands) {
//!     commands.spawn(Lives(LIVES));
//! }
//!
//! App::new().add_plugins(TunePlugin).add_setup_systems(Startup, spawn_player).run();
//! ```
//!
//! Under `cargo tune run --auto`, an edit of `LIVES` replaces the player. In a release build the plugin
//! adds nothing, and [`SetupAppExt::add_setup_systems`] is [`App::add_systems`].

mod made;
mod runs;
mod setup;
mod stand_in;

use bevy_app::{App, First, Plugin, PostStartup, PreStartup, Startup};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bevy_state::state::{OnEnter, OnExit, States};
use tune_runtime::{Changes, Reads};

// Through this, `--auto` gives its values to the runtime in a game that does not depend on that itself.
#[doc(hidden)]
pub use tune_runtime::__private;

use crate::runs::Runs;
use crate::setup::Setup;

/// Lets edits land between frames, in [`First`], and then runs the set-up that read them again.
///
/// It may be added more than once, and the methods of [`SetupAppExt`] add it too.
#[derive(Clone, Copy, Debug, Default)]
pub struct TunePlugin;

impl Plugin for TunePlugin {
    fn build(&self, app: &mut App) {
        if Reads::CAN_CHANGE {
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
    /// The schedule after which its systems must not run again, if there is one.
    fn end(&self) -> Option<InternedScheduleLabel> {
        None
    }
}

impl SetupSchedule for PreStartup {}
impl SetupSchedule for Startup {}
impl SetupSchedule for PostStartup {}

impl<S: States> SetupSchedule for OnEnter<S> {
    fn end(&self) -> Option<InternedScheduleLabel> {
        Some(OnExit(self.0.clone()).intern())
    }
}

/// Adds set-up that follows edits to an [`App`].
pub trait SetupAppExt {
    /// [`App::add_systems`], for systems that are to run again when a value or a file that they read has changed.
    ///
    /// The entities and resources that such a system made are removed first. Later set-up systems that
    /// use them run again too. Those of `OnEnter(state)` do so only until the state is left.
    fn add_setup_systems<M>(
        &mut self,
        schedule: impl SetupSchedule,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;

    /// [`App::insert_resource`], now and whenever a value or a file that `make` read has changed.
    fn insert_setup_resource<R: Resource>(&mut self, make: impl Fn() -> R + Send + Sync + 'static) -> &mut Self;
}

impl SetupAppExt for App {
    fn add_setup_systems<M>(
        &mut self,
        schedule: impl SetupSchedule,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        if !Reads::CAN_CHANGE {
            return self.add_systems(schedule, systems);
        }
        install(self);
        let end = schedule.end();
        if let Some(end) = end {
            self.add_systems(end, (move |mut runs: ResMut<Runs>| runs.end(end)).ambiguous_with_all());
        }
        stand_in::add_systems(self.world_mut().resource_mut::<Schedules>().entry(schedule), systems, end);
        self
    }

    fn insert_setup_resource<R: Resource>(&mut self, make: impl Fn() -> R + Send + Sync + 'static) -> &mut Self {
        if !Reads::CAN_CHANGE {
            return self.insert_resource(make());
        }
        install(self);
        let insert = IntoSystem::into_system(move |mut commands: Commands| commands.insert_resource(make()));
        let setup = Setup::new(Box::new(insert), None, self.world_mut());
        runs::run_first(&setup, self.world_mut()).expect("a system that has only `Commands` can always run");
        self
    }
}

fn install(app: &mut App) {
    if !app.world().contains_resource::<Runs>() {
        app.init_resource::<Runs>().add_systems(First, land_edits.in_set(TuneSystems).ambiguous_with_all());
    }
}

fn land_edits(world: &mut World) {
    let changes = tune_runtime::frame();
    // The game may call `frame()` too, so there can be work even if this call reports nothing.
    runs::renew_outdated(world);
    if changes.any() {
        world.trigger(Tuned(changes));
    }
}
