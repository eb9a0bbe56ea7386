//! Threads that may run scripts.

use std::thread::Builder;

use crate::limits;

/// A thread with room for the deepest search and the deepest call of a script together.
pub fn with_deep_stack() -> Builder {
    Builder::new().stack_size(limits::STACK_BYTES)
}
