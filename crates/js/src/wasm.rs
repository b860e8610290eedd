//! What WebAssembly needs of the engine: memory that counts against the heap, and `ArrayBuffer`s that show it.
//!
//! Such a buffer points into memory that moves when it grows. Three rules keep that safe: the store is reached
//! only through [`WasmStore::with`], where no script can run; stale buffers are detached before that returns;
//! and no script can move the pointer to a buffer that the store does not know.

use std::cell::RefCell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;

use rquickjs::qjs;
use wasmi::errors::{LimiterError, MemoryError, TableError};
use wasmi::{AsContextMut, Engine, Memory, ResourceLimiter, Store, StoreContextMut};

use crate::error::c_string;
use crate::runtime::Heap;
use crate::{Context, Flags, Result, Value};

const TABLE_ENTRY_BYTES: usize = 8;
/// Every method of `ArrayBuffer.prototype` that hands its memory to another buffer.
const TRANSFERS: [&str; 3] = ["transfer", "transferToFixedLength", "transferToImmutable"];

/// All the WebAssembly instances of one heap. wasmi frees nothing before its store.
pub struct WasmStore {
    context: Context,
    store: RefCell<Store<WasmQuota>>,
    buffers: RefCell<Vec<Lent>>,
}

struct Lent {
    memory: Memory,
    /// Where the memory was, and its size.
    extent: (*mut u8, usize),
    buffer: Value,
}

impl WasmStore {
    /// `context` is any realm of the heap.
    pub fn new(context: &Context, engine: &Engine) -> Self {
        let mut store = Store::new(engine, WasmQuota::default());
        store.limiter(|quota| quota);
        Self { context: context.clone(), store: RefCell::new(store), buffers: RefCell::default() }
    }

    /// `work` is `Send` so that it can hold no context or value, and so can run no script.
    pub fn with<R>(&self, work: impl FnOnce(StoreContextMut<WasmQuota>) -> R + Send) -> R {
        let allocator = &self.context.heap.allocator;
        let mut store = self.store.borrow_mut();
        let quota = store.data_mut();
        (quota.room, quota.granted) = (allocator.limit.get().saturating_sub(allocator.used.get()), 0);
        let result = catch_unwind(AssertUnwindSafe(|| work(store.as_context_mut())));
        allocator.used.update(|used| used + store.data().granted);
        let moved = |lent: &mut Lent| lent.extent != extent(&store, lent.memory);
        let stale: Vec<_> = self.buffers.borrow_mut().extract_if(.., moved).collect();
        drop(store);
        stale.iter().for_each(|lent| self.take_back(lent));
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Whether a memory or table was denied room since the last time that this was asked.
    pub fn take_refusal(&self) -> bool {
        std::mem::take(&mut self.store.borrow_mut().data_mut().refused)
    }

    /// A new buffer of `context` over the memory. It is detached when the memory grows.
    pub fn lend(&self, context: &Context, memory: Memory) -> Result {
        let extent @ (start, size) = extent(&self.store.borrow(), memory);
        // SAFETY: the bytes stay in place until the buffer is detached, and the engine is not to free them.
        let buffer = context.own(unsafe {
            qjs::JS_NewArrayBuffer(context.ptr, start, size as _, 0, None, null_mut(), false)
        })?;
        self.context.raw(&buffer);
        self.context.heap.lent_buffers.borrow_mut().extend(buffer.identity());
        self.buffers.borrow_mut().push(Lent { memory, extent, buffer: buffer.clone() });
        Ok(buffer)
    }

    pub fn is_lent(&self, buffer: &Value) -> bool {
        buffer.identity().is_some_and(|identity| self.context.heap.lent_buffers.borrow().contains(&identity))
    }

    /// Detaches a buffer that [`lend`](Self::lend) gave.
    pub fn detach(&self, buffer: &Value) {
        let found: Vec<_> = self.buffers.borrow_mut().extract_if(.., |lent| lent.buffer == *buffer).collect();
        found.iter().for_each(|lent| self.take_back(lent));
    }

    fn take_back(&self, Lent { buffer, .. }: &Lent) {
        buffer
            .identity()
            .inspect(|identity| _ = self.context.heap.lent_buffers.borrow_mut().remove(identity));
        // SAFETY: the buffer is live.
        unsafe { qjs::JS_DetachArrayBuffer(self.context.ptr, buffer.raw) }
    }
}

impl Drop for WasmStore {
    fn drop(&mut self) {
        self.buffers.take().iter().for_each(|lent| self.take_back(lent));
    }
}

fn extent(store: &Store<WasmQuota>, memory: Memory) -> (*mut u8, usize) {
    (memory.data_ptr(store), memory.data_size(store))
}

/// What memories and tables may still take of the heap.
#[derive(Default)]
pub struct WasmQuota {
    room: usize,
    granted: usize,
    /// Given back if the growth fails after all.
    last_grant: usize,
    refused: bool,
}

impl WasmQuota {
    fn grant(&mut self, current: usize, desired: usize, maximum: Option<usize>, unit: usize) -> bool {
        self.last_grant = 0;
        let bytes = desired.saturating_sub(current).saturating_mul(unit);
        if maximum.is_some_and(|maximum| desired > maximum) {
            return false;
        }
        if bytes > self.room - self.granted {
            self.refused = true;
            return false;
        }
        self.granted += bytes;
        self.last_grant = bytes;
        true
    }

