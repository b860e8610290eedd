//! How the engine calls its embedder.

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Weak;
use std::slice;

use rquickjs::qjs;

use crate::error::c_string;
use crate::runtime::Heap;
use crate::{Context, DynamicImport, Flags, Key, ModuleSource, Result, Value, type_error};

/// How many ids [`Context::native_function`] can tell apart.
pub const MAX_FUNCTIONS: usize = i16::MAX as usize;

/// A realm's embedder.
pub trait Hooks {
    /// Runs the native function `id`. For a constructor, `this` is `new.target`, or `undefined` without `new`.
    fn call_native(&self, id: usize, this: Value, args: Args) -> Result;
    /// Calls a host object of kind `Callable`.
    fn call_host(&self, object: Value, this: Value, args: Args) -> Result;

    /// An exotic host object's own property. `key` is an `Index` or a `Value`.
    fn own_property(&self, object: Value, key: Key) -> Result<Option<(Value, Flags)>>;
    fn own_keys(&self, object: Value) -> Result<Vec<Value>>;
    /// Whether the definition succeeded, or `None` to define an ordinary property. An accessor has no `value`.
    fn define_property(&self, object: Value, key: Key, value: Option<Value>) -> Result<Option<bool>>;
    fn delete_property(&self, object: Value, key: Key) -> Result<bool>;

    /// The name of the module that `specifier` means to the script or module called `referrer`.
    fn resolve_module(&self, referrer: &str, specifier: &str) -> Result<String>;
    /// `kind` is the import's `type` attribute.
    fn load_module(&self, name: &str, kind: Option<&str>) -> Result<ModuleSource>;
    /// A module was parsed from text: its compiled form may be cached.
    fn module_compiled(&self, name: &str, source: &str, compiled: &dyn Fn() -> Option<crate::Bytecode>);
    fn fill_import_meta(&self, name: &str, meta: &Value) -> Result<()>;
    /// `import()` was called. The embedder finishes it when the module's sources are at hand.
    fn import_dynamically(&self, import: DynamicImport);

    /// A promise was rejected with no handler, or has now been given one.
    fn track_rejection(&self, promise: Value, reason: Value, handled: bool);
    /// One of these hooks panicked. The script gets an exception.
    fn panicked(&self, message: &str);
}

/// What a context's opaque pointer leads to.
pub(crate) struct Binding {
    pub hooks: Weak<dyn Hooks>,
    pub heap: Weak<Heap>,
}

/// The arguments of a native call.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    context: &'a Context,
    raw: &'a [qjs::JSValue],
}

impl<'a> Args<'a> {
    pub fn none(context: &'a Context) -> Self {
        Self { context, raw: &[] }
    }

    /// `argv` holds `argc` values of the context's heap, live for `'a`.
    pub(crate) unsafe fn new(context: &'a Context, argc: c_int, argv: *mut qjs::JSValue) -> Self {
        if argc <= 0 {
            return Self::none(context);
        }
        // SAFETY: by the caller's promise.
        Self { context, raw: unsafe { slice::from_raw_parts(argv, argc as usize) } }
    }

    pub fn len(&self) -> usize {
        self.raw.len()
    }

    pub fn is_empty(&self) -> bool {
        self.raw.is_empty()
    }

    /// `undefined` past the end.
    pub fn get(&self, index: usize) -> Value {
        // SAFETY: the caller of the native function keeps its arguments live.
        self.raw.get(index).map_or(Value::UNDEFINED, |&raw| unsafe { Value::share(&self.context.heap, raw) })
    }
}

/// Runs a callback from the engine. `None` means that an exception is now pending. No panic unwinds into C.
///
/// `ptr` is a live context.
pub(crate) unsafe fn enter<T>(
    ptr: *mut qjs::JSContext,
    callback: impl FnOnce(&Context, &dyn Hooks) -> Result<T>,
) -> Option<T> {
    // SAFETY: a context's opaque pointer is null or a binding that its heap owns.
    let binding = unsafe { qjs::JS_GetContextOpaque(ptr).cast::<Binding>().as_ref() };
    let Some((hooks, heap)) = binding.and_then(|binding| binding.hooks.upgrade().zip(binding.heap.upgrade()))
    else {
        // SAFETY: the format takes no arguments.
        unsafe { qjs::JS_ThrowTypeError(ptr, c"the realm is gone".as_ptr()) };
        return None;
    };
    heap.count_native_call();
    let context = Context { ptr, heap };
    let run = || {
        context.heap.hosts.drop_dead();
        callback(&context, &*hooks).map_err(|error| context.throw(error)).ok()
    };
    let result = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref::<&str>().copied());
        let message = format!("internal error: {}", text.unwrap_or("panic"));
        // If even the report panics, the script's exception still tells of it.
        drop(catch_unwind(AssertUnwindSafe(|| hooks.panicked(&message))));
        context.throw(type_error(message));
        None
    });
    // A hook may have let go of the embedder, whose `Drop` then runs here, with nobody left to tell.
    drop(catch_unwind(AssertUnwindSafe(|| drop(hooks))));
    result
}

impl Context {
    /// Lends `values` as the arguments of a native call.
    pub fn with_args<T>(&self, values: &[Value], call: impl FnOnce(Args) -> T) -> T {
        let raw: Vec<_> = values.iter().map(|value| self.raw(value)).collect();
        call(Args { context: self, raw: &raw })
    }

    /// A function of this realm that calls [`Hooks::call_native`] with `id`.
    pub fn native_function(&self, id: usize, name: &str, length: u8, constructor: bool) -> Value {
        assert!(id < MAX_FUNCTIONS);
        let kind = if constructor {
            qjs::JSCFunctionEnum_JS_CFUNC_constructor_or_func_magic
        } else {
            qjs::JSCFunctionEnum_JS_CFUNC_generic_magic
        };
        let (name, function) = (c_string(name), qjs::JSCFunctionType { generic_magic: Some(call_native) });
        // SAFETY: `kind` tells the engine which member of the union to call.
        self.own_or_undefined(unsafe {
            qjs::JS_NewCFunction2(self.ptr, function.generic, name.as_ptr(), length.into(), kind, id as _)
        })
    }
}

unsafe extern "C" fn call_native(
    ptr: *mut qjs::JSContext,
    this: qjs::JSValue,
    argc: c_int,
    argv: *mut qjs::JSValue,
    id: c_int,
) -> qjs::JSValue {
    // SAFETY: the engine passes a live context, receiver and arguments.
    unsafe {
        enter(ptr, |context, hooks| {
            let result = hooks.call_native(
                id as usize,
                Value::share(&context.heap, this),
                Args::new(context, argc, argv),
            )?;
            Ok(context.give(result))
        })
        .unwrap_or(qjs::JS_EXCEPTION)
    }
}
