//! Tells whether the game is still in the state that a schedule has entered.

#![allow(dead_code, reason = "these stand in for the names of a Bevy that has no states, as in `versions.rs`")]

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy::ecs::prelude::*;

pub type IsCurrent = Arc<dyn Fn(&World) -> bool + Send + Sync>;
/// Takes a schedule's label. Gives `None` unless that is an `OnEnter` of one type of state.
pub type StateTest = fn(&dyn Any) -> Option<IsCurrent>;

/// `(&PhantomData::<T>).state_test()` is this trait's if `T` is a state, and else [`Stateless`]'s.
pub trait Stateful {
    /// Gives `Some`.
    fn state_test(&self) -> Option<StateTest>;
}

/// See [`Stateful`].
pub trait Stateless {
    /// Gives `None`.
    fn state_test(&self) -> Option<StateTest> {
        None
    }
}

impl<T> Stateless for &PhantomData<T> {}

const _: () = {
    #[allow(unused_imports, reason = "a Bevy with no states has nothing to hide")]
    use bevy::prelude::*;

    impl<S: States> Stateful for PhantomData<S> {
        fn state_test(&self) -> Option<StateTest> {
            Some(|label| {
                let entered = label.downcast_ref::<OnEnter<S>>()?.0.clone();
                Some(Arc::new(move |world| world.get_resource::<State<S>>().is_some_and(|it| *it.get() == entered)))
            })
        }
    }
};

trait States: Clone + PartialEq + Send + Sync + 'static {}

struct OnEnter<S>(S);

#[derive(Resource)]
struct State<S: States>(S);

impl<S: States> State<S> {
    fn get(&self) -> &S {
        &self.0
    }
}
