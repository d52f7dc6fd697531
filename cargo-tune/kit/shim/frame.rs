//! Carries the values that a kernel took on entry into the helpers that it calls.

use core::mem::MaybeUninit;

/// Room for one value of a frame. `kit/patch` reads each only as the type that it has put there.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Room(MaybeUninit<[u8; 32]>);

impl Room {
    /// With nothing in it.
    pub const EMPTY: Self = Self(MaybeUninit::uninit());

    pub(crate) const fn fits<T>() -> bool {
        size_of::<T>() <= size_of::<Self>() && align_of::<T>() <= align_of::<Self>()
    }

    /// Keeps a value, and never drops it.
    #[inline(always)]
    pub fn put<T>(&mut self, value: T) {
        assert!(Self::fits::<T>());
        // SAFETY: it fits.
        unsafe { self.0.as_mut_ptr().cast::<T>().write(value) }
    }

    /// A copy of the value, which has the type of the `_literal` that it stands for.
    #[inline(always)]
    pub fn get_like<T: Copy>(&self, _literal: T) -> T {
        self.get()
    }

    #[inline(always)]
    pub(crate) fn get<T>(&self) -> T {
        // SAFETY: the hoisted copy runs only after its whole frame was filled, by code that has the same
        // literal or constant for this room. That is the result of a constant expression, which any use copies.
        unsafe { self.0.as_ptr().cast::<T>().read() }
    }
}

/// Stands for an argument in code that is only there to give literals their types.
pub fn never<T>() -> T {
    unreachable!()
}
