//! One heap: its limits, its collector and its microtask queue.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ffi::{c_int, c_void};
use std::ptr::{from_ref, null_mut};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rquickjs::qjs;

use crate::allocator::{self, Allocator};
use crate::budget::Budget;
use crate::hooks::Binding;
use crate::host::Hosts;
use crate::meter::Growth;
use crate::{Value, module, promise};

/// The stack that a thread needs to run scripts.
pub const THREAD_STACK_BYTES: usize = 16 << 20;
/// The share of it that scripts may use. The rest is for native code that they call.
const SCRIPT_STACK_BYTES: usize = THREAD_STACK_BYTES / 2;
/// Reference counting frees most garbage at once, so the cycle collector can wait for this much heap.
const FIRST_COLLECTION_BYTES: usize = 8 << 20;
/// The engine polls only every ten thousand calls, and one native call can take long or keep much.
const NATIVE_CALLS_PER_POLL: u8 = 16;

/// Why scripts were stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Deadline,
    BudgetSpent,
    HeapFull,
    Cancelled,
    /// For a reason that only the embedder knows.
    Halted,
}

impl Stop {
    pub fn is_for_time(self) -> bool {
        matches!(self, Stop::Deadline | Stop::BudgetSpent)
    }
}

pub(crate) struct Heap {
    pub raw: *mut qjs::JSRuntime,
    pub hosts: Hosts,
    pub bindings: RefCell<Vec<Rc<Binding>>>,
    /// The `ArrayBuffer`s that show memory of a `WasmStore`, by identity.
    pub lent_buffers: RefCell<HashSet<usize>>,
    /// Once set, values are no longer freed one by one.
    pub closed: Cell<bool>,
    deadline: Cell<Option<Instant>>,
    budget: RefCell<Option<Budget>>,
    stop: Cell<Option<Stop>>,
    cancel: Arc<AtomicBool>,
    limit: usize,
    pub allocator: Rc<Allocator>,
    growth: Growth,
    native_calls: Cell<u8>,
}

impl Heap {
    /// Whether scripts must stop.
    ///
    /// The engine's interrupt is an exception, which a promise executor or a failed allocation can swallow.
    /// Leaving no stack makes every further call fail as well, so that the script unwinds whatever it does.
    pub fn poll(&self) -> Option<Stop> {
        if self.stop.get().is_some() {
            return self.stop.get();
        }
        let now = Instant::now();
        let stop = if self.allocator.exhausted.get() || self.growth.is_excessive() {
            Stop::HeapFull
        } else if self.deadline.get().is_some() && self.cancel.load(Ordering::Relaxed) {
            // Before the first `resume` only the embedder's set-up runs, which must finish.
            Stop::Cancelled
        } else if self.deadline.get().is_some_and(|deadline| now >= deadline) {
            Stop::Deadline
        } else if self.budget.borrow().as_ref().is_some_and(|budget| budget.is_spent(now)) {
            Stop::BudgetSpent
        } else {
            return None;
        };
        self.halt(stop);
        Some(stop)
    }

    pub fn count_native_call(&self) {
        self.native_calls.update(|count| (count + 1) % NATIVE_CALLS_PER_POLL);
        if self.native_calls.get() == 0 {
            self.poll();
        }
    }

    fn halt(&self, stop: Stop) {
        self.stop.set(Some(stop));
        self.allocator.limit.set(self.limit.saturating_add(self.limit / 4));
        // SAFETY: the runtime is live.
        unsafe { qjs::JS_SetMaxStackSize(self.raw, 1) };
    }
}

/// A script heap. It must be created and resumed near the top of a stack of [`THREAD_STACK_BYTES`].
pub struct Runtime {
    pub(crate) heap: Rc<Heap>,
}

impl Runtime {
    /// Scripts stop once they need more than `heap_bytes`, or twice that with what native code keeps for
    /// them, or once `cancel` is set.
    pub fn new(heap_bytes: usize, cancel: Arc<AtomicBool>) -> Self {
        // The limit is for scripts: `resume` applies it, after the engine's own structures exist.
        let allocator = Rc::new(Allocator::new(usize::MAX));
        // SAFETY: the heap owns the allocator, which therefore outlives the runtime.
        let raw =
            unsafe { qjs::JS_NewRuntime2(&allocator::FUNCTIONS, Rc::as_ptr(&allocator).cast_mut().cast()) };
        assert!(!raw.is_null(), "out of memory while starting the script engine");
        let heap = Rc::new(Heap {
            raw,
            // SAFETY: the runtime is live and has no context yet.
            hosts: unsafe { Hosts::register(raw) },
            bindings: RefCell::default(),
            lent_buffers: RefCell::default(),
            closed: Cell::new(false),
            deadline: Cell::new(None),
            budget: RefCell::default(),
            stop: Cell::new(None),
            cancel,
            limit: heap_bytes,
            allocator,
            growth: Growth::default(),
            native_calls: Cell::new(0),
        });
        let opaque = from_ref::<Heap>(&heap).cast_mut().cast();
        // SAFETY: the runtime is live, and the heap is live whenever the engine runs.
        unsafe {
            qjs::JS_SetRuntimeOpaque(raw, opaque);
            qjs::JS_SetInterruptHandler(raw, Some(interrupt), opaque);
            qjs::JS_SetGCThreshold(raw, FIRST_COLLECTION_BYTES.min(heap_bytes / 2) as _);
            qjs::JS_SetMaxStackSize(raw, SCRIPT_STACK_BYTES as _);
            qjs::JS_SetHostPromiseRejectionTracker(raw, Some(promise::track_rejection), null_mut());
            qjs::JS_SetModuleLoaderFunc2(raw, Some(module::resolve), Some(module::load), None, null_mut());
            qjs::JS_SetDynamicImportFunc(raw, Some(module::import), null_mut());
        }
        Self { heap }
    }

