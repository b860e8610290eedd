//! `CustomElementRegistry`: a window's own, and scoped ones.
//! <https://html.spec.whatwg.org/#custom-elements-api>

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use ::dom::{Registry, names};

use super::construct::built_in_interface;
use super::definition::Definition;
use crate::bindings::*;

/// The default is a window's own.
#[derive(Default)]
pub struct Definitions {
    id: Registry,
    wrapper: OnceCell<Value>,
    by_name: RefCell<HashMap<String, Rc<Definition>>>,
    awaited: RefCell<HashMap<String, (Value, js::Resolver)>>,
    is_defining: Cell<bool>,
}

/// The page's scoped registries; an id is a place here.
#[derive(Default)]
struct Scoped(RefCell<Vec<Rc<Definitions>>>);

impl Definitions {
    /// <https://html.spec.whatwg.org/#look-up-a-custom-element-definition>
    pub fn look_up(&self, tag: &str, is: Option<&str>) -> Option<Rc<Definition>> {
        let by_name = self.by_name.borrow();
        [Some(tag), is]
            .into_iter()
            .find_map(|name| by_name.get(name?).filter(|found| found.local_name == tag))
            .cloned()
    }

    pub fn with_constructor(&self, constructor: &Value) -> Option<Rc<Definition>> {
        self.by_name.borrow().values().find(|definition| definition.constructor == *constructor).cloned()
    }
}

/// What `registry` stands for in the document of `node`.
pub fn resolve(cx: &Realm, node: NodeId, registry: Registry) -> Option<Rc<Definitions>> {
    match registry {
        Registry::Global => Some(cx.page.realm_of(node)?.state()),
        Registry::Scoped(index) => cx.page.state::<Scoped>().0.borrow().get(index as usize).cloned(),
        Registry::Null => None,
    }
}

fn global_object(cx: &Realm) -> Result {
    let definitions = cx.state::<Definitions>();
    if let Some(wrapper) = definitions.wrapper.get() {
        return Ok(wrapper.clone());
    }
    let wrapper = cx.create_shared(&CUSTOM_ELEMENT_REGISTRY, definitions.clone())?;
    Ok(definitions.wrapper.get_or_init(|| wrapper).clone())
}

pub const WINDOW: &[Member] = &[replaceable("customElements", |c| global_object(c))];

pub const NODE: &[Member] = &[getter("customElementRegistry", |c| match c.dom().registry(c.node()) {
    Registry::Global => c.page.realm_of(c.node()).map_or(Ok(Value::NULL), |realm| global_object(&realm)),
    other => c.ret(resolve(c, c.node(), other).and_then(|scoped| scoped.wrapper.get().cloned())),
})];

/// The `customElementRegistry` member of a dictionary, for use in the document of `node`; by default, the
/// document's own.
pub fn registry_option(cx: &Realm, options: &Dictionary, node: NodeId) -> Result<Registry> {
    let given = options.value("customElementRegistry")?;
    match given.data::<Definitions>() {
        Some(definitions) => usable_in(cx, &definitions, node),
        None if given.is_undefined() => Ok(cx.dom().registry(cx.dom().owner(node))),
        None if given.is_null() => Ok(Registry::Null),
        None => Err(type_error("'customElementRegistry' is not of type 'CustomElementRegistry'.")),
    }
}

fn usable_in(cx: &Realm, definitions: &Rc<Definitions>, node: NodeId) -> Result<Registry> {
    let is_usable = resolve(cx, node, definitions.id).is_some_and(|found| Rc::ptr_eq(&found, definitions));
    let foreign = || dom_error("NotSupportedError", "The registry is another document's own.");
    is_usable.then_some(definitions.id).ok_or_else(foreign)
}

pub static CUSTOM_ELEMENT_REGISTRY: Interface = Interface::new("CustomElementRegistry")
    .constructor(0, |c| {
        let scoped = c.page.state::<Scoped>();
        let id = Registry::Scoped(scoped.0.borrow().len() as u32);
        let definitions = Rc::new(Definitions { id, ..Definitions::default() });
        scoped.0.borrow_mut().push(definitions.clone());
        let wrapper = c.construct_shared(definitions.clone())?;
        Ok(definitions.wrapper.get_or_init(|| wrapper).clone())
    })
    .members(&[
        method("define", 2, define),
        method("get", 1, |c| Ok(constructor_named(c, &c.text(0)?)?.unwrap_or_default())),
        method("getName", 1, |c| {
            c.ret(
                c.this::<Definitions>()?
                    .with_constructor(&c.callback(0)?)
                    .map(|definition| definition.name.clone()),
            )
        }),
        method("whenDefined", 1, when_defined).promise(),
        method("upgrade", 1, |c| c.ret(upgrade_tree(c, c.arg(0)?, |_, _| true)?)),
        method("initialize", 1, initialize),
    ]);

