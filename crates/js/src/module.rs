//! ES modules. The engine asks for each by name, synchronously, and keeps it for the life of the context.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::rc::Rc;

use rquickjs::qjs;

use crate::error::c_string;
use crate::hooks::enter;
use crate::{Bytecode, Context, Error, Hooks, PromiseState, Result, Value, type_error};

pub enum ModuleSource {
    Text(Rc<str>),
    /// What an earlier module of the same name compiled to.
    Compiled(Bytecode),
    /// A module whose only export is this default, such as a JSON module.
    Synthetic(Value),
}

/// A call of `import()` that waits for the embedder.
pub struct DynamicImport {
    pub referrer: String,
    pub specifier: String,
    token: Value,
    attributes: Value,
}

impl Context {
    /// Loads, links and evaluates a module. Gives a promise of its namespace.
    pub fn import(&self, referrer: &str, specifier: &str) -> Result {
        self.import_with(referrer, specifier, &Value::UNDEFINED)
    }

    fn import_with(&self, referrer: &str, specifier: &str, attributes: &Value) -> Result {
        let (referrer, specifier) = (c_string(referrer), c_string(specifier));
        // SAFETY: the strings and the value are live for the call.
        self.own(unsafe {
            qjs::JS_LoadModule(self.ptr, referrer.as_ptr(), specifier.as_ptr(), self.raw(attributes))
        })
    }

    /// Evaluates a module that has no top-level `await`, and gives its namespace without waiting for a microtask.
    pub fn import_now(&self, referrer: &str, specifier: &str) -> Result {
        // A module of its own reaches the wanted one whether or not that has been loaded before.
        let code =
            self.compile_as(&format!("export * from {specifier:?}"), referrer, qjs::JS_EVAL_TYPE_MODULE)?;
        // SAFETY: compiling a module gives its definition, which the context owns; evaluating takes over `code`.
        unsafe {
            let module = qjs::JS_VALUE_GET_PTR(code.raw).cast();
            let evaluation = self.own(qjs::JS_EvalFunction(self.ptr, self.give(code)))?;
            if let Some(PromiseState::Rejected(error)) = self.promise_state(&evaluation) {
                return Err(Error::Thrown(error));
            }
            self.own(qjs::JS_GetModuleNamespace(self.ptr, module))
        }
    }

    /// Loads the module of a pending `import()`, and settles its promise.
    pub fn finish_import(&self, import: DynamicImport) {
        let (promise, exception) =
            match self.import_with(&import.referrer, &import.specifier, &import.attributes) {
                Ok(promise) => (self.give(promise), qjs::JS_UNDEFINED),
                Err(error) => (qjs::JS_EXCEPTION, self.give(self.error_value(error))),
            };
        // SAFETY: the engine takes over the three references.
        let status =
            unsafe { qjs::JS_FinishDynamicImport(self.ptr, self.give(import.token), promise, exception) };
        // Fails only on a full heap, which stops scripts.
        self.status(status).ok();
    }

    fn define_module(
        &self,
        hooks: &dyn Hooks,
        name: &str,
        source: ModuleSource,
    ) -> Result<*mut qjs::JSModuleDef> {
        let code = match &source {
            ModuleSource::Text(text) => self.compile_as(text, name, qjs::JS_EVAL_TYPE_MODULE)?,
            ModuleSource::Compiled(code) if code.is_module => self.own(self.restore_raw(code))?,
            ModuleSource::Compiled(_) => return Err(type_error(format!("{name} is not a module"))),
            ModuleSource::Synthetic(value) => return self.define_synthetic_module(name, value.clone()),
        };
        // SAFETY: `code` is a live module, whose definition the context owns.
        unsafe {
            if let ModuleSource::Text(text) = &source {
                hooks.module_compiled(name, text, &|| self.save_raw(code.raw, true));
            }
            let module = qjs::JS_VALUE_GET_PTR(code.raw).cast();
            hooks.fill_import_meta(name, &self.own(qjs::JS_GetImportMeta(self.ptr, module))?)?;
            Ok(module)
        }
    }

    fn define_synthetic_module(&self, name: &str, default: Value) -> Result<*mut qjs::JSModuleDef> {
        // SAFETY: the module is checked before use, and takes over the value.
        unsafe {
            let module = qjs::JS_NewCModule(self.ptr, c_string(name).as_ptr(), Some(export_default));
            self.status(if module.is_null() {
                -1
            } else {
                qjs::JS_AddModuleExport(self.ptr, module, c"default".as_ptr())
            })?;
            qjs::JS_SetModulePrivateValue(self.ptr, module, self.give(default));
            Ok(module)
        }
    }
}

unsafe extern "C" fn export_default(ptr: *mut qjs::JSContext, module: *mut qjs::JSModuleDef) -> c_int {
    // SAFETY: the engine passes a live module; the export takes over the new reference.
    unsafe {
        qjs::JS_SetModuleExport(ptr, module, c"default".as_ptr(), qjs::JS_GetModulePrivateValue(ptr, module))
    }
}

/// `text` is a C string.
unsafe fn owned(text: *const c_char) -> String {
    // SAFETY: by the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

pub(crate) unsafe extern "C" fn resolve(
    ptr: *mut qjs::JSContext,
    referrer: *const c_char,
    specifier: *const c_char,
    _: *mut c_void,
) -> *mut c_char {
    // SAFETY: the engine passes a live context and C strings, and frees the result.
    unsafe {
        enter(ptr, |context, hooks| {
            // The parser's look-ahead can take a regular expression for a division, and leaves its error pending.
            // The engine would fail this import with it.
            context.take_exception();
            hooks.resolve_module(&owned(referrer), &owned(specifier))
        })
        .map_or(null_mut(), |name| qjs::js_strdup(ptr, c_string(&name).as_ptr()))
    }
}

pub(crate) unsafe extern "C" fn load(
    ptr: *mut qjs::JSContext,
    name: *const c_char,
    _: *mut c_void,
    attributes: qjs::JSValue,
) -> *mut qjs::JSModuleDef {
    // SAFETY: the engine passes a live context, a C string and a live value.
    unsafe {
        enter(ptr, |context, hooks| {
            let (name, attributes) = (owned(name), Value::share(&context.heap, attributes));
            let kind =
                if attributes.is_object() { context.get(&attributes, "type")? } else { Value::UNDEFINED };
            let kind = kind.is_string().then(|| context.to_string(&kind)).transpose()?;
            context.define_module(hooks, &name, hooks.load_module(&name, kind.as_deref())?)
        })
        .unwrap_or(null_mut())
    }
}

pub(crate) unsafe extern "C" fn import(
    ptr: *mut qjs::JSContext,
    referrer: *const c_char,
    specifier: *const c_char,
    token: qjs::JSValue,
    attributes: qjs::JSValue,
    _: *mut c_void,
) {
    // SAFETY: the engine passes a live context, C strings and attributes, and hands over the token.
    unsafe {
        enter(ptr, |context, hooks| {
            hooks.import_dynamically(DynamicImport {
                referrer: owned(referrer),
                specifier: owned(specifier),
                token: Value::adopt(&context.heap, token),
                attributes: Value::share(&context.heap, attributes),
            });
            Ok(())
        });
    }
}