    fn revoke(&mut self) -> Result<(), LimiterError> {
        self.granted = self.granted.saturating_sub(std::mem::take(&mut self.last_grant));
        Ok(())
    }
}

impl ResourceLimiter for WasmQuota {
    fn memory_growing(
        &mut self,
        now: usize,
        desired: usize,
        most: Option<usize>,
    ) -> Result<bool, LimiterError> {
        Ok(self.grant(now, desired, most, 1))
    }

    fn table_growing(
        &mut self,
        now: usize,
        desired: usize,
        most: Option<usize>,
    ) -> Result<bool, LimiterError> {
        Ok(self.grant(now, desired, most, TABLE_ENTRY_BYTES))
    }

    fn memory_grow_failed(&mut self, _: &MemoryError) -> Result<(), LimiterError> {
        self.revoke()
    }

    fn table_grow_failed(&mut self, _: &TableError) -> Result<(), LimiterError> {
        self.revoke()
    }

    // The meter bounds how many there are.
    fn instances(&self) -> usize {
        usize::MAX
    }

    fn tables(&self) -> usize {
        usize::MAX
    }

    fn memories(&self) -> usize {
        usize::MAX
    }
}

impl Context {
    /// Makes a new realm's transfer methods refuse a lent buffer, as the standard asks and the engine cannot.
    pub(crate) fn guard_transfers(&self) -> Result<()> {
        let prototype = self.get(&self.get(&self.global(), "ArrayBuffer")?, "prototype")?;
        for name in TRANSFERS {
            let (original, label) = (self.get(&prototype, name)?, c_string(name));
            // SAFETY: the engine copies the name, and adds its own reference to the one value.
            let guarded = self.own(unsafe {
                qjs::JS_NewCFunctionData2(
                    self.ptr,
                    Some(transfer),
                    label.as_ptr(),
                    0,
                    0,
                    1,
                    &mut self.raw(&original),
                )
            })?;
            self.define(&prototype, name, guarded, Flags::HIDDEN)?;
        }
        Ok(())
    }
}

unsafe extern "C" fn transfer(
    ptr: *mut qjs::JSContext,
    this: qjs::JSValue,
    argc: c_int,
    argv: *mut qjs::JSValue,
    _magic: c_int,
    original: *mut qjs::JSValue,
) -> qjs::JSValue {
    // SAFETY: the engine passes live values and the function's data, and a runtime's opaque pointer is its heap.
    unsafe {
        let heap = &*qjs::JS_GetRuntimeOpaque(qjs::JS_GetRuntime(ptr)).cast::<Heap>();
        if qjs::JS_IsArrayBuffer(this)
            && heap.lent_buffers.borrow().contains(&qjs::JS_VALUE_GET_PTR(this).addr())
        {
            return qjs::JS_ThrowTypeError(
                ptr,
                c"the buffer of a WebAssembly.Memory cannot be transferred".as_ptr(),
            );
        }
        qjs::JS_Call(ptr, *original, this, argc, argv)
    }
}
