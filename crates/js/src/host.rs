//! Host objects: script objects that carry Rust data, and script values that the collector can see.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::{from_ref, null_mut};
use std::rc::Rc;

use rquickjs::qjs;

use crate::hooks::enter;
use crate::runtime::Heap;
use crate::{Args, Context, Value, exotic};

#[derive(Clone, Copy)]
pub enum HostKind {
    Plain,
    /// Its own properties come from the hooks.
    Exotic,
    /// Exotic, and a function.
    Callable,
}

/// Names a value that [`Value::keep`] stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kept(u32);

#[derive(Default)]
struct Contents {
    data: Option<Rc<dyn Any>>,
    named: Vec<(&'static str, Value)>,
    kept: Vec<Value>,
    vacant: Vec<Kept>,
}

struct Host {
    /// The object that owns this; not a counted reference.
    object: qjs::JSValue,
    position: Cell<usize>,
    /// Never borrowed across a call into the engine, so the collector can always read it.
    contents: RefCell<Contents>,
}

/// The classes of host objects, and every instance.
pub(crate) struct Hosts {
    classes: [qjs::JSClassID; 3],
    live: RefCell<Vec<Rc<Host>>>,
    /// The data of finalized objects. Its `Drop` is the embedder's code, which may panic or call the engine, and
    /// so must not run inside the collector.
    dead: RefCell<Vec<Rc<dyn Any>>>,
    /// The exotic object that last lacked a property. The engine goes on to read its prototype, even if the hook
    /// dropped the last reference to it.
    pub last_asked: Cell<Value>,
}

impl Hosts {
    /// `runtime` is live.
    pub unsafe fn register(runtime: *mut qjs::JSRuntime) -> Self {
        let exotic = from_ref(&exotic::METHODS).cast_mut();
        let classes = [(null_mut(), false), (exotic, false), (exotic, true)].map(|(exotic, callable)| {
            let class = qjs::JSClassDef {
                class_name: c"Object".as_ptr(),
                finalizer: Some(finalize),
                gc_mark: Some(mark),
                call: if callable { Some(call) } else { None },
                exotic,
            };
            let mut id = 0;
            // SAFETY: the engine copies the definition, and only reads the static methods.
            unsafe { qjs::JS_NewClass(runtime, qjs::JS_NewClassID(runtime, &mut id), &class) };
            id
        });
        Self { classes, live: RefCell::default(), dead: RefCell::default(), last_asked: Cell::default() }
    }

    /// `raw` is a value of this heap, which outlives `'a`.
    unsafe fn of<'a>(&self, raw: qjs::JSValue) -> Option<&'a Host> {
        let mut class = 0;
        // SAFETY: the opaque pointer of our classes is null or a listed host.
        unsafe {
            let opaque = qjs::JS_GetAnyOpaque(raw, &mut class);
            if (self.classes[0]..=self.classes[2]).contains(&class) {
                opaque.cast::<Host>().as_ref()
            } else {
                None
            }
        }
    }

    pub fn all(&self, heap: &Rc<Heap>) -> Vec<Value> {
        // SAFETY: an object leaves the list when it is finalized.
        self.live.borrow().iter().map(|host| unsafe { Value::share(heap, host.object) }).collect()
    }

    pub fn drop_dead(&self) {
        drop(self.last_asked.take());
        // Dropping one may finalize others.
        while let Some(data) = self.next_dead() {
            drop(data);
        }
    }

    fn next_dead(&self) -> Option<Rc<dyn Any>> {
        self.dead.borrow_mut().pop()
    }

    pub fn clear(&self) {
        let hosts = self.live.borrow().clone();
        for host in hosts {
            drop(host.contents.take());
        }
        self.drop_dead();
    }
}

impl Context {
    pub fn host_object(&self, kind: HostKind, prototype: &Value, data: Rc<dyn Any>) -> Value {
        let hosts = &self.heap.hosts;
        // SAFETY: the class is registered and the prototype is live.
        let object = self.own_or_undefined(unsafe {
            qjs::JS_NewObjectProtoClass(self.ptr, self.raw(prototype), hosts.classes[kind as usize])
        });
        if object.is_object() {
            let mut live = hosts.live.borrow_mut();
            let contents = RefCell::new(Contents { data: Some(data), ..Contents::default() });
            let host = Rc::new(Host { object: object.raw, position: Cell::new(live.len()), contents });
            // SAFETY: the list keeps the host until the object is finalized.
            unsafe { qjs::JS_SetOpaque(object.raw, Rc::as_ptr(&host).cast_mut().cast()) };
            live.push(host);
        }
        object
    }

    /// Makes an object falsy and of type `undefined`, as `document.all` is.
    pub fn make_undetectable(&self, object: &Value) {
        // SAFETY: the value is live.
        unsafe { qjs::JS_SetIsHTMLDDA(self.ptr, self.raw(object)) }
    }
}

/// On a value that is no host object, these store nothing and find nothing.
impl Value {
    fn contents(&self) -> Option<&RefCell<Contents>> {
        // SAFETY: this handle keeps the object live.
        unsafe { self.heap.as_ref()?.hosts.of(self.raw) }.map(|host| &host.contents)
    }

