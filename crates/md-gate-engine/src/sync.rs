//! Locks that outlive a formatter's panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic is a finding and the run goes on, so a poisoned lock is taken all the same.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
