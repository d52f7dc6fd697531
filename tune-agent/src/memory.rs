//! Memory for the values that [`crate::kept`] keeps.

use std::alloc::{GlobalAlloc, Layout, System};

/// Asks the system, since the program's own allocator may itself read a constant. Null if that fails.
#[expect(unsafe_code)]
pub fn allocate(layout: Layout) -> *mut u8 {
    if layout.size() == 0 {
        return std::ptr::null_mut();
    }
    // SAFETY: the size is not zero.
    unsafe { System.alloc(layout) }
}
