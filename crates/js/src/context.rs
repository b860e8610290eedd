//! A realm, and the primitive values made and converted in it.

use std::ffi::c_char;
use std::rc::{Rc, Weak};
use std::slice;

use rquickjs::qjs;

use crate::hooks::Binding;
use crate::runtime::Heap;
use crate::{Error, Hooks, Result, Runtime, Value};

/// A realm: a global object with the language's built-ins. It lives as long as its runtime.
///
/// Methods that only allocate do not fail: on a full heap they give `undefined`, and scripts are stopped.
#[derive(Clone)]
pub struct Context {
    pub(crate) ptr: *mut qjs::JSContext,
    pub(crate) heap: Rc<Heap>,
}

impl Context {
    /// `None` when the heap has no room for another realm.
    pub fn new(runtime: &Runtime) -> Option<Self> {
        let heap = runtime.heap.clone();
        // SAFETY: the runtime is live.
        let ptr = unsafe { qjs::JS_NewContext(heap.raw) };
        let context = (!ptr.is_null()).then_some(Self { ptr, heap })?;
        // The engine gives `DOMException` only to a runtime's first context.
        if context.get(&context.global(), "DOMException").ok()?.is_undefined() {
            // SAFETY: the context is live.
            context.status(unsafe { qjs::JS_AddIntrinsicDOMException(ptr) }).ok()?;
        }
        context.guard_transfers().ok()?;
        Some(context)
    }

    /// Names the embedder that the engine calls back.
    pub fn set_hooks(&self, hooks: Weak<dyn Hooks>) {
        let binding = Rc::new(Binding { hooks, heap: Rc::downgrade(&self.heap) });
        // SAFETY: the heap keeps the binding for as long as the context exists.
        unsafe { qjs::JS_SetContextOpaque(self.ptr, Rc::as_ptr(&binding).cast_mut().cast()) };
        self.heap.bindings.borrow_mut().push(binding);
    }

    /// Lends a value to the engine.
    pub(crate) fn raw(&self, value: &Value) -> qjs::JSValue {
        assert!(
            value.heap.as_ref().is_none_or(|heap| Rc::ptr_eq(heap, &self.heap)),
            "a value of another runtime"
        );
        value.raw
    }

    /// Gives a reference to the engine.
    pub(crate) fn give(&self, value: Value) -> qjs::JSValue {
        self.raw(&value);
        value.into_raw()
    }

    /// Takes over what an engine function of this context returned: a new reference, or an exception.
    pub(crate) fn own(&self, raw: qjs::JSValue) -> Result {
        // SAFETY: callers pass only such results.
        unsafe {
            if qjs::JS_IsException(raw) {
                Err(Error::Thrown(self.take_exception()))
            } else {
                Ok(Value::adopt(&self.heap, raw))
            }
        }
    }

    pub(crate) fn own_or_undefined(&self, raw: qjs::JSValue) -> Value {
        self.own(raw).unwrap_or_default()
    }

    pub fn global(&self) -> Value {
        // SAFETY: the context is live.
        self.own_or_undefined(unsafe { qjs::JS_GetGlobalObject(self.ptr) })
    }

    pub fn string(&self, text: &str) -> Value {
        // SAFETY: the engine copies `len` bytes.
        self.own_or_undefined(unsafe {
            qjs::JS_NewStringLen(self.ptr, text.as_ptr().cast(), text.len() as _)
        })
    }

    /// A string that may hold lone surrogates.
    pub fn string_from_utf16(&self, units: &[u16]) -> Value {
        // SAFETY: the engine copies `len` units.
        self.own_or_undefined(unsafe { qjs::JS_NewStringUTF16(self.ptr, units.as_ptr(), units.len() as _) })
    }

    pub fn date(&self, epoch_ms: f64) -> Value {
        // SAFETY: the context is live.
        self.own_or_undefined(unsafe { qjs::JS_NewDate(self.ptr, epoch_ms) })
    }

