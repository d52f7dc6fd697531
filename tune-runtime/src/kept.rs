//! What a `#[tunable(kept)]` constant is.

use std::fmt;
#[cfg(live)]
use std::panic::Location;

#[cfg(live)]
use tune_agent::kept::{Recipe, Versions, mix};
#[cfg(live)]
use tune_agent::use_table::Use;

/// The type of a [`#[tunable(kept)]`](macro@crate::tunable) constant whose value is a `T`.
///
/// Its value is computed once for each change and then kept, so a reference to it is `'static` and a
/// table is not built at each use. In a release build it is the real constant.
///
/// ```
/// #[tune_runtime::tunable(kept)]
/// const PRIORITY: f32 = 0.75;
///
/// let priority: &'static f32 = &PRIORITY.kept().value;
/// assert_eq!(*priority, PRIORITY.get());
/// ```
pub struct Kept<T: 'static> {
    #[cfg(live)]
    recipe: Recipe<Place<T>>,
    #[cfg(live)]
    declared: &'static Location<'static>,
    #[cfg(not(live))]
    compiled: &'static Place<T>,
}

/// Holds the value of a [`Kept`] constant.
pub struct Place<T> {
    /// It can be borrowed, indexed and called as the constant itself could.
    pub value: T,
}

#[cfg(live)]
impl<T> Kept<T> {
    #[doc(hidden)]
    #[track_caller]
    pub const fn new(
        compiled: &'static Place<T>,
        compute: fn() -> Place<T>,
        stamp: fn() -> u64,
        versions: fn() -> &'static Versions,
    ) -> Self {
        Self { recipe: Recipe { compiled, compute, stamp, versions }, declared: Location::caller() }
    }

    /// The macro makes this an array's length, which even `cargo check` computes.
    #[doc(hidden)]
    pub const fn __check_size() -> usize {
        Recipe::<T>::check_size();
        0
    }

    #[doc(hidden)]
    pub const fn __kept_compiled(self) -> &'static Place<T> {
        self.recipe.compiled
    }

    /// Adds this constant to the stamp of one that is made from it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __stamp(self, stamp: u64) -> u64 {
        mix(stamp, (self.recipe.stamp)())
    }
}

#[cfg(not(live))]
impl<T> Kept<T> {
    #[doc(hidden)]
    pub const fn new(compiled: &'static Place<T>) -> Self {
        Self { compiled }
    }

    #[doc(hidden)]
    pub const fn __kept_compiled(self) -> &'static Place<T> {
        self.compiled
    }
}

#[expect(unsafe_code)]
impl<T> Kept<T> {
    /// Where the value is now. A later change goes to another place, and leaves this one as it is.
    #[inline(always)]
    #[must_use]
    #[cfg_attr(live, track_caller)]
    pub fn kept(self) -> &'static Place<T> {
        #[cfg(live)]
        {
            let used = Use { at: Location::caller(), constant: self.declared };
            if used.is_known() {
                return self.recipe.now(tune_agent::allocate);
            }
            used.run(tune_agent::first_use, move |is_new| self.recipe.for_new_use(is_new, tune_agent::allocate))
        }
        #[cfg(not(live))]
        return self.compiled;
    }

    /// The value now.
    #[inline(always)]
    #[must_use]
    #[cfg_attr(live, track_caller)]
    pub fn get(self) -> T {
        // SAFETY: the macro gives the result of a constant expression, and each use of a constant copies those bytes.
        unsafe { std::ptr::read(&self.kept().value) }
    }

    #[doc(hidden)]
    pub const fn __get_compiled(self) -> T {
        // SAFETY: as in `get`.
        unsafe { std::ptr::read(&self.__kept_compiled().value) }
    }
}

impl<T> Clone for Kept<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Kept<T> {}

macro_rules! formatting {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format> fmt::$format for Kept<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.kept().value.fmt(formatter)
            }
        }
    )*};
}

formatting!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);
