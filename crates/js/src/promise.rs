//! Promises and microtasks.

use std::ffi::{c_int, c_void};

use rquickjs::qjs;

use crate::hooks::enter;
use crate::{Context, Error, Result, Value};

pub enum PromiseState {
    Pending,
    Fulfilled(Value),
    Rejected(Value),
}

/// Settles a promise. Only the first settlement counts.
#[derive(Clone)]
pub struct Resolver {
    context: Context,
    resolve: Value,
    reject: Value,
}

impl Resolver {
    pub fn resolve(&self, value: Value) {
        self.settle(Ok(value));
    }

    pub fn reject(&self, error: Error) {
        self.settle(Err(error));
    }

    pub fn settle(&self, result: Result) {
        let (function, value) = match result {
            Ok(value) => (&self.resolve, value),
            Err(error) => (&self.reject, self.context.error_value(error)),
        };
        // Resolving functions throw only once scripts have been stopped.
        self.context.call(function, &Value::UNDEFINED, &[value]).ok();
    }
}

impl Context {
    /// A pending promise.
    pub fn promise(&self) -> (Value, Resolver) {
        let mut functions = [qjs::JS_UNDEFINED; 2];
        // SAFETY: on success the engine writes two new references.
        let promise = self.own(unsafe { qjs::JS_NewPromiseCapability(self.ptr, functions.as_mut_ptr()) });
        let [resolve, reject] =
            functions.map(|raw| if promise.is_ok() { self.own_or_undefined(raw) } else { Value::UNDEFINED });
        (promise.unwrap_or_default(), Resolver { context: self.clone(), resolve, reject })
    }

    /// A promise resolved with the value, or rejected with the error.
    pub fn settled_promise(&self, result: Result) -> Value {
        let (promise, resolver) = self.promise();
        resolver.settle(result);
        promise
    }

    /// `None` for anything but a promise.
    pub fn promise_state(&self, promise: &Value) -> Option<PromiseState> {
        let raw = self.raw(promise);
        // SAFETY: the value is live, and the engine checks its class.
        let result = || self.own_or_undefined(unsafe { qjs::JS_PromiseResult(self.ptr, raw) });
        // SAFETY: as above.
        match unsafe { qjs::JS_PromiseState(self.ptr, raw) } {
            qjs::JSPromiseStateEnum_JS_PROMISE_PENDING => Some(PromiseState::Pending),
            qjs::JSPromiseStateEnum_JS_PROMISE_FULFILLED => Some(PromiseState::Fulfilled(result())),
            qjs::JSPromiseStateEnum_JS_PROMISE_REJECTED => Some(PromiseState::Rejected(result())),
            _ => None,
        }
    }

    /// `Promise.resolve(value).then(fulfilled, rejected)`, whatever the page did to `Promise`.
    pub fn then(&self, value: &Value, fulfilled: &Value, rejected: &Value) -> Result {
        let promise = if self.promise_state(value).is_some() {
            value.clone()
        } else {
            self.settled_promise(Ok(value.clone()))
        };
        // SAFETY: the values are live.
        self.own(unsafe {
            qjs::JS_PromiseThen(self.ptr, self.raw(&promise), self.raw(fulfilled), self.raw(rejected))
        })
    }

    /// Keeps a rejection of this promise from being reported as unhandled.
    pub fn mark_handled(&self, promise: &Value) {
        if self.promise_state(promise).is_some() {
            // SAFETY: the value is a live promise.
            unsafe { qjs::JS_PromiseMarkAsHandled(self.ptr, self.raw(promise)) }
        }
    }

    /// Queues a microtask that calls `function`.
    pub fn enqueue(&self, function: &Value) {
        // SAFETY: the engine adds its own reference to the argument.
        let status = unsafe { qjs::JS_EnqueueJob(self.ptr, Some(call_job), 1, &mut self.raw(function)) };
        // Fails only on a full heap, which stops scripts.
        self.status(status).ok();
    }
}

unsafe extern "C" fn call_job(
    ptr: *mut qjs::JSContext,
    _argc: c_int,
    argv: *mut qjs::JSValue,
) -> qjs::JSValue {
    // SAFETY: `enqueue` gave the job one argument.
    unsafe { qjs::JS_Call(ptr, *argv, qjs::JS_UNDEFINED, 0, argv) }
}

pub(crate) unsafe extern "C" fn track_rejection(
    ptr: *mut qjs::JSContext,
    promise: qjs::JSValue,
    reason: qjs::JSValue,
    handled: bool,
    _: *mut c_void,
) {
    // SAFETY: the engine passes a live context and values.
    unsafe {
        enter(ptr, |context, hooks| {
            hooks.track_rejection(
                Value::share(&context.heap, promise),
                Value::share(&context.heap, reason),
                handled,
            );
            Ok(())
        });
    }
}
