//! The smallest embedder: a realm whose global `native` runs a closure.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use unbrowser_js::{
    Args, Bytecode, Context, DynamicImport, Flags, Hooks, Key, ModuleSource, Result, Runtime,
    THREAD_STACK_BYTES, Value, type_error,
};

pub const HEAP_BYTES: usize = 16 << 20;

type Native = Box<dyn Fn(&Context) -> Result>;

pub struct Embedder {
    pub runtime: Runtime,
    pub cx: Context,
    pub panics: RefCell<Vec<String>>,
    native: Native,
}

impl Embedder {
    pub fn new(native: impl Fn(&Context) -> Result + 'static) -> Rc<Self> {
        let runtime = Runtime::new(HEAP_BYTES, Default::default());
        let cx = Context::new(&runtime).unwrap();
        cx.set(&cx.global(), "native", cx.native_function(0, "native", 0, false)).unwrap();
        Rc::new_cyclic(|this: &Weak<Self>| {
            cx.set_hooks(this.clone());
            Self { runtime, cx, panics: RefCell::default(), native: Box::new(native) }
        })
    }

    pub fn plain() -> Rc<Self> {
        Self::new(|_| Ok(Value::UNDEFINED))
    }

    /// The script's value or exception, as text.
    pub fn text(&self, source: &str) -> String {
        let value = self.cx.eval(source, "test").unwrap_or_else(|error| self.cx.error_value(error));
        self.cx.to_string(&value).unwrap_or_default()
    }
}

pub fn far_off() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

pub fn on_script_thread(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(THREAD_STACK_BYTES).spawn(test).unwrap();
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

impl Hooks for Embedder {
    fn call_native(&self, _: usize, _: Value, _: Args) -> Result {
        (self.native)(&self.cx)
    }

    fn call_host(&self, _: Value, _: Value, _: Args) -> Result {
        (self.native)(&self.cx)
    }

    fn own_property(&self, _: Value, _: Key) -> Result<Option<(Value, Flags)>> {
        (self.native)(&self.cx).map(|value| (!value.is_undefined()).then_some((value, Flags::PLAIN)))
    }

    fn own_keys(&self, _: Value) -> Result<Vec<Value>> {
        (self.native)(&self.cx).map(|value| vec![value])
    }

    fn define_property(&self, _: Value, _: Key, _: Option<Value>) -> Result<Option<bool>> {
        (self.native)(&self.cx).map(|_| None)
    }

    fn delete_property(&self, _: Value, _: Key) -> Result<bool> {
        (self.native)(&self.cx).map(|_| true)
    }

    fn resolve_module(&self, _: &str, specifier: &str) -> Result<String> {
        Ok(specifier.to_owned())
    }

    fn load_module(&self, name: &str, _: Option<&str>) -> Result<ModuleSource> {
        Err(type_error(format!("no module {name}")))
    }

    fn module_compiled(&self, _: &str, _: &str, _: &dyn Fn() -> Option<Bytecode>) {}

    fn fill_import_meta(&self, _: &str, _: &Value) -> Result<()> {
        Ok(())
    }

    fn import_dynamically(&self, _: DynamicImport) {}

    fn track_rejection(&self, _: Value, _: Value, _: bool) {}

    fn panicked(&self, message: &str) {
        self.panics.borrow_mut().push(message.to_owned());
    }
}
