//! What `--auto` writes into a game that has no line of tune's.

use std::any::Any;
use std::sync::Arc;

use bevy::app::{App, MainScheduleOrder, PostStartup, PreStartup, Startup};
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

use crate::setup::Origin;
use crate::tuner::Tuner;
use crate::{engine, recipes, shapes, stand_in};

/// Around `App::new()`.
#[doc(hidden)]
#[macro_export]
macro_rules! app {
    ($app:expr) => {
        match $app {
            mut app => {
                $crate::__auto::install(&mut app, __tune::read::for_plugin());
                app
            }
        }
    };
}

/// Around the argument of `insert_resource`, if that names no variable, and the body of a resource's `default`.
#[doc(hidden)]
#[macro_export]
macro_rules! resource {
    ($($code:tt)*) => {{
        #[allow(unused_imports)]
        use $crate::__auto::{Hidden as _, Seen as _};
        let make: fn() -> _ = || { $($code)* };
        // SAFETY: the probe is of the type that it makes.
        unsafe { $crate::__auto::resource(make, (&$crate::__auto::Probe::of_result(make)).field(0)) }
    }};
}

/// Around the body of a function that takes a `Local`.
#[doc(hidden)]
#[macro_export]
macro_rules! local {
    ($($code:tt)*) => {{
        $crate::__auto::note_local();
        $($code)*
    }};
}

/// Around the value of a component's field, if that is made of literals and constants.
#[doc(hidden)]
#[macro_export]
macro_rules! field {
    ($whole:ty, $field:tt, $value:expr) => {{
        #[allow(unused_imports)]
        use $crate::__auto::{Comparable as _, Incomparable as _};
        static SITE: $crate::__auto::Site = $crate::__auto::Site::new();
        // SAFETY: both arguments are of one field.
        let field =
            unsafe { $crate::__auto::FieldOf::new(|it: &$whole| &it.$field, ::core::mem::offset_of!($whole, $field)) };
        (&field).make(&SITE, || $value)
    }};
}

/// Around the `..base` of a component, with the fields that are computed in place of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! base {
    ($whole:ty, [$($field:tt)*] $base:expr) => {{
        $({
            static SITE: $crate::__auto::Site = $crate::__auto::Site::new();
            SITE.note_computed::<$whole>(::core::mem::offset_of!($whole, $field));
        })*
        $base
    }};
}

/// After each of the game's types that a component or a state is made of.
#[doc(hidden)]
#[macro_export]
macro_rules! shape {
    ($whole:ident $names_entities:literal $($field:tt)*) => {
        const _: () = {
            // In a wasm module the page's script calls it, as it does what hands over the agent.
            #[cfg_attr(
                target_family = "wasm",
                unsafe(export_name = ::core::concat!("__tune_hand_over_", ::core::module_path!(), ::core::stringify!($whole)))
            )]
            extern "C" fn __tune_declare() {
                #[allow(unused_imports)]
                use $crate::__auto::{Hidden as _, Immovable as _, Movable as _, Seen as _, Stateful as _, Stateless as _};
                $crate::__auto::declare(|| $crate::__auto::Declaration::new(
                    (&$crate::__auto::Probe::of(|it: &$whole| it)).field(0),
                    &[$((&$crate::__auto::Probe::of(|it: &$whole| &it.$field)).field(::core::mem::offset_of!($whole, $field))),*],
                    $names_entities,
                    (&::core::marker::PhantomData::<$whole>).mover(),
                    (&::core::marker::PhantomData::<$whole>).state_test(),
                ));
            }
            __tune::before_main!(__tune_declare);
        };
    };
}

/// It runs before all the game's schedules, which so keep their systems and their order.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct LandEdits;

/// Does nothing to an `App` that is not Bevy's.
pub fn install(app: &mut dyn Any, agent: Option<&'static dyn Any>) {
    let Some(app) = app.downcast_mut::<App>().filter(|_| engine::connect(agent)) else { return };
    let Some(mut order) = app.world_mut().get_resource_mut::<MainScheduleOrder>() else { return };
    order.startup_labels.insert(0, LandEdits.intern());
    order.labels.insert(0, LandEdits.intern());
    let tuner = Tuner::of(app);
    let mut is_first = true;
    let mut schedule = Schedule::new(LandEdits);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(move |world: &mut World| {
        // By now all the game's plugins have added their systems.
        if std::mem::take(&mut is_first) {
            find_set_up(&tuner, world);
        } else if !tuner.has_own_system() {
            tuner.start_frame(world);
        }
    });
    app.add_schedule(schedule);
}

fn find_set_up(tuner: &Arc<Tuner>, world: &mut World) {
    for (label, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        // These three are generic over the state, so only their names are at hand.
        let name = format!("{label:?}");
        let is_of_state = ["OnEnter(", "OnExit(", "OnTransition {"].iter().any(|start| name.starts_with(start));
        if is_of_state || [PreStartup.intern(), Startup.intern(), PostStartup.intern()].contains(&schedule.label()) {
            let is_current = shapes::state_tests().find_map(|test| test(label));
            let origin = Origin { schedule: name, is_of_state, is_current, is_declared: false };
            for key in stand_in::replaceable(schedule, tuner) {
                stand_in::replace(schedule, key, &origin, tuner);
            }
        }
    }
    recipes::take_all().into_iter().for_each(|recipe| tuner.add_resource(recipe, world));
}
