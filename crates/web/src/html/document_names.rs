//! Forms, frames and images as properties of their document.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#dom-document-nameditem>

use super::embedded::IFRAME;
use super::{distinct, one_or_list};
use crate::bindings::*;
use crate::dom::{HTML_COLLECTION, Nodes};

pub static DOCUMENT_NAMES: Exotic = Exotic::new().named(names, named).overrides_builtins();

/// The names under which `node` is a property: first its ID, then its `name`.
fn names_of(dom: &Dom, node: NodeId) -> [Option<&str>; 2] {
    let attribute = |name| dom.attr(node, name).filter(|value| !value.is_empty());
    let is_exposed = || dom.ancestors(node).all(|ancestor| dom.tag(ancestor) != "object");
    match dom.tag(node) {
        "form" | "iframe" => [None, attribute("name")],
        "embed" if is_exposed() => [None, attribute("name")],
        "object" if is_exposed() => [attribute("id"), attribute("name")],
        "img" => [attribute("name").and(attribute("id")), attribute("name")],
        _ => [None, None],
    }
}

fn names(c: &Call) -> Result<Vec<String>> {
    let dom = c.dom();
    Ok(distinct(dom.descendants(c.node()).flat_map(|node| names_of(&dom, node)).flatten()))
}

fn named(c: &Call, name: &str) -> Result<Option<Value>> {
    let (dom, document) = (c.dom(), c.node());
    // This runs for every member of `document`, so the indexes must rule out nearly all of them.
    let by_id =
        || dom.element_by_id(document, name).filter(|&node| matches!(dom.tag(node), "img" | "object"));
    if dom.element_by_name(document, name).or_else(by_id).is_none() {
        return Ok(None);
    }
    drop(dom);
    let name = name.to_owned();
    let nodes = Nodes::matching(document, move |dom, node| names_of(dom, node).contains(&Some(&name)));
    match one_or_list(c, nodes, &HTML_COLLECTION)? {
        Some(frame) if frame.implements(&IFRAME) => c.get(&frame, "contentWindow").map(Some),
        found => Ok(found),
    }
}
