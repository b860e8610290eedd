//! `Element`. <https://dom.spec.whatwg.org/#interface-element>

use ::dom::{NodeData, QualName};

use super::parent_child::{CHILD_NODE, ELEMENT_SIBLINGS, PARENT_NODE, SLOTTABLE};
use super::{NODE, attributes, fragment, non_empty, query, token_list};
use crate::bindings::*;
use crate::html::reflect::string;

pub static ELEMENT: Interface = Interface::new("Element").extends(&NODE).members(&[
    include(NAME_PARTS),
    getter("tagName", |c| c.ret(c.dom().node_name(c.node()))),
    string("id"),
    string("className").key("class"),
    string("slot").unscopable(),
    token_list("classList", "class"),
    token_list("part", "part"),
    include(attributes::MEMBERS),
    method("attachShadow", 1, fragment::attach_shadow),
    getter("shadowRoot", |c| {
        let dom = c.dom();
        c.ret(
            dom.shadow_root(c.node())
                .filter(|&root| dom.as_shadow_root(root).is_some_and(|root| !root.init.closed)),
        )
    }),
    include(query::MATCHING),
    include(query::BY_NAME),
    method("insertAdjacentElement", 2, |c| {
        let (side, element) = (c.text(0)?, c.node_arg(1, &ELEMENT)?);
        c.ret(insert_adjacent(c, &side, element)?)
    }),
    method("insertAdjacentText", 2, |c| {
        let (side, text) = (c.text(0)?, c.text(1)?);
        insert_adjacent(c, &side, c.grow(|dom| dom.create_text(dom.owner(c.node()), text))?)?;
        c.ret(())
    }),
    include(PARENT_NODE),
    include(CHILD_NODE),
    include(ELEMENT_SIBLINGS),
    include(SLOTTABLE),
]);

/// Shared with `Attr`.
pub const NAME_PARTS: &[Member] = &[
    getter("namespaceURI", |c| c.ret(name(&c.dom(), c.node()).and_then(|name| non_empty(&name.ns)))),
    getter("prefix", |c| c.ret(name(&c.dom(), c.node()).and_then(|name| name.prefix.as_deref()))),
    getter("localName", |c| c.ret(name(&c.dom(), c.node()).map(|name| &*name.local))),
];

fn name(dom: &Dom, node: NodeId) -> Option<&QualName> {
    match dom.data(node) {
        NodeData::Element(element) => Some(&element.name),
        NodeData::Attr(attr) => Some(&attr.name),
        _ => None,
    }
}

/// The parent and next sibling that a keyword such as `beforeend` names; `None` if it needs a parent and
/// the element has none.
pub fn adjacent_place(dom: &Dom, element: NodeId, side: &str) -> Result<Option<(NodeId, Option<NodeId>)>> {
    Ok(match &*side.to_ascii_lowercase() {
        "beforebegin" => dom.parent(element).map(|parent| (parent, Some(element))),
        "afterbegin" => Some((element, dom.first_child(element))),
        "beforeend" => Some((element, None)),
        "afterend" => dom.parent(element).map(|parent| (parent, dom.next_sibling(element))),
        _ => return Err(dom_error("SyntaxError", format!("'{side}' is not a position next to an element."))),
    })
}

fn insert_adjacent(c: &Call, side: &str, node: NodeId) -> Result<Option<NodeId>> {
    let Some((parent, next)) = adjacent_place(&c.dom(), c.node(), side)? else { return Ok(None) };
    c.dom_mut().try_insert(parent, node, next).or_throw()?;
    Ok(Some(node))
}
