//! What a `#[tunable]` constant is.

use std::cmp::Ordering;
#[cfg(live)]
use std::panic::Location;
use std::{fmt, ops};

#[cfg(live)]
use tune_agent::read::Home;

/// The type of a [`#[tunable]`](macro@crate::tunable) constant whose value is a `T`.
///
/// It holds no value, only the way to compute it, so a copy of it is as live as the constant. Where
/// only a real constant will do, as in a pattern or an array's length, it is a compile error. The
/// type is the same in every build, and in a release build each use optimises to the bare value.
pub struct Tunable<T> {
    value: fn() -> T,
    #[cfg(live)]
    home: &'static Home,
}

impl<T> Tunable<T> {
    #[doc(hidden)]
    pub const fn new(value: fn() -> T, #[cfg(live)] home: &'static Home) -> Self {
        Self {
            value,
            #[cfg(live)]
            home,
        }
    }

    /// The value now.
    #[inline(always)]
    #[must_use]
    #[cfg_attr(live, track_caller)]
    pub fn get(self) -> T {
        #[cfg(live)]
        if let Some(used) = self.home.use_at(Location::caller())
            && !used.is_settled(self.home)
        {
            used.note_run(self.home);
            return tune_agent::board::evaluate_first(self.home, self.value);
        }
        (self.value)()
    }
}

impl<T> Clone for Tunable<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Tunable<T> {}

macro_rules! formatting {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format> fmt::$format for Tunable<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.get().fmt(formatter)
            }
        }
    )*};
}

formatting!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);

// Comparisons take the constant on the left only. `impl PartialEq<Tunable<u32>> for u32` would make
// `assert_eq!(numbers, [])` ambiguous in every crate that depends on this one.
impl<T: PartialEq> PartialEq<T> for Tunable<T> {
    #[inline(always)]
    #[cfg_attr(live, track_caller)]
    fn eq(&self, other: &T) -> bool {
        self.get() == *other
    }
}

impl<T: PartialOrd> PartialOrd<T> for Tunable<T> {
    #[inline(always)]
    #[cfg_attr(live, track_caller)]
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        self.get().partial_cmp(other)
    }
}

macro_rules! unary {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: ops::$operator> ops::$operator for Tunable<T> {
            type Output = T::Output;

            #[inline(always)]
            #[cfg_attr(live, track_caller)]
            fn $method(self) -> T::Output {
                self.get().$method()
            }
        }
    )*};
}

unary!(Neg neg, Not not);

macro_rules! binary {
    ($types:tt: $($operator:ident $method:ident $assignment:ident $assign:ident),*) => {$(
        impl<T: ops::$operator> ops::$operator<T> for Tunable<T> {
            type Output = T::Output;

            #[inline(always)]
            #[track_caller]
            fn $method(self, other: T) -> T::Output {
                self.get().$method(other)
            }
        }

        impl<T: ops::$operator> ops::$operator for Tunable<T> {
            type Output = T::Output;

            #[inline(always)]
            #[track_caller]
            fn $method(self, other: Self) -> T::Output {
                self.get().$method(other.get())
            }
        }

        binary!(@left $types $operator $method $assignment $assign);
    )*};
    (@left [$($ty:ty)*] $operator:ident $method:ident $assignment:ident $assign:ident) => {$(
        impl ops::$operator<Tunable<$ty>> for $ty {
            type Output = $ty;

            #[inline(always)]
            #[track_caller]
            fn $method(self, other: Tunable<$ty>) -> $ty {
                self.$method(other.get())
            }
        }

        impl ops::$assignment<Tunable<$ty>> for $ty {
            #[inline(always)]
            #[track_caller]
            fn $assign(&mut self, other: Tunable<$ty>) {
                self.$assign(other.get());
            }
        }
    )*};
}

binary!([f32 f64 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize]:
    Add add AddAssign add_assign, Sub sub SubAssign sub_assign, Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign, Rem rem RemAssign rem_assign);
binary!([u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize]:
    BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign, Shl shl ShlAssign shl_assign, Shr shr ShrAssign shr_assign);
