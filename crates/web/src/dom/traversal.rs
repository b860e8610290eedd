//! `NodeIterator`, `TreeWalker` and their filters. <https://dom.spec.whatwg.org/#traversal>

use std::cell::Cell;
use std::rc::Rc;

use ::dom::{IteratorPosition, LiveIterator};

use crate::bindings::*;

const ACCEPT: u16 = 1;
const REJECT: u16 = 2;
const SKIP: u16 = 3;

pub static NODE_FILTER: Interface = Interface::new("NodeFilter").members(&[
    constant("FILTER_ACCEPT", ACCEPT as u32),
    constant("FILTER_REJECT", REJECT as u32),
    constant("FILTER_SKIP", SKIP as u32),
    constant("SHOW_ALL", u32::MAX),
    constant("SHOW_ELEMENT", 0x1),
    constant("SHOW_ATTRIBUTE", 0x2),
    constant("SHOW_TEXT", 0x4),
    constant("SHOW_CDATA_SECTION", 0x8),
    constant("SHOW_ENTITY_REFERENCE", 0x10),
    constant("SHOW_ENTITY", 0x20),
    constant("SHOW_PROCESSING_INSTRUCTION", 0x40),
    constant("SHOW_COMMENT", 0x80),
    constant("SHOW_DOCUMENT", 0x100),
    constant("SHOW_DOCUMENT_TYPE", 0x200),
    constant("SHOW_DOCUMENT_FRAGMENT", 0x400),
    constant("SHOW_NOTATION", 0x800),
]);

/// The data of both interfaces. A walker's position is its current node, which mutations do not move.
struct Traverser {
    position: LiveIterator,
    what_to_show: u32,
    is_filtering: Cell<bool>,
}

/// The members of `Document` that make them.
pub const FACTORIES: &[Member] = &[
    method("createNodeIterator", 1, |c| create(c, &NODE_ITERATOR, Dom::track_iterator)),
    method("createTreeWalker", 1, |c| create(c, &TREE_WALKER, |_, position| Rc::new(Cell::new(position)))),
];

const SHARED: &[Member] = &[
    getter("root", |c| c.ret(c.node())),
    getter("whatToShow", |c| c.ret(c.this::<Traverser>()?.what_to_show)),
    slot_getter("filter"),
];

pub static NODE_ITERATOR: Interface = Interface::new("NodeIterator").members(&[
    include(SHARED),
    getter("referenceNode", |c| c.ret(current(c)?)),
    getter("pointerBeforeReferenceNode", |c| c.ret(c.this::<Traverser>()?.position.get().before_reference)),
    method("nextNode", 0, |c| iterate(c, &FORWARD)),
    method("previousNode", 0, |c| iterate(c, &BACKWARD)),
    method("detach", 0, |c| c.ret(())),
]);

pub static TREE_WALKER: Interface = Interface::new("TreeWalker")
    .members(&[
        include(SHARED),
        attribute("currentNode", |c| c.ret(current(c)?), |c| move_to(c, Some(c.arg(0)?))),
        method("parentNode", 0, |c| move_to(c, parent(c)?)),
        method("firstChild", 0, |c| move_to(c, child(c, &FORWARD)?)),
        method("lastChild", 0, |c| move_to(c, child(c, &BACKWARD)?)),
        method("previousSibling", 0, |c| move_to(c, sibling(c, &BACKWARD)?)),
        method("nextSibling", 0, |c| move_to(c, sibling(c, &FORWARD)?)),
        method("previousNode", 0, |c| move_to(c, previous(c)?)),
        method("nextNode", 0, |c| move_to(c, next(c)?)),
    ])
    .holds(|walker, hold| {
        walker.data::<Traverser>().iter().for_each(|walker| hold(walker.position.get().reference))
    });

type Link = fn(&Dom, NodeId) -> Option<NodeId>;

struct Direction {
    is_backward: bool,
    child: Link,
    sibling: Link,
    step: fn(&Dom, NodeId, NodeId) -> Option<NodeId>,
}

const FORWARD: Direction = Direction {
    is_backward: false,
    child: Dom::first_child,
    sibling: Dom::next_sibling,
    step: Dom::following,
};
const BACKWARD: Direction = Direction {
    is_backward: true,
    child: Dom::last_child,
    sibling: Dom::previous_sibling,
    step: Dom::preceding,
};

fn create(
    c: &Call,
    interface: &'static Interface,
    track: fn(&mut Dom, IteratorPosition) -> LiveIterator,
) -> Result {
    let (root, what_to_show, filter) = (c.arg(0)?, c.optional(1)?.unwrap_or(u32::MAX), c.value(2));
    let position =
        track(&mut c.dom_mut(), IteratorPosition { root, reference: root, before_reference: true });
    let traverser =
        c.create_on(root, interface, Traverser { position, what_to_show, is_filtering: Cell::new(false) })?;
    if filter.is_object() {
        traverser.set_slot("filter", filter);
    } else if !filter.is_nullish() {
        return Err(type_error("The filter is not an object."));
    }
    Ok(traverser)
}

