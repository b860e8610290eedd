//! An owned script value.

use std::fmt;
use std::rc::Rc;

use rquickjs::qjs;

use crate::runtime::Heap;

/// A script value. While Rust holds one, the collector treats it as a root; see [`Value::set_slot`] for
/// references that it can see through. `==` is identity, for objects and for primitives other than strings.
pub struct Value {
    pub(crate) raw: qjs::JSValue,
    /// Present exactly when `raw` is reference-counted.
    pub(crate) heap: Option<Rc<Heap>>,
}

impl Value {
    pub const UNDEFINED: Self = Self { raw: qjs::JS_UNDEFINED, heap: None };
    pub const NULL: Self = Self { raw: qjs::JS_NULL, heap: None };

    /// Takes over one reference to `raw`, which is a value of `heap`.
    pub(crate) unsafe fn adopt(heap: &Rc<Heap>, raw: qjs::JSValue) -> Self {
        // SAFETY: reads only the tag.
        Self { raw, heap: unsafe { qjs::JS_VALUE_HAS_REF_COUNT(raw) }.then(|| heap.clone()) }
    }

    /// Adds a reference to `raw`, which is a live value of `heap`.
    pub(crate) unsafe fn share(heap: &Rc<Heap>, raw: qjs::JSValue) -> Self {
        // SAFETY: by the caller's promise.
        unsafe { Self::adopt(heap, qjs::JS_DupValueRT(heap.raw, raw)) }
    }

    /// Gives this reference to the engine.
    pub(crate) fn into_raw(mut self) -> qjs::JSValue {
        self.heap = None;
        self.raw
    }

    fn tag(&self) -> i32 {
        // SAFETY: reads only the tag.
        unsafe { qjs::JS_VALUE_GET_NORM_TAG(self.raw) }
    }

    pub fn is_undefined(&self) -> bool {
        self.tag() == qjs::JS_TAG_UNDEFINED
    }

    pub fn is_null(&self) -> bool {
        self.tag() == qjs::JS_TAG_NULL
    }

    /// `null` or `undefined`.
    pub fn is_nullish(&self) -> bool {
        self.is_null() || self.is_undefined()
    }

    /// Functions are objects too.
    pub fn is_object(&self) -> bool {
        self.tag() == qjs::JS_TAG_OBJECT
    }

    pub fn is_string(&self) -> bool {
        matches!(self.tag(), qjs::JS_TAG_STRING | qjs::JS_TAG_STRING_ROPE)
    }

    pub fn is_big_int(&self) -> bool {
        matches!(self.tag(), qjs::JS_TAG_BIG_INT | qjs::JS_TAG_SHORT_BIG_INT)
    }

    pub fn is_symbol(&self) -> bool {
        self.tag() == qjs::JS_TAG_SYMBOL
    }

    pub fn is_array(&self) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_IsArray(self.raw) }
    }

    pub fn is_error(&self) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_IsError(self.raw) }
    }

    /// The value, if it is a boolean. Nothing is converted.
    pub fn as_bool(&self) -> Option<bool> {
        // SAFETY: the tag says which field is set.
        (self.tag() == qjs::JS_TAG_BOOL).then(|| unsafe { qjs::JS_VALUE_GET_BOOL(self.raw) })
    }

    /// The value, if it is a number. Nothing is converted.
    pub fn as_number(&self) -> Option<f64> {
        // SAFETY: the tag says which field is set.
        unsafe {
            match self.tag() {
                qjs::JS_TAG_INT => Some(qjs::JS_VALUE_GET_INT(self.raw).into()),
                qjs::JS_TAG_FLOAT64 => Some(qjs::JS_VALUE_GET_FLOAT64(self.raw)),
                _ => None,
            }
        }
    }

    /// A number that identifies an object for as long as it lives.
    pub fn identity(&self) -> Option<usize> {
        // SAFETY: reference-counted values are pointers.
        self.heap.as_ref().map(|_| unsafe { qjs::JS_VALUE_GET_PTR(self.raw) }.addr())
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        match &self.heap {
            // SAFETY: this handle keeps the value live.
            Some(heap) => unsafe { Self::share(heap, self.raw) },
            None => Self { raw: self.raw, heap: None },
        }
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        if let Some(heap) = &self.heap
            && !heap.closed.get()
        {
            // SAFETY: this handle owns one reference.
            unsafe { qjs::JS_FreeValueRT(heap.raw, self.raw) }
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self.as_number(), other.as_number()) {
            (Some(a), Some(b)) => a == b,
            _ => {
                self.tag() == other.tag()
                    && self.identity() == other.identity()
                    && self.as_bool() == other.as_bool()
            }
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Value(tag {})", self.tag())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self { raw: if value { qjs::JS_TRUE } else { qjs::JS_FALSE }, heap: None }
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self { raw: qjs::JS_MKVAL(qjs::JS_TAG_INT, value), heap: None }
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self { raw: qjs::JS_NewFloat64(value), heap: None }
    }
}
