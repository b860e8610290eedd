//! Isolated worlds: a second global for a document, with built-ins, prototypes and wrappers of its own.
//!
//! A world is a membrane around its window. Every native call runs in the window's realm, on the window's objects,
//! so listeners, observers and navigation are the page's own. What comes back is given a *twin*: an object with the
//! same native side and the world's prototype. The page never sees a twin, and the world never sees an expando.
//!
//! Deviation: what the window's own libraries made (a `File` of an input, another frame's global) crosses as it is.

use std::rc::{Rc, Weak};

use js::{Args, Bytecode, DynamicImport, Hooks, Key, ModuleSource};

use super::registry::Role;
use super::*;

/// On a twin, the window's object.
pub(super) const ORIGINAL: &str = "original";
/// On an object, its first twin; on a twin, that of the next world.
const NEXT_TWIN: &str = "next twin";
/// On a twin, its world's global.
const WORLD: &str = "world";

/// Makes the function that gives each of a world's callbacks the one stand-in that the window calls.
const ADAPTER: &str = "(inward, outward) => {
  const known = new WeakMap(), { apply } = Reflect;
  return (callback) => {
    if (!known.has(callback)) {
      known.set(callback, function (...args) {
        return inward(apply(callback, outward(this), args.map((value) => outward(value))));
      });
    }
    return known.get(callback);
  };
}";

pub struct World {
    window: Rc<Realm>,
    /// Holds the world's global and interface objects. It is not among the page's realms.
    realm: Rc<Realm>,
    adapt: Value,
    this: Weak<World>,
}

/// A window's worlds, which end with it.
#[derive(Default)]
struct Worlds(std::cell::RefCell<Vec<Rc<World>>>);

impl Realm {
    /// This window's realm, and those of its worlds, which have libraries of their own.
    pub(crate) fn with_worlds(&self) -> Vec<Rc<Realm>> {
        let worlds = self.state::<Worlds>();
        [self.handle()].into_iter().chain(worlds.0.borrow().iter().map(|world| world.realm.clone())).collect()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.realm.forget_state();
    }
}

impl World {
    pub fn new(window: &Realm) -> Result<Rc<Self>> {
        let known = window.page.all_realms.borrow().len();
        let realm = crate::window::create(&window.page, window.frame());
        window.page.all_realms.borrow_mut().truncate(known);
        let (realm, mut failure) = (realm?, None);
        let world = Rc::new_cyclic(|this: &Weak<Self>| {
            let crossing = |cross: fn(&Self, Value) -> Result| {
                let this = this.clone();
                realm.function(move |c| this.upgrade().map_or(c.ret(()), |world| cross(&world, c.value(0))))
            };
            let crossings = [crossing(|world, value| Ok(world.inward(value))), crossing(Self::outward)];
            let adapt = realm.eval(ADAPTER, "internal:/bindings/world");
            let adapt = adapt.and_then(|make| realm.call(&make, &Value::UNDEFINED, &crossings));
            let adapt = adapt.map_err(|error| failure = Some(error)).unwrap_or_default();
            realm.set_hooks(this.clone());
            Self { window: window.handle(), realm, adapt, this: this.clone() }
        });
        window.state::<Worlds>().0.borrow_mut().push(world.clone());
        failure.map_or(Ok(world), Err)
    }

    /// Where the world's scripts run.
    pub fn realm(&self) -> &Rc<Realm> {
        &self.realm
    }

    /// The window's object for one of the world's.
    pub fn inward(&self, value: Value) -> Value {
        match value.slot(ORIGINAL) {
            Some(original) => original,
            None if value == self.realm.global => self.window.global.clone(),
            None => value,
        }
    }

    /// What the world sees of one of the window's values.
    pub fn outward(&self, value: Value) -> Result {
        let cx = &self.realm;
        if !value.is_object() {
            return Ok(value);
        }
        if value == self.window.global {
            return Ok(cx.global.clone());
        }
        if let Some(object) = value.native() {
            if let Some(twin) = self.known_twin(&value) {
                return Ok(twin);
            }
            let is_plain = value.slot(ORIGINAL).is_none()
                && (value.node().is_some()
                    || value.implements(&crate::events::EVENT)
                    || cx.prototype_of(&value)? == self.window.prototype(object.interface)?);
            return if is_plain { self.twin(&value, &cx.prototype(object.interface)?) } else { Ok(value) };
        }
        if value.is_array() {
            return Ok(cx.array(self.items(&value, |item| self.outward_item(item))?));
        }
        if cx.promise_state(&value).is_some() {
            let this = self.this.clone();
            let cross =
                cx.function(move |c| this.upgrade().map_or(c.ret(()), |world| world.outward(c.value(0))));
            return cx.then(&value, &cross, &Value::UNDEFINED);
        }
        Ok(value)
    }

