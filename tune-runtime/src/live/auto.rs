//! The way in for a program built with `cargo tune run --auto`.
//!
//! Its crates see only a shim, `cargo-tune/kit/shim`, which shares [`tune_source::slot`] with us.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::slot::Slot;

static IS_ON: AtomicBool = AtomicBool::new(false);
static ROOT: OnceLock<&'static str> = OnceLock::new();

/// The shim's cold path. `ty` is the name of the literal's type.
pub extern "C" fn read_for_auto(slot: &'static Slot, ty: &&'static str, compiled: u64) -> u64 {
    IS_ON.store(true, Relaxed);
    slot.read(ty, &[], compiled)
}

/// Called before `main` in a program that has this runtime anyway. Gives [`read_for_auto`].
pub fn host_auto_1(root: &'static str) -> *const () {
    IS_ON.store(true, Relaxed);
    ROOT.get_or_init(|| root);
    read_for_auto as *const ()
}

pub(super) fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

/// The workspace's root. The compiler saw only its mirror, so no other trace of it can be trusted.
pub(super) fn root() -> Option<&'static str> {
    ROOT.get().copied()
}
