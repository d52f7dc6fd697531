//! Reading a choice. Its slot holds the variant's index plus one, or zero for the compiled variant.

use std::marker::PhantomData;

use tune_agent::read::{Pass, Slot, SlotType};

use super::slot::read_bits;
use crate::Choice;

/// Reads a site whose value is a variant.
#[inline]
pub fn choose<T: Choice>(slot: &'static Slot, compiled: T) -> T {
    choose_in(&Pass::new(), slot, compiled)
}

/// Reads the bits of a name whose menu the macro has found.
#[inline]
pub fn name(slot: &'static Slot, menu: &'static SlotType) -> u64 {
    read_bits(slot, menu, 0)
}

#[inline]
fn choose_in<T: Choice>(pass: &Pass, slot: &'static Slot, compiled: T) -> T {
    let bits = read_bits(slot, const { &SlotType::choice(T::VARIANTS) }, 0);
    pass.add(bits);
    bits.checked_sub(1).and_then(|index| T::variant(index as usize)).unwrap_or(compiled)
}

/// `(&Probe::of(&value)).reader()` finds [`IsChoice`] if it applies, and [`IsNoChoice`] one
/// reference later if not.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    /// The probe for the type of a value.
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

/// Reads a path that turned out to be a choice, or not to be one.
pub struct Reader<T>(fn(&Pass, &'static Slot, T) -> T);

impl<T> Reader<T> {
    /// The value now.
    pub fn read(self, pass: &Pass, slot: &'static Slot, compiled: T) -> T {
        self.0(pass, slot, compiled)
    }
}

/// See [`Probe`].
pub trait IsChoice<T> {
    /// Reads the slot.
    fn reader(&self) -> Reader<T>;
}

impl<T: Choice> IsChoice<T> for Probe<T> {
    fn reader(&self) -> Reader<T> {
        Reader(choose_in)
    }
}

/// See [`Probe`].
pub trait IsNoChoice<T> {
    /// Leaves the slot alone.
    fn reader(&self) -> Reader<T>;
}

impl<T> IsNoChoice<T> for &Probe<T> {
    fn reader(&self) -> Reader<T> {
        Reader(|_, _, compiled| compiled)
    }
}
