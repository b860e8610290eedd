//! Bytes as a program of calls on the engine's interface. The fuzz target `bindings` runs it too.
//!
//! Each hook takes the program's next step, so any call may happen within any other.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use unbrowser_js::{
    Args, Bytecode, Context, DynamicImport, Flags, Hooks, HostKind, Kept, Key, ModuleSource, Result, Runtime,
    Value, dom_error,
};

const HEAP_BYTES: usize = 4 << 20;
const REGISTERS: usize = 8;
const MAX_DEPTH: usize = 20;
/// What scripts do with the values that they are handed.
const SCRIPTS: &[&str] = &[
    "a[b]",
    "a[b] = a",
    "delete a[b]",
    "({ ...a })",
    "[a, b]",
    "new Proxy(a, b)",
    "({ toString: a, valueOf: b, then: a })",
    "Object.defineProperty(a, 0, { get: b })",
    "Object.freeze(a)",
    "{ for (const key in a) b[key] = key }",
    "new ArrayBuffer(16, { maxByteLength: 64 })",
    "new Uint16Array(a)",
    "new DataView(a, 4)",
    "a.resize(2)",
    "a.transfer()",
    "new WeakRef(a)",
    "new WeakMap([[a, b]])",
    "{ const registry = new FinalizationRegistry(a); registry.register(b, 1); return registry }",
    "(async () => await a)()",
    "import('m')",
    "Symbol()",
    "2n ** 70n",
    "'\\ud800'.repeat(300) + a",
];

struct Machine {
    runtime: Runtime,
    cx: Context,
    program: RefCell<std::vec::IntoIter<u8>>,
    registers: RefCell<[Value; REGISTERS]>,
    kept: RefCell<Vec<(Value, Kept)>>,
    imports: RefCell<Vec<DynamicImport>>,
    depth: Cell<usize>,
    /// Shared with the data of each host object.
    token: Rc<()>,
    has_panicked: Cell<bool>,
}

/// Data that calls the engine as it is dropped.
struct Data {
    cx: Context,
    _token: Rc<()>,
}

impl Drop for Data {
    fn drop(&mut self) {
        self.cx.array(vec![self.cx.object()]);
    }
}

/// Panics if the interface did, or if a host object's data outlives the runtime. Needs a script thread's stack.
pub fn run(program: &[u8]) {
    let (runtime, token) = (Runtime::new(HEAP_BYTES, Default::default()), Rc::new(()));
    let cx = Context::new(&runtime).unwrap();
    runtime.resume(Instant::now() + Duration::from_secs(2));
    let machine = Rc::new_cyclic(|this: &Weak<Machine>| {
        cx.set_hooks(this.clone());
        Machine {
            runtime,
            cx,
            program: RefCell::new(Vec::from(program).into_iter()),
            registers: Default::default(),
            kept: Default::default(),
            imports: Default::default(),
            depth: Default::default(),
            token: token.clone(),
            has_panicked: Default::default(),
        }
    });
    while machine.program.borrow().len() > 0 {
        let value = machine.step().unwrap_or_else(|error| machine.cx.error_value(error));
        machine.store(value);
    }
    assert!(!machine.has_panicked.get());
    drop(machine);
    assert_eq!(Rc::strong_count(&token), 1);
}

impl Machine {
    fn pick(&self, count: usize) -> usize {
        usize::from(self.program.borrow_mut().next().unwrap_or(0)) % count
    }

    fn load(&self) -> Value {
        self.registers.borrow()[self.pick(REGISTERS)].clone()
    }

    fn store(&self, value: Value) {
        if !value.is_undefined() && !value.is_error() {
            let _old = std::mem::replace(&mut self.registers.borrow_mut()[self.pick(REGISTERS)], value);
        }
    }

    fn step(&self) -> Result {
        if self.depth.get() == MAX_DEPTH || self.program.borrow().len() == 0 {
            return Err(dom_error("AbortError", "%s%n"));
        }
        self.depth.update(|depth| depth + 1);
        let (a, b) = (self.load(), self.load());
        let result = match self.pick(4) {
            0 => self.make(a),
            1 => self.run_script(a, b),
            2 => self.inspect(a, b),
            _ => self.change(a, b).map(|()| Value::UNDEFINED),
        };
        self.depth.update(|depth| depth - 1);
        result
    }

    fn make(&self, a: Value) -> Result {
        let cx = &self.cx;
        let host =
            |kind| cx.host_object(kind, &a, Rc::new(Data { cx: cx.clone(), _token: self.token.clone() }));
        Ok(match self.pick(9) {
            0 => host(HostKind::Plain),
            1 => host(HostKind::Exotic),
            2 => host(HostKind::Callable),
            3 => cx.native_function(0, "native", 0, self.pick(2) == 0),
            4 => cx.object_with_prototype(&a),
            5 => cx.settled_promise(Ok(a)),
            6 => cx.uint8_array(b"bytes")?,
            7 => cx.import("main", ["m", "n", "o"][self.pick(3)])?,
            _ => (self.pick(4) as i32).into(),
        })
    }

