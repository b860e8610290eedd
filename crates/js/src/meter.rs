//! Counts each thread's memory, so that what scripts make native code keep is limited as their heap is.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// Bytes that this thread has allocated, less those that it has freed.
    static BALANCE: Cell<isize> = const { Cell::new(0) };
}

/// The system's allocator, metered. Unless a program installs it, only the script heap itself is limited.
pub struct Meter;

impl Meter {
    /// Counts memory that another thread allocated and this one will free. Otherwise freeing it would hide as much
    /// growth.
    pub fn adopt(bytes: usize) {
        add(bytes.cast_signed());
    }
}

fn balance() -> isize {
    BALANCE.get()
}

fn add(bytes: isize) {
    BALANCE.set(BALANCE.get().wrapping_add(bytes));
}

// SAFETY: every request goes to the system's allocator unchanged, and the counter neither allocates nor panics.
unsafe impl GlobalAlloc for Meter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        add(layout.size().cast_signed());
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        add(layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        add(-layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        add(size.cast_signed() - layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { System.realloc(block, layout, size) }
    }
}

/// How much a thread has grown while one heap's scripts ran. What it does between their runs is not theirs.
#[derive(Default)]
pub(crate) struct Growth {
    bytes: Cell<usize>,
    last_balance: Cell<isize>,
    limit: Cell<Option<usize>>,
}

impl Growth {
    /// Scripts are about to run. Past `limit` they still get `headroom`, so that the page can be inspected.
    pub fn resume(&self, limit: usize, headroom: usize) {
        self.last_balance.set(balance());
        self.limit.set(Some(limit.max(self.bytes.get().saturating_add(headroom))));
    }

    pub fn is_excessive(&self) -> bool {
        let Some(limit) = self.limit.get() else { return false };
        let change = balance().wrapping_sub(self.last_balance.replace(balance()));
        self.bytes.update(|bytes| bytes.saturating_add_signed(change));
        self.bytes.get() > limit
    }
}
