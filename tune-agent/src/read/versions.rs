//! The values that edits have given a constant. Each is kept for ever, since a reference to it is `'static`.

use core::any::TypeId;
use core::mem::ManuallyDrop;

use super::list::{List, Listed, Pointer};

/// A constant of a generic `impl` has one static for all its instances. Their type and their code tell them apart.
pub(super) type Instance = (TypeId, usize);

#[repr(C)]
pub(super) struct Version {
    pub instance: Instance,
    /// A hash of the edits that it was made from.
    pub stamp: u64,
    value: *const (),
    next: Pointer<Version>,
}

// SAFETY: it is never written once it is on a list, and threads may share its value as they do the constant.
unsafe impl Sync for Version {}

impl Listed for Version {
    fn next(&self) -> &Pointer<Self> {
        &self.next
    }
}

impl Version {
    /// Its value, if that is a `T`.
    #[inline]
    pub fn value<T: 'static>(&self) -> Option<&'static T> {
        // SAFETY: `add` has kept a value of the type that the instance names.
        (self.instance.0 == TypeId::of::<T>()).then(|| unsafe { &*self.value.cast() })
    }
}

/// Each is made once, however often a drag comes back to it.
#[repr(C)]
pub struct Versions {
    all: List<Version>,
    latest: Pointer<Version>,
}

impl Versions {
    /// # Safety
    ///
    /// It must get only values with no interior mutability, since all threads will share them.
    pub const unsafe fn new() -> Self {
        Self { all: List::new(), latest: Pointer::new() }
    }

    /// Gives `value` a `'static` place, unless one from the same edits has that already.
    pub fn keep<T: 'static>(&self, value: T, pass: &super::Pass) -> &'static T {
        // The program never sees a value that is discarded, so its destructor must not run.
        let value = ManuallyDrop::new(value);
        let version = self.find_or_add(0, pass.stamp(), || ManuallyDrop::into_inner(value));
        version.and_then(Version::value).expect("the runtime always has an agent")
    }

    /// `None` while there is no agent.
    pub(super) fn find_or_add<T: 'static>(
        &self,
        code: usize,
        stamp: u64,
        make: impl FnOnce() -> T,
    ) -> Option<&'static Version> {
        let instance = (TypeId::of::<T>(), code);
        let is_wanted = |version: &Version| version.stamp == stamp && version.instance == instance;
        if let Some(latest) = self.latest.get().filter(|latest| is_wanted(latest)) {
            return Some(latest);
        }
        let version = self.all.find(is_wanted).or_else(|| self.add(instance, stamp, make));
        self.latest.set(version);
        version
    }

    /// It is apart so that the stack is used for `make` only when that runs.
    #[inline(never)]
    fn add<T: 'static>(&self, instance: Instance, stamp: u64, make: impl FnOnce() -> T) -> Option<&'static Version> {
        let arena = &crate::common()?.arena;
        let value = core::ptr::from_ref(arena.keep(make())).cast();
        let version = arena.keep(Version { instance, stamp, value, next: Pointer::new() });
        self.all.push(version);
        Some(version)
    }
}
