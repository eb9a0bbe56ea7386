//! Counts the bytes that each thread allocates.
//!
//! Rhai copies and grows values in many places that it does not report, and its own size limits
//! miss some of them. The allocator sees them all.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

/// What the system's allocator adds to each block, roughly.
const OVERHEAD: u64 = 16;

thread_local! {
    static ALLOCATED: Cell<u64> = const { Cell::new(0) };
    static FREED: Cell<u64> = const { Cell::new(0) };
}

/// This thread's totals at some moment.
#[derive(Clone, Copy)]
pub struct Reading {
    allocated: u64,
    freed: u64,
}

impl Reading {
    pub fn now() -> Self {
        Self { allocated: ALLOCATED.get(), freed: FREED.get() }
    }

    /// This reading, as if nothing had happened from `then` until now.
    pub fn skipping(self, then: Self) -> Self {
        let freed = self.freed + (FREED.get() - then.freed);
        Self { allocated: self.allocated + then.allocated_since(), freed }
    }

    /// Bytes allocated since this reading, whether or not they were freed again.
    pub fn allocated_since(self) -> u64 {
        ALLOCATED.get() - self.allocated
    }

    pub fn held_since(self) -> u64 {
        self.allocated_since().saturating_sub(FREED.get() - self.freed)
    }
}

fn count_allocated(bytes: usize) {
    ALLOCATED.set(ALLOCATED.get().wrapping_add(bytes as u64 + OVERHEAD));
}

fn count_freed(bytes: usize) {
    FREED.set(FREED.get().wrapping_add(bytes as u64 + OVERHEAD));
}

/// The system's allocator, with the count that keeps scripts within their memory limit.
///
/// A program that loads scripts must install it:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: plylab::MeteredAllocator = plylab::MeteredAllocator;
/// # fn main() {}
/// ```
pub struct MeteredAllocator;

impl MeteredAllocator {
    pub(super) fn is_installed() -> bool {
        drop(black_box(Box::new(0_u8)));
        ALLOCATED.get() > 0
    }
}

// SAFETY: every request goes to `System` unchanged. The counters are plain thread-local cells with
// no destructor, so counting never allocates or unwinds.
unsafe impl GlobalAlloc for MeteredAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocated(layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count_allocated(layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count_freed(layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count_freed(layout.size());
        count_allocated(new_size);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.realloc(block, layout, new_size) }
    }
}
