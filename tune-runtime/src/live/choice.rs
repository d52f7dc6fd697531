//! Reading a choice. Its slot holds the variant's index plus one, or zero for the compiled variant.

use std::marker::PhantomData;

use super::slot::Slot;
use crate::Choice;

/// Reads a site whose value is a variant.
#[inline]
pub fn choose<T: Choice>(slot: &'static Slot, compiled: T) -> T {
    let index = slot.read(&"enum", T::VARIANTS, 0).checked_sub(1);
    index.and_then(|index| T::variant(index as usize)).unwrap_or(compiled)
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
pub struct Reader<T>(fn(&'static Slot, T) -> T);

impl<T> Reader<T> {
    /// The value now.
    pub fn read(self, slot: &'static Slot, compiled: T) -> T {
        self.0(slot, compiled)
    }
}

/// See [`Probe`].
pub trait IsChoice<T> {
    /// Reads the slot.
    fn reader(&self) -> Reader<T>;
}

impl<T: Choice> IsChoice<T> for Probe<T> {
    fn reader(&self) -> Reader<T> {
        Reader(choose)
    }
}

/// See [`Probe`].
pub trait IsNoChoice<T> {
    /// Leaves the slot alone.
    fn reader(&self) -> Reader<T>;
}

impl<T> IsNoChoice<T> for &Probe<T> {
    fn reader(&self) -> Reader<T> {
        Reader(|_, compiled| compiled)
    }
}
