//! One set-up system, and what its parameters say about it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::query::FilteredAccessSet;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::ScheduleSystem;

/// It is shared by its schedule, which runs it first, and the plugin, which runs it again.
pub struct Setup {
    system: Mutex<ScheduleSystem>,
    pub access: FilteredAccessSet,
    pub is_exclusive: bool,
    /// The schedule after which it must not run again.
    pub end: Option<InternedScheduleLabel>,
}

impl Setup {
    pub fn new(mut system: ScheduleSystem, end: Option<InternedScheduleLabel>, world: &mut World) -> Arc<Self> {
        let access = system.initialize(world);
        Arc::new(Self { is_exclusive: system.is_exclusive(), system: Mutex::new(system), access, end })
    }

    pub fn system(&self) -> MutexGuard<'_, ScheduleSystem> {
        self.system.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether it may see a component or a resource, if only in a filter.
    pub fn may_see(&self, id: ComponentId) -> bool {
        let mut filters = self.access.filtered_accesses().iter().flat_map(|access| access.with_filters());
        self.is_exclusive || self.reads(id) || filters.any(|filter| filter == id)
    }

    /// Whether it reads something that `other` writes. Two that both write, as to `Assets<Mesh>`, only share it.
    pub fn reads_from(&self, other: &Self) -> bool {
        let Ok(written) = other.access.combined_access().try_writes() else { return true };
        self.is_exclusive || written.iter().any(|id| self.reads(id) && !self.access.combined_access().has_write(id))
    }

    /// Whether one of its parameters gives it a component or a resource.
    pub fn reads(&self, id: ComponentId) -> bool {
        self.access.combined_access().has_read(id)
    }
}
