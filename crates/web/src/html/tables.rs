//! Tables and their parts. <https://html.spec.whatwg.org/multipage/tables.html>

use super::reflect::*;
use super::{collection, element_interface as element, node_from};
use crate::bindings::*;

pub static TABLE: Interface = element(
    "HTMLTableElement",
    &[
        attribute("caption", part, set_part).key("caption"),
        attribute("tHead", part, set_part).key("thead"),
        attribute("tFoot", part, set_part).key("tfoot"),
        method("createCaption", 0, create_part).key("caption"),
        method("createTHead", 0, create_part).key("thead"),
        method("createTFoot", 0, create_part).key("tfoot"),
        method("createTBody", 0, create_part).key("tbody"),
        method("deleteCaption", 0, delete_part).key("caption"),
        method("deleteTHead", 0, delete_part).key("thead"),
        method("deleteTFoot", 0, delete_part).key("tfoot"),
        getter("tBodies", |c| collection(c, |dom, table| children_tagged(dom, table, &["tbody"]))),
        include(ROWS),
        strings(&["align", "border", "frame", "rules", "summary", "width"]),
        legacy_strings(&["bgColor", "cellPadding", "cellSpacing"]),
    ],
);
pub static CAPTION: Interface = element("HTMLTableCaptionElement", &[string("align")]);
pub static COLUMN: Interface =
    element("HTMLTableColElement", &[clamped("span", 1, 1, 1000), string("width"), include(ALIGNMENT)]);
pub static SECTION: Interface = element("HTMLTableSectionElement", &[include(ROWS), include(ALIGNMENT)]);

pub static ROW: Interface = element(
    "HTMLTableRowElement",
    &[
        getter("rowIndex", |c| {
            position(c, |dom, row| dom.ancestors(row).take(2).find(|&node| dom.tag(node) == "table"))
        }),
        getter("sectionRowIndex", |c| position(c, Dom::parent)),
        getter("cells", |c| collection(c, items)),
        method("insertCell", 0, insert_item).key("td"),
        method("deleteCell", 1, delete_item),
        legacy_strings(&["bgColor"]),
        include(ALIGNMENT),
    ],
);

pub static CELL: Interface = element(
    "HTMLTableCellElement",
    &[
        clamped("colSpan", 1, 1, 1000),
        clamped("rowSpan", 1, 0, 65534),
        getter("cellIndex", |c| position(c, Dom::parent)),
        enumerated("scope", &Keywords::only(&["row", "col", "rowgroup", "colgroup"])),
        strings(&["headers", "abbr", "axis", "height", "width"]),
        legacy_strings(&["bgColor"]),
        flag("noWrap"),
        include(ALIGNMENT),
    ],
);

const ALIGNMENT: &[Member] =
    &[strings(&["align", "vAlign"]), string("ch").key("char"), string("chOff").key("charoff")];
const ROWS: &[Member] = &[
    getter("rows", |c| collection(c, items)),
    method("insertRow", 0, insert_item).key("tr"),
    method("deleteRow", 1, delete_item),
];

fn children_tagged(dom: &Dom, parent: NodeId, tags: &[&str]) -> Vec<NodeId> {
    dom.children(parent).filter(|&child| tags.contains(&dom.tag(child))).collect()
}

/// The cells of a row, or the rows of a section or table.
fn items(dom: &Dom, parent: NodeId) -> Vec<NodeId> {
    let rows =
        |child| if dom.tag(child) == "tr" { vec![child] } else { children_tagged(dom, child, &["tr"]) };
    let order: &[&[&str]] = &[&["thead"], &["tbody", "tr"], &["tfoot"]];
    match dom.tag(parent) {
        "table" => order.iter().flat_map(|tags| children_tagged(dom, parent, tags)).flat_map(rows).collect(),
        "thead" | "tbody" | "tfoot" => rows(parent),
        "tr" => children_tagged(dom, parent, &["td", "th"]),
        _ => Vec::new(),
    }
}

