//! Tells a [`crate::Kept`] constant whether its literals have changed.

use std::sync::atomic::Ordering::Acquire;

use tune_agent::kept::mix;
use tune_agent::state::UNREAD;

use super::slot::Slot;

/// A hash of the values in `slots`, which counts as a read of them.
pub fn stamp(slots: &'static [Slot]) -> u64 {
    // A slot does not know its compiled value, so this must never look like `AS_COMPILED`.
    let mut stamp = mix(0, 1);
    for slot in slots {
        // Only a first read needs the type, and the initialiser makes that.
        let is_unread = slot.0.hot.load(Acquire) == UNREAD;
        stamp = mix(stamp, if is_unread { UNREAD } else { slot.read(&"", &[], 0) });
    }
    stamp
}
