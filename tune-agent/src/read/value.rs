//! The types that a literal can have, and how a value of each is packed into a slot's one word.
//!
//! A string and a 128-bit integer are held as the address of their [`Text`], and a variant as its index plus one.

use core::ptr::{from_ref, with_exposed_provenance};
use core::sync::atomic::Ordering::SeqCst;

use super::Text;
use super::choices::{Colour, Number};

/// The bits that stand for the compiled value of a type that does not fit in them.
const COMPILED: u64 = 0;

/// What the agent knows of a slot's type.
#[repr(C)]
pub struct SlotType {
    pub(crate) name: &'static str,
    pub(crate) variants: &'static [&'static str],
    parse: fn(&'static Text) -> Option<u64>,
}

impl SlotType {
    /// That of a variant or a named colour. Each text has one name, or several with spaces between them.
    pub const fn choice(variants: &'static [&'static str]) -> Self {
        Self { name: "enum", variants, parse: Colour::bits }
    }

    /// The bits of a value, if it is one of this type.
    pub(crate) fn bits(&self, text: &'static Text) -> Option<u64> {
        let mut names = self.variants.iter().flat_map(|names| names.split(' '));
        let variant = || Some(names.position(|name| name == text.text)? as u64 + 1);
        (self.parse)(text).or_else(variant)
    }
}

/// A type that a literal can have.
pub trait Value: Copy {
    /// Its name, and how to read its plain form.
    const TYPE: &'static SlotType;

    /// The bits of a compiled value.
    fn to_bits(self) -> u64;

    /// The value that some bits stand for.
    ///
    /// # Safety
    ///
    /// `bits` must come from [`Value::to_bits`] or from the [`SlotType`] of this type.
    unsafe fn from_bits(bits: u64, compiled: Self) -> Self;
}

macro_rules! values {
    ($($ty:ty, $name:expr, $parse:expr, |$value:pat_param| $to:expr, |$bits:ident, $compiled:pat_param| $from:expr;)*) => {$(
        impl Value for $ty {
            const TYPE: &'static SlotType = {
                // A static has one address, by which reads know it.
                static TYPE: SlotType = SlotType { name: $name, variants: &[], parse: $parse };
                &TYPE
            };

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
    ($($ty:ident)*) => {
        values!($($ty, stringify!($ty), packed::<$ty>, |value| value as u64, |bits, _| bits as $ty;)*);
    };
}

values!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
values! {
    f32, "f32", finite, |value| value.to_bits() as u64, |bits, _| f32::from_bits(bits as u32);
    f64, "f64", packed::<f64>, |value| value.to_bits(), |bits, _| f64::from_bits(bits);
    Number, "number", packed::<f64>, |value| value.0.to_bits(), |bits, _| Number(f64::from_bits(bits));
    bool, "bool", packed::<bool>, |value| value as u64, |bits, _| bits != 0;
    char, "char", packed::<char>, |value| value as u64, |bits, compiled| char::from_u32(bits as u32).unwrap_or(compiled);
    // SAFETY: the caller promises bits of this type.
    i128, "i128", wide::<i128>, |_| COMPILED, |bits, compiled| unsafe { text_at(bits) }.map_or(compiled, |it| it.wide);
    // SAFETY: as above.
    u128, "u128", wide::<u128>, |_| COMPILED, |bits, compiled| unsafe { text_at(bits) }.map_or(compiled, |it| it.wide as u128);
    // SAFETY: as above.
    &'static str, "&str", address, |_| COMPILED, |bits, compiled| unsafe { text_at(bits) }.map_or(compiled, |it| it.text);
}

fn packed<T: Value + core::str::FromStr>(text: &'static Text) -> Option<u64> {
    text.text.parse().ok().map(T::to_bits)
}

/// A number that is too large for an `f32` parses as infinity.
fn finite(text: &'static Text) -> Option<u64> {
    text.text.parse().ok().filter(|number: &f32| number.is_finite()).map(Value::to_bits)
}

fn wide<T: core::str::FromStr>(text: &'static Text) -> Option<u64> {
    text.text.parse::<T>().ok().and_then(|_| address(text))
}

fn address(text: &'static Text) -> Option<u64> {
    text.is_held.store(true, SeqCst);
    Some(from_ref(text).expose_provenance() as u64)
}

/// # Safety
///
/// `bits` must be `COMPILED`, or come from [`address`].
#[inline(always)]
unsafe fn text_at(bits: u64) -> Option<&'static Text> {
    // SAFETY: `COMPILED` is null. A text that is held is never freed or written again, and slots publish its address with
    // release and acquire ordering.
    unsafe { with_exposed_provenance::<Text>(bits as usize).as_ref() }
}
