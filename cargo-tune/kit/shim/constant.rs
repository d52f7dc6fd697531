//! What a live constant is. Neither kind has operators, so a use that was not rewritten fails to compile.

use core::fmt;
use core::sync::atomic::Ordering::{Acquire, Relaxed};

use crate::tune_agent::kept::{AS_COMPILED, Recipe, Versions, mix};
use crate::tune_agent::state::{MARK, UNREAD};
use crate::{Slot, agent};

/// A constant that is cheap to compute, and that is only used by value.
pub struct Live<T>(pub fn() -> T);

impl<T> Live<T> {
    /// The value now. No other type has a method of this name.
    #[inline(always)]
    pub fn __tune_get(&self) -> T {
        self.0()
    }
}

/// A constant or a static whose value is computed once for each change.
pub struct Kept<T: 'static>(Recipe<Place<T>>);

/// Lets a suffix make a place of exactly the constant's type, which `*` could do only as a prefix.
pub struct Place<T> {
    /// The constant's value.
    pub value: T,
}

impl<T> Kept<T> {
    /// The arguments are those of a [`Recipe`].
    pub const fn new(
        compiled: &'static Place<T>,
        compute: fn() -> Place<T>,
        stamp: fn() -> u64,
        versions: fn() -> &'static Versions,
    ) -> Self {
        // A new value is built on the stack, in several copies, and Windows gives the main thread 1 MiB.
        assert!(size_of::<T>() <= 64 * 1024, "a constant of over 64 KiB is too large to be live");
        Self(Recipe { compiled, compute, stamp, versions })
    }

    /// The value now.
    #[inline(always)]
    pub fn __tune_get(&self) -> T {
        // SAFETY: it is the result of a constant expression, and each use of a constant copies those bytes.
        unsafe { core::ptr::read(&self.__tune_kept().value) }
    }

    /// Where the value is now.
    #[inline(always)]
    pub fn __tune_kept(&self) -> &'static Place<T> {
        self.0.now(agent::allocate)
    }

    /// For the compiled value of a constant that is made from this one.
    pub const fn __tune_get_compiled(&self) -> T {
        // SAFETY: as in `__tune_get`.
        unsafe { core::ptr::read(&self.0.compiled.value) }
    }

    /// The same, where it is borrowed.
    pub const fn __tune_kept_compiled(&self) -> &'static Place<T> {
        self.0.compiled
    }

    /// Adds this constant to the stamp of one that is made from it.
    #[inline(always)]
    pub fn __tune_stamp(&self, stamp: u64) -> u64 {
        mix(stamp, (self.0.stamp)())
    }
}

/// The stamp of `count` slots from `first`, which are all the literals of one constant.
#[inline]
pub fn stamp(table: &'static [Slot], first: usize, count: usize) -> u64 {
    match table[first].gate {
        Some(gate) if gate.is_open() => AS_COMPILED,
        _ => read_stamp(table, first, count),
    }
}

#[inline(never)]
fn read_stamp(table: &'static [Slot], first: usize, count: usize) -> u64 {
    let mut stamp = AS_COMPILED;
    for slot in &table[first..first + count] {
        let mut bits = slot.state.hot.load(Acquire);
        let compiled = slot.compiled.load(Relaxed);
        // Only a first read needs the type, and the initialiser makes that.
        if bits >> 32 == MARK && bits != UNREAD {
            bits = agent::reader()(slot, &"", compiled);
            slot.gate.inspect(|gate| gate.try_to_open());
        }
        stamp = mix(stamp, bits ^ compiled);
    }
    stamp
}

macro_rules! formatting {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format> fmt::$format for Live<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0().fmt(formatter)
            }
        }

        impl<T: fmt::$format> fmt::$format for Kept<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.__tune_kept().value.fmt(formatter)
            }
        }
    )*};
}

formatting!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);