    fn run_script(&self, a: Value, b: Value) -> Result {
        let function = self.cx.eval(&format!("(a, b) => {}", SCRIPTS[self.pick(SCRIPTS.len())]), "script")?;
        self.cx.call(&function, &Value::UNDEFINED, &[a, b])
    }

    fn inspect(&self, a: Value, b: Value) -> Result {
        let cx = &self.cx;
        Ok(match self.pick(13) {
            0 => cx.get(&a, &b)?,
            1 => cx.has(&a, &b)?.into(),
            2 => cx.array(cx.keys(&a)?),
            3 => cx.call(&a, &b, std::slice::from_ref(&a))?,
            4 => cx.new_object_as(&a, &b, &[])?,
            5 => cx.string_from_utf16(&cx.to_utf16(&a)?),
            6 => cx.parse_json(&cx.to_json(&a)?.unwrap_or_default())?,
            7 => cx.array_buffer(&cx.to_bytes(&a)?)?,
            8 => cx.to_number(&a)?.into(),
            9 => cx.then(&a, &b, &b)?,
            10 => cx.instance_of(&a, &b)?.into(),
            11 => cx.prototype_of(&a)?,
            _ => a.take_slot("slot").unwrap_or_default(),
        })
    }

    fn change(&self, a: Value, b: Value) -> Result<()> {
        let cx = &self.cx;
        match self.pick(13) {
            0 => cx.set(&a, &b, self.load())?,
            1 => cx.define(&a, &b, self.load(), Flags::CONSTANT)?,
            2 => cx.define_accessor(&a, "field", b.clone(), b, Flags::PLAIN)?,
            3 => cx.set_prototype(&a, &b)?,
            4 => cx.write_bytes(&a, &[1; 40])?,
            5 => a.set_slot("slot", b),
            6 => {
                let key = a.keep(b);
                self.kept.borrow_mut().push((a, key));
            }
            7 => {
                let last = self.kept.borrow_mut().pop();
                self.store(last.map(|(host, key)| host.release(key)).unwrap_or_default());
            }
            8 => cx.enqueue(&a),
            9 => drop(self.runtime.run_microtask()),
            10 => self.imports.take().into_iter().for_each(|import| cx.finish_import(import)),
            11 => self.store(self.runtime.host_objects().pop().unwrap_or_default()),
            _ => self.runtime.collect_garbage(),
        }
        Ok(())
    }
}

impl Hooks for Machine {
    fn call_native(&self, _: usize, this: Value, args: Args) -> Result {
        self.call_host(Value::UNDEFINED, this, args)
    }

    fn call_host(&self, _: Value, this: Value, args: Args) -> Result {
        self.store(this);
        let result = self.step();
        self.store(args.get(0));
        result
    }

    fn own_property(&self, _: Value, _: Key) -> Result<Option<(Value, Flags)>> {
        self.step().map(|value| (!value.is_undefined()).then_some((value, Flags::PLAIN)))
    }

    fn own_keys(&self, _: Value) -> Result<Vec<Value>> {
        Ok(vec![self.step()?, self.load()])
    }

    fn define_property(&self, _: Value, _: Key, _: Option<Value>) -> Result<Option<bool>> {
        self.step().map(|_| [None, Some(false), Some(true)][self.pick(3)])
    }

    fn delete_property(&self, _: Value, _: Key) -> Result<bool> {
        self.step().map(|value| value.is_object())
    }

    fn resolve_module(&self, _: &str, specifier: &str) -> Result<String> {
        Ok(specifier.to_owned())
    }

    fn load_module(&self, _: &str, _: Option<&str>) -> Result<ModuleSource> {
        let texts =
            ["import n from 'n'; export default [n]", "import 'm'; export default await 1", "throw 1", "{"];
        Ok(match texts.get(self.pick(texts.len() + 1)) {
            Some(&text) => ModuleSource::Text(text.into()),
            None => ModuleSource::Synthetic(self.load()),
        })
    }

    fn module_compiled(&self, _: &str, _: &str, compiled: &dyn Fn() -> Option<Bytecode>) {
        compiled();
    }

    fn fill_import_meta(&self, _: &str, meta: &Value) -> Result<()> {
        self.cx.set(meta, "value", self.load())
    }

    fn import_dynamically(&self, import: DynamicImport) {
        self.imports.borrow_mut().push(import);
    }

    fn track_rejection(&self, promise: Value, _: Value, _: bool) {
        self.store(promise);
    }

    fn panicked(&self, _: &str) {
        self.has_panicked.set(true);
    }
}
