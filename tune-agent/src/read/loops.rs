//! Lets a loop that cannot wait read its values once, as it starts. A read in a loop keeps it from being vectorised.
//!
//! `tune_source::rust::loops` finds the `for` loops whose body only does arithmetic. Whether the iterator
//! can wait is for the compiler to say, from its type.

use core::iter::{Copied, Enumerate, Rev, Skip, StepBy, Take, Zip};
use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};
use core::sync::atomic::Ordering::Relaxed;
use core::{array, slice};

/// Runs `LABEL for PATTERN in ITEMS BODY`. Each value has a name, its compiled form, and a function from that to
/// the live one. The body gets it with `name.get()`.
#[doc(hidden)]
#[macro_export]
macro_rules! hoist {
    ([$($name:ident = $compiled:expr => $read:expr;)*] [$($label:tt)*] [$($pattern:tt)*] [$items:expr] $body:block) => {
        match ::core::iter::IntoIterator::into_iter($items) {
            items => {
                $(let $name = $crate::read::loops::Live::new($compiled, $read);)*
                let is_ready = {
                    use $crate::read::loops::{IsReady as _, MayWait as _};
                    (&$crate::read::loops::Probe::of(&items)).__tune_is_ready()
                };
                if is_ready && $crate::read::loops::may_hoist() {
                    $(let $name = $name.hold();)*
                    if true $(&& $name.is_as_compiled())* {
                        // The optimiser knows these.
                        $(let $name = $name.as_compiled();)*
                        $($label)* for $($pattern)* in items $body
                    } else {
                        $($label)* for $($pattern)* in items $body
                    }
                } else {
                    $($label)* for $($pattern)* in items $body
                }
            }
        };
    };
}

/// A capture must know which values a loop really reaches.
#[inline(always)]
pub fn may_hoist() -> bool {
    crate::common().is_none_or(|common| !common.is_exact.load(Relaxed))
}

/// A value that is read each time.
pub struct Live<T, Read> {
    compiled: T,
    read: Read,
}

impl<T: Copy, Read: Fn(T) -> T> Live<T, Read> {
    /// Reads nothing yet.
    #[inline(always)]
    pub fn new(compiled: T, read: Read) -> Self {
        Self { compiled, read }
    }

    /// The value now.
    #[inline(always)]
    pub fn get(&self) -> T {
        (self.read)(self.compiled)
    }

    /// The value for the rest of the loop.
    #[inline(always)]
    pub fn hold(&self) -> Held<T> {
        Held { compiled: self.compiled, value: self.get() }
    }
}

/// A value as the loop found it.
pub struct Held<T> {
    compiled: T,
    value: T,
}

impl<T: Copy> Held<T> {
    /// That value.
    #[inline(always)]
    pub fn get(&self) -> T {
        self.value
    }

    /// Whether it is unedited.
    #[inline(always)]
    pub fn is_as_compiled(&self) -> bool
    where
        T: Same,
    {
        self.value.is_same(self.compiled)
    }

    /// The same, if it is unedited.
    #[inline(always)]
    pub fn as_compiled(&self) -> Self {
        Self { compiled: self.compiled, value: self.compiled }
    }
}

/// A literal, or the place of a constant.
pub trait Same: Copy {
    /// Unlike `==`, it tells 0.0 from -0.0.
    fn is_same(self, other: Self) -> bool;
}

macro_rules! same {
    ($($ty:ty)*: |$value:ident| $key:expr) => {$(
        impl Same for $ty {
            #[inline(always)]
            fn is_same(self, other: Self) -> bool {
                let key = |$value: Self| $key;
                key(self) == key(other)
            }
        }
    )*};
}

same!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool char: |value| value);
same!(f32 f64: |value| value.to_bits());

impl<T: ?Sized> Same for &T {
    #[inline(always)]
    fn is_same(self, other: Self) -> bool {
        core::ptr::eq(self, other)
    }
}

/// An iterator that has all its items at hand, and runs none of the program's code.
pub trait Ready {
    /// An item's destructor is such code.
    const IS_READY: bool = true;
}

macro_rules! ready {
    (plain: $($ty:ty),*; adapters: $($adapter:ident),*) => {
        $(impl<T> Ready for $ty {})*
        $(impl<I: Ready> Ready for $adapter<I> {
            const IS_READY: bool = I::IS_READY;
        })*
    };
}

ready! {
    plain: Range<T>, RangeInclusive<T>, slice::Iter<'_, T>, slice::IterMut<'_, T>, slice::Windows<'_, T>,
        slice::Chunks<'_, T>, slice::ChunksMut<'_, T>, slice::ChunksExact<'_, T>, slice::ChunksExactMut<'_, T>;
    adapters: Copied, Enumerate, Rev, Skip, StepBy, Take
}

impl<T, const LENGTH: usize> Ready for array::IntoIter<T, LENGTH> {
    const IS_READY: bool = !core::mem::needs_drop::<T>();
}

impl<A: Ready, B: Ready> Ready for Zip<A, B> {
    const IS_READY: bool = A::IS_READY && B::IS_READY;
}

/// `(&Probe::of(&items)).__tune_is_ready()` finds [`IsReady`] if it applies, and [`MayWait`] one reference later.
pub struct Probe<I>(PhantomData<I>);

impl<I> Probe<I> {
    /// The probe for the type of an iterator.
    #[inline(always)]
    pub fn of(_: &I) -> Self {
        Self(PhantomData)
    }
}

/// See [`Probe`].
pub trait IsReady {
    /// As [`Ready`] says.
    fn __tune_is_ready(&self) -> bool;
}

impl<I: Ready> IsReady for Probe<I> {
    #[inline(always)]
    fn __tune_is_ready(&self) -> bool {
        I::IS_READY
    }
}

/// See [`Probe`].
pub trait MayWait {
    /// Never.
    #[inline(always)]
    fn __tune_is_ready(&self) -> bool {
        false
    }
}

impl<I> MayWait for &Probe<I> {}
