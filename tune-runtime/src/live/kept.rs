//! Gives the `&[…]` in a tunable constant its `'static` lifetime, by leaking each version once.

use std::any::TypeId;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::slot::Slot;

/// The latest version of one borrowed expression.
pub struct Kept(AtomicPtr<Version>);

struct Version {
    version: u32,
    /// A constant of a generic `impl` has one `Kept` for all its types.
    ty: TypeId,
    value: *const (),
    other_types: *const Version,
}

/// A [`Kept`], and the version of the constant's literals from before they were read.
pub struct At(&'static Kept, u32);

impl Kept {
    /// Holds nothing yet.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    #[must_use]
    pub const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    /// `slots` are all the literals that the expression can read.
    pub fn at(&'static self, slots: &[Slot]) -> At {
        At(self, slots.iter().map(|slot| tune_agent::board::version(&slot.0)).max().unwrap_or(0))
    }
}

#[expect(unsafe_code)]
impl At {
    /// `value`, or an equal one that was kept before.
    pub fn keep<T: 'static>(self, value: T) -> &'static T {
        let Self(Kept(latest), version) = self;
        // SAFETY: these pointers are null or come from `Box::leak` below, are published with
        // release ordering, and what they point to is never written again.
        let follow = |kept: *const Version| unsafe { kept.as_ref() };
        let current = follow(latest.load(Acquire)).filter(|kept| kept.version == version);
        let mut all = std::iter::successors(current, |kept| follow(kept.other_types));
        if let Some(kept) = all.find(|kept| kept.ty == TypeId::of::<T>()) {
            // SAFETY: it is a leaked `T`, as its `TypeId` says. Any thread may share it, because the
            // macro compiles the same expression in a `const` block, which allows no interior mutability.
            return unsafe { &*kept.value.cast() };
        }
        let value: &'static T = Box::leak(Box::new(value));
        let other_types = current.map_or(std::ptr::null(), std::ptr::from_ref);
        let kept = Version { version, ty: TypeId::of::<T>(), value: std::ptr::from_ref(value).cast(), other_types };
        latest.store(Box::leak(Box::new(kept)), Release);
        value
    }
}
