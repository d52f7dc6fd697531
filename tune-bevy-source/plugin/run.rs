//! The latest run of one set-up system: when it is due again, and what the panel says of it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bevy::ecs::component::ComponentId;
use bevy::ecs::prelude::*;

use crate::engine::Reads;
use crate::made::{Before, Made, Obstacle};
use crate::randomness::Randomness;
use crate::rewinding::Found;
use crate::setup::Setup;

pub struct Run {
    pub setup: Arc<Setup>,
    pub reads: Reads,
    pub made: Made,
    /// The world as its schedule ran it.
    pub first: Before,
    pub found: Vec<Found>,
    /// The number of the frame in which that was.
    pub frame: u64,
    /// Known once it has run again.
    pub randomness: Option<Randomness>,
    /// The resources in which observers count its entities in and out. They keep those right by themselves.
    pub tallies: Vec<ComponentId>,
    pub outcome: Outcome,
    pub is_slow: bool,
    pub is_outdated: bool,
    /// After a failure, the count of batches then. It is tried again at the next.
    pub failed_at: Option<u32>,
}

/// What a frame knows of the edits.
#[derive(Clone, Copy)]
pub struct Edits {
    pub batches: u32,
    /// Whether none has come for a moment, as at the end of a drag.
    pub are_at_rest: bool,
}

#[derive(Default)]
pub enum Outcome {
    #[default]
    Fresh,
    Merged {
        has_left_hidden: bool,
    },
    Replaced(Obstacle),
    /// Its entities were merged, but a resource could not be kept.
    ResourceReplaced,
    /// With what it did, such as "panicked".
    Failed(String),
}

impl Run {
    /// Whether the game is surely still in the state in which it ran.
    pub fn is_latest(&self, state_changed: u64, world: &World) -> bool {
        match &self.setup.origin.is_current {
            Some(is_current) => is_current(world),
            None => !self.setup.origin.is_of_state || self.frame >= state_changed,
        }
    }

    pub fn has_left_something(&self, world: &World) -> bool {
        let Made { things, writes, .. } = &self.made;
        let is_written =
            || writes.iter().any(|it| !it.is_overruled && world.get_by_id(it.entity, it.part.shape.id).is_some());
        if things.is_empty() { is_written() } else { things.iter().any(|it| world.get_entity(it.entity).is_ok()) }
    }

    pub fn is_due(&self, edits: Edits) -> bool {
        self.is_outdated && self.setup.is_on.load(Relaxed) && (edits.are_at_rest || !self.waits_for_rest())
    }

    /// A drag passes through bad values, and where a panic aborts, one of them would end the game.
    fn waits_for_rest(&self) -> bool {
        let repeats_itself = self.made.obstacle == Some(Obstacle::LastingChange);
        self.is_slow || self.failed_at.is_some() || repeats_itself || cfg!(panic = "abort")
    }

    /// What the panel says of it, and whether that is a problem.
    pub fn note(&self) -> (String, bool) {
        let replaced = |why| (format!("It was spawned afresh, since {why}."), true);
        let remark = |remark: &str| (remark.to_owned(), false);
        match &self.outcome {
            _ if self.setup.has_local.load(Relaxed) && !self.setup.is_on.load(Relaxed) => {
                remark("It has a `Local`, which cannot be put back, so it starts switched off.")
            }
            Outcome::Failed(failure) => (format!("It {failure}, and runs again after the next edit."), true),
            Outcome::Replaced(Obstacle::LastingChange) => {
                replaced("it sends a message, or changes something that has no `Reflect` and so cannot be put back")
            }
            Outcome::Replaced(Obstacle::HiddenEntities) => {
                replaced("it makes something that has no `Reflect`, and may hold entities")
            }
            Outcome::Replaced(Obstacle::EmptyEntity) => replaced("one of its entities gets its components later"),
            Outcome::Replaced(Obstacle::ClearsItself) => replaced("it despawns what it made before"),
            Outcome::ResourceReplaced => {
                ("A resource that it inserts has no `Reflect`, and starts afresh.".to_owned(), true)
            }
            _ if self.is_slow => remark("It is slow, so it runs again at the end of a drag."),
            _ if self.randomness.as_ref().is_some_and(Randomness::any) => {
                remark("Some of what it makes differs at each run. That waits until it is spawned afresh.")
            }
            Outcome::Merged { has_left_hidden: true } => {
                remark("Play has changed something that has no `Reflect`. That waits until it is spawned afresh.")
            }
            Outcome::Fresh | Outcome::Merged { .. } => remark(""),
        }
    }
}
