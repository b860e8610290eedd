//! What `define()` learns from a constructor, and which element has which definition.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use ::dom::{CustomState, Registry};
use rustc_hash::FxHashMap;

use super::registry;
use crate::bindings::*;

const LIFECYCLE_CALLBACKS: [&str; 5] = [
    "connectedCallback",
    "disconnectedCallback",
    "connectedMoveCallback",
    "adoptedCallback",
    "attributeChangedCallback",
];
const FORM_CALLBACKS: [&str; 4] =
    ["formAssociatedCallback", "formResetCallback", "formDisabledCallback", "formStateRestoreCallback"];

pub struct Definition {
    pub name: String,
    /// Differs from `name` for a customized built-in.
    pub local_name: String,
    pub form_associated: bool,
    pub disable_internals: bool,
    pub(super) disable_shadow: bool,
    pub(super) registry: Registry,
    pub(super) constructor: Value,
    pub(super) observed_attributes: HashSet<String>,
    callbacks: Vec<(&'static str, Value)>,
    /// The elements being upgraded, innermost last. `None` marks one whose `super()` call is done.
    pub(super) construction_stack: RefCell<Vec<Option<NodeId>>>,
}

impl Definition {
    /// Runs the constructor's getters in the standard's order.
    /// <https://html.spec.whatwg.org/#dom-customelementregistry-define>
    pub(super) fn read(
        cx: &Realm,
        name: String,
        local_name: String,
        registry: Registry,
        constructor: Value,
    ) -> Result<Self> {
        let prototype = cx.get(&constructor, "prototype")?;
        if !prototype.is_object() {
            return Err(type_error("The constructor's prototype is not an object."));
        }
        let statics = Dictionary::new(cx, constructor.clone())?;
        let strings = |name| statics.get::<Vec<String>>(name).map(Option::unwrap_or_default);
        let mut callbacks = read_callbacks(cx, &prototype, &LIFECYCLE_CALLBACKS)?;
        let observes = callbacks.iter().any(|(name, _)| *name == "attributeChangedCallback");
        let observed_attributes = if observes { strings("observedAttributes")? } else { Vec::new() };
        let disabled = strings("disabledFeatures")?;
        let form_associated = statics.flag("formAssociated")?;
        if form_associated {
            callbacks.extend(read_callbacks(cx, &prototype, &FORM_CALLBACKS)?);
        }
        Ok(Self {
            form_associated: form_associated && name == local_name,
            name,
            local_name,
            disable_internals: disabled.iter().any(|feature| feature == "internals"),
            disable_shadow: disabled.iter().any(|feature| feature == "shadow"),
            registry,
            constructor,
            observed_attributes: observed_attributes.into_iter().collect(),
            callbacks,
            construction_stack: RefCell::default(),
        })
    }

    pub(super) fn is_autonomous(&self) -> bool {
        self.name == self.local_name
    }

    pub(super) fn callback(&self, name: &str) -> Option<&Value> {
        self.callbacks.iter().find(|(own, _)| *own == name).map(|(_, callback)| callback)
    }
}

fn read_callbacks(
    cx: &Realm,
    prototype: &Value,
    names: &[&'static str],
) -> Result<Vec<(&'static str, Value)>> {
    let mut callbacks = Vec::new();
    for &name in names {
        let callback = cx.get(prototype, name)?;
        if cx.is_function(&callback) {
            callbacks.push((name, callback));
        } else if !callback.is_undefined() {
            return Err(type_error(format!("'{name}' is not a function.")));
        }
    }
    Ok(callbacks)
}

/// An entry counts only while its node's state says so, since ids are reused.
#[derive(Default)]
struct Defined(RefCell<FxHashMap<NodeId, Rc<Definition>>>);

/// The definition of an element that is custom, or whose constructor is running.
pub fn definition_of(cx: &Realm, element: NodeId) -> Option<Rc<Definition>> {
    let has_one = matches!(cx.dom().custom_state(element), CustomState::Precustomized | CustomState::Custom);
    has_one.then(|| cx.page.state::<Defined>().0.borrow().get(&element).cloned())?
}

pub(super) fn set_definition(cx: &Realm, element: NodeId, definition: &Rc<Definition>, state: CustomState) {
    cx.page.state::<Defined>().0.borrow_mut().insert(element, definition.clone());
    cx.dom_mut().set_custom_state(element, state);
}

/// The definition that an element would be upgraded with.
pub(super) fn look_up(cx: &Realm, element: NodeId) -> Option<Rc<Definition>> {
    let dom = cx.dom();
    registry::resolve(cx, element, dom.registry(element))?.look_up(dom.tag(element), dom.is_value(element))
}

pub fn forbids_shadow_root(cx: &Realm, host: NodeId) -> bool {
    cx.dom().custom_state(host) != CustomState::Uncustomized
        && look_up(cx, host).is_some_and(|found| found.disable_shadow)
}
