//! The members of `Element` that read and write attributes.

use ::dom::{QualName, names};

use super::attr::{ATTR, NAMED_NODE_MAP};
use super::nullable_text;
use crate::bindings::*;

pub const MEMBERS: &[Member] = &[
    getter("attributes", |c| c.same_object(|| c.create_on(c.node(), &NAMED_NODE_MAP, ()))),
    method("hasAttributes", 0, |c| c.ret(!c.dom().attrs(c.node()).is_empty())),
    method("getAttributeNames", 0, |c| {
        c.ret(c.dom().attrs(c.node()).iter().map(|attr| names::qualified(&attr.name)).collect::<Vec<_>>())
    }),
    method("getAttribute", 1, |c| value_at(c, by_name(c)?)),
    method("getAttributeNS", 2, |c| value_at(c, by_namespace(c)?)),
    method("hasAttribute", 1, |c| c.ret(by_name(c)?.is_some())),
    method("hasAttributeNS", 2, |c| c.ret(by_namespace(c)?.is_some())),
    method("setAttribute", 2, |c| {
        let (name, value) = (c.text(0)?, c.text(1)?);
        set(c, name_to_set(c, &name)?, &value)
    }),
    method("setAttributeNS", 3, |c| {
        let (namespace, name, value) = (nullable_text(c, 0)?, c.text(1)?, c.text(2)?);
        set(
            c,
            names::validate_and_extract(&namespace, &name, names::is_valid_attribute_name).or_throw()?,
            &value,
        )
    }),
    method("removeAttribute", 1, |c| remove_at(c, by_name(c)?)),
    method("removeAttributeNS", 2, |c| remove_at(c, by_namespace(c)?)),
    method("toggleAttribute", 1, toggle),
    method("getAttributeNode", 1, |c| c.ret(node_at(c, by_name(c)?))),
    method("getAttributeNodeNS", 2, |c| c.ret(node_at(c, by_namespace(c)?))),
    method("setAttributeNode", 1, set_node),
    method("setAttributeNodeNS", 1, set_node),
    method("removeAttributeNode", 1, |c| {
        let (node, dom) = (c.node_arg(0, &ATTR)?, c.dom());
        let own = dom.as_attr(node).filter(|attr| attr.element == Some(c.node()));
        let index = own.and_then(|attr| dom.attr_index_ns(c.node(), &attr.name.ns, &attr.name.local));
        drop(dom);
        take_node_at(c, index)
    }),
];

/// The index of the attribute that the first argument names.
pub fn by_name(c: &Call) -> Result<Option<usize>> {
    let name = c.text(0)?;
    Ok(c.dom().attr_index(c.node(), &name))
}

/// The index of the attribute that the first two arguments name.
pub fn by_namespace(c: &Call) -> Result<Option<usize>> {
    let (namespace, local) = (nullable_text(c, 0)?, c.text(1)?);
    Ok(c.dom().attr_index_ns(c.node(), &namespace, &local))
}

fn value_at(c: &Call, index: Option<usize>) -> Result {
    let dom = c.dom();
    c.ret(index.map(|index| &*dom.attrs(c.node())[index].value))
}

fn remove_at(c: &Call, index: Option<usize>) -> Result {
    if let Some(index) = index {
        c.dom_mut().remove_attr_at(c.node(), index);
    }
    c.ret(())
}

pub fn node_at(c: &Call, index: Option<usize>) -> Option<NodeId> {
    index.map(|index| c.dom_mut().attr_node(c.node(), index))
}

/// Removes an attribute, and gives its node.
pub fn take_node_at(c: &Call, index: Option<usize>) -> Result {
    let node =
        node_at(c, index).ok_or_else(|| dom_error("NotFoundError", "The element has no such attribute."))?;
    remove_at(c, index)?;
    c.ret(node)
}

pub fn set_node(c: &Call) -> Result {
    let node = c.node_arg(0, &ATTR)?;
    c.ret(c.mutate(|dom| dom.set_attr_node(c.node(), node)).or_throw()?)
}

/// A new attribute's name, in lower case if `is_html`.
pub fn new_name(name: &str, is_html: bool) -> Result<QualName> {
    if !names::is_valid_attribute_name(name) {
        return Err(dom_error("InvalidCharacterError", format!("'{name}' is not a valid attribute name.")));
    }
    Ok(if is_html { names::plain(name.to_ascii_lowercase()) } else { names::plain(name) })
}

/// The name of the attribute that is spelled so, or else that of a new one.
fn name_to_set(c: &Call, name: &str) -> Result<QualName> {
    let (dom, element) = (c.dom(), c.node());
    let new = new_name(name, dom.is_html_in_html(element))?;
    Ok(dom.attr_index(element, name).map_or(new, |index| dom.attrs(element)[index].name.clone()))
}

fn set(c: &Call, name: QualName, value: &str) -> Result {
    c.ret(c.mutate(|dom| dom.set_attr_ns(c.node(), name, value.into())))
}

fn toggle(c: &Call) -> Result {
    let text = c.text(0)?;
    let (name, index) = (name_to_set(c, &text)?, c.dom().attr_index(c.node(), &text));
    let wanted = c.optional(1)?.unwrap_or(index.is_none());
    if !wanted {
        remove_at(c, index)?;
    } else if index.is_none() {
        set(c, name, "")?;
    }
    c.ret(wanted)
}
