//! `document.all`. <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#htmlallcollection>

use super::{distinct, item_of, length_of, one_or_list};
use crate::bindings::*;
use crate::dom::{HTML_COLLECTION, Nodes};

pub(super) static ALL_COLLECTION: Interface = Interface::new("HTMLAllCollection")
    .exotic(&Exotic::new().indexed(length, at).named(names, named).unenumerable_names().callable(item))
    .members(&[
        getter("length", |c| c.ret(length(c)?)),
        method("item", 0, item),
        method("namedItem", 1, |c| c.ret(named(c, &c.text(0)?)?)),
        indexed_iterator(),
    ]);

pub(super) fn get(c: &Call) -> Result {
    c.same_object(|| {
        let all = Nodes::with_name(c.node(), |_, _| true).expose(c, &ALL_COLLECTION)?;
        c.make_undetectable(&all);
        Ok(all)
    })
}

fn length(c: &Call) -> Result<usize> {
    Ok(length_of(c, &c.this))
}

fn at(c: &Call, index: usize) -> Result<Option<Value>> {
    item_of(c, &c.this, index)
}

fn names_of(dom: &Dom, node: NodeId) -> impl Iterator<Item = &str> {
    let is_named = matches!(
        dom.tag(node),
        "a" | "button"
            | "embed"
            | "form"
            | "frame"
            | "frameset"
            | "iframe"
            | "img"
            | "input"
            | "map"
            | "meta"
            | "object"
            | "select"
            | "textarea"
    );
    [dom.attr(node, "id"), dom.attr(node, "name").filter(|_| is_named)]
        .into_iter()
        .flatten()
        .filter(|name| !name.is_empty())
}

fn names(c: &Call) -> Result<Vec<String>> {
    let dom = c.dom();
    Ok(distinct(dom.descendants(c.node()).flat_map(|node| names_of(&dom, node))))
}

fn named(c: &Call, name: &str) -> Result<Option<Value>> {
    let name = name.to_owned();
    let nodes = Nodes::matching(c.node(), move |dom, node| names_of(dom, node).any(|own| own == name));
    one_or_list(c, nodes, &HTML_COLLECTION)
}

fn item(c: &Call) -> Result {
    let Some(key) = c.optional::<String>(0)? else { return Ok(Value::NULL) };
    let index = key.parse::<u32>().ok().filter(|index| index.to_string() == key);
    c.ret(index.map_or_else(|| named(c, &key), |index| at(c, index as usize))?)
}
