//! What a kept constant's value makes of the constants that it names.

use super::{Kept, Place};

/// A kept constant in the value of another, with the same methods.
pub struct Part<T: 'static>(pub(super) &'static Place<T>);

impl<T> Part<T> {
    /// As [`Kept::kept`].
    pub const fn kept(&self) -> &'static Place<T> {
        self.0
    }

    /// As [`Kept::get`].
    #[expect(unsafe_code)]
    #[inline(always)]
    pub const fn get(&self) -> T {
        // SAFETY: only a `Kept` makes one, of the result of a constant expression. Each use of that copies those bytes.
        unsafe { std::ptr::read(&self.0.value) }
    }
}

/// The macro cannot tell whether the `NAME` of a `NAME.get()` is a [`Kept`]. The compiler can: it prefers the
/// methods of that type to these, which leave any other constant as it is.
pub trait NotKept {
    /// Itself.
    fn __tune_part<Pass>(&self, _: &Pass) -> &Self {
        self
    }

    /// See [`as_compiled`].
    fn __tune_view(&self) -> OfOther {
        OfOther
    }
}

impl<T> NotKept for T {}

/// What `__tune_view` gives for a [`Kept`].
pub struct OfKept;
/// What it gives for any other type.
pub struct OfOther;

/// What [`as_compiled`] makes of a `T`.
pub trait View<T>: sealed::Sealed {
    /// A `T` itself, or what wraps one transparently.
    type Compiled;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::OfKept {}
    impl Sealed for super::OfOther {}
}

impl<T> View<T> for OfOther {
    type Compiled = T;
}

impl<T> View<Kept<T>> for OfKept {
    type Compiled = Compiled<T>;
}

/// A [`Kept`] whose methods give its compiled value, and so can be called in a constant.
#[repr(transparent)]
pub struct Compiled<T: 'static>(Kept<T>);

impl<T> Compiled<T> {
    /// As [`Kept::kept`].
    pub const fn kept(&self) -> &'static Place<T> {
        self.0.compiled().kept()
    }

    /// As [`Kept::get`].
    pub const fn get(&self) -> T {
        self.0.compiled().get()
    }
}

/// A constant can call no method of a trait, so the type of `|it| it.__tune_view()` chooses. It is never called.
#[expect(unsafe_code)]
pub const fn as_compiled<T, V: View<T>>(constant: &T, _: fn(&T) -> V) -> &V::Compiled {
    // SAFETY: both views have the layout of a `T`.
    unsafe { &*std::ptr::from_ref(constant).cast() }
}
