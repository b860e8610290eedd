//! Exceptions on their way through native code.

use std::ffi::CString;

use rquickjs::qjs;

use crate::{Context, Flags, Value};

pub type Result<T = Value, E = Error> = std::result::Result<T, E>;

/// An exception. Those that native code raises become objects only when they reach a script.
#[derive(Clone, Debug)]
pub enum Error {
    Thrown(Value),
    Type(String),
    Range(String),
    Syntax(String),
    /// A `DOMException`, by name.
    Dom(&'static str, String),
}

pub fn type_error(message: impl Into<String>) -> Error {
    Error::Type(message.into())
}

pub fn range_error(message: impl Into<String>) -> Error {
    Error::Range(message.into())
}

/// A `DOMException` with a `name` such as `"NotFoundError"`.
pub fn dom_error(name: &'static str, message: impl Into<String>) -> Error {
    Error::Dom(name, message.into())
}

/// The text up to its first NUL.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

impl Context {
    /// The value that a script would catch.
    pub fn error_value(&self, error: Error) -> Value {
        let (make, message): (unsafe extern "C" fn(_, _, ...) -> _, _) = match error {
            Error::Thrown(value) => return value,
            Error::Type(message) => (qjs::JS_NewTypeError, message),
            Error::Range(message) => (qjs::JS_NewRangeError, message),
            Error::Syntax(message) => (qjs::JS_NewSyntaxError, message),
            Error::Dom(name, message) => {
                let (name, message) = (c_string(name), c_string(&message));
                // SAFETY: the format takes one C string.
                unsafe {
                    qjs::JS_ThrowDOMException(self.ptr, name.as_ptr(), c"%s".as_ptr(), message.as_ptr())
                };
                return self.take_exception();
            }
        };
        let text = c_string(&message);
        // SAFETY: the format takes one C string, and the result is a new reference.
        let value = self.own_or_undefined(unsafe { make(self.ptr, c"%s".as_ptr(), text.as_ptr()) });
        // The engine cuts a formatted message short. Failing here only leaves it so.
        self.define(&value, "message", self.string(&message), Flags::HIDDEN).ok();
        value
    }

    pub(crate) fn take_exception(&self) -> Value {
        // SAFETY: the result is a new reference.
        let raw = unsafe { qjs::JS_GetException(self.ptr) };
        // SAFETY: as above. The engine's marker for "no exception" must not reach a script.
        unsafe { if qjs::JS_IsUninitialized(raw) { Value::UNDEFINED } else { Value::adopt(&self.heap, raw) } }
    }

    /// Makes `error` the engine's pending exception.
    pub(crate) fn throw(&self, error: Error) {
        let value = self.give(self.error_value(error));
        // SAFETY: the engine takes over the reference.
        unsafe { qjs::JS_Throw(self.ptr, value) };
    }

    /// Reads the engine's convention that a negative status means an exception.
    pub(crate) fn status(&self, status: i32) -> Result<bool> {
        if status < 0 { Err(Error::Thrown(self.take_exception())) } else { Ok(status > 0) }
    }
}
