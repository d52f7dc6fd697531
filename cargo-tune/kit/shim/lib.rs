//! All that a crate built with `--auto` sees of tune: the read path, and a way to reach the agent.
//!
//! It has no `std`, since linking that changes which methods a `no_std` crate's floats have.

#![no_std]
#![expect(unsafe_code, unexpected_cfgs)]

mod agent;
mod constant;
mod gate;
/// The kit has a copy of the modules that it needs, and depends on nothing.
#[cfg(kit)]
#[rustfmt::skip]
mod tune_agent {
    pub mod kept;
    pub mod state;
}

#[cfg(not(kit))]
extern crate tune_agent;

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};

pub use agent::{use_allocator, use_reader};
pub use constant::{Kept, Live, Place, stamp};
pub use gate::{Gate, apart};
pub use tune_agent::kept::Versions;
use tune_agent::state::{MARK, State, UNREAD, Value};

/// One literal. To the agent it is a `State`.
#[repr(C)]
pub struct Slot {
    state: State,
    compiled: AtomicU64,
    gate: Option<&'static Gate>,
}

impl Slot {
    #[inline(always)]
    fn holds(&self, bits: u64) -> bool {
        self.state.hot.load(SeqCst) == bits && bits >> 32 != MARK
    }
}

/// The slots of one item.
pub const fn slots<const COUNT: usize>(descriptions: [&'static str; COUNT]) -> [Slot; COUNT] {
    let mut slots = [const { Slot { state: State::new(""), compiled: AtomicU64::new(0), gate: None } }; COUNT];
    let mut index = 0;
    while index < COUNT {
        slots[index].state.description = descriptions[index];
        index += 1;
    }
    slots
}

/// Reads a literal. While it has its compiled value, the optimiser goes on with that constant.
#[inline]
pub fn read<T: Value>(slots: &'static [Slot], index: usize, compiled: T) -> T {
    let slot = &slots[index];
    if slot.holds(compiled.to_bits()) { compiled } else { read_changed(slot, compiled) }
}

/// The ABI tells the compiler that it never unwinds, which keeps callers small.
#[cold]
#[inline(never)]
extern "C" fn read_changed<T: Value>(slot: &'static Slot, compiled: T) -> T {
    let mut bits = slot.state.hot.load(Acquire);
    if bits == UNREAD {
        slot.compiled.store(compiled.to_bits(), Relaxed);
    } else if slot.compiled.load(Relaxed) != compiled.to_bits() {
        // A macro has copied the literal, and this copy has another type than the one that was read first.
        return compiled;
    }
    if bits >> 32 == MARK {
        bits = agent::reader()(slot, T::NAME, compiled.to_bits());
        slot.gate.inspect(|gate| gate.try_to_open());
    }
    // SAFETY: each slot is paired with one literal, and the agent makes its bits for that type.
    unsafe { T::from_bits(bits, compiled) }
}

/// Has cargo build a crate again if its target folder is used for another workspace, or was moved.
#[macro_export]
macro_rules! follow_root {
    () => {
        const _: &str = ::core::env!("TUNE_AUTO_ROOT");
    };
}
