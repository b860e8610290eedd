//! The mixins for nodes that have children, and for nodes that are children.
//! <https://dom.spec.whatwg.org/#interface-parentnode>

use super::{Nodes, query};
use crate::bindings::*;

pub const PARENT_NODE: &[Member] = &[
    getter("children", |c| c.same_object(|| Nodes::child_elements(c.node()).collection(c))),
    getter("firstElementChild", |c| c.ret(c.dom().child_elements(c.node()).next())),
    getter("lastElementChild", |c| {
        let dom = c.dom();
        let last = dom.last_child(c.node());
        c.ret(last.and_then(|last| {
            if dom.is_element(last) { Some(last) } else { dom.previous_element_sibling(last) }
        }))
    }),
    getter("childElementCount", |c| c.ret(c.dom().child_elements(c.node()).count())),
    method("prepend", 0, |c| {
        let node = as_one_node(c, &nodes(c)?)?;
        c.ret(c.mutate(|dom| dom.try_insert(c.node(), node, dom.first_child(c.node()))).or_throw()?)
    })
    .unscopable(),
    method("append", 0, |c| {
        let node = as_one_node(c, &nodes(c)?)?;
        c.ret(c.mutate(|dom| dom.try_insert(c.node(), node, None)).or_throw()?)
    })
    .unscopable(),
    method("replaceChildren", 0, |c| {
        let node = as_one_node(c, &nodes(c)?)?;
        c.ret(c.mutate(|dom| dom.try_replace_children(c.node(), node)).or_throw()?)
    })
    .unscopable(),
    method("moveBefore", 2, |c| {
        let (node, child) = (c.arg(0)?, c.arg(1)?);
        c.ret(c.mutate(|dom| dom.try_move(c.node(), node, child)).or_throw()?)
    }),
    include(query::SELECTING),
];

pub const CHILD_NODE: &[Member] = &[
    method("before", 0, before).unscopable(),
    method("after", 0, |c| insert_after(c, false)).unscopable(),
    method("replaceWith", 0, |c| insert_after(c, true)).unscopable(),
    method("remove", 0, |c| c.ret(c.mutate(|dom| dom.remove(c.node())))).unscopable(),
];

pub const ELEMENT_SIBLINGS: &[Member] = &[
    getter("previousElementSibling", |c| c.ret(c.dom().previous_element_sibling(c.node()))),
    getter("nextElementSibling", |c| c.ret(c.dom().next_element_sibling(c.node()))),
];

pub const SLOTTABLE: &[Member] = &[getter("assignedSlot", |c| {
    let dom = c.dom();
    let is_open = |slot: &NodeId| dom.as_shadow_root(dom.root(*slot)).is_some_and(|root| !root.init.closed);
    c.ret(dom.assigned_slot(c.node()).filter(is_open))
})];

/// The arguments, with strings as new text nodes.
fn nodes(c: &Call) -> Result<Vec<NodeId>> {
    let node = |index| match c.value(index).node() {
        Some(node) => Ok(node),
        None => {
            let text = c.text(index)?;
            c.grow(|dom| dom.create_text(dom.owner(c.node()), text))
        }
    };
    (0..c.count()).map(node).collect()
}

/// <https://dom.spec.whatwg.org/#converting-nodes-into-a-node>
fn as_one_node(c: &Call, nodes: &[NodeId]) -> Result<NodeId> {
    if let [only] = nodes {
        return Ok(*only);
    }
    let mut dom = c.dom_mut();
    let document = dom.owner(c.node());
    let fragment = dom.create_fragment(document);
    nodes.iter().try_for_each(|&node| dom.try_insert(fragment, node, None)).or_throw()?;
    Ok(fragment)
}

fn before(c: &Call) -> Result {
    let nodes = nodes(c)?;
    let Some(parent) = c.dom().parent(c.node()) else { return c.ret(()) };
    let previous = c.dom().preceding_siblings(c.node()).find(|sibling| !nodes.contains(sibling));
    let node = as_one_node(c, &nodes)?;
    let next = previous.map_or(c.dom().first_child(parent), |previous| c.dom().next_sibling(previous));
    c.ret(c.mutate(|dom| dom.try_insert(parent, node, next)).or_throw()?)
}

fn insert_after(c: &Call, replacing: bool) -> Result {
    let nodes = nodes(c)?;
    let Some(parent) = c.dom().parent(c.node()) else { return c.ret(()) };
    let next = c.dom().following_siblings(c.node()).find(|sibling| !nodes.contains(sibling));
    let node = as_one_node(c, &nodes)?;
    let result = c.mutate(|dom| match replacing && dom.parent(c.node()) == Some(parent) {
        true => dom.try_replace(parent, node, c.node()),
        false => dom.try_insert(parent, node, next),
    });
    c.ret(result.or_throw()?)
}
