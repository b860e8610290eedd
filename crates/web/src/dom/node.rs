//! `Node`. <https://dom.spec.whatwg.org/#interface-node>

use std::cmp::Ordering;

use super::{Nodes, non_empty, nullable_text};
use crate::bindings::*;

const DISCONNECTED: u32 = 0x01;
const PRECEDING: u32 = 0x02;
const FOLLOWING: u32 = 0x04;
const CONTAINS: u32 = 0x08;
const CONTAINED_BY: u32 = 0x10;
const IMPLEMENTATION_SPECIFIC: u32 = 0x20;

pub static NODE: Interface = Interface::new("Node").extends(&EVENT_TARGET).members(&[
    constant("ELEMENT_NODE", 1),
    constant("ATTRIBUTE_NODE", 2),
    constant("TEXT_NODE", 3),
    constant("CDATA_SECTION_NODE", 4),
    constant("ENTITY_REFERENCE_NODE", 5),
    constant("ENTITY_NODE", 6),
    constant("PROCESSING_INSTRUCTION_NODE", 7),
    constant("COMMENT_NODE", 8),
    constant("DOCUMENT_NODE", 9),
    constant("DOCUMENT_TYPE_NODE", 10),
    constant("DOCUMENT_FRAGMENT_NODE", 11),
    constant("NOTATION_NODE", 12),
    constant("DOCUMENT_POSITION_DISCONNECTED", DISCONNECTED),
    constant("DOCUMENT_POSITION_PRECEDING", PRECEDING),
    constant("DOCUMENT_POSITION_FOLLOWING", FOLLOWING),
    constant("DOCUMENT_POSITION_CONTAINS", CONTAINS),
    constant("DOCUMENT_POSITION_CONTAINED_BY", CONTAINED_BY),
    constant("DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC", IMPLEMENTATION_SPECIFIC),
    getter("nodeType", |c| c.ret(c.dom().node_type(c.node()))),
    getter("nodeName", |c| c.ret(c.dom().node_name(c.node()))),
    getter("baseURI", |c| c.ret(c.dom().base_url(c.node()).as_str())),
    getter("isConnected", |c| c.ret(c.dom().is_connected(c.node()))),
    getter("ownerDocument", |c| c.ret(Some(c.dom().owner(c.node())).filter(|&owner| owner != c.node()))),
    getter("parentNode", |c| c.ret(c.dom().parent(c.node()))),
    getter("parentElement", |c| c.ret(c.dom().parent_element(c.node()))),
    getter("childNodes", |c| c.same_object(|| Nodes::children(c.node()).list(c))),
    getter("firstChild", |c| c.ret(c.dom().first_child(c.node()))),
    getter("lastChild", |c| c.ret(c.dom().last_child(c.node()))),
    getter("previousSibling", |c| c.ret(c.dom().previous_sibling(c.node()))),
    getter("nextSibling", |c| c.ret(c.dom().next_sibling(c.node()))),
    attribute("nodeValue", |c| c.ret(node_value(&c.dom(), c.node())), |c| set_text(c, false)),
    attribute("textContent", text_content, |c| set_text(c, true)),
    method("getRootNode", 0, |c| {
        let composed = c.dictionary(0)?.flag("composed")?;
        c.ret(if composed { c.dom().composed_root(c.node()) } else { c.dom().root(c.node()) })
    }),
    method("hasChildNodes", 0, |c| c.ret(c.dom().first_child(c.node()).is_some())),
    method("normalize", 0, |c| c.ret(c.mutate(|dom| dom.normalize(c.node())))),
    method("cloneNode", 0, clone_node),
    method("isEqualNode", 1, |c| {
        c.ret(c.arg::<Option<NodeId>>(0)?.is_some_and(|other| c.dom().are_equal(c.node(), other)))
    }),
    method("isSameNode", 1, |c| c.ret(c.arg::<Option<NodeId>>(0)? == Some(c.node()))),
    method("compareDocumentPosition", 1, |c| c.ret(position(c.arg(0)?, c.node(), &c.dom()))),
    method("contains", 1, |c| {
        c.ret(c.arg::<Option<NodeId>>(0)?.is_some_and(|other| c.dom().contains(c.node(), other)))
    }),
    method("lookupPrefix", 1, lookup_prefix),
    method("lookupNamespaceURI", 1, |c| {
        let prefix = nullable_text(c, 0)?;
        c.ret(namespace_of(&c.dom(), c.node(), non_empty(&prefix)))
    }),
    method("isDefaultNamespace", 1, |c| {
        let namespace = nullable_text(c, 0)?;
        c.ret(namespace_of(&c.dom(), c.node(), None) == non_empty(&namespace))
    }),
    method("insertBefore", 2, |c| insert(c, c.arg(0)?, c.arg(1)?)),
    method("appendChild", 1, |c| insert(c, c.arg(0)?, None)),
    method("replaceChild", 2, |c| {
        let (node, child) = (c.arg(0)?, c.arg(1)?);
        c.dom_mut().try_replace(c.node(), node, child).or_throw()?;
        Ok(c.value(1))
    }),
    method("removeChild", 1, |c| {
        let child = c.arg(0)?;
        c.dom_mut().try_remove(c.node(), child).or_throw()?;
        Ok(c.value(0))
    }),
]);

