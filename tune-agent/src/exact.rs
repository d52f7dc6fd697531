//! Switches kernels and gates to reading each value where it stands.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::kernel::IS_EXACT;

static IN_SHIM: OnceLock<&'static AtomicBool> = OnceLock::new();

/// Has the shim's own copy of [`IS_EXACT`] follow ours.
pub fn share_with(flag: &'static AtomicBool) {
    IN_SHIM.get_or_init(|| flag);
}

pub fn set(on: bool) {
    IS_EXACT.store(on, SeqCst);
    if let Some(flag) = IN_SHIM.get() {
        flag.store(on, SeqCst);
    }
}
