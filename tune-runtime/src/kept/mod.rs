//! What a `#[tunable(kept)]` constant is.

pub mod parts;

use std::fmt;

use parts::{OfKept, Part};
#[cfg(live)]
pub use tune_agent::read::Place;
#[cfg(live)]
use tune_agent::read::{Constant, Pass};

/// The type of a [`#[tunable(kept)]`](macro@crate::tunable) constant whose value is a `T`.
///
/// Its value is computed once for each change and then kept, so a reference to it is `'static` and a
/// table is not built at each use. Until it is edited, and in a release build, it is the real constant.
///
/// ```
/// #[tune_runtime::tunable(kept)]
/// const PRIORITY: f32 = 0.75;
///
/// let priority: &'static f32 = &PRIORITY.kept().value;
/// assert_eq!(*priority, PRIORITY.get());
/// ```
#[repr(transparent)]
pub struct Kept<T: 'static>(#[cfg(live)] Constant<T>, #[cfg(not(live))] &'static Place<T>);

/// Holds the value of a [`Kept`] constant.
#[cfg(not(live))]
pub struct Place<T> {
    /// It can be borrowed, indexed and called as the constant itself could.
    pub value: T,
}

#[cfg(live)]
impl<T> Kept<T> {
    #[doc(hidden)]
    pub const fn new(constant: Constant<T>) -> Self {
        Self(constant)
    }

    /// The macro makes this an array's length, which even `cargo check` computes.
    #[doc(hidden)]
    pub const fn __check_size() -> usize {
        Constant::<T>::check_size();
        0
    }

    /// Reads it as a part of another kept constant.
    #[doc(hidden)]
    #[track_caller]
    pub fn __tune_part(&self, pass: &Pass) -> Part<T> {
        Part(self.0.__tune_part(pass))
    }
}

#[cfg(not(live))]
impl<T> Kept<T> {
    /// # Safety
    ///
    /// `compiled` must be a constant, since [`Kept::get`] gives out copies of it.
    #[doc(hidden)]
    #[expect(unsafe_code)]
    pub const unsafe fn new(compiled: &'static Place<T>) -> Self {
        Self(compiled)
    }
}

impl<T> Kept<T> {
    /// Where the value is now. A later change goes to another place, and leaves this one as it is.
    #[inline(always)]
    #[must_use]
    #[cfg_attr(live, track_caller)]
    pub fn kept(self) -> &'static Place<T> {
        #[cfg(live)]
        return self.0.__tune_here();
        #[cfg(not(live))]
        return self.0;
    }

    /// The value now.
    #[inline(always)]
    #[must_use]
    #[cfg_attr(live, track_caller)]
    pub fn get(self) -> T {
        Part(self.kept()).get()
    }

    const fn compiled(self) -> Part<T> {
        #[cfg(live)]
        return Part(self.0.__tune_compiled());
        #[cfg(not(live))]
        return Part(self.0);
    }

    /// See [`parts::as_compiled`].
    #[doc(hidden)]
    pub fn __tune_view(&self) -> OfKept {
        OfKept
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