/// <https://dom.spec.whatwg.org/#concept-node-filter>
fn judge(c: &Call, node: NodeId) -> Result<u16> {
    let traverser = c.this::<Traverser>()?;
    if traverser.is_filtering.get() {
        return Err(dom_error("InvalidStateError", "A filter cannot use the object that it filters for."));
    } else if traverser.what_to_show & (1 << (c.dom().node_type(node) - 1)) == 0 {
        return Ok(SKIP);
    }
    let Some(filter) = c.this.slot("filter") else { return Ok(ACCEPT) };
    let arguments = [c.wrap(node)?];
    traverser.is_filtering.set(true);
    let verdict = match c.is_function(&filter) {
        true => c.call(&filter, &Value::UNDEFINED, &arguments),
        false => c.call_method(&filter, "acceptNode", &arguments),
    };
    traverser.is_filtering.set(false);
    c.convert(&verdict?)
}

fn current(c: &Call) -> Result<NodeId> {
    Ok(c.this::<Traverser>()?.position.get().reference)
}

fn move_to(c: &Call, node: Option<NodeId>) -> Result {
    if let Some(reference) = node {
        c.this::<Traverser>()?.position.update(|position| IteratorPosition { reference, ..position });
    }
    c.ret(node)
}

/// Follows a link without keeping the `Dom` borrowed, since a filter may change it.
fn follow(c: &Call, link: Link, node: NodeId) -> Option<NodeId> {
    link(&c.dom(), node)
}

/// <https://dom.spec.whatwg.org/#concept-nodeiterator-traverse>
fn iterate(c: &Call, direction: &Direction) -> Result {
    let position = c.this::<Traverser>()?.position.clone();
    // The candidate follows removals by the filter, as the reference does.
    let candidate = c.mutate(|dom| dom.track_iterator(position.get()));
    loop {
        let IteratorPosition { root, reference, before_reference } = candidate.get();
        let is_past = before_reference == direction.is_backward;
        let next = if is_past { (direction.step)(&c.dom(), reference, root) } else { Some(reference) };
        let Some(reference) = next else { return Ok(Value::NULL) };
        candidate.set(IteratorPosition { root, reference, before_reference: direction.is_backward });
        if judge(c, reference)? == ACCEPT {
            position.set(candidate.get());
            return c.ret(reference);
        }
    }
}

fn parent(c: &Call) -> Result<Option<NodeId>> {
    let mut node = current(c)?;
    while node != c.node()
        && let Some(parent) = follow(c, Dom::parent, node)
    {
        if judge(c, parent)? == ACCEPT {
            return Ok(Some(parent));
        }
        node = parent;
    }
    Ok(None)
}

/// <https://dom.spec.whatwg.org/#concept-traverse-children>
fn child(c: &Call, direction: &Direction) -> Result<Option<NodeId>> {
    let mut cursor = follow(c, direction.child, current(c)?);
    while let Some(mut node) = cursor {
        cursor = match judge(c, node)? {
            ACCEPT => return Ok(Some(node)),
            SKIP => follow(c, direction.child, node),
            _ => None,
        };
        while cursor.is_none() {
            cursor = follow(c, direction.sibling, node);
            match follow(c, Dom::parent, node) {
                _ if cursor.is_some() => {}
                Some(parent) if parent != c.node() && parent != current(c)? => node = parent,
                _ => return Ok(None),
            }
        }
    }
    Ok(None)
}

/// <https://dom.spec.whatwg.org/#concept-traverse-siblings>
fn sibling(c: &Call, direction: &Direction) -> Result<Option<NodeId>> {
    let mut node = current(c)?;
    while node != c.node() {
        let mut cursor = follow(c, direction.sibling, node);
        while let Some(sibling) = cursor {
            node = sibling;
            let verdict = judge(c, node)?;
            if verdict == ACCEPT {
                return Ok(Some(node));
            }
            cursor = follow(c, direction.child, node).filter(|_| verdict != REJECT).or(follow(
                c,
                direction.sibling,
                node,
            ));
        }
        match follow(c, Dom::parent, node) {
            Some(parent) if parent != c.node() && judge(c, parent)? != ACCEPT => node = parent,
            _ => break,
        }
    }
    Ok(None)
}

/// <https://dom.spec.whatwg.org/#dom-treewalker-previousnode>
fn previous(c: &Call) -> Result<Option<NodeId>> {
    let mut node = current(c)?;
    while node != c.node() {
        let sibling = follow(c, Dom::previous_sibling, node);
        let Some(next) = sibling.or(follow(c, Dom::parent, node)) else { break };
        node = next;
        let mut verdict = judge(c, node)?;
        while sibling.is_some()
            && verdict != REJECT
            && let Some(child) = follow(c, Dom::last_child, node)
        {
            node = child;
            verdict = judge(c, node)?;
        }
        if verdict == ACCEPT {
            return Ok(Some(node));
        }
    }
    Ok(None)
}

/// <https://dom.spec.whatwg.org/#dom-treewalker-nextnode>
fn next(c: &Call) -> Result<Option<NodeId>> {
    let (mut node, mut verdict) = (current(c)?, ACCEPT);
    loop {
        let step = if verdict == REJECT { Dom::after_subtree } else { Dom::following };
        let Some(next) = step(&c.dom(), node, c.node()) else { return Ok(None) };
        (node, verdict) = (next, judge(c, next)?);
        if verdict == ACCEPT {
            return Ok(Some(node));
        }
    }
}