fn insert(c: &Call, node: NodeId, child: Option<NodeId>) -> Result {
    c.dom_mut().try_insert(c.node(), node, child).or_throw()?;
    Ok(c.value(0))
}

fn node_value(dom: &Dom, node: NodeId) -> Option<&str> {
    dom.character_data(node).or_else(|| dom.attr_node_value(node))
}

fn is_container(dom: &Dom, node: NodeId) -> bool {
    dom.is_element(node) || dom.is_fragment(node)
}

fn text_content(c: &Call) -> Result {
    let (dom, node) = (c.dom(), c.node());
    if is_container(&dom, node) { c.ret(dom.text_content(node)) } else { c.ret(node_value(&dom, node)) }
}

fn set_text(c: &Call, on_containers: bool) -> Result {
    let (text, node) = (nullable_text(c, 0)?, c.node());
    c.ret(c.mutate(|dom| {
        if dom.as_attr(node).is_some() {
            dom.set_attr_node_value(node, &text);
        } else if dom.character_data(node).is_some() || (on_containers && is_container(dom, node)) {
            dom.set_text(node, &text);
        }
    }))
}

fn clone_node(c: &Call) -> Result {
    if c.dom().host(c.node()).is_some() {
        return Err(dom_error("NotSupportedError", "A shadow root cannot be cloned."));
    }
    c.ret(c.grow(|dom| dom.clone_node(c.node(), c.flag(0)))?)
}

/// Where `other` is, seen from `reference`. <https://dom.spec.whatwg.org/#dom-node-comparedocumentposition>
fn position(other: NodeId, reference: NodeId, dom: &Dom) -> u32 {
    // An attribute stands just inside its element.
    let locate = |node| match dom.as_attr(node).and_then(|attr| Some((attr.element?, &attr.name))) {
        Some((element, name)) => (element, dom.attr_index_ns(element, &name.ns, &name.local)),
        None => (node, None),
    };
    let side = |is_before| if is_before { PRECEDING } else { FOLLOWING };
    let ((a, attr_a), (b, attr_b)) = (locate(other), locate(reference));
    match dom.tree_order(a, b) {
        _ if other == reference => 0,
        None => DISCONNECTED | IMPLEMENTATION_SPECIFIC | side(dom.root(a) < dom.root(b)),
        Some(Ordering::Equal) if attr_a.is_some() && attr_b.is_some() => {
            IMPLEMENTATION_SPECIFIC | side(attr_a < attr_b)
        }
        _ if attr_a.is_none() && dom.contains(a, b) => CONTAINS | PRECEDING,
        _ if attr_b.is_none() && dom.contains(b, a) => CONTAINED_BY | FOLLOWING,
        Some(order) => side(order.is_lt()),
    }
}

fn namespace_of<'a>(dom: &'a Dom, node: NodeId, prefix: Option<&str>) -> Option<&'a str> {
    non_empty(dom.namespaces_in_scope(node).find(|binding| binding.0 == prefix)?.1)
}

fn lookup_prefix(c: &Call) -> Result {
    let (wanted, dom) = (nullable_text(c, 0)?, c.dom());
    let mut bindings =
        dom.namespaces_in_scope(c.node()).filter(|(_, namespace)| non_empty(namespace) == Some(&wanted));
    c.ret(bindings.find_map(|(prefix, _)| prefix.filter(|prefix| !matches!(*prefix, "xml" | "xmlns"))))
}
