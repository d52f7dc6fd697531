//! One set-up system, and what its parameters say about it.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard};

use bevy::ecs::component::ComponentId;
use bevy::ecs::prelude::*;
use bevy::ecs::query::FilteredAccessSet;
use bevy::ecs::system::ScheduleSystem;

use crate::locking::lock;
use crate::states::IsCurrent;
use crate::versions::Access;
#[allow(unused_imports, reason = "each Bevy needs only some")]
use crate::versions::{AsSet, Fallbacks};

thread_local!(static HAS_MET_LOCAL: Cell<bool> = const { Cell::new(false) });

/// Bevy does not tell whether a system has a `Local`, so under `--auto` the system says it itself.
pub fn note_local() {
    HAS_MET_LOCAL.set(true);
}

/// Where a system stands.
#[derive(Clone, Default)]
pub struct Origin {
    /// The name of its schedule.
    pub schedule: String,
    /// Whether that runs as a state changes.
    pub is_of_state: bool,
    /// If that is an `OnEnter`, and the type of its state is known.
    pub is_current: Option<IsCurrent>,
    /// Whether the game has called it set-up. If not, it may be a system of Bevy's.
    pub is_declared: bool,
}

/// It is shared by its schedule, which runs it first, and the plugin, which runs it again.
pub struct Setup {
    pub number: u32,
    pub origin: Origin,
    /// Empty unless Bevy has its feature `debug`.
    pub name: String,
    system: Mutex<ScheduleSystem>,
    pub access: Access,
    /// The same, but empty if it is exclusive.
    parameters: FilteredAccessSet,
    pub is_exclusive: bool,
    /// The panel's switch.
    pub is_on: AtomicBool,
    pub has_local: AtomicBool,
    created: Mutex<Vec<ComponentId>>,
}

impl Setup {
    pub fn new(mut system: ScheduleSystem, origin: Origin, world: &mut World) -> Arc<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let access = system.initialize(world);
        let is_exclusive = system.is_exclusive() || access.is_exclusive();
        let name = system.name().shortname().to_string();
        Arc::new(Self {
            number: COUNT.fetch_add(1, Relaxed),
            origin,
            name: if name.contains("debug feature") { String::new() } else { name },
            system: Mutex::new(system),
            parameters: if is_exclusive { Default::default() } else { access.to_filtered_access_set().into_owned() },
            access,
            is_exclusive,
            is_on: AtomicBool::new(true),
            has_local: AtomicBool::new(false),
            created: Mutex::default(),
        })
    }

    /// With its latest code, under Bevy's hot patching. A schedule tells only the stand-in of that.
    pub fn system(&self) -> MutexGuard<'_, ScheduleSystem> {
        let mut system = lock(&self.system);
        system.refresh_hotpatch();
        system
    }

    /// Makes a run of its schedule. A `Local` cannot be put back, so a system that has one starts switched off.
    /// What it spawns only at its first run would otherwise be taken for removed.
    pub fn run_as_scheduled<T>(&self, run: impl FnOnce(&mut ScheduleSystem) -> T) -> T {
        HAS_MET_LOCAL.set(false);
        let result = run(&mut self.system());
        if HAS_MET_LOCAL.get() && !self.has_local.swap(true, Relaxed) {
            self.is_on.store(false, Relaxed);
        }
        result
    }

    /// Whether a parameter may see a component or a resource, if only in a filter.
    pub fn asks_for(&self, id: ComponentId) -> bool {
        let mut filters = self.parameters.filtered_accesses().iter().flat_map(|access| access.with_filters());
        self.reads(id) || filters.any(|filter| filter == id)
    }

    pub fn may_see(&self, id: ComponentId) -> bool {
        self.is_exclusive || self.asks_for(id)
    }

    /// Whether one of its parameters gives it a component or a resource.
    pub fn reads(&self, id: ComponentId) -> bool {
        self.parameters.combined_access().has_read(id)
    }

    pub fn writes(&self, id: ComponentId) -> bool {
        self.parameters.combined_access().has_write(id)
    }

    /// Not if it may write everything, since a filter then decides what is its own.
    pub fn names_to_write(&self, id: ComponentId) -> bool {
        self.writes(id) && !self.parameters.combined_access().has_write_all()
    }

    /// Whether any of its runs has brought a resource into the world. At a state's second visit that is still there.
    pub fn has_created(&self, id: ComponentId, has_now: bool) -> bool {
        let mut created = lock(&self.created);
        if has_now && !created.contains(&id) {
            created.push(id);
        }
        created.contains(&id)
    }
}
