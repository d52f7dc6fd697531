//! The read path: one static for each compiled site, and one load for each read.

use std::sync::atomic::Ordering::Acquire;

use tune_agent::auto::{Hooks, Program};
use tune_agent::kernel::Way;
use tune_agent::state::{MARK, State, Value};

use super::extension::Runtime;

/// One compiled site.
#[derive(Debug)]
#[repr(transparent)]
pub struct Slot(pub(super) State);

/// Reads a site. rustc prints this name when `tune!` is used in a constant.
#[inline]
pub fn use_tunable_for_constants<T: Value>(slot: &'static Slot, compiled: T) -> T {
    let mut bits = slot.0.hot.load(Acquire);
    if bits >> 32 == MARK {
        bits = slot.read_marked(T::NAME, &[], compiled.to_bits());
    }
    // SAFETY: the macros pair each slot with one literal, which has one type even in generic code.
    // The slot's first read reports that type, and all its bits are made for it.
    #[expect(unsafe_code)]
    unsafe {
        T::from_bits(bits, compiled)
    }
}

/// Reads a site on the way into a kernel.
#[inline(always)]
pub fn take<T: Value>(slot: &'static Slot, compiled: T, way: &mut Way, is_shaping: bool) -> T {
    let mut bits = compiled.to_bits();
    way.allow_for(is_shaping, || {
        bits = slot.read(T::NAME, &[], bits);
        bits != compiled.to_bits()
    });
    // SAFETY: as above.
    #[expect(unsafe_code)]
    unsafe {
        T::from_bits(bits, compiled)
    }
}

impl Slot {
    /// `description` is what `tune_source::Compiled` writes.
    #[must_use]
    pub const fn new(description: &'static str) -> Self {
        Self(State::new(description))
    }

    /// Reads a site whose type has the name `ty`.
    #[inline]
    pub(super) fn read(&'static self, ty: &&'static str, variants: &'static [&'static str], compiled: u64) -> u64 {
        let bits = self.0.hot.load(Acquire);
        if bits >> 32 == MARK { self.read_marked(ty, variants, compiled) } else { bits }
    }

    #[cold]
    #[inline(never)]
    fn read_marked(&'static self, ty: &&'static str, variants: &'static [&'static str], compiled: u64) -> u64 {
        tune_agent::read_marked(&self.0, ty, variants, compiled, &Runtime)
    }
}

/// Called before `main` in an `--auto` build. Gives the shim its cold paths, so that the program has one
/// agent and one `frame()`.
pub fn auto_hooks_4(program: Program) -> Option<Hooks> {
    extern "C" fn read(slot: &'static State, ty: &&'static str, compiled: u64) -> u64 {
        tune_agent::read_marked(slot, ty, &[], compiled, &Runtime)
    }
    Some(tune_agent::auto::hooks_with(read, &Runtime, program))
}
