//! All that a crate built with `--auto` sees of tune: the read path, and a way to reach the agent.
//!
//! It has no `std`, since linking that changes which methods a `no_std` crate's floats have.

#![no_std]
#![expect(unsafe_code, unexpected_cfgs)]

mod agent;
mod constant;
mod frame;
mod gate;
mod twin;
/// The kit has a copy of the modules that it needs, and depends on nothing.
#[cfg(kit)]
#[rustfmt::skip]
mod tune_agent {
    pub mod kept;
    pub mod kernel;
    pub mod state;
    pub mod use_table;
}

#[cfg(not(kit))]
extern crate tune_agent;

pub use core::ops::Deref;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use core::sync::atomic::{AtomicPtr, AtomicU64};

pub use agent::{use_allocator, use_hooks};
pub use constant::{Held, Kept, Live, Place, stamp};
pub use frame::{Room, never};
pub use gate::{Gate, apart};
pub use tune_agent::kept::Versions;
pub use tune_agent::kernel::{IS_EXACT, Way};
use tune_agent::state::{MARK, State, UNREAD, Value};

type TypeName = &'static &'static str;

/// One literal. To the agent it is a `State`.
#[repr(C)]
pub struct Slot {
    state: State,
    compiled: AtomicU64,
    gate: Option<&'static Gate>,
    /// The type of its bits, from the first read on.
    ty: AtomicPtr<&'static str>,
    /// A slot for the same literal as another type.
    twin: AtomicPtr<Slot>,
}

impl Slot {
    const fn new(description: &'static str) -> Self {
        Self {
            state: State::new(description),
            compiled: AtomicU64::new(0),
            gate: None,
            ty: AtomicPtr::new(null_mut()),
            twin: AtomicPtr::new(null_mut()),
        }
    }

    #[inline(always)]
    fn holds(&self, bits: u64) -> bool {
        self.state.hot.load(SeqCst) == bits && bits >> 32 != MARK
    }
}

/// The slots of one item.
pub const fn slots<const COUNT: usize>(descriptions: [&'static str; COUNT]) -> [Slot; COUNT] {
    let mut slots = [const { Slot::new("") }; COUNT];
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
    if slot.holds(compiled.to_bits()) {
        return compiled;
    }
    // SAFETY: the bits are those of a slot that only this type reads, and the agent makes them for it.
    unsafe { T::from_bits(read_bits(slot, T::NAME, compiled.to_bits()), compiled) }
}

/// Reads a literal on the way into a kernel.
#[inline(always)]
pub fn take<T: Value>(slots: &'static [Slot], index: usize, compiled: T, way: &mut Way, is_shaping: bool) -> T {
    let (slot, mut bits) = (&slots[index], compiled.to_bits());
    way.allow_for(is_shaping, || {
        if !slot.holds(bits) {
            bits = read_bits(slot, T::NAME, bits);
        }
        bits != compiled.to_bits()
    });
    // SAFETY: as in `read`.
    unsafe { T::from_bits(bits, compiled) }
}

/// The ABI tells the compiler that it never unwinds, which keeps callers small.
#[cold]
#[inline(never)]
extern "C" fn read_bits(first: &'static Slot, ty: TypeName, compiled: u64) -> u64 {
    let Some(slot) = first.for_type(ty) else { return compiled };
    let bits = slot.state.hot.load(Acquire);
    if bits == UNREAD {
        slot.compiled.store(compiled, Relaxed);
    }
    if bits >> 32 != MARK {
        return bits;
    }
    let bits = agent::reader()(slot, ty, compiled);
    slot.read_hidden_twins(bits);
    slot.gate.inspect(|gate| gate.try_to_open());
    bits
}

/// Has cargo build a crate again if its target folder is used for another workspace, or was moved.
#[macro_export]
macro_rules! follow_root {
    () => {
        const _: &str = ::core::env!("TUNE_AUTO_ROOT");
    };
}
