//! The value of a live constant, computed once for each change and then kept for ever.
//!
//! So a reference to it is `'static` and a table is not built at each use, as with a real constant.
//! The agent and the shim of `--auto` both compile this text, so it uses only `core`.

#![expect(unsafe_code)]

use core::alloc::Layout;
use core::mem::ManuallyDrop;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

/// The stamp of a constant that has its compiled value.
pub const AS_COMPILED: u64 = 0;

/// Gives memory that is never freed, or null.
pub type Allocate = fn(Layout) -> *mut u8;

/// Adds a word to a stamp. Zeros leave [`AS_COMPILED`] as it is.
#[inline(always)]
pub fn mix(stamp: u64, word: u64) -> u64 {
    // The word is often another constant's stamp, and two equal ones must not cancel.
    let spread = stamp.wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(23);
    let product = (spread ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 32)
}

/// How to get a constant's value. Its initialiser must be valid in `const { &… }`, which proves that
/// the value has no interior mutability and owns no memory.
pub struct Recipe<T: 'static> {
    /// The real constant.
    pub compiled: &'static T,
    /// Runs the initialiser on the live values.
    pub compute: fn() -> T,
    /// A hash of those values.
    pub stamp: fn() -> u64,
    /// Where the results go.
    pub versions: fn() -> &'static Versions,
}

impl<T> Clone for Recipe<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Recipe<T> {}

/// All the values that one constant has had, the latest first.
pub struct Versions(AtomicPtr<Version>);

/// A constant of a generic `impl` has one list for all its instances, which their code tells apart.
type Instance = (usize, Layout);

struct Version {
    instance: Instance,
    stamp: u64,
    value: *const (),
    earlier: *const Version,
}

impl Versions {
    /// Holds nothing yet.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        Self(AtomicPtr::new(core::ptr::null_mut()))
    }

    /// The latest value of an instance, if it has this stamp.
    fn find(&self, instance: Instance, stamp: u64) -> Option<*const ()> {
        let mut next = self.0.load(Acquire).cast_const();
        // SAFETY: a version is whole before it is published, and is never freed or written again.
        while let Some(version) = unsafe { next.as_ref() } {
            if version.instance == instance {
                return (version.stamp == stamp).then_some(version.value);
            }
            next = version.earlier;
        }
        None
    }
}

impl<T> Recipe<T> {
    /// Fails, at compile time, if the value is too large.
    pub const fn check_size() {
        // A new value is built on the stack, in several copies, and Windows gives the main thread 1 MiB.
        assert!(size_of::<T>() <= 64 * 1024, "a constant of over 64 KiB is too large to be live");
    }

    /// The value now.
    #[inline(always)]
    pub fn now(self, allocate: Allocate) -> &'static T {
        let stamp = (self.stamp)();
        if stamp == AS_COMPILED { self.compiled } else { self.changed(stamp, allocate) }
    }

    /// The value now. If the constant `is_new` to the agent, its initialiser runs in any case, which shows its parts.
    pub fn for_new_use(self, is_new: bool, allocate: Allocate) -> &'static T {
        if is_new {
            core::mem::forget((self.compute)());
        }
        self.now(allocate)
    }

    fn instance(self) -> Instance {
        (self.compute as usize, Layout::new::<T>())
    }

    #[inline(never)]
    fn changed(self, stamp: u64, allocate: Allocate) -> &'static T {
        match (self.versions)().find(self.instance(), stamp) {
            // SAFETY: the same code made it, so it is a `T`. Threads may share it, as they do the constant.
            Some(value) => unsafe { &*value.cast() },
            None => self.renew(stamp, allocate),
        }
    }

    #[cold]
    #[inline(never)]
    fn renew(self, mut stamp: u64, allocate: Allocate) -> &'static T {
        loop {
            // The program never sees a value that is discarded, so its destructor must not run.
            let value = ManuallyDrop::new((self.compute)());
            // The first reads change the stamp, and so does an edit that lands meanwhile.
            let after = (self.stamp)();
            if after == AS_COMPILED {
                return self.compiled;
            }
            if after == stamp {
                return self.keep(value, stamp, allocate);
            }
            stamp = after;
        }
    }

    fn keep(self, value: ManuallyDrop<T>, stamp: u64, allocate: Allocate) -> &'static T {
        let memory = allocate(Layout::new::<(Version, ManuallyDrop<T>)>()).cast::<(Version, ManuallyDrop<T>)>();
        if memory.is_null() {
            return self.compiled;
        }
        let latest = &(self.versions)().0;
        // SAFETY: the memory has this layout and is never freed. Only we can reach it until the exchange
        // succeeds, and nothing writes to it after that.
        unsafe {
            let (version, kept) = (&raw mut (*memory).0, &raw mut (*memory).1);
            kept.write(value);
            loop {
                let earlier = latest.load(Acquire);
                version.write(Version { instance: self.instance(), stamp, value: kept.cast(), earlier });
                if latest.compare_exchange(earlier, version, AcqRel, Acquire).is_ok() {
                    return &*kept.cast();
                }
            }
        }
    }
}
