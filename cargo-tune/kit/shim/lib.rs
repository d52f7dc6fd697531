//! All that a crate built with `--auto` sees of tune: the agent's read path, and a way to reach the agent.
//!
//! It has no `std`, since linking that changes which methods a `no_std` crate's floats have.

#![no_std]
#![expect(unsafe_code, unexpected_cfgs)]

mod agent;
/// The kit has a copy of this folder, and depends on nothing.
#[cfg(kit)]
#[rustfmt::skip]
pub mod read;

#[cfg(kit)]
use agent::common;
pub use agent::hand_over;
pub use read::{Constant, Slot, Use};
#[cfg(not(kit))]
pub use tune_agent::read;

/// The slots of one item.
pub const fn slots<const COUNT: usize>(descriptions: [&'static str; COUNT]) -> [Slot; COUNT] {
    let mut slots = [const { Slot::new("") }; COUNT];
    let mut index = 0;
    while index < COUNT {
        slots[index].description = descriptions[index];
        index += 1;
    }
    slots
}

/// The uses of constants in one item.
pub const fn uses<const COUNT: usize>() -> [Use; COUNT] {
    [const { Use::new() }; COUNT]
}

/// Reads a literal. The index is apart, since the compiler would check it at each call.
#[inline]
pub fn read<T: read::Value>(slots: &'static [Slot], index: usize, compiled: T) -> T {
    slots[index].read(compiled)
}

/// Reads the bits of a variant or a named colour.
#[inline]
pub fn name(slots: &'static [Slot], index: usize, menu: &'static read::SlotType) -> u64 {
    read::choices::read(&slots[index], menu)
}

/// Gives a variable's value as it is now. The old one gives it its type, and must be `Copy` so that nothing is dropped.
#[inline(always)]
pub fn again<T: Copy>(_: &T, now: T) -> T {
    now
}

/// Bevy's `bsn!` calls `into` on an expression, but gives a bare number the type of its field. So does this.
pub struct Exactly<T>(pub T);

impl<T> Exactly<T> {
    /// The number. The trait's method would leave its type open.
    #[inline(always)]
    pub fn into(self) -> T {
        self.0
    }
}

/// Has cargo build a crate again if its target folder is used for another workspace, or was moved.
#[macro_export]
macro_rules! follow_root {
    () => {
        const _: &str = ::core::env!("TUNE_AUTO_ROOT");
    };
}
