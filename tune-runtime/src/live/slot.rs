//! The read path: one static for each compiled site, and one load for each read.

use tune_agent::auto::Program;
use tune_agent::message::Origin;
use tune_agent::read::{Pass, Slot, SlotType, TRAP, Value};

use super::extension::Runtime;

/// Reads a site. rustc prints this name when `tune!` is used in a constant.
#[inline]
pub fn use_tunable_for_constants<T: Value>(slot: &'static Slot, compiled: T) -> T {
    // It is spelled out, since an unoptimised build pays for each call.
    let mut bits = slot.hot();
    if bits >> 32 == TRAP {
        bits = read_cold(slot, T::TYPE, compiled.to_bits());
    }
    // SAFETY: the macros pair each slot with one literal, which has one type even in generic code.
    // The slot's first read reports that type, and all its bits are made for it.
    #[expect(unsafe_code)]
    unsafe {
        T::from_bits(bits, compiled)
    }
}

/// Reads a site of a constant whose results are kept.
pub fn part<T: Value>(pass: &Pass, slot: &'static Slot, compiled: T) -> T {
    start_at(slot);
    pass.literal(slot, compiled)
}

#[inline(always)]
pub(super) fn read_bits(slot: &'static Slot, ty: &'static SlotType, compiled: u64) -> u64 {
    let bits = slot.hot();
    if bits >> 32 == TRAP { read_cold(slot, ty, compiled) } else { bits }
}

#[cold]
#[inline(never)]
fn read_cold(slot: &'static Slot, ty: &'static SlotType, compiled: u64) -> u64 {
    start_at(slot);
    slot.read_bits(ty, compiled)
}

fn start_at(slot: &Slot) {
    tune_agent::start(|| Origin::Site { description: slot.description.to_owned() }, &Runtime);
}

/// Called before `main` in an `--auto` build, so that the program has one agent and one `frame()`.
pub fn auto_common_6(program: Program) -> Option<*const ()> {
    Some(tune_agent::auto::common(program, &Runtime))
}
