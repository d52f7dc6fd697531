//! The set-up that is in force, and when it runs again.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::prelude::*;
use bevy::platform::collections::HashSet;
use bevy::platform::time::Instant;

use crate::engine::Reads;
use crate::made::{Before, Made, Part, Place, Write};
use crate::renewal::{self, Context};
use crate::rewinding::Found;
use crate::run::{Edits, Outcome, Run};
use crate::setup::Setup;
use crate::shapes::Shapes;

/// A system that takes longer would make a drag jerk.
const SLOW: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Runs {
    /// In the order in which their schedules ran them.
    pub all: Vec<Run>,
    pub frame: u64,
    /// The latest frame in which a state has changed.
    state_changed: u64,
}

impl Runs {
    pub fn note_schedule_of(&mut self, setup: &Setup) {
        if setup.origin.is_of_state {
            self.state_changed = self.frame;
        }
    }

    /// Whether a system takes a type of component that an earlier one has spawned.
    pub fn has_things_for(&self, setup: &Setup) -> bool {
        takes_any(setup, self.spawned_parts())
    }

    /// Whether it takes one of the game's own types that an earlier one has made. No library's system does.
    pub fn has_own_type_for(&self, setup: &Setup) -> bool {
        let written = self.all.iter().flat_map(|run| &run.made.writes).map(|write| &write.part);
        takes_any(setup, self.spawned_parts().chain(written).filter(|part| part.shape.is_own))
    }

    fn spawned_parts(&self) -> impl Iterator<Item = &Part> {
        self.all.iter().flat_map(|run| &run.made.things).flat_map(|thing| &thing.parts)
    }

    pub fn add(
        &mut self,
        setup: &Arc<Setup>,
        reads: Reads,
        mut made: Made,
        first: Before,
        found: Vec<Found>,
        world: &mut World,
    ) {
        made.print_ids(&EntityHashMap::new(), world);
        self.all.retain(|run| !Arc::ptr_eq(&run.setup, setup));
        // What it writes with no parameter, it has inserted whole.
        let inserted = made.writes.iter().filter(|write| !setup.is_exclusive && !setup.reads(write.part.shape.id));
        let inserted: HashSet<Place> = inserted.map(Write::place).collect();
        for run in self.all.iter_mut().filter(|run| !run.is_latest(self.state_changed, world)) {
            run.made.writes.iter_mut().for_each(|write| write.is_overruled |= inserted.contains(&write.place()));
        }
        let (randomness, tallies, outcome, is_slow, is_outdated, failed_at) = Default::default();
        let (setup, frame) = (setup.clone(), self.frame);
        self.all.push(Run {
            setup,
            reads,
            made,
            first,
            found,
            frame,
            randomness,
            tallies,
            outcome,
            is_slow,
            is_outdated,
            failed_at,
        });
    }

    /// Takes in the runs that began while these were renewed.
    pub fn append(&mut self, later: Self) {
        self.all.retain(|run| later.all.iter().all(|other| !Arc::ptr_eq(&run.setup, &other.setup)));
        self.all.extend(later.all.into_iter().map(|run| Run { frame: self.frame, ..run }));
    }

    /// Forgets the runs of which nothing is left, and notes those that have read something that has changed.
    pub fn poll(&mut self, edits: Edits, world: &World) {
        let state_changed = self.state_changed;
        self.all.retain(|run| run.is_latest(state_changed, world) || run.has_left_something(world));
        for run in self.all.iter_mut().filter(|run| run.setup.is_on.load(Relaxed)) {
            run.is_outdated |= run.failed_at != Some(edits.batches) && run.reads.changed();
        }
    }

    /// Runs again the systems that are out of date, and the later ones that build on them. Says whether there were any.
    pub fn renew(&mut self, edits: Edits, is_afresh: bool, shapes: &mut Shapes, world: &mut World) -> bool {
        if !is_afresh && !self.all.iter().any(|run| run.is_due(edits)) {
            return false;
        }
        let mut written: HashSet<ComponentId> = HashSet::new();
        for index in 0..self.all.len() {
            let (earlier, [run, ..]) = self.all.split_at_mut(index) else { break };
            run.is_outdated |= written.iter().any(|&id| run.setup.may_see(id));
            // It must see what an earlier system has just changed, and may then differ at each run in new ways.
            if run.found.extract_if(.., |found| written.contains(&found.shape.id)).count() > 0 {
                run.randomness = None;
            }
            let is_afresh = is_afresh && run.setup.is_on.load(Relaxed) && !run.made.things.is_empty();
            if !is_afresh && !run.is_due(edits) {
                continue;
            }
            let earlier = || earlier.iter().flat_map(|run| &run.made.things).map(|thing| thing.entity).collect();
            let (started, is_first) = (Instant::now(), run.randomness.is_none());
            let context = Context { is_afresh, is_latest: run.is_latest(self.state_changed, world), earlier: &earlier };
            run.outcome = renewal::renew(run, &context, &mut written, shapes, world);
            // The first time, it has run twice.
            run.is_slow = started.elapsed() > SLOW * if is_first && run.randomness.is_some() { 2 } else { 1 };
            run.failed_at = matches!(run.outcome, Outcome::Failed(_)).then_some(edits.batches);
            run.is_outdated = false;
        }
        true
    }
}

fn takes_any<'a>(setup: &Setup, parts: impl Iterator<Item = &'a Part>) -> bool {
    parts.map(|part| part.shape.id).collect::<HashSet<_>>().into_iter().any(|id| setup.asks_for(id))
}
