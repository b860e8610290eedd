//! Creating and upgrading custom elements, and the constructor that their classes call as `super()`.

use std::cell::RefCell;
use std::rc::Rc;

use ::dom::{CustomState, QualName, Reaction, Registry, names};

use super::definition::{Definition, set_definition};
use super::reactions;
use super::registry::{self, Definitions};
use crate::bindings::*;

/// The definitions whose constructors are running, innermost last. One class may be in several registries.
#[derive(Default)]
struct Constructing(RefCell<Vec<Rc<Definition>>>);

fn run_constructor(cx: &Realm, definition: &Rc<Definition>) -> Result {
    let constructing = cx.page.state::<Constructing>();
    constructing.0.borrow_mut().push(definition.clone());
    let result = cx.new_object(&definition.constructor, &[]);
    constructing.0.borrow_mut().pop();
    cx.checkpoint();
    result
}

/// The interface of the built-in HTML element with this name, if there is one.
pub fn built_in_interface(tag: &str) -> Option<&'static Interface> {
    Some(crate::html::interface_for(tag))
        .filter(|found| found.name != "HTMLUnknownElement" && !names::is_custom_element_name(tag))
}

/// <https://html.spec.whatwg.org/#html-element-constructors>
pub fn html_constructor(c: &Call) -> Result {
    let running = c
        .page
        .state::<Constructing>()
        .0
        .borrow()
        .iter()
        .rfind(|running| running.constructor == c.this)
        .cloned();
    let extends_this = |definition: &Rc<Definition>| match definition.is_autonomous() {
        true => c.interface().name == "HTMLElement",
        false => built_in_interface(&definition.local_name)
            .is_some_and(|built_in| std::ptr::eq(built_in, c.interface())),
    };
    let definition =
        running.or_else(|| c.state::<Definitions>().with_constructor(&c.this)).filter(extends_this);
    let is_direct = c.this == c.interface_object(c.interface())?;
    let definition = definition.filter(|_| !is_direct).ok_or_else(|| type_error("Illegal constructor"))?;
    let prototype = c.target_prototype(c.interface())?;
    let upgrading = definition.construction_stack.borrow_mut().last_mut().map(Option::take);
    let element = match upgrading {
        Some(Some(element)) => element,
        Some(None) => return Err(type_error("This custom element has already been constructed.")),
        None => {
            let is = (!definition.is_autonomous()).then_some(&*definition.name);
            let element =
                plain_element(c, c.document, names::html(&*definition.local_name), is, definition.registry)?;
            become_custom(c, element, &definition);
            element
        }
    };
    let wrapper = c.wrap(element)?;
    c.set_prototype(&wrapper, &prototype)?;
    Ok(wrapper)
}

fn become_custom(cx: &Realm, element: NodeId, definition: &Rc<Definition>) {
    set_definition(cx, element, definition, CustomState::Custom);
    if definition.form_associated {
        reactions::forget_form_context(cx, element);
        cx.dom_mut().custom_control_mut(element);
    }
}

fn plain_element(
    cx: &Realm,
    document: NodeId,
    name: QualName,
    is: Option<&str>,
    registry: Registry,
) -> Result<NodeId> {
    cx.grow(|dom| {
        let element = dom.create_element(document, name, Vec::new());
        if let Some(is) = is {
            dom.set_is_value(element, is);
        }
        dom.set_registry(element, registry);
        element
    })
}

pub fn definition_for(
    cx: &Realm,
    document: NodeId,
    name: &QualName,
    is: Option<&str>,
    registry: Registry,
) -> Option<Rc<Definition>> {
    let may_be_custom = name.ns == ::dom::ns!(html) && (is.is_some() || name.local.contains('-'));
    may_be_custom.then(|| registry::resolve(cx, document, registry)?.look_up(&name.local, is))?
}

/// Runs the constructor at once, if there is one. <https://dom.spec.whatwg.org/#concept-create-element>
pub fn create_element(
    cx: &Realm,
    document: NodeId,
    name: QualName,
    is: Option<&str>,
    registry: Registry,
) -> Result<NodeId> {
    let Some(definition) = definition_for(cx, document, &name, is, registry) else {
        return plain_element(cx, document, name, is, registry);
    };
    if !definition.is_autonomous() {
        let element = plain_element(cx, document, name, is, registry)?;
        upgrade(cx, element, &definition);
        return Ok(element);
    }
    construct(cx, document, &name, &definition).or_else(|error| {
        cx.report_exception(error);
        let element = plain_element(cx, document, name, None, registry)?;
        cx.dom_mut().set_custom_state(element, CustomState::Failed);
        Ok(element)
    })
}

fn construct(cx: &Realm, document: NodeId, name: &QualName, definition: &Rc<Definition>) -> Result<NodeId> {
    let element = run_constructor(cx, definition)?.node().filter(|&node| !cx.dom().tag(node).is_empty());
    let element = element.ok_or_else(|| type_error("The constructor did not return an HTML element."))?;
    let mut dom = cx.dom_mut();
    // A scoped definition's constructor makes its element in its own window's document.
    if definition.registry != Registry::Global && dom.parent(element).is_none() {
        dom.adopt(element, document);
    }
    let is_pristine =
        dom.attrs(element).is_empty() && dom.first_child(element).or(dom.parent(element)).is_none();
    if !is_pristine || dom.owner(element) != document || dom.tag(element) != &*name.local {
        let reason = "A new custom element must have its own name and document, and no attributes, children or parent.";
        return Err(dom_error("NotSupportedError", reason));
    }
    dom.set_prefix(element, name.prefix.clone());
    Ok(element)
}

/// Reports what the constructor throws. <https://html.spec.whatwg.org/#concept-upgrade-an-element>
pub fn upgrade(cx: &Realm, element: NodeId, definition: &Rc<Definition>) {
    if cx.dom().custom_state(element) != CustomState::Undefined {
        return;
    }
    set_definition(cx, element, definition, CustomState::Precustomized);
    let dom = cx.dom();
    let attributes = dom.attrs(element).iter();
    let arrivals = attributes.map(|attr| Reaction::AttributeChanged {
        name: attr.name.clone(),
        old: None,
        new: Some(attr.value.clone()),
    });
    for reaction in arrivals.chain(dom.is_connected(element).then_some(Reaction::Connected)) {
        reactions::enqueue(cx, element, reaction);
    }
    drop(dom);
    definition.construction_stack.borrow_mut().push(Some(element));
    let result = construct_in_place(cx, element, definition);
    definition.construction_stack.borrow_mut().pop();
    match result {
        Ok(()) => {
            become_custom(cx, element, definition);
            reactions::enqueue(cx, element, Reaction::FormContextChanged);
        }
        Err(error) => {
            cx.dom_mut().set_custom_state(element, CustomState::Failed);
            reactions::discard(cx, element);
            cx.report_exception(error);
        }
    }
}

fn construct_in_place(cx: &Realm, element: NodeId, definition: &Rc<Definition>) -> Result<()> {
    let wrapper = cx.wrap(element)?;
    if definition.disable_shadow && cx.dom().shadow_root(element).is_some() {
        return Err(dom_error(
            "NotSupportedError",
            "The element has a shadow root, which its definition disables.",
        ));
    } else if definition.form_associated {
        cx.dom_mut().custom_control_mut(element);
    }
    let is_same = run_constructor(cx, definition)? == wrapper;
    is_same
        .then_some(())
        .ok_or_else(|| type_error("The constructor did not return the element being upgraded."))
}
