//! Objects: their properties, prototypes and calls.

use std::ptr::null_mut;

use rquickjs::qjs;

use crate::{Context, Result, Value, type_error};

/// A property key. `&str`, `u32` and `&Value` convert to one.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Name(&'a str),
    Index(u32),
    /// A string or a symbol.
    Value(&'a Value),
}

impl<'a> From<&'a str> for Key<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<u32> for Key<'_> {
    fn from(index: u32) -> Self {
        Self::Index(index)
    }
}

impl<'a> From<&'a Value> for Key<'a> {
    fn from(value: &'a Value) -> Self {
        Self::Value(value)
    }
}

/// A property's attributes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags(pub(crate) u32);

impl Flags {
    /// Writable, enumerable and configurable, as assignment makes it.
    pub const PLAIN: Self = Self::new(true, true, true);
    /// Like `PLAIN`, but not enumerable.
    pub const HIDDEN: Self = Self::new(true, false, true);
    /// Enumerable, and nothing else.
    pub const CONSTANT: Self = Self::new(false, true, false);
    /// Configurable, and nothing else.
    pub const METADATA: Self = Self::new(false, false, true);

    pub const fn new(writable: bool, enumerable: bool, configurable: bool) -> Self {
        Self(
            (writable as u32 * qjs::JS_PROP_WRITABLE)
                | (enumerable as u32 * qjs::JS_PROP_ENUMERABLE)
                | (configurable as u32 * qjs::JS_PROP_CONFIGURABLE),
        )
    }
}

/// An own property, as its descriptor has it.
pub struct Property {
    pub key: Value,
    pub value: Value,
    /// The getter and the setter.
    pub accessors: Option<[Value; 2]>,
    pub is_writable: bool,
    pub is_enumerable: bool,
    pub is_configurable: bool,
}

pub(crate) struct Atom<'a> {
    context: &'a Context,
    pub raw: qjs::JSAtom,
}

impl Drop for Atom<'_> {
    fn drop(&mut self) {
        // SAFETY: this handle owns one reference.
        unsafe { qjs::JS_FreeAtom(self.context.ptr, self.raw) }
    }
}

