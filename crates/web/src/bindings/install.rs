//! Creates interface objects and prototypes in a realm, each when it is first needed.
//! <https://webidl.spec.whatwg.org/#js-interfaces>

use std::cell::RefCell;

use super::interface::Form;
use super::member::Kind;
use super::registry::{Global, Role};
use super::{Call, Exposure, Flags, Interface, Realm, Result, Value, registry};

/// A realm's interface objects, by place in the registry.
#[derive(Default)]
pub(crate) struct Installed(RefCell<Vec<Option<Class>>>);

#[derive(Clone)]
struct Class {
    object: Value,
    prototype: Value,
}

/// Built-ins that bindings need, taken before a page can replace them.
pub(crate) struct Intrinsics {
    pub symbol: Value,
    pub iterator_prototype: Value,
    pub function_prototype: Value,
    pub promise_prototype: Value,
    /// `Array.prototype`'s `entries`, `keys`, `values` and `forEach`.
    array_methods: Vec<(&'static str, Value)>,
}

impl Intrinsics {
    pub fn capture(js: &js::Context) -> Result<Self> {
        let prototype_of = |name| js.get(&js.get(&js.global(), name)?, "prototype");
        let array = prototype_of("Array")?;
        let array_methods = ["values", "entries", "keys", "forEach"]
            .into_iter()
            .map(|name| Ok((name, js.get(&array, name)?)));
        Ok(Self {
            symbol: js.get(&js.global(), "Symbol")?,
            iterator_prototype: prototype_of("Iterator")?,
            function_prototype: prototype_of("Function")?,
            promise_prototype: prototype_of("Promise")?,
            array_methods: array_methods.collect::<Result<_>>()?,
        })
    }
}

impl Realm {
    /// A well-known symbol, such as `"iterator"`.
    pub fn symbol(&self, name: &str) -> Result {
        self.get(&self.intrinsics.symbol, name)
    }

    pub fn interface_object(&self, interface: &'static Interface) -> Result {
        Ok(self.class(interface)?.object)
    }

    pub fn prototype(&self, interface: &'static Interface) -> Result {
        Ok(self.class(interface)?.prototype)
    }

    fn class(&self, interface: &'static Interface) -> Result<Class> {
        let index = registry().index(interface);
        if let Some(Some(class)) = self.installed.0.borrow().get(index) {
            return Ok(class.clone());
        }
        let class = self.create_class(interface)?;
        let mut installed = self.installed.0.borrow_mut();
        installed.resize(registry().layouts.len(), None);
        installed[index] = Some(class.clone());
        Ok(class)
    }

    fn create_class(&self, interface: &'static Interface) -> Result<Class> {
        let layout = registry().layout(interface);
        let length = interface.constructor.map_or(0, |(required, _)| required);
        let constructor = || self.native_function(layout.constructor, interface.name, length, true);
        let fixed = Flags::new(false, false, false);
        let class = match interface.form {
            Form::Namespace => {
                let object = self.object();
                Class { prototype: object.clone(), object }
            }
            Form::Factory(of) => {
                let class = Class { object: constructor(), prototype: self.prototype(of)? };
                self.define(&class.object, "prototype", class.prototype.clone(), fixed)?;
                return Ok(class);
            }
            Form::Class | Form::Global => {
                let class = Class { object: constructor(), prototype: self.object() };
                if let Some(parent) = interface.parent {
                    let parent = self.class(parent)?;
                    self.set_prototype(&class.object, &parent.object)?;
                    self.set_prototype(&class.prototype, &parent.prototype)?;
                }
                self.define(&class.object, "prototype", class.prototype.clone(), fixed)?;
                self.define(&class.prototype, "constructor", class.object.clone(), Flags::HIDDEN)?;
                class
            }
        };
        self.define(
            &class.prototype,
            &self.symbol("toStringTag")?,
            self.string(interface.name),
            Flags::METADATA,
        )?;
        self.define_members(interface, &class)?;
        Ok(class)
    }

