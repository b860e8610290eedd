//! The collections of a form's controls and of a `select`'s options.
//!
//! <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#htmlformcontrolscollection>

use ::dom::InputType;

use super::select;
use crate::bindings::*;
use crate::dom::{COLLECTION_PROPERTIES, HTML_COLLECTION, NODE_LIST, Nodes};
use crate::html::{length_of, one_or_list};

pub static CONTROLS_COLLECTION: Interface = Interface::new("HTMLFormControlsCollection")
    .extends(&HTML_COLLECTION)
    .exotic(&COLLECTION_PROPERTIES.named(|c| Ok(c.this::<Nodes>()?.names(&c.dom())), named_control))
    .members(&[method("namedItem", 1, |c| c.ret(named_control(c, &c.text(0)?)?))]);

pub static RADIO_NODE_LIST: Interface = Interface::new("RadioNodeList")
    .extends(&NODE_LIST)
    .members(&[attribute("value", radio_value, set_radio_value)]);

pub static OPTIONS_COLLECTION: Interface = Interface::new("HTMLOptionsCollection")
    .extends(&HTML_COLLECTION)
    .exotic(&COLLECTION_PROPERTIES.set_item(select::set_item))
    .members(&[
        attribute("length", |c| c.ret(length_of(c, &c.this)), select::set_length),
        method("remove", 1, select::remove_at),
        include(select::LIST),
    ]);

/// The collection in the slot `name` of `this`, which is made of `nodes` on first use.
pub fn cached(
    c: &Call,
    name: &'static str,
    interface: &'static Interface,
    nodes: impl FnOnce() -> Nodes,
) -> Result {
    if let Some(collection) = c.this.slot(name) {
        return Ok(collection);
    }
    let collection = nodes().expose(c, interface)?;
    c.this.set_slot(name, collection.clone());
    Ok(collection)
}

/// The controls of `form` that pass `filter`. For historical reasons, image buttons are left out.
pub fn controls_of(form: NodeId, filter: impl Fn(&Dom, NodeId) -> bool + 'static) -> Nodes {
    Nodes::computed(form, move |dom| {
        let mut controls = dom.form_controls(form);
        controls.retain(|&control| filter(dom, control) && dom.input_type(control) != InputType::Image);
        controls
    })
}

/// A filter for the elements whose ID or name is `name`.
pub fn is_named(name: &str) -> impl Fn(&Dom, NodeId) -> bool + use<> {
    let name = name.to_owned();
    move |dom, node| {
        !name.is_empty()
            && ["id", "name"].into_iter().any(|attribute| dom.attr(node, attribute) == Some(&name))
    }
}

pub fn named_control(c: &Call, name: &str) -> Result<Option<Value>> {
    one_or_list(c, controls_of(c.node(), is_named(name)), &RADIO_NODE_LIST)
}

fn find_radio(c: &Call, wanted: impl Fn(&Dom, NodeId) -> bool) -> Result<Option<NodeId>> {
    let dom = c.dom();
    Ok(c.this::<Nodes>()?
        .to_vec(&dom)
        .into_iter()
        .find(|&node| dom.input_type(node) == InputType::Radio && wanted(&dom, node)))
}

fn radio_value(c: &Call) -> Result {
    c.ret(find_radio(c, Dom::checked)?.map(|radio| c.dom().value(radio)).unwrap_or_default())
}

fn set_radio_value(c: &Call) -> Result {
    let value = c.text(0)?;
    if let Some(radio) = find_radio(c, |dom, radio| dom.value(radio) == value)? {
        c.dom_mut().set_checked(radio, true);
    }
    c.ret(())
}
