//! Lets set-up code run again when something that it read has changed.

use crate::engine;

/// What a call of [`track`] has read.
#[derive(Clone, Debug, Default)]
pub struct Reads(engine::Reads);

impl Reads {
    /// Whether this build can be live. If not, code that only serves [`Self::changed`] can be left out.
    pub const CAN_CHANGE: bool = cfg!(live);

    /// Whether one of the values, constants or files is now different from what was read.
    ///
    /// It costs one load for each of them, so it can be asked in every frame.
    #[inline]
    #[must_use]
    pub fn changed(&self) -> bool {
        self.0.changed()
    }
}

/// Calls `code`, and notes the live values, constants, data files and catalogs that it reads.
///
/// ```
/// use tune_runtime::{track, tune};
///
/// fn build_level() -> Vec<u32> {
///     (0..tune!(20)).collect()
/// }
///
/// let (mut level, mut reads) = track(build_level);
/// // In each frame:
/// if reads.changed() {
///     (level, reads) = track(build_level);
/// }
/// # assert_eq!((level.len(), reads.changed()), (20, false));
/// ```
///
/// Only the reads of this thread count, so work that `code` hands to another thread needs a `track` of its
/// own. Calls may nest. In a build that is not live, this only calls `code`, and nothing ever changes.
///
/// An optimised loop that only computes takes its values on entry, so they count even if their branch is not taken.
#[inline]
pub fn track<T>(code: impl FnOnce() -> T) -> (T, Reads) {
    let (value, reads) = engine::track(code);
    (value, Reads(reads))
}
