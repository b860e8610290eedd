//! `Attr` and `NamedNodeMap`. <https://dom.spec.whatwg.org/#interface-namednodemap>

use std::collections::HashSet;

use ::dom::names;

use super::NODE;
use super::attributes::{by_name, by_namespace, node_at, set_node, take_node_at};
use super::element::NAME_PARTS;
use crate::bindings::*;

pub static ATTR: Interface = Interface::new("Attr").extends(&NODE).members(&[
    include(NAME_PARTS),
    getter("name", |c| c.ret(c.dom().node_name(c.node()))),
    attribute(
        "value",
        |c| c.ret(c.dom().attr_node_value(c.node())),
        |c| c.text(0).and_then(|value| c.ret(c.mutate(|dom| dom.set_attr_node_value(c.node(), &value)))),
    ),
    getter("ownerElement", |c| c.ret(c.dom().as_attr(c.node()).and_then(|attr| attr.element))),
    getter("specified", |c| c.ret(true)),
]);

pub static NAMED_NODE_MAP: Interface = Interface::new("NamedNodeMap")
    .members(&[
        getter("length", |c| c.ret(length(c)?)),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        method("getNamedItem", 1, |c| c.ret(node_at(c, by_name(c)?))),
        method("getNamedItemNS", 2, |c| c.ret(node_at(c, by_namespace(c)?))),
        method("setNamedItem", 1, set_node),
        method("setNamedItemNS", 1, set_node),
        method("removeNamedItem", 1, |c| take_node_at(c, by_name(c)?)),
        method("removeNamedItemNS", 2, |c| take_node_at(c, by_namespace(c)?)),
        indexed_iterator(),
    ])
    .exotic(&Exotic::new().indexed(length, item).named(property_names, named_item).unenumerable_names());

fn length(c: &Call) -> Result<usize> {
    Ok(c.dom().attrs(c.node()).len())
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    node_at(c, (index < length(c)?).then_some(index)).map(|node| c.wrap(node)).transpose()
}

/// On an HTML element, lookups are in lower case, so other spellings are no properties.
fn is_property(c: &Call, name: &str) -> bool {
    !name.bytes().any(|byte| byte.is_ascii_uppercase()) || !c.dom().is_html_in_html(c.node())
}

fn property_names(c: &Call) -> Result<Vec<String>> {
    let (dom, mut seen) = (c.dom(), HashSet::new());
    let names = dom.attrs(c.node()).iter().map(|attr| names::qualified(&attr.name).into_owned());
    Ok(names.filter(|name| is_property(c, name) && seen.insert(name.clone())).collect())
}

fn named_item(c: &Call, name: &str) -> Result<Option<Value>> {
    let index = c.dom().attr_index(c.node(), name).filter(|_| is_property(c, name));
    index.map_or(Ok(None), |index| item(c, index))
}
