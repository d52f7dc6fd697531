//! Locking that outlives a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes a lock even if its last holder panicked, which must not spread to the program.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
