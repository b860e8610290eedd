//! The engine's allocator. It enforces the heap limit, and lists every block so that a heap is freed in one
//! sweep: `JS_FreeRuntime` visits each object, and aborts the process if an interrupted script leaked one.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;

use rquickjs::qjs;

#[repr(C, align(16))]
struct Header {
    previous: *mut Header,
    next: *mut Header,
    size: usize,
}

pub(crate) struct Allocator {
    first: Cell<*mut Header>,
    pub used: Cell<usize>,
    pub limit: Cell<usize>,
    /// The heap is full. One oversized request on a small heap does not count: it fails only its script.
    pub exhausted: Cell<bool>,
}

pub(crate) static FUNCTIONS: qjs::JSMallocFunctions = qjs::JSMallocFunctions {
    js_calloc: Some(calloc),
    js_malloc: Some(malloc),
    js_free: Some(free),
    js_realloc: Some(realloc),
    js_malloc_usable_size: Some(usable_size),
};

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(size_of::<Header>())?, align_of::<Header>()).ok()
}

impl Allocator {
    pub fn new(limit: usize) -> Self {
        Self {
            first: Cell::new(null_mut()),
            used: Cell::new(0),
            limit: Cell::new(limit),
            exhausted: Cell::new(false),
        }
    }

    fn admits(&self, extra: usize) -> bool {
        let fits = self.used.get().saturating_add(extra) <= self.limit.get();
        if !fits && self.used.get() > self.limit.get() / 2 {
            self.exhausted.set(true);
        }
        fits
    }

    fn allocate(&self, size: usize, zeroed: bool) -> *mut c_void {
        let Some(layout) = layout(size).filter(|_| self.admits(size)) else { return null_mut() };
        // SAFETY: the layout holds a header, so it is not empty, and the block is fresh.
        unsafe {
            self.link(if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) }.cast(), size)
        }
    }

    /// `block` is null, or an unlisted allocation of `layout(size)`. Returns its payload.
    unsafe fn link(&self, block: *mut Header, size: usize) -> *mut c_void {
        if block.is_null() {
            return null_mut();
        }
        let next = self.first.replace(block);
        self.used.set(self.used.get() + size);
        // SAFETY: `block` has room for a header, and listed blocks are live.
        unsafe {
            block.write(Header { previous: null_mut(), next, size });
            if let Some(next) = next.as_mut() {
                next.previous = block;
            }
            block.add(1).cast()
        }
    }

    /// `block` is in this allocator's list. Returns its size and layout.
    unsafe fn unlink(&self, block: *mut Header) -> (usize, Layout) {
        // SAFETY: the block and its neighbours are live, and `layout` accepted this size before.
        unsafe {
            let Header { previous, next, size } = block.read();
            match previous.as_mut() {
                Some(previous) => previous.next = next,
                None => self.first.set(next),
            }
            if let Some(next) = next.as_mut() {
                next.previous = previous;
            }
            self.used.set(self.used.get() - size);
            (size, layout(size).unwrap_unchecked())
        }
    }

    /// `block` is in this allocator's list.
    unsafe fn release(&self, block: *mut Header) {
        // SAFETY: by the caller's promise, and the layout is the one the block was made with.
        unsafe { alloc::dealloc(block.cast(), self.unlink(block).1) }
    }
}

impl Drop for Allocator {
    fn drop(&mut self) {
        while !self.first.get().is_null() {
            // SAFETY: the first block is listed, and no handle to the heap is left.
            unsafe { self.release(self.first.get()) }
        }
    }
}

unsafe extern "C" fn calloc(opaque: *mut c_void, count: qjs::size_t, size: qjs::size_t) -> *mut c_void {
    // SAFETY: `opaque` is the boxed allocator that the runtime was created with.
    unsafe { &*opaque.cast::<Allocator>() }.allocate((count as usize).saturating_mul(size as usize), true)
}

unsafe extern "C" fn malloc(opaque: *mut c_void, size: qjs::size_t) -> *mut c_void {
    // SAFETY: as in `calloc`.
    unsafe { &*opaque.cast::<Allocator>() }.allocate(size as usize, false)
}

unsafe extern "C" fn free(opaque: *mut c_void, payload: *mut c_void) {
    if !payload.is_null() {
        // SAFETY: the engine frees only what this allocator gave it, which follows a listed header.
        unsafe { (*opaque.cast::<Allocator>()).release(payload.cast::<Header>().sub(1)) }
    }
}

unsafe extern "C" fn realloc(opaque: *mut c_void, payload: *mut c_void, size: qjs::size_t) -> *mut c_void {
    // SAFETY: as in `calloc` and `free`. A failed `realloc` leaves the old block, which is listed again.
    unsafe {
        if payload.is_null() {
            return malloc(opaque, size);
        }
        let (allocator, size) = (&*opaque.cast::<Allocator>(), size as usize);
        let block = payload.cast::<Header>().sub(1);
        let growth = size.saturating_sub((*block).size);
        let Some(wanted) = layout(size).filter(|_| growth == 0 || allocator.admits(growth)) else {
            return null_mut();
        };
        let (old_size, old_layout) = allocator.unlink(block);
        let moved = alloc::realloc(block.cast(), old_layout, wanted.size());
        if moved.is_null() {
            allocator.link(block, old_size);
        }
        allocator.link(moved.cast(), size)
    }
}

unsafe extern "C" fn usable_size(payload: *const c_void) -> qjs::size_t {
    // SAFETY: as in `free`.
    if payload.is_null() { 0 } else { unsafe { (*payload.cast::<Header>().sub(1)).size as _ } }
}