fn position(c: &Call, container: fn(&Dom, NodeId) -> Option<NodeId>) -> Result {
    let dom = c.dom();
    let items = container(&dom, c.node()).map(|container| items(&dom, container)).unwrap_or_default();
    c.ret(items.iter().position(|&item| item == c.node()).map_or(-1, |index| index as i64))
}

fn out_of_range(index: i32, count: usize) -> Error {
    dom_error("IndexSizeError", format!("The index {index} is outside the range [-1, {count}]."))
}

fn insert_item(c: &Call) -> Result {
    let (container, index) = (c.node(), c.optional::<i32>(0)?.unwrap_or(-1));
    let mut dom = c.dom_mut();
    // Appending to a row or section is how scripts build tables, so it costs no walk.
    let is_table = dom.tag(container) == "table";
    let items = if index == -1 && !is_table { Vec::new() } else { items(&dom, container) };
    if index < -1 || i64::from(index) > items.len() as i64 {
        return Err(out_of_range(index, items.len()));
    }
    let next = usize::try_from(index).ok().and_then(|index| items.get(index).copied());
    let parent = match next.or(items.last().copied()).and_then(|neighbour| dom.parent(neighbour)) {
        Some(parent) => parent,
        None if is_table => children_tagged(&dom, container, &["tbody"])
            .pop()
            .unwrap_or_else(|| add_part(&mut dom, container, "tbody")),
        None => container,
    };
    let document = dom.owner(container);
    let item = dom.create_html_element(document, c.member().key);
    dom.insert_before(parent, item, next);
    drop(dom);
    c.ret(item)
}

fn delete_item(c: &Call) -> Result {
    let index = c.arg::<i32>(0)?;
    let items = items(&c.dom(), c.node());
    let item = match index {
        -1 => items.last(),
        _ => Some(items.get(index as usize).ok_or_else(|| out_of_range(index, items.len()))?),
    };
    if let Some(&item) = item {
        c.dom_mut().remove(item);
    }
    c.ret(())
}

fn first_part(dom: &Dom, table: NodeId, tag: &str) -> Option<NodeId> {
    dom.children(table).find(|&child| dom.tag(child) == tag)
}

/// The child of `table` before which a new caption or section goes.
fn place_for(dom: &Dom, table: NodeId, tag: &str) -> Option<NodeId> {
    match tag {
        "caption" => dom.first_child(table),
        "thead" => dom.child_elements(table).find(|&child| !matches!(dom.tag(child), "caption" | "colgroup")),
        "tbody" => dom.next_sibling(children_tagged(dom, table, &["tbody"]).pop()?),
        _ => None,
    }
}

fn add_part(dom: &mut Dom, table: NodeId, tag: &str) -> NodeId {
    let part = dom.create_html_element(dom.owner(table), tag);
    dom.insert_before(table, part, place_for(dom, table, tag));
    part
}

fn part(c: &Call) -> Result {
    node_from(c, |dom, table| first_part(dom, table, c.member().key))
}

fn create_part(c: &Call) -> Result {
    let tag = c.member().key;
    let existing = first_part(&c.dom(), c.node(), tag).filter(|_| tag != "tbody");
    c.ret(existing.unwrap_or_else(|| add_part(&mut c.dom_mut(), c.node(), tag)))
}

fn delete_part(c: &Call) -> Result {
    let mut dom = c.dom_mut();
    if let Some(part) = first_part(&dom, c.node(), c.member().key) {
        dom.remove(part);
    }
    Ok(Value::UNDEFINED)
}

fn set_part(c: &Call) -> Result {
    if c.value(0).is_nullish() {
        return delete_part(c);
    }
    let (table, tag) = (c.node(), c.member().key);
    let part = c.node_arg(0, super::interface_for(tag))?;
    if c.dom().tag(part) != tag {
        return Err(dom_error("HierarchyRequestError", "The section is of the wrong kind."));
    }
    delete_part(c)?;
    let next = place_for(&c.dom(), table, tag);
    c.dom_mut().try_insert(table, part, next).or_throw()?;
    c.ret(())
}
