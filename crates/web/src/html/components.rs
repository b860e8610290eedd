//! `template` and `slot`. <https://html.spec.whatwg.org/multipage/scripting.html#the-template-element>

use super::element_interface as element;
use super::reflect::*;
use crate::bindings::*;

pub static TEMPLATE: Interface = element(
    "HTMLTemplateElement",
    &[
        getter("content", |c| super::node_from(c, |dom, template| dom.template_content(template))),
        enumerated("shadowRootMode", &Keywords::only(&["open", "closed"])),
        enumerated("shadowRootSlotAssignment", &Keywords::first_by_default(&["named", "manual"])),
        flags(&["shadowRootDelegatesFocus", "shadowRootClonable", "shadowRootSerializable"]),
        string("shadowRootCustomElementRegistry"),
    ],
);

pub static SLOT: Interface = element(
    "HTMLSlotElement",
    &[
        string("name"),
        method("assignedNodes", 0, |c| assigned(c, |_, _| true)),
        method("assignedElements", 0, |c| assigned(c, Dom::is_element)),
        method("assign", 0, assign),
    ],
);

fn assigned(c: &Call, wanted: fn(&Dom, NodeId) -> bool) -> Result {
    let flatten = c.dictionary(0)?.flag("flatten")?;
    let dom = c.dom();
    let mut nodes =
        if flatten { dom.flattened_assigned_nodes(c.node()) } else { dom.assigned_nodes(c.node()).to_vec() };
    nodes.retain(|&node| wanted(&dom, node));
    c.ret(nodes)
}

fn assign(c: &Call) -> Result {
    let nodes = c.rest::<NodeId>(0)?;
    let mut dom = c.dom_mut();
    if !nodes.iter().all(|&node| dom.is_element(node) || dom.text(node).is_some()) {
        return Err(type_error("Only elements and text can be assigned to a slot."));
    }
    dom.assign_manually(c.node(), &nodes);
    Ok(Value::UNDEFINED)
}