fn constructor_named(c: &Call, name: &str) -> Result<Option<Value>> {
    Ok(c.this::<Definitions>()?.by_name.borrow().get(name).map(|definition| definition.constructor.clone()))
}

fn check_name(name: &str) -> Result<()> {
    let invalid = || dom_error("SyntaxError", format!("'{name}' is not a valid custom element name."));
    names::is_custom_element_name(name).then_some(()).ok_or_else(invalid)
}

/// <https://html.spec.whatwg.org/#dom-customelementregistry-define>
fn define(c: &Call) -> Result {
    let (definitions, name, constructor) = (c.this::<Definitions>()?, c.text(0)?, c.callback(1)?);
    let extends: Option<String> = c.dictionary(2)?.get("extends")?;
    if !c.is_constructor(&constructor) {
        return Err(type_error("The second argument is not a constructor."));
    }
    check_name(&name)?;
    let refuse =
        |reason: &str| Err(dom_error("NotSupportedError", format!("'{name}' cannot be defined: {reason}.")));
    match &extends {
        _ if definitions.by_name.borrow().contains_key(&name) => {
            return refuse("the name has already been used");
        }
        _ if definitions.with_constructor(&constructor).is_some() => {
            return refuse("the constructor has already been used");
        }
        Some(_) if definitions.id != Registry::Global => {
            return refuse("a scoped registry cannot extend built-in elements");
        }
        Some(tag) if built_in_interface(tag).is_none() => {
            return refuse("only a built-in element can be extended");
        }
        _ if definitions.is_defining.replace(true) => return refuse("another definition is under way"),
        _ => {}
    }
    let local_name = extends.unwrap_or_else(|| name.clone());
    let definition = Definition::read(c, name.clone(), local_name, definitions.id, constructor.clone());
    definitions.is_defining.set(false);
    let definition = Rc::new(definition?);
    definitions.by_name.borrow_mut().insert(name.clone(), definition.clone());
    for realm in c.page.realms().iter().filter(|realm| !realm.is_worker()) {
        upgrade_tree(c, realm.document, |dom, element| {
            dom.tag(element) == definition.local_name
                && (definition.is_autonomous() || dom.is_value(element) == Some(&name))
        })?;
    }
    let awaited = definitions.awaited.borrow_mut().remove(&name);
    awaited.inspect(|(_, resolver)| resolver.resolve(constructor));
    c.ret(())
}

/// Queues upgrades for this registry's elements in a shadow-including tree.
fn upgrade_tree(c: &Call, root: NodeId, wanted: impl Fn(&Dom, NodeId) -> bool) -> Result<()> {
    let Ok(id) = usable_in(c, &c.this()?, root) else { return Ok(()) };
    let mut dom = c.dom_mut();
    let is_candidate =
        |&node: &NodeId| !dom.is_defined(node) && dom.registry(node) == id && wanted(&dom, node);
    for element in dom.composed_descendants(root).filter(is_candidate).collect::<Vec<_>>() {
        dom.try_upgrade(element);
    }
    Ok(())
}

fn when_defined(c: &Call) -> Result {
    let name = c.text(0)?;
    check_name(&name)?;
    match constructor_named(c, &name)? {
        Some(constructor) => Ok(c.settled_promise(Ok(constructor))),
        None => Ok(c
            .this::<Definitions>()?
            .awaited
            .borrow_mut()
            .entry(name)
            .or_insert_with(|| c.promise())
            .0
            .clone()),
    }
}

/// <https://html.spec.whatwg.org/#dom-customelementregistry-initialize>
fn initialize(c: &Call) -> Result {
    let root = c.arg(0)?;
    let id = usable_in(c, &c.this()?, root)?;
    let nodes: Vec<_> = c.dom().inclusive_descendants(root).collect();
    for node in nodes {
        let registry = c.dom().registry(node);
        if resolve(c, node, registry).is_none() {
            c.dom_mut().set_registry(node, id);
        }
    }
    c.ret(upgrade_tree(c, root, |dom, element| dom.contains(root, element))?)
}