    pub fn to_bool(&self, value: &Value) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_ToBool(self.ptr, self.raw(value)) > 0 }
    }

    pub fn to_number(&self, value: &Value) -> Result<f64> {
        let mut number = 0.0;
        // SAFETY: the value is live.
        self.status(unsafe { qjs::JS_ToFloat64(self.ptr, &mut number, self.raw(value)) })?;
        Ok(number)
    }

    /// The number modulo 2^64, from which WebIDL's integer types are cut.
    pub fn to_integer(&self, value: &Value) -> Result<i64> {
        let mut number = 0;
        // SAFETY: the value is live.
        self.status(unsafe { qjs::JS_ToInt64(self.ptr, &mut number, self.raw(value)) })?;
        Ok(number)
    }

    pub fn big_int(&self, number: i64) -> Value {
        // SAFETY: the context is live.
        self.own_or_undefined(unsafe { qjs::JS_NewBigInt64(self.ptr, number) })
    }

    /// The language's `ToBigInt64`.
    pub fn to_big_int(&self, value: &Value) -> Result<i64> {
        let mut number = 0;
        // SAFETY: the value is live.
        self.status(unsafe { qjs::JS_ToBigInt64(self.ptr, &mut number, self.raw(value)) })?;
        Ok(number)
    }

    /// The language's `ToString`. A lone surrogate becomes U+FFFD.
    pub fn to_string(&self, value: &Value) -> Result<String> {
        let value = self.stringified(value)?;
        let mut length = 0;
        // SAFETY: the engine returns null or `length` bytes, which are copied before they are freed.
        let bytes = unsafe {
            let text = qjs::JS_ToCStringLen2(self.ptr, &mut length, value.raw, false);
            self.status(if text.is_null() { -1 } else { 0 })?;
            let bytes = slice::from_raw_parts(text.cast::<u8>(), length as usize).to_vec();
            qjs::JS_FreeCString(self.ptr, text);
            bytes
        };
        String::from_utf8(bytes).or_else(|_| Ok(String::from_utf16_lossy(&self.to_utf16(&value)?)))
    }

    /// The language's `ToString`, without loss.
    pub fn to_utf16(&self, value: &Value) -> Result<Vec<u16>> {
        let value = self.stringified(value)?;
        let mut length = 0;
        // SAFETY: the engine returns null or `length` units, which are copied before they are freed.
        unsafe {
            let text = qjs::JS_ToCStringLenUTF16(self.ptr, &mut length, value.raw);
            self.status(if text.is_null() { -1 } else { 0 })?;
            let units = slice::from_raw_parts(text, length as usize).to_vec();
            qjs::JS_FreeCStringUTF16(self.ptr, text);
            Ok(units)
        }
    }

    /// The language's `ToString`, as a script value.
    pub fn stringified(&self, value: &Value) -> Result {
        // SAFETY: the value is live.
        self.own(unsafe { qjs::JS_ToString(self.ptr, self.raw(value)) })
    }

    pub fn parse_json(&self, text: &str) -> Result {
        let source = terminated(text);
        // SAFETY: the source is followed by a NUL, as the engine requires.
        self.own(unsafe {
            qjs::JS_ParseJSON(self.ptr, source.as_ptr().cast::<c_char>(), text.len() as _, c"JSON".as_ptr())
        })
    }

    /// `JSON.stringify`; `None` where that gives `undefined`.
    pub fn to_json(&self, value: &Value) -> Result<Option<String>> {
        self.to_json_with(value, &Value::UNDEFINED)
    }

    pub fn to_json_with(&self, value: &Value, replacer: &Value) -> Result<Option<String>> {
        // SAFETY: the value is live.
        let text = self.own(unsafe {
            qjs::JS_JSONStringify(self.ptr, self.raw(value), self.raw(replacer), qjs::JS_UNDEFINED)
        })?;
        text.is_string().then(|| self.to_string(&text)).transpose()
    }
}

/// The text and a NUL. Unlike a C string, it may contain others.
pub(crate) fn terminated(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0]].concat()
}