impl Context {
    pub(crate) fn atom(&self, key: Key) -> Result<Atom<'_>> {
        // SAFETY: the engine copies the name, and the value is live.
        let raw = unsafe {
            match key {
                Key::Name(name) if name.is_ascii() => {
                    qjs::JS_NewAtomLen(self.ptr, name.as_ptr().cast(), name.len() as _)
                }
                // The engine would look the UTF-8 bytes up as Latin-1.
                Key::Name(name) => qjs::JS_ValueToAtom(self.ptr, self.string(name).raw),
                Key::Index(index) => qjs::JS_NewAtomUInt32(self.ptr, index),
                Key::Value(value) => qjs::JS_ValueToAtom(self.ptr, self.raw(value)),
            }
        };
        self.status(if raw == qjs::JS_ATOM_NULL { -1 } else { 0 })?;
        Ok(Atom { context: self, raw })
    }

    pub fn object(&self) -> Value {
        // SAFETY: the context is live.
        self.own_or_undefined(unsafe { qjs::JS_NewObject(self.ptr) })
    }

    pub fn object_with_prototype(&self, prototype: &Value) -> Value {
        // SAFETY: the value is live.
        self.own_or_undefined(unsafe { qjs::JS_NewObjectProto(self.ptr, self.raw(prototype)) })
    }

    pub fn array(&self, items: Vec<Value>) -> Value {
        let items: Vec<_> = items.into_iter().map(|item| self.give(item)).collect();
        // SAFETY: the engine takes over the references.
        self.own_or_undefined(unsafe { qjs::JS_NewArrayFrom(self.ptr, items.len() as _, items.as_ptr()) })
    }

    pub fn get<'k>(&self, object: &Value, key: impl Into<Key<'k>>) -> Result {
        let atom = self.atom(key.into())?;
        // SAFETY: the value and the atom are live.
        self.own(unsafe { qjs::JS_GetProperty(self.ptr, self.raw(object), atom.raw) })
    }

    /// Assigns, as strict code does: setters run.
    pub fn set<'k>(&self, object: &Value, key: impl Into<Key<'k>>, value: Value) -> Result<()> {
        let atom = self.atom(key.into())?;
        // SAFETY: the object and the atom are live, and the engine takes over the value.
        self.status(unsafe { qjs::JS_SetProperty(self.ptr, self.raw(object), atom.raw, self.give(value)) })
            .map(drop)
    }

    /// Defines an own data property: no setter runs.
    pub fn define<'k>(
        &self,
        object: &Value,
        key: impl Into<Key<'k>>,
        value: Value,
        flags: Flags,
    ) -> Result<()> {
        let (atom, flags) = (self.atom(key.into())?, (flags.0 | qjs::JS_PROP_THROW) as i32);
        // SAFETY: the object and the atom are live, and the engine takes over the value.
        let status = unsafe {
            qjs::JS_DefinePropertyValue(self.ptr, self.raw(object), atom.raw, self.give(value), flags)
        };
        self.status(status).map(drop)
    }

    /// Defines an own accessor. Either function may be `undefined`.
    pub fn define_accessor<'k>(
        &self,
        object: &Value,
        key: impl Into<Key<'k>>,
        get: Value,
        set: Value,
        flags: Flags,
    ) -> Result<()> {
        let (atom, flags) = (self.atom(key.into())?, (flags.0 & !qjs::JS_PROP_WRITABLE) as i32);
        let (object, get, set) = (self.raw(object), self.give(get), self.give(set));
        // SAFETY: the object and the atom are live, and the engine takes over the functions.
        self.status(unsafe { qjs::JS_DefinePropertyGetSet(self.ptr, object, atom.raw, get, set, flags) })
            .map(drop)
    }

    /// The language's `in`; false for a primitive.
    pub fn has<'k>(&self, object: &Value, key: impl Into<Key<'k>>) -> Result<bool> {
        let atom = self.atom(key.into())?;
        // SAFETY: the value and the atom are live.
        self.status(unsafe { qjs::JS_HasProperty(self.ptr, self.raw(object), atom.raw) })
    }

    pub fn delete<'k>(&self, object: &Value, key: impl Into<Key<'k>>) -> Result<bool> {
        let atom = self.atom(key.into())?;
        // SAFETY: the value and the atom are live.
        self.status(unsafe { qjs::JS_DeleteProperty(self.ptr, self.raw(object), atom.raw, 0) })
    }

    /// `Object.keys`.
    pub fn keys(&self, object: &Value) -> Result<Vec<Value>> {
        self.own_keys(object, qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_ENUM_ONLY)
    }

    /// Every own property, symbols included. No getter runs.
    pub fn own_properties(&self, object: &Value) -> Result<Vec<Property>> {
        let keys = self.own_keys(object, qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_SYMBOL_MASK)?;
        keys.into_iter().filter_map(|key| self.describe_property(object, key).transpose()).collect()
    }

    pub fn describe_property(&self, object: &Value, key: Value) -> Result<Option<Property>> {
        let (atom, none) = (self.atom((&key).into())?, qjs::JS_UNDEFINED);
        let mut found = qjs::JSPropertyDescriptor { flags: 0, value: none, getter: none, setter: none };
        // SAFETY: the object and the atom are live. If there is such a property, its three values are new references.
        let status = unsafe { qjs::JS_GetOwnProperty(self.ptr, &mut found, self.raw(object), atom.raw) };
        if !self.status(status)? {
            return Ok(None);
        }
        let has = |flags: u32| found.flags as u32 & flags != 0;
        let [value, get, set] =
            [found.value, found.getter, found.setter].map(|raw| self.own_or_undefined(raw));
        Ok(Some(Property {
            key: key.clone(),
            value,
            // What a proxy's trap describes has only the last two flags.
            accessors: has(qjs::JS_PROP_GETSET | qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_SET)
                .then_some([get, set]),
            is_writable: has(qjs::JS_PROP_WRITABLE),
            is_enumerable: has(qjs::JS_PROP_ENUMERABLE),
            is_configurable: has(qjs::JS_PROP_CONFIGURABLE),
        }))
    }

    fn own_keys(&self, object: &Value, flags: u32) -> Result<Vec<Value>> {
        let (mut table, mut length, flags) = (null_mut(), 0, flags as i32);
        // SAFETY: on success the table holds `length` atoms, which are read before it is freed.
        unsafe {
            self.status(qjs::JS_GetOwnPropertyNames(
                self.ptr,
                &mut table,
                &mut length,
                self.raw(object),
                flags,
            ))?;
            let keys = (0..length as usize)
                .map(|i| self.own(qjs::JS_AtomToValue(self.ptr, (*table.add(i)).atom)))
                .collect();
            qjs::JS_FreePropertyEnum(self.ptr, table, length);
            keys
        }
    }

    pub fn prototype_of(&self, object: &Value) -> Result {
        // SAFETY: the value is live.
        self.own(unsafe { qjs::JS_GetPrototype(self.ptr, self.raw(object)) })
    }

    pub fn set_prototype(&self, object: &Value, prototype: &Value) -> Result<()> {
        // SAFETY: the values are live.
        self.status(unsafe { qjs::JS_SetPrototype(self.ptr, self.raw(object), self.raw(prototype)) })
            .map(drop)
    }

    pub fn freeze(&self, object: &Value) -> Result<()> {
        if !object.is_object() {
            return Ok(());
        }
        // SAFETY: the object is live.
        self.status(unsafe { qjs::JS_FreezeObject(self.ptr, self.raw(object)) }).map(drop)
    }

    pub fn instance_of(&self, value: &Value, constructor: &Value) -> Result<bool> {
        // SAFETY: the values are live.
        self.status(unsafe { qjs::JS_IsInstanceOf(self.ptr, self.raw(value), self.raw(constructor)) })
    }

    pub fn is_function(&self, value: &Value) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_IsFunction(self.ptr, self.raw(value)) }
    }

    pub fn is_constructor(&self, value: &Value) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_IsConstructor(self.ptr, self.raw(value)) }
    }

    fn lend_all(&self, args: &[Value]) -> Vec<qjs::JSValue> {
        args.iter().map(|arg| self.raw(arg)).collect()
    }

    /// Calls a function; what it throws is the `Err`.
    pub fn call(&self, function: &Value, this: &Value, args: &[Value]) -> Result {
        let mut args = self.lend_all(args);
        // SAFETY: all the values are live for the call.
        self.own(unsafe {
            qjs::JS_Call(self.ptr, self.raw(function), self.raw(this), args.len() as _, args.as_mut_ptr())
        })
    }

    /// `object[name](...args)`.
    pub fn call_method(&self, object: &Value, name: &str, args: &[Value]) -> Result {
        let method = self.get(object, name)?;
        if !self.is_function(&method) {
            return Err(type_error(format!("{name} is not a function")));
        }
        self.call(&method, object, args)
    }

    /// `new constructor(...args)`.
    pub fn new_object(&self, constructor: &Value, args: &[Value]) -> Result {
        self.new_object_as(constructor, constructor, args)
    }

    /// `Reflect.construct(constructor, args, new_target)`.
    pub fn new_object_as(&self, constructor: &Value, new_target: &Value, args: &[Value]) -> Result {
        let (constructor, new_target, mut args) =
            (self.raw(constructor), self.raw(new_target), self.lend_all(args));
        // SAFETY: all the values are live for the call.
        self.own(unsafe {
            qjs::JS_CallConstructor2(self.ptr, constructor, new_target, args.len() as _, args.as_mut_ptr())
        })
    }
}
