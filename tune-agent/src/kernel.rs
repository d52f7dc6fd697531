//! Which copy of a *kernel* runs. That is a loop that only computes, and so may take its values on entry.
//!
//! The agent and the shim of `--auto` both compile this text, so it uses only `core`.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

/// Set while it matters which values the program really reaches, as in a capture.
pub static IS_EXACT: AtomicBool = AtomicBool::new(false);

/// The copies, from the fastest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// Nothing in it is edited.
    AsWritten,
    /// Its values are variables, except for those that shape the code, such as an index. None of those is edited.
    Hoisted,
    /// It reads each value where it stands.
    InPlace,
}

impl Way {
    /// The fastest that may run, before the values are looked at.
    #[inline(always)]
    pub fn at_entry() -> Self {
        if IS_EXACT.load(Relaxed) { Self::InPlace } else { Self::AsWritten }
    }

    /// Takes account of one value. `is_edited` reads it, and is not called if that can make no difference.
    #[inline(always)]
    pub fn allow_for(&mut self, is_shaping: bool, is_edited: impl FnOnce() -> bool) {
        if *self != Self::InPlace && is_edited() {
            *self = if is_shaping { Self::InPlace } else { Self::Hoisted };
        }
    }
}
