//! Reads a variant or a named colour, and the integer of a call that takes a float as well.
//!
//! The slot of a name holds zero for the compiled one, another's index plus one, or a colour that has no name.

use super::protocol::TRAP;
use super::{Slot, SlotType, Text};

/// Set in the bits of a colour. Its red, green, blue and alpha are the four low bytes.
const COLOUR: u64 = 1 << 32;

/// An expression for the name that `$bits` stand for. `$all` is an array of the names, and the rest says how to make
/// a colour: with which constructor, in linear light or not, and premultiplied or not.
#[doc(hidden)]
#[macro_export]
macro_rules! choose {
    ($bits:expr, $compiled:expr, $all:expr $(, $constructor:expr, $is_linear:expr, $is_premultiplied:expr)?) => {
        match $crate::read::choices::Chosen::among($bits, const { &$all }) {
            // SAFETY: it is the result of a constant expression, and each use of a constant copies those bytes.
            $crate::read::choices::Chosen::Name(name) => unsafe { ::core::ptr::read(name) },
            $($crate::read::choices::Chosen::Colour(colour) => colour.make($constructor, $is_linear, $is_premultiplied),)?
            _ => $compiled,
        }
    };
}

/// The type of a slot whose menu has these words.
#[doc(hidden)]
#[macro_export]
macro_rules! menu {
    ($words:literal) => {
        const { &$crate::read::SlotType::choice(&[$words]) }
    };
}

/// Calls `$function` with an integer while `$number` is whole, and otherwise with a float.
#[doc(hidden)]
#[macro_export]
macro_rules! call_with_number {
    ($function:expr, $number:expr) => {
        match $crate::read::choices::Number::whole($number) {
            ::core::result::Result::Ok(whole) => $function(whole),
            ::core::result::Result::Err(fraction) => $function(fraction),
        }
    };
}

/// The bits of a name's slot. Any bits are safe to choose by, so it need not check whose they are.
#[inline]
pub fn read(slot: &'static Slot, menu: &'static SlotType) -> u64 {
    let bits = slot.hot();
    if bits >> 32 == TRAP { slot.read_bits(menu, 0) } else { bits }
}

/// What the bits of a name's slot stand for.
pub enum Chosen<'a, T> {
    /// The name in the source.
    Compiled,
    /// One of the menu.
    Name(&'a T),
    /// A colour that has no name.
    Colour(Colour),
}

impl<'a, T> Chosen<'a, T> {
    /// `all` are the values of the menu.
    #[inline]
    pub fn among(bits: u64, all: &'a [T]) -> Self {
        match bits {
            0 => Self::Compiled,
            1..COLOUR => all.get(bits as usize - 1).map_or(Self::Compiled, Self::Name),
            _ => Self::Colour(Colour((bits as u32).to_be_bytes())),
        }
    }
}

/// Red, green and blue in sRGB, and alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 4]);

impl Colour {
    /// Reads `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self((number << 8 | 0xff).to_be_bytes())),
            8 => Some(Self(number.to_be_bytes())),
            _ => None,
        }
    }

    pub(super) fn bits(text: &'static Text) -> Option<u64> {
        Some(COLOUR | u64::from(u32::from_be_bytes(Self::parse(text.text)?.0)))
    }

    /// Calls a constructor with its four channels. Apply writes the same numbers.
    pub fn make<C: Channel, T>(
        self,
        constructor: impl FnOnce(C, C, C, C) -> T,
        is_linear: bool,
        is_premultiplied: bool,
    ) -> T {
        let [red, green, blue, alpha] = self.0.map(|byte| f32::from(byte) / 255.0);
        let factor = if is_premultiplied { alpha } else { 1.0 };
        // Dark colours are close together in linear light, and take another digit to tell apart.
        let steps = if is_linear { 10_000.0 } else { 1000.0 };
        let channel = |value| C::nearest(if is_linear { linear(value) } else { value } * factor, steps);
        constructor(channel(red), channel(green), channel(blue), C::nearest(alpha, 1000.0))
    }
}

/// The light of an sRGB channel.
fn linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 {
        return encoded / 12.92;
    }
    // `core` has no `powf`. The power 2.4 is the square times its fifth root, which Newton's method finds.
    let base = (encoded + 0.055) / 1.055;
    let square = base * base;
    let root = (0..12).fold(1.0, |root: f32, _| (4.0 * root + square / (root * root * root * root)) / 5.0);
    square * root
}

/// The type of a constructor's arguments.
pub trait Channel {
    /// The one nearest to a value from 0 to 1. A float has only `steps` of them, which keeps its digits few.
    fn nearest(value: f32, steps: f32) -> Self;
}

impl Channel for u8 {
    fn nearest(value: f32, _: f32) -> Self {
        (value * 255.0 + 0.5) as u8
    }
}

impl Channel for f32 {
    fn nearest(value: f32, steps: f32) -> Self {
        f32::from((value * steps + 0.5) as u16) / steps
    }
}

/// The argument of a function that takes integers and floats alike.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub(super) f64);

impl Number {
    /// The literal in the source.
    #[inline(always)]
    pub fn new(compiled: i32) -> Self {
        Self(compiled as f64)
    }

    /// It as an integer, if it is one.
    #[inline]
    pub fn whole(self) -> Result<i32, f64> {
        if self.0 as i32 as f64 == self.0 { Ok(self.0 as i32) } else { Err(self.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_grey_comes_back_from_the_floats_that_it_is_made_of() {
        let encode =
            |light: f32| if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
        for byte in 0..=255 {
            let red = |is_linear| Colour([byte; 4]).make(|red: f32, _, _, _| red, is_linear, false);
            assert_eq!([red(false), encode(red(true))].map(|value| (value * 255.0).round() as u8), [byte; 2]);
        }
    }
}
