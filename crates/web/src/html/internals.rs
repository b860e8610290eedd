//! `ElementInternals`. <https://html.spec.whatwg.org/multipage/custom-elements.html#element-internals>

use ::dom::{CustomValue, EntryValue, Validity};

use super::forms::validity::{FLAGS, QUERIES, control};
use super::{HTML_ELEMENT, aria, forms, node_from};
use crate::bindings::*;
use crate::file::{entries_of, upload_of};

pub(super) static INTERNALS: Interface = Interface::new("ElementInternals").members(&[
    getter("shadowRoot", |c| node_from(c, shadow_root)),
    getter("states", |c| c.same_object(|| state_set(c))),
    getter("form", |c| c.ret(c.dom().form_owner(control(c)?))),
    getter("labels", |c| control(c).and_then(|_| forms::labels(c))),
    method("setFormValue", 1, set_form_value),
    method("setValidity", 0, set_validity),
    include(&QUERIES),
    attributes(aria::NAMES, |c| c.ret(c.this.slot(c.member().name)), set_default_semantics),
]);

/// A script `Set` holds the states and does the iterating; the DOM has a copy for selectors.
pub(super) static STATE_SET: Interface = Interface::new("CustomStateSet").members(&[
    getter("size", |c| c.get(&inner_set(c), "size")),
    method("has", 1, |c| c.call_method(&inner_set(c), "has", &[c.stringified(&c.value(0))?])),
    method("add", 1, |c| change_states(c).map(|_| c.this.clone())),
    method("delete", 1, change_states),
    method("clear", 0, change_states),
    method("forEach", 1, for_each_state),
    method("entries", 0, iterate_states).key("entries"),
    method("keys", 0, iterate_states).key("values"),
    method("values", 0, iterate_states).key("values"),
    method("@@iterator", 0, iterate_states).key("values"),
]);

pub(super) fn attach(c: &Call) -> Result {
    let element = c.node();
    let is_autonomous = c.dom().is_value(element).is_none();
    let refusal = match crate::custom_elements::definition_of(c, element) {
        Some(definition) if definition.disable_internals => "The element's definition disables internals.",
        Some(_) if c.this.slot("internals").is_some() => "The element's internals are already attached.",
        Some(_) if is_autonomous => {
            let internals = c.create_on(element, &INTERNALS, ())?;
            c.this.set_slot("internals", internals.clone());
            return Ok(internals);
        }
        _ => "Only an autonomous custom element has internals.",
    };
    Err(dom_error("NotSupportedError", refusal))
}

fn shadow_root(dom: &Dom, element: NodeId) -> Option<NodeId> {
    dom.shadow_root(element)
        .filter(|&root| dom.as_shadow_root(root).is_some_and(|root| root.available_to_internals))
}

fn set_default_semantics(c: &Call) -> Result {
    let (name, value) = (c.member().name, c.value(0));
    let stored = match value {
        _ if value.is_nullish() => Value::NULL,
        _ if name.contains("Element") => value,
        _ => c.stringified(&value)?,
    };
    c.this.set_slot(name, stored);
    c.ret(())
}

fn set_form_value(c: &Call) -> Result {
    let (element, given) = (control(c)?, c.value(0));
    let value = if given.is_nullish() {
        CustomValue::None
    } else if let Some(entries) = entries_of(c, &given)? {
        CustomValue::Entries(entries)
    } else if let Some(file) = upload_of(c, &given)? {
        CustomValue::Single(EntryValue::File(file))
    } else {
        CustomValue::Single(EntryValue::Text(c.text(0)?))
    };
    c.dom_mut().custom_control_mut(element).value = value;
    c.ret(())
}

fn set_validity(c: &Call) -> Result {
    let (element, given) = (control(c)?, c.dictionary(0)?);
    let mut validity = Validity::empty();
    for &(name, flag) in FLAGS {
        validity.set(flag, given.flag(name)?);
    }
    let message = c.optional::<String>(1)?.unwrap_or_default();
    let anchor = if c.value(2).is_undefined() { element } else { c.node_arg(2, &HTML_ELEMENT)? };
    if !validity.is_empty() && message.is_empty() {
        return Err(type_error("A message is required when a validity flag is set."));
    }
    if !c.dom().composed_ancestors(anchor).any(|ancestor| ancestor == element) {
        return Err(dom_error("NotFoundError", "The anchor is not inside the element."));
    }
    let mut dom = c.dom_mut();
    let state = dom.custom_control_mut(element);
    (state.validity, state.message) = (validity, message);
    Ok(Value::UNDEFINED)
}

fn state_set(c: &Call) -> Result {
    let states = c.create_on(c.node(), &STATE_SET, ())?;
    states.set_slot("set", c.new_object(&c.get(&c.global, "Set")?, &[])?);
    Ok(states)
}

fn inner_set(c: &Call) -> Value {
    c.this.slot("set").unwrap_or_default()
}

fn change_states(c: &Call) -> Result {
    let result = c.call_method(&inner_set(c), c.member().name, &[c.stringified(&c.value(0))?])?;
    let states = c.convert::<Vec<String>>(&inner_set(c))?;
    *c.dom_mut().custom_states_mut(c.node()) = states.into_iter().map(Into::into).collect();
    Ok(result)
}

fn iterate_states(c: &Call) -> Result {
    c.call_method(&inner_set(c), c.member().key, &[])
}

fn for_each_state(c: &Call) -> Result {
    let callback = c.callback(0)?;
    c.iterate(&inner_set(c), &mut |state| {
        c.call(&callback, &c.value(1), &[state.clone(), state, c.this.clone()]).map(drop)
    })?;
    c.ret(())
}