    /// Arrays may be a page's own, and hold themselves: only the outermost is copied.
    fn outward_item(&self, item: Value) -> Result {
        if item.is_array() { Ok(item) } else { self.outward(item) }
    }

    fn items(&self, array: &Value, cross: impl Fn(Value) -> Result) -> Result<Vec<Value>> {
        self.realm.keys(array)?.iter().map(|key| cross(self.realm.get(array, key)?)).collect()
    }

    fn known_twin(&self, original: &Value) -> Option<Value> {
        std::iter::successors(original.slot(NEXT_TWIN), |twin| twin.slot(NEXT_TWIN))
            .find(|twin| twin.slot(WORLD).as_ref() == Some(&self.realm.global))
    }

    fn twin(&self, original: &Value, prototype: &Value) -> Result {
        let Some(object) = original.native() else { return Ok(original.clone()) };
        let twin = self.realm.instantiate(prototype, object)?;
        twin.set_slot(ORIGINAL, original.clone());
        twin.set_slot(WORLD, self.realm.global.clone());
        if let Some(next) = original.take_slot(NEXT_TWIN) {
            twin.set_slot(NEXT_TWIN, next);
        }
        original.set_slot(NEXT_TWIN, twin.clone());
        Ok(twin)
    }

    fn argument(&self, value: Value) -> Result {
        let is_callback = self.realm.is_function(&value) && value.host_data().is_none();
        if is_callback {
            self.realm.call(&self.adapt, &Value::UNDEFINED, &[value])
        } else {
            Ok(self.inward(value))
        }
    }

    /// An event keeps the members of its dictionary, such as `view`, where the page will read them.
    fn dictionary(&self, value: Value) -> Result {
        if !value.is_object() || value.host_data().is_some() {
            return Ok(self.inward(value));
        }
        let copy = self.window.object();
        for key in self.realm.keys(&value)? {
            self.window.define(&copy, &key, self.inward(self.realm.get(&value, &key)?), Flags::PLAIN)?;
        }
        Ok(copy)
    }

    fn call_window(&self, id: usize, this: Value, args: Args, makes_event: bool) -> Result {
        let cross = |index| match makes_event && index == 1 {
            true => self.dictionary(args.get(index)),
            false => self.argument(args.get(index)),
        };
        let args = (0..args.len()).map(cross).collect::<Result<Vec<_>>>()?;
        self.window.with_args(&args, |args| self.window.call_native(id, this, args))
    }
}

impl Hooks for World {
    fn call_native(&self, id: usize, this: Value, args: Args) -> Result {
        let entry = &registry().entries[id];
        match entry.role {
            Role::Global(..) => self.realm.call_native(id, this, args),
            Role::Constructor if this.is_object() => {
                let constructor = self.window.interface_object(entry.interface)?;
                let made =
                    self.call_window(id, constructor, args, entry.interface.is(&crate::events::EVENT))?;
                self.twin(&made, &self.realm.get(&this, "prototype")?)
            }
            _ => self.outward(self.call_window(id, self.inward(this), args, false)?),
        }
    }

    fn call_host(&self, object: Value, this: Value, args: Args) -> Result {
        match object.slot(ORIGINAL) {
            Some(original) => self.outward(self.window.call_host(original, self.inward(this), args)?),
            None => self.realm.call_host(object, this, args),
        }
    }

    fn own_property(&self, object: Value, key: Key) -> Result<Option<(Value, Flags)>> {
        let found = self.window.own_property(self.inward(object), key)?;
        found.map(|(value, flags)| Ok((self.outward(value)?, flags))).transpose()
    }

    fn own_keys(&self, object: Value) -> Result<Vec<Value>> {
        self.window.own_keys(self.inward(object))
    }

    fn define_property(&self, object: Value, key: Key, value: Option<Value>) -> Result<Option<bool>> {
        self.window.define_property(self.inward(object), key, value.map(|value| self.inward(value)))
    }

    fn delete_property(&self, object: Value, key: Key) -> Result<bool> {
        self.window.delete_property(self.inward(object), key)
    }

    fn resolve_module(&self, referrer: &str, specifier: &str) -> Result<String> {
        self.realm.resolve_module(referrer, specifier)
    }

    fn load_module(&self, name: &str, kind: Option<&str>) -> Result<ModuleSource> {
        self.realm.load_module(name, kind)
    }

    fn module_compiled(&self, name: &str, source: &str, compiled: &dyn Fn() -> Option<Bytecode>) {
        self.realm.module_compiled(name, source, compiled);
    }

    fn fill_import_meta(&self, name: &str, meta: &Value) -> Result<()> {
        self.realm.fill_import_meta(name, meta)
    }

    fn import_dynamically(&self, import: DynamicImport) {
        self.realm.import_dynamically(import);
    }

    /// The page hears nothing of a world's rejections.
    fn track_rejection(&self, _promise: Value, _reason: Value, _handled: bool) {}

    fn panicked(&self, message: &str) {
        self.window.panicked(message);
    }
}
