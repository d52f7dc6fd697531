//! The set-up that is in force, and how it is run again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::RunSystemError;
use tune_runtime::{Reads, track};

use crate::made::{self, Before, Made};
use crate::setup::Setup;

/// Only a parameter that panics whenever it is applied should come to this.
const MAX_FAILED_COMMANDS: usize = 10_000;

/// In the order in which their schedules ran them.
#[derive(Resource, Default)]
pub struct Runs(Vec<Run>);

impl Runs {
    /// Leaves to the game what was made by the systems that end with this schedule.
    pub fn end(&mut self, schedule: InternedScheduleLabel) {
        self.0.retain(|run| run.setup.end != Some(schedule));
    }
}

/// The latest run of one system.
struct Run {
    setup: Arc<Setup>,
    /// What its body read, and what its commands did.
    reads: [Reads; 2],
    made: Made,
}

/// Runs a system as its schedule would, with the world to itself.
pub fn run_first(setup: &Arc<Setup>, world: &mut World) -> Result<(), RunSystemError> {
    let before = Before::take(world);
    let (result, reads) = track(|| setup.system().run_without_applying_deferred((), world));
    finish_first(setup, reads, &before, world);
    result
}

/// Applies the commands of a system whose body has run, and remembers that run.
pub fn finish_first(setup: &Arc<Setup>, body_reads: Reads, before: &Before, world: &mut World) {
    let ((), command_reads) = track(|| setup.system().apply_deferred(world));
    let mut made = Made::default();
    made.add_since(before, world);
    let Runs(runs) = world.get_resource_or_init::<Runs>().into_inner();
    runs.retain(|run| !Arc::ptr_eq(&run.setup, setup));
    runs.push(Run { setup: setup.clone(), reads: [body_reads, command_reads], made });
}

/// Runs again the systems that read something that has changed, and the later ones that build on them.
pub fn renew_outdated(world: &mut World) {
    if !world.get_resource::<Runs>().is_some_and(|runs| runs.0.iter().any(Run::has_changed_reads)) {
        return;
    }
    let mut runs = std::mem::take(&mut world.resource_mut::<Runs>().0);
    let mut outdated: Vec<&mut Run> = Vec::new();
    for run in &mut runs {
        if run.has_changed_reads() || outdated.iter().any(|earlier| run.builds_on(earlier)) {
            outdated.push(run);
        }
    }
    for run in outdated.iter_mut().rev() {
        for entity in run.made.take_entities(world) {
            survive(|| made::despawn(entity, world));
        }
    }
    for run in outdated {
        run.run_again(world);
    }
    // One of them may have run a schedule, and so added to the list.
    world.get_resource_or_init::<Runs>().0.splice(..0, runs);
}

impl Run {
    fn has_changed_reads(&self) -> bool {
        self.reads.iter().any(Reads::changed)
    }

    fn builds_on(&self, earlier: &Self) -> bool {
        let Made { components, changed_resources, .. } = &earlier.made;
        let sees_its_work = components.iter().chain(changed_resources).any(|&id| self.setup.may_see(id));
        let overrides_it = !self.made.changed_resources.is_disjoint(changed_resources);
        sees_its_work || overrides_it || self.setup.reads_from(&earlier.setup)
    }

    /// A drag passes through bad values, so a failure only leaves the set-up unfinished until the next edit.
    fn run_again(&mut self, world: &mut World) {
        let mut system = self.setup.system();
        // `init_resource` makes a resource only if it is missing. But a system that asks for one looks after it itself.
        let remove_resources = |world: &mut World| {
            survive(|| self.made.remove_resources(world, |id| self.setup.reads(id)));
        };
        let before = Before::take(world);
        if self.setup.is_exclusive {
            remove_resources(world);
        }
        let (result, body_reads) = track(|| survive(|| system.run_without_applying_deferred((), world)));
        // After a failure the old ones stay, since a missing resource would end the game.
        if !self.setup.is_exclusive && matches!(result, Some(Ok(()))) {
            remove_resources(world);
        }
        // A command that panics leaves the later ones in the queue, where they must not wait for the next run.
        let apply = |_: &usize| survive(|| system.apply_deferred(world)).is_none();
        let (failed_commands, command_reads) = track(|| (0..MAX_FAILED_COMMANDS).take_while(apply).count());

        self.reads = [body_reads, command_reads];
        self.made.add_since(&before, world);
        let failure = match result {
            Some(Err(RunSystemError::Failed(error))) => format!("failed: {error}"),
            Some(Err(RunSystemError::Skipped(reason))) => format!("was skipped: {reason}"),
            Some(Ok(())) if failed_commands == 0 => return,
            _ => "panicked".to_owned(),
        };
        log::error!("set-up system `{}` runs again at the next edit, since it {failure}", system.name());
    }
}

/// Gives `None` after a panic, which the panic hook has printed.
fn survive<T>(code: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(code)).ok()
}
