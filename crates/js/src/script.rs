//! Compiling and running classic scripts.

use std::borrow::Cow;
use std::slice;
use std::sync::Arc;

use rquickjs::qjs;

use crate::context::terminated;
use crate::error::c_string;
use crate::{Context, Result, Value};

/// A compiled classic script.
pub struct Script(Value);

/// Compiled code that any runtime can load. The engine trusts it, so it can be made only by compiling.
#[derive(Clone)]
pub struct Bytecode {
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) is_module: bool,
}

impl Bytecode {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }
}

impl Context {
    /// `name` appears in stack traces, and is the referrer of `import()`.
    pub fn compile(&self, source: &str, name: &str) -> Result<Script> {
        self.compile_as(source, name, qjs::JS_EVAL_TYPE_GLOBAL).map(Script)
    }

    pub fn run(&self, script: Script) -> Result {
        // SAFETY: the value is compiled code, which the engine takes over.
        self.own(unsafe { qjs::JS_EvalFunction(self.ptr, self.give(script.0)) })
    }

    pub fn eval(&self, source: &str, name: &str) -> Result {
        self.run(self.compile(source, name)?)
    }

    /// Runs a script in which `await` is allowed at the top level. Gives a promise of `{ value }`.
    pub fn eval_async(&self, source: &str, name: &str) -> Result {
        self.run(Script(self.compile_as(source, name, qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_ASYNC)?))
    }

    pub fn save(&self, script: &Script) -> Option<Bytecode> {
        // SAFETY: the value is live compiled code.
        unsafe { self.save_raw(self.raw(&script.0), false) }
    }

    /// `None` if the code is a module's, or does not fit in the heap.
    pub fn restore(&self, code: &Bytecode) -> Option<Script> {
        (!code.is_module).then(|| self.own(self.restore_raw(code)).ok().map(Script))?
    }

    /// `flags` are the engine's.
    pub(crate) fn compile_as(&self, source: &str, name: &str, flags: u32) -> Result {
        let (mut source, compile) =
            (Cow::Borrowed(source), |text: &str| self.compile_once(text, name, flags));
        loop {
            let compiled = compile(&source);
            match self.is_too_wide(&compiled).then(|| self.without_wide_literal(&source, compile)).flatten() {
                Some(rewritten) => source = rewritten.into(),
                None => return compiled,
            }
        }
    }

    fn compile_once(&self, source: &str, name: &str, flags: u32) -> Result {
        let (text, name, flags) =
            (terminated(source), c_string(name), flags | qjs::JS_EVAL_FLAG_COMPILE_ONLY);
        // SAFETY: the source is followed by a NUL, as the engine requires.
        self.own(unsafe {
            qjs::JS_Eval(self.ptr, text.as_ptr().cast(), source.len() as _, name.as_ptr(), flags as _)
        })
    }

    /// `code` is a live compiled script or module.
    pub(crate) unsafe fn save_raw(&self, code: qjs::JSValue, is_module: bool) -> Option<Bytecode> {
        let mut size = 0;
        // SAFETY: the engine returns null or `size` bytes, which are copied before they are freed.
        unsafe {
            let start = qjs::JS_WriteObject(self.ptr, &mut size, code, qjs::JS_WRITE_OBJ_BYTECODE as _);
            self.status(if start.is_null() { -1 } else { 0 }).ok()?;
            let bytes = slice::from_raw_parts(start, size as usize).into();
            qjs::js_free(self.ptr, start.cast());
            Some(Bytecode { bytes, is_module })
        }
    }

    pub(crate) fn restore_raw(&self, code: &Bytecode) -> qjs::JSValue {
        // SAFETY: this same engine wrote the bytes.
        unsafe {
            qjs::JS_ReadObject(
                self.ptr,
                code.bytes.as_ptr(),
                code.bytes.len() as _,
                qjs::JS_READ_OBJ_BYTECODE as _,
            )
        }
    }
}
