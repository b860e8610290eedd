//! WebAssembly, interpreted by wasmi. <https://webassembly.github.io/spec/js-api/>
//!
//! `api.js` has the classes and converts their arguments. A page has one store, which frees nothing before the
//! page goes, so the script objects that stand for its contents are kept as long.

mod call;
mod instance;
mod module;
mod objects;
mod values;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use js::{WasmQuota, WasmStore};
use rustc_hash::FxHashMap;
use wasmi::errors::{ErrorKind, InstantiationError};
use wasmi::{Config, CustomFuelCosts, Engine, Extern, ExternRef, StoreContextMut, TrapCode};

use crate::bindings::*;

/// About what V8's stack holds.
const MAX_CALL_DEPTH: usize = 20_000;
const MAX_STACK_BYTES: usize = 8 << 20;

pub static MODULE: Module = Module::new().libraries(&[&API]);

static API: Library = library!("wasm/api.js").globals(&["WebAssembly"]).natives(&[
    method("validateBytes", 1, module::validate),
    method("compileBytes", 1, module::compile),
    method("listImports", 1, module::list_imports),
    method("listExports", 1, module::list_exports),
    method("findSections", 2, module::find_sections),
    method("link", 2, instance::link),
    method("kindOf", 1, objects::kind_of),
    method("createMemory", 3, objects::create_memory),
    method("growMemory", 2, objects::grow_memory),
    method("memoryBuffer", 1, objects::memory_buffer),
    method("createTable", 4, objects::create_table),
    method("tableLength", 1, objects::table_length),
    method("growTable", 2, objects::grow_table),
    method("getElement", 2, objects::get_element),
    method("setElement", 2, objects::set_element),
    method("createGlobal", 4, objects::create_global),
    method("getGlobal", 1, objects::get_global),
    method("setGlobal", 2, objects::set_global),
]);

struct Machine {
    engine: Engine,
    store: WasmStore,
    /// The script object of each function, memory, table and global that has one, by [`key`].
    objects: RefCell<HashMap<String, Value>>,
    /// The other way, by the object's identity.
    items: RefCell<FxHashMap<usize, Extern>>,
    /// The latest buffer of each memory object, by the object's identity.
    buffers: RefCell<FxHashMap<usize, Value>>,
    /// The script values that WebAssembly holds: imported functions, and external references.
    held: RefCell<Vec<Value>>,
    /// The reference that was made for an object or a string, by its identity.
    references: RefCell<FxHashMap<usize, ExternRef>>,
}

/// wasmi's handles can be told apart only by how they print.
fn key(item: Extern) -> String {
    format!("{item:?}")
}

/// A realm, with its page's store.
struct Wasm<'a> {
    cx: &'a Realm,
    machine: Rc<Machine>,
}

impl<'a> Wasm<'a> {
    fn of(cx: &'a Realm) -> Self {
        let start = || {
            let mut config = Config::default();
            config.consume_fuel(true).ignore_custom_sections(true);
            // wasmi translates a function when it is first called, and cannot always pause there.
            config.fuel_cost(CustomFuelCosts {
                bytes_copied_per_fuel: 64,
                fuel_per_bytes_translated: 0,
                fuel_per_bytes_validated: 0,
            });
            config.set_max_recursion_depth(MAX_CALL_DEPTH).set_max_stack_height(MAX_STACK_BYTES);
            let engine = Engine::new(&config);
            Rc::new(Machine {
                store: WasmStore::new(cx, &engine),
                engine,
                objects: RefCell::default(),
                items: RefCell::default(),
                buffers: RefCell::default(),
                held: RefCell::default(),
                references: RefCell::default(),
            })
        };
        Self { cx, machine: cx.page.state::<OnceCell<Rc<Machine>>>().get_or_init(start).clone() }
    }

    fn with<R>(&self, work: impl FnOnce(StoreContextMut<WasmQuota>) -> R + Send) -> R {
        let result = self.machine.store.with(work);
        if self.machine.store.take_refusal() {
            self.cx.limit_hit(self.cx.page.limit_of(js::Stop::HeapFull));
        }
        result
    }

    /// What `object` stands for.
    fn item(&self, object: &Value) -> Option<Extern> {
        self.machine.items.borrow().get(&object.identity()?).copied()
    }

    fn adopt(&self, object: &Value, item: Extern) {
        self.machine.items.borrow_mut().extend(object.identity().map(|identity| (identity, item)));
        self.machine.objects.borrow_mut().insert(key(item), object.clone());
    }

    /// The one script object for `item`. `name` is for a function that has none yet.
    fn object(&self, item: Extern, name: &str) -> Result {
        if let Some(known) = self.machine.objects.borrow().get(&key(item)) {
            return Ok(known.clone());
        }
        let instance_of = |class| {
            let prototype = self.cx.get(&self.cx.library_export(&API, class)?, "prototype")?;
            Ok(self.cx.object_with_prototype(&prototype))
        };
        let object = match item {
            Extern::Func(function) => self.export_function(function, name),
            Extern::Memory(_) => instance_of("Memory"),
            Extern::Table(_) => instance_of("Table"),
            Extern::Global(_) => instance_of("Global"),
        }?;
        self.adopt(&object, item);
        Ok(object)
    }

    /// Keeps a script value for WebAssembly, and returns its place in `held`.
    fn hold(&self, value: &Value) -> usize {
        let mut held = self.machine.held.borrow_mut();
        held.push(value.clone());
        held.len() - 1
    }

    fn held(&self, place: usize) -> Value {
        self.machine.held.borrow()[place].clone()
    }

    /// A `CompileError`, `LinkError` or `RuntimeError`.
    fn failure(&self, class: &str, message: impl ToString) -> Error {
        let class = self.cx.library_export(&API, class);
        class
            .and_then(|class| self.cx.new_object(&class, &[self.cx.string(&message.to_string())]))
            .map_or_else(|error| error, Error::Thrown)
    }

    /// The exception for what went wrong in instantiating or running a module.
    fn exception(&self, error: wasmi::Error) -> Error {
        use InstantiationError::{
            ElementSegmentDoesNotFit, FailedToInstantiateMemory, FailedToInstantiateTable,
        };
        match error.kind() {
            ErrorKind::TrapCode(TrapCode::StackOverflow) => range_error("Maximum call stack size exceeded"),
            ErrorKind::Instantiation(FailedToInstantiateMemory(_) | FailedToInstantiateTable(_)) => {
                range_error(format!("Out of memory: {error}"))
            }
            ErrorKind::Instantiation(ElementSegmentDoesNotFit { .. }) => self.failure("RuntimeError", error),
            ErrorKind::Instantiation(_) => self.failure("LinkError", error),
            _ => self.failure("RuntimeError", error),
        }
    }
}