    fn define_members(&self, interface: &'static Interface, class: &Class) -> Result<()> {
        let instances = if matches!(interface.form, Form::Global) { &self.global } else { &class.prototype };
        let mut unscopables = None;
        for id in registry().layout(interface).members.clone() {
            let member = &registry().entries[id].member;
            match member.kind {
                Kind::Constant(value) => {
                    for target in [&class.object, &class.prototype] {
                        self.define(target, member.name, f64::from(value).into(), Flags::CONSTANT)?;
                    }
                }
                Kind::Indexed { with_methods } => {
                    let methods = &self.intrinsics.array_methods;
                    self.define(instances, &self.symbol("iterator")?, methods[0].1.clone(), Flags::HIDDEN)?;
                    for (name, function) in methods.iter().filter(|_| with_methods) {
                        self.define(instances, *name, function.clone(), Flags::PLAIN)?;
                    }
                }
                Kind::Pairs(_) => self.define(
                    instances,
                    &self.symbol("iterator")?,
                    self.get(instances, "entries")?,
                    Flags::HIDDEN,
                )?,
                _ if member.unforgeable => {}
                _ => self.define_function(if member.is_static { &class.object } else { instances }, id)?,
            }
            if member.unscopable {
                let names = unscopables.get_or_insert_with(|| self.object_with_prototype(&Value::NULL));
                self.define(names, member.name, true.into(), Flags::PLAIN)?;
            }
        }
        match unscopables {
            Some(names) => {
                self.define(&class.prototype, &self.symbol("unscopables")?, names, Flags::METADATA)
            }
            None => Ok(()),
        }
    }

    /// Defines the method or accessor of entry `id` on `target`.
    pub(super) fn define_function(&self, target: &Value, id: usize) -> Result<()> {
        self.define_function_as(target, id, true)
    }

    fn define_function_as(&self, target: &Value, id: usize, enumerable: bool) -> Result<()> {
        let entry = &registry().entries[id];
        let (name, changeable) = (entry.member.name, !entry.member.unforgeable);
        let flags = Flags::new(changeable, enumerable, changeable);
        match entry.role {
            Role::Method { required, .. } => {
                let function = self.native_function(id, name, required, false);
                match name.strip_prefix("@@") {
                    Some(symbol) => self.define(target, &self.symbol(symbol)?, function, Flags::HIDDEN),
                    None => self.define(target, name, function, flags),
                }
            }
            Role::Getter(_) => {
                let get = self.native_function(id, &["get ", name].concat(), 0, false);
                let set = match entry.member.kind {
                    Kind::Attribute { set: Some(_), .. } => {
                        self.native_function(id + 1, &["set ", name].concat(), 1, false)
                    }
                    _ => Value::UNDEFINED,
                };
                self.define_accessor(target, name, get, set, flags)
            }
            _ => Ok(()),
        }
    }

    /// Makes the global object an instance of `interface`, and gives it a stand-in for each global name.
    pub(crate) fn install_global(&self, interface: &'static Interface) -> Result<()> {
        self.set_prototype(&self.global, &self.prototype(interface)?)?;
        self.delete(&self.global, &self.symbol("toStringTag")?)?;
        for &id in &registry().layout(interface).unforgeable {
            self.define_function(&self.global, id)?;
        }
        for (class, ids) in &registry().builtins {
            let prototype = self.get(&self.get(&self.global, *class)?, "prototype")?;
            ids.clone().try_for_each(|id| self.define_function_as(&prototype, id, false))?;
        }
        let here = if self.is_worker() { Exposure::Worker } else { Exposure::Window };
        for id in registry().globals.clone() {
            let entry = &registry().entries[id];
            if matches!(entry.role, Role::Global(_, exposure) if exposure == here || exposure == Exposure::Everywhere)
            {
                let stand_in = self.native_function(id, "", 0, false);
                self.define_accessor(
                    &self.global,
                    entry.member.name,
                    stand_in.clone(),
                    stand_in,
                    Flags::HIDDEN,
                )?;
            }
        }
        Ok(())
    }
}

/// Replaces a global's stand-in with what is being assigned to it, or else with the real thing.
pub(super) fn realise_global(c: &Call, global: Global) -> Result {
    let value = match global {
        _ if c.count() > 0 => c.value(0),
        Global::Interface(interface) => c.interface_object(interface)?,
        Global::Export(library) => c.library_export(library, c.member().name)?,
    };
    c.define(&c.global, c.member().name, value.clone(), Flags::HIDDEN)?;
    Ok(value)
}
