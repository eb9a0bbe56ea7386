//! Sharing state between the threads that play.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex. A panic on another thread ends the program anyway, so poison needs no handling.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