    fn contents_for(&self, value: &Value) -> Option<&RefCell<Contents>> {
        let same_heap = self.heap.as_ref().zip(value.heap.as_ref()).is_none_or(|(a, b)| Rc::ptr_eq(a, b));
        assert!(same_heap, "a value of another runtime");
        self.contents()
    }

    /// The data that this host object was made with.
    pub fn host_data(&self) -> Option<Rc<dyn Any>> {
        self.contents()?.borrow().data.clone()
    }

    /// What [`Value::set_slot`] stored under `name`.
    pub fn slot(&self, name: &str) -> Option<Value> {
        self.contents()?.borrow().named.iter().find(|slot| slot.0 == name).map(|slot| slot.1.clone())
    }

    /// Stores a value on this host object, hidden from scripts. It lives as long as the object, and a cycle
    /// through it is collected.
    pub fn set_slot(&self, name: &'static str, value: Value) {
        let _old = self.take_slot(name);
        if let Some(contents) = self.contents_for(&value) {
            contents.borrow_mut().named.push((name, value));
        }
    }

    pub fn take_slot(&self, name: &str) -> Option<Value> {
        let named = &mut self.contents()?.borrow_mut().named;
        Some(named.swap_remove(named.iter().position(|slot| slot.0 == name)?).1)
    }

    /// Like [`Value::set_slot`], for any number of values.
    pub fn keep(&self, value: Value) -> Kept {
        let Some(contents) = self.contents_for(&value) else { return Kept(u32::MAX) };
        let contents = &mut *contents.borrow_mut();
        let key = contents.vacant.pop().unwrap_or_else(|| {
            contents.kept.push(Value::UNDEFINED);
            Kept(contents.kept.len() as u32 - 1)
        });
        let _vacant = std::mem::replace(&mut contents.kept[key.0 as usize], value);
        key
    }

    pub fn kept(&self, key: Kept) -> Value {
        self.contents()
            .and_then(|contents| contents.borrow().kept.get(key.0 as usize).cloned())
            .unwrap_or_default()
    }

    /// Gives back a kept value. Its key must not be used again.
    pub fn release(&self, key: Kept) -> Value {
        let Some(contents) = self.contents() else { return Value::UNDEFINED };
        let contents = &mut *contents.borrow_mut();
        let Some(place) = contents.kept.get_mut(key.0 as usize) else { return Value::UNDEFINED };
        contents.vacant.push(key);
        std::mem::take(place)
    }
}

/// `runtime` is live and belongs to a heap.
unsafe fn hosts<'a>(runtime: *mut qjs::JSRuntime) -> &'a Hosts {
    // SAFETY: a runtime's opaque pointer is its heap.
    unsafe { &(*qjs::JS_GetRuntimeOpaque(runtime).cast::<Heap>()).hosts }
}

unsafe extern "C" fn finalize(runtime: *mut qjs::JSRuntime, object: qjs::JSValue) {
    // SAFETY: the engine passes its runtime and an object of our classes.
    let hosts = unsafe { hosts(runtime) };
    // SAFETY: as above.
    let Some(position) = unsafe { hosts.of(object) }.map(|host| host.position.get()) else { return };
    let mut live = hosts.live.borrow_mut();
    let host = live.swap_remove(position);
    if let Some(moved) = live.get(position) {
        moved.position.set(position);
    }
    drop(live);
    hosts.dead.borrow_mut().extend(host.contents.borrow_mut().data.take());
    // Its slots go now, since they may be of the cycle that is being freed. That may finalize others.
    drop(host);
}

unsafe extern "C" fn mark(runtime: *mut qjs::JSRuntime, object: qjs::JSValue, visit: qjs::JS_MarkFunc) {
    // SAFETY: the engine passes its runtime and an object of our classes, which owns one reference per slot.
    unsafe {
        let Some(host) = hosts(runtime).of(object) else { return };
        let Ok(contents) = host.contents.try_borrow() else { return };
        for value in contents.named.iter().map(|slot| &slot.1).chain(&contents.kept) {
            qjs::JS_MarkValue(runtime, value.raw, visit);
        }
    }
}

unsafe extern "C" fn call(
    ptr: *mut qjs::JSContext,
    object: qjs::JSValue,
    this: qjs::JSValue,
    argc: c_int,
    argv: *mut qjs::JSValue,
    _flags: c_int,
) -> qjs::JSValue {
    // SAFETY: the engine passes a live context, function, receiver and arguments.
    unsafe {
        enter(ptr, |context, hooks| {
            let (object, this) = (Value::share(&context.heap, object), Value::share(&context.heap, this));
            Ok(context.give(hooks.call_host(object, this, Args::new(context, argc, argv))?))
        })
        .unwrap_or(qjs::JS_EXCEPTION)
    }
}
