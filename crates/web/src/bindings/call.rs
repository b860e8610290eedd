//! One call from script into a member.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use super::object::Link;
use super::registry::Entry;
use super::{
    Dictionary, Error, FromJs, Interface, Member, NodeId, Object, Realm, Result, Value, Wrapper, type_error,
};

/// Dereferences to the realm of the function that was called.
pub struct Call<'a> {
    pub(super) realm: &'a Realm,
    /// The receiver. In a constructor, `new.target`.
    pub this: Value,
    pub(super) object: Option<Rc<Object>>,
    pub(super) args: js::Args<'a>,
    pub(super) entry: &'static Entry,
}

impl Deref for Call<'_> {
    type Target = Realm;

    fn deref(&self) -> &Realm {
        self.realm
    }
}

impl Call<'_> {
    pub fn member(&self) -> &'static Member {
        &self.entry.member
    }

    /// The interface whose member or constructor this is.
    pub fn interface(&self) -> &'static Interface {
        self.entry.interface
    }

    /// The node that `this` wraps, or that it was created on.
    pub fn node(&self) -> NodeId {
        self.object.as_ref().and_then(|object| object.node()).expect("the interface belongs to a node")
    }

    /// The Rust data of `this`.
    pub fn this<T: Any>(&self) -> Result<Rc<T>> {
        self.object.as_ref().and_then(|object| object.data()).ok_or_else(illegal_invocation)
    }

    /// The object that has the slots of `this`; see [`Realm::holder_of`].
    pub fn holder(&self) -> Value {
        self.holder_of(&self.this)
    }

    /// `[SameObject]`: the slot named after this member, filled on first use.
    pub fn same_object(&self, make: impl FnOnce() -> Result) -> Result {
        let holder = self.holder();
        if let Some(value) = holder.slot(self.member().name) {
            return Ok(value);
        }
        let value = make()?;
        holder.set_slot(self.member().name, value.clone());
        Ok(value)
    }

    /// How many arguments were given.
    pub fn count(&self) -> usize {
        self.args.len()
    }

    /// An argument as it is; `undefined` if it is missing.
    pub fn value(&self, index: usize) -> Value {
        self.args.get(index)
    }

    /// An argument, converted. `Option<T>` is a nullable type.
    pub fn arg<T: FromJs>(&self, index: usize) -> Result<T> {
        T::from_js(self, &self.value(index)).map_err(|error| self.blame(error))
    }

    /// An optional argument: `None` if it is missing or `undefined`.
    pub fn optional<T: FromJs>(&self, index: usize) -> Result<Option<T>> {
        if self.value(index).is_undefined() { Ok(None) } else { self.arg(index).map(Some) }
    }

    /// The arguments from `start` on.
    pub fn rest<T: FromJs>(&self, start: usize) -> Result<Vec<T>> {
        (start..self.count()).map(|index| self.arg(index)).collect()
    }

    /// `arg::<String>`.
    pub fn text(&self, index: usize) -> Result<String> {
        self.arg(index)
    }

    /// `[LegacyNullToEmptyString]`.
    pub fn text_or_empty(&self, index: usize) -> Result<String> {
        if self.value(index).is_null() { Ok(String::new()) } else { self.arg(index) }
    }

    /// `arg::<bool>`, which cannot fail.
    pub fn flag(&self, index: usize) -> bool {
        self.to_bool(&self.value(index))
    }

    /// A restricted `double`.
    pub fn finite(&self, index: usize) -> Result<f64> {
        let number: f64 = self.arg(index)?;
        if number.is_finite() {
            Ok(number)
        } else {
            Err(self.blame(type_error("The value is not a finite number.")))
        }
    }

    /// An argument that must be a function.
    pub fn callback(&self, index: usize) -> Result {
        let value = self.value(index);
        if self.is_function(&value) { Ok(value) } else { Err(self.wrong_type(index, "Function")) }
    }

    /// An argument that must implement `interface`.
    pub fn instance(&self, index: usize, interface: &Interface) -> Result {
        let value = self.value(index);
        if self.holder_of(&value).implements(interface) {
            Ok(value)
        } else {
            Err(self.wrong_type(index, interface.name))
        }
    }

    /// An argument that must be a node of `interface`, such as an `Element`.
    pub fn node_arg(&self, index: usize, interface: &Interface) -> Result<NodeId> {
        self.instance(index, interface)?.node().ok_or_else(|| self.wrong_type(index, interface.name))
    }

    /// The Rust data of an argument that must implement `interface`.
    pub fn data_arg<T: Any>(&self, index: usize, interface: &Interface) -> Result<Rc<T>> {
        self.instance(index, interface)?.data().ok_or_else(|| self.wrong_type(index, interface.name))
    }

    pub fn dictionary(&self, index: usize) -> Result<Dictionary<'_>> {
        Dictionary::new(self, self.value(index)).map_err(|error| self.blame(error))
    }

    /// In a constructor: the new instance, with the prototype that `new.target` asks for.
    pub fn construct<T: Any>(&self, data: T) -> Result {
        self.construct_shared(Rc::new(data))
    }

    pub fn construct_shared(&self, data: Rc<dyn Any>) -> Result {
        self.instantiate(
            &self.target_prototype(self.interface())?,
            Object::new(self.interface(), Link::None, Some(data)),
        )
    }

    /// In a constructor: the wrapper of a node that has none yet.
    pub fn construct_node(&self, node: NodeId) -> Result {
        let interface = self.node_interface(node);
        self.wrap_as(node, interface, &self.target_prototype(interface)?)
    }

    /// In a constructor: `new.target.prototype`, or else that of `fallback`.
    pub fn target_prototype(&self, fallback: &'static Interface) -> Result {
        let prototype = self.get(&self.this, "prototype")?;
        if prototype.is_object() { Ok(prototype) } else { self.prototype(fallback) }
    }

    fn wrong_type(&self, index: usize, wanted: &str) -> Error {
        self.blame(type_error(format!("parameter {} is not of type '{wanted}'.", index + 1)))
    }

    /// Names this member in a conversion's error.
    pub(super) fn blame(&self, error: Error) -> Error {
        match error {
            Error::Type(message) => type_error(format!(
                "Failed to execute '{}' on '{}': {message}",
                self.member().name,
                self.interface().name
            )),
            other => other,
        }
    }
}

pub(super) fn illegal_invocation() -> Error {
    type_error("Illegal invocation")
}