    /// Lets scripts run, until `deadline`. They must be started by the caller, or from deeper in the stack.
    pub fn resume(&self, deadline: Instant) {
        let heap = &self.heap;
        if heap.stop.take() == Some(Stop::HeapFull) {
            self.collect_garbage();
        }
        heap.deadline.set(Some(deadline));
        heap.allocator.exhausted.set(false);
        heap.growth.resume(heap.limit.saturating_mul(2), heap.limit / 8);
        // A page that filled its heap keeps some headroom, so that it can still be inspected.
        let nearly_full = self.heap_bytes() > heap.limit - heap.limit / 8;
        heap.allocator.limit.set(heap.limit.saturating_add(if nearly_full { heap.limit / 4 } else { 0 }));
        // `halt` can only take away the stack below its recorded top, so that must lie above every script.
        // SAFETY: the runtime is live.
        unsafe {
            qjs::JS_UpdateStackTop(heap.raw);
            qjs::JS_SetMaxStackSize(heap.raw, SCRIPT_STACK_BYTES as _);
        }
    }

    /// Sets how much more of this thread's CPU time scripts may use, and returns what they had left.
    pub fn replace_budget(&self, cpu_time: Option<Duration>) -> Option<Duration> {
        self.heap.budget.replace(cpu_time.map(Budget::new)).map(|budget| budget.left())
    }

    /// Checks the limits. While this is `Some`, every call into script fails.
    pub fn poll(&self) -> Option<Stop> {
        self.heap.poll()
    }

    /// Stops scripts, for a limit of the embedder's.
    pub fn stop(&self, stop: Stop) {
        self.heap.halt(stop);
    }

    /// The outcome of the last check of the limits.
    pub fn stopped(&self) -> Option<Stop> {
        self.heap.stop.get()
    }

    pub fn heap_bytes(&self) -> usize {
        self.heap.allocator.used.get()
    }

    pub fn has_microtasks(&self) -> bool {
        // SAFETY: the runtime is live.
        unsafe { qjs::JS_IsJobPending(self.heap.raw) }
    }

    /// Whether it was `context` that queued the oldest microtask.
    pub fn is_next_microtask_of(&self, context: &crate::Context) -> bool {
        // SAFETY: the runtime is live, and the pointer is only compared.
        unsafe { qjs::JS_GetPendingJobContext(self.heap.raw) == context.ptr }
    }

    /// Runs the oldest microtask. `None` if there was none; otherwise what it threw, if anything.
    pub fn run_microtask(&self) -> Option<Result<(), Value>> {
        self.heap.hosts.drop_dead();
        let mut context = null_mut();
        // SAFETY: the runtime is live; on failure the engine names the live context that holds the exception.
        unsafe {
            match qjs::JS_ExecutePendingJob(self.heap.raw, &mut context) {
                0 => None,
                1.. => Some(Ok(())),
                _ => Some(Err(Value::adopt(&self.heap, qjs::JS_GetException(context)))),
            }
        }
    }

    pub fn collect_garbage(&self) {
        // SAFETY: the runtime is live.
        unsafe { qjs::JS_RunGC(self.heap.raw) };
        self.heap.hosts.drop_dead();
    }

    /// Every host object that is alive.
    pub fn host_objects(&self) -> Vec<Value> {
        self.heap.hosts.all(&self.heap)
    }

    /// Drops the data of all host objects, which may hold the handles that keep this heap alive.
    pub fn close(&self) {
        self.heap.closed.set(true);
        self.heap.hosts.clear();
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.close();
    }
}

unsafe extern "C" fn interrupt(_: *mut qjs::JSContext, heap: *mut c_void) -> c_int {
    // SAFETY: registered with the heap's address.
    unsafe { &*heap.cast::<Heap>() }.poll().is_some().into()
}
