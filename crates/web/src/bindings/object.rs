//! Platform objects: the wrappers of nodes and of Rust data.

use std::any::Any;
use std::rc::Rc;

use js::HostKind;

use super::{Call, EVENT_TARGET, Interface, NodeId, Realm, Result, Value, registry};
use crate::events::Listeners;

/// The native side of a platform object.
pub struct Object {
    pub interface: &'static Interface,
    pub(super) link: Link,
    data: Option<Rc<dyn Any>>,
    pub(crate) listeners: Listeners,
}

#[derive(Clone, Copy)]
pub(super) enum Link {
    None,
    /// It is this node's wrapper.
    Is(NodeId),
    /// It is a part of this node, as a `classList` is.
    PartOf(NodeId),
}

impl Object {
    pub(super) fn new(interface: &'static Interface, link: Link, data: Option<Rc<dyn Any>>) -> Rc<Self> {
        Rc::new(Self { interface, link, data, listeners: Listeners::default() })
    }

    pub fn data<T: Any>(&self) -> Option<Rc<T>> {
        self.data.clone()?.downcast().ok()
    }

    /// The node that it wraps, or is a part of.
    pub fn node(&self) -> Option<NodeId> {
        match self.link {
            Link::Is(node) | Link::PartOf(node) => Some(node),
            Link::None => None,
        }
    }

    /// The host object that holds the listeners and slots of a global object, which cannot be one itself.
    pub(crate) fn global_holder(js: &js::Context, interface: &'static Interface) -> Value {
        js.host_object(HostKind::Plain, &Value::NULL, Self::new(interface, Link::None, None))
    }
}

/// Looks inside a script value. A global object is no wrapper; see [`Realm::holder_of`].
pub trait Wrapper {
    fn native(&self) -> Option<Rc<Object>>;

    /// The node, if this is a node's wrapper.
    fn node(&self) -> Option<NodeId> {
        match self.native()?.link {
            Link::Is(node) => Some(node),
            _ => None,
        }
    }

    /// The Rust data, if this wraps a `T`.
    fn data<T: Any>(&self) -> Option<Rc<T>> {
        self.native()?.data()
    }

    fn implements(&self, interface: &Interface) -> bool {
        self.native().is_some_and(|object| object.interface.is(interface))
    }
}

impl Wrapper for Value {
    fn native(&self) -> Option<Rc<Object>> {
        self.host_data()?.downcast().ok()
    }
}

/// What a function made by [`Realm::function`] runs.
pub(super) struct Closure(pub Box<dyn Fn(&Call) -> Result>, pub Rc<Realm>);

impl Realm {
    /// A new instance of `interface` that carries `data`.
    pub fn create<T: Any>(&self, interface: &'static Interface, data: T) -> Result {
        self.create_shared(interface, Rc::new(data))
    }

    /// The same, for data that Rust goes on using.
    pub fn create_shared(&self, interface: &'static Interface, data: Rc<dyn Any>) -> Result {
        self.instantiate(&self.prototype(interface)?, Object::new(interface, Link::None, Some(data)))
    }

    /// An instance that belongs to `owner`: it keeps that node alive, and its members get it from `c.node()`.
    pub fn create_on<T: Any>(&self, owner: NodeId, interface: &'static Interface, data: T) -> Result {
        self.instantiate(
            &self.prototype(interface)?,
            Object::new(interface, Link::PartOf(owner), Some(Rc::new(data))),
        )
    }

    pub(super) fn instantiate(&self, prototype: &Value, object: Rc<Object>) -> Result {
        let layout = registry().layout(object.interface);
        let kind = match layout.exotic {
            None => HostKind::Plain,
            Some(exotic) if exotic.call.is_some() => HostKind::Callable,
            Some(_) => HostKind::Exotic,
        };
        let value = self.host_object(kind, prototype, object);
        for &id in &layout.unforgeable {
            self.define_function(&value, id)?;
        }
        Ok(value)
    }

    /// The node's wrapper, which is always the same object. It is made in the realm of the node's document.
    pub fn wrap(&self, node: NodeId) -> Result {
        if let Some(wrapper) = self.page.wrapper(node) {
            return Ok(wrapper);
        }
        let (document, interface) = (self.dom().owner(node), self.node_interface(node));
        let home = if self.document == document { None } else { self.page.home_of(document) };
        let home = home.as_deref().unwrap_or(self);
        home.wrap_as(node, interface, &home.prototype(interface)?)
    }

    pub(super) fn wrap_as(&self, node: NodeId, interface: &'static Interface, prototype: &Value) -> Result {
        let wrapper = self.instantiate(prototype, Object::new(interface, Link::Is(node), None))?;
        self.page.set_wrapper(node, wrapper.clone());
        let document = self.dom().owner(node);
        if document != self.document {
            self.page.makers.borrow_mut().entry(document).or_insert_with(|| self.handle());
        }
        crate::events::adopt_attributes(self, node, &wrapper);
        Ok(wrapper)
    }

    pub fn node_interface(&self, node: NodeId) -> &'static Interface {
        let dom = self.dom();
        crate::MODULES
            .iter()
            .rev()
            .find_map(|module| module.node_interface?(&dom, node))
            .unwrap_or(&EVENT_TARGET)
    }

    /// A script function that runs a closure. Values that the closure captures are roots while it lives.
    pub fn function(&self, body: impl Fn(&Call) -> Result + 'static) -> Value {
        let closure = Rc::new(Closure(Box::new(body), self.handle()));
        self.host_object(HostKind::Callable, &self.intrinsics.function_prototype, closure)
    }

    /// The host object with the slots and listeners of `value`: itself, unless it is a global object.
    pub fn holder_of(&self, value: &Value) -> Value {
        if *value == self.global {
            return self.holder.clone();
        }
        if value.host_data().is_none()
            && let Some(realm) = self.page.realm_with_global(value)
        {
            return realm.holder.clone();
        }
        value.clone()
    }
}
