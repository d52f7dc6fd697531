//! Packs a value of any literal type into the 64 bits that one atomic holds.
//!
//! A string, or a 128-bit integer that needs more than 63 bits, is leaked and held by address.
//! Each distinct one is leaked once.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use tune_source::Type;

/// The bits that stand for the compiled value of a type that does not fit in them.
const COMPILED: u64 = 0;

/// A type that a literal can have.
pub trait Value: Copy {
    const TYPE: Type;

    fn to_bits(self) -> u64;

    /// # Safety
    ///
    /// `bits` must come from [`Value::to_bits`] of this type, or from [`parse`] with its `TYPE`.
    #[expect(unsafe_code)]
    unsafe fn from_bits(bits: u64, compiled: Self) -> Self;
}

macro_rules! values {
    ($($ty:ty, $name:ident, |$value:ident| $to:expr, |$bits:ident, $compiled:pat_param| $from:expr;)*) => {$(
        #[expect(unsafe_code)]
        impl Value for $ty {
            const TYPE: Type = Type::$name;

            #[inline(always)]
            fn to_bits(self) -> u64 {
                let $value = self;
                $to
            }

            #[inline(always)]
            unsafe fn from_bits($bits: u64, $compiled: Self) -> Self {
                $from
            }
        }
    )*};
}

macro_rules! integers {
    ($($ty:ty, $name:ident;)*) => { values!($($ty, $name, |value| value as u64, |bits, _| bits as $ty;)*); };
}

integers!(u8, U8; u16, U16; u32, U32; u64, U64; usize, Usize; i8, I8; i16, I16; i32, I32; i64, I64; isize, Isize;);

values! {
    f32, F32, |value| value.to_bits() as u64, |bits, _| f32::from_bits(bits as u32);
    f64, F64, |value| value.to_bits(), |bits, _| f64::from_bits(bits);
    bool, Bool, |value| value as u64, |bits, _| bits != 0;
    char, Char, |value| value as u64, |bits, compiled| char::from_u32(bits as u32).unwrap_or(compiled);
    // SAFETY: the caller promises bits of this type.
    i128, I128, |_value| COMPILED, |bits, compiled| unsafe { wide(bits, compiled) };
    // SAFETY: the same. Both 128-bit types are held as an `i128`.
    u128, U128, |_value| COMPILED, |bits, compiled| unsafe { wide(bits, compiled as i128) as u128 };
    // SAFETY: the caller promises bits of this type, which are the address of a leaked `&str`.
    &'static str, Str, |_value| COMPILED, |bits, compiled| if bits == COMPILED { compiled } else { unsafe { leaked(bits) } };
}

/// The bits of a value in plain form, if it is one of that type.
pub fn parse(ty: Type, text: &str) -> Option<u64> {
    static WIDE: LazyLock<Mutex<HashMap<i128, u64>>> = LazyLock::new(Mutex::default);
    static STRINGS: LazyLock<Mutex<HashMap<&'static str, u64>>> = LazyLock::new(Mutex::default);

    fn bits<T: Value + std::str::FromStr>(text: &str) -> Option<u64> {
        text.parse().ok().map(T::to_bits)
    }
    let wide = |number: i128| match i64::try_from(number).ok().and_then(|small| small.checked_mul(2)) {
        Some(doubled) => doubled as u64 | 1,
        None => *super::lock(&WIDE).entry(number).or_insert_with(|| leak(number)),
    };
    match ty {
        Type::U8 | Type::U16 | Type::U32 | Type::U64 | Type::Usize => bits::<u64>(text),
        Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::Isize => bits::<i64>(text),
        Type::F32 => bits::<f32>(text),
        Type::F64 => bits::<f64>(text),
        Type::Bool => bits::<bool>(text),
        Type::Char => bits::<char>(text),
        Type::I128 => text.parse().ok().map(wide),
        Type::U128 => text.parse().ok().map(|number: u128| wide(number as i128)),
        Type::Enum => None,
        Type::Str => {
            let mut strings = super::lock(&STRINGS);
            let known = strings.get(text).copied();
            known.or_else(|| {
                let text: &'static str = Box::leak(text.into());
                Some(*strings.entry(text).or_insert(leak(text)))
            })
        }
    }
}

fn leak<T>(value: T) -> u64 {
    Box::into_raw(Box::new(value)).expose_provenance() as u64
}

/// # Safety
///
/// `bits` must come from [`leak`] of a `T`.
#[expect(unsafe_code)]
#[inline(always)]
unsafe fn leaked<T: Copy>(bits: u64) -> T {
    // SAFETY: a leaked box is never freed or written again, and slots publish its address with
    // release and acquire ordering.
    unsafe { *std::ptr::with_exposed_provenance(bits as usize) }
}

/// # Safety
///
/// `bits` must be `COMPILED`, or come from [`parse`] of a 128-bit type.
#[expect(unsafe_code)]
#[inline(always)]
unsafe fn wide(bits: u64, compiled: i128) -> i128 {
    match bits {
        COMPILED => compiled,
        _ if bits & 1 == 1 => i128::from(bits as i64 >> 1),
        // SAFETY: `parse` makes even bits only by leaking an `i128`, whose address is aligned.
        _ => unsafe { leaked(bits) },
    }
}
