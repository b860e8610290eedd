//! Names a field that has no label from the text or the column beside it, as a person would.

use dom::{Dom, Edge, NodeId};

use super::role::{self, Scope};
use crate::Page;
use crate::shared::element::{LABEL_NODES, has_role, heading_level};

/// Longer text is a paragraph, and no label.
const MAX_CHARS: usize = 60;
/// How many wrappers may be around a field, and how many siblings between it and its text.
const MAX_LEVELS: usize = 4;
const MAX_SIBLINGS: usize = 6;

fn role_of(dom: &Dom, node: NodeId) -> Option<&'static str> {
    role::role(dom, Some(node).filter(|&node| dom.is_element(node))?, Scope::default())
}

fn is_box(role: &str) -> bool {
    matches!(role, "checkbox" | "radio" | "switch")
}

/// What lies on one side of a node, among its siblings.
enum Side {
    Text(String),
    /// Another control, a heading or a paragraph: what is beyond it belongs to something else.
    Barrier,
    Nothing,
}

pub(super) fn text_beside(page: &Page, field: NodeId) -> Option<String> {
    let dom = page.dom;
    let role = role_of(dom, field).filter(|role| role::is_field(role) || is_box(role))?;
    // A box stands before its text, and any other field after.
    let sides = if is_box(role) { &[true, false][..] } else { &[false] };
    let mut is_barred = false;
    for node in dom
        .flat_path(field)
        .take(MAX_LEVELS)
        .take_while(|&node| !matches!(dom.tag(node), "body" | "form" | "tr"))
    {
        if let Some(header) = column_header(page, node) {
            return Some(header);
        }
        if is_barred {
            continue;
        }
        for &is_after in sides {
            match look(page, node, is_after) {
                Side::Text(text) => return Some(text),
                Side::Barrier => is_barred = true,
                Side::Nothing => {}
            }
        }
    }
    None
}

fn look(page: &Page, node: NodeId, is_after: bool) -> Side {
    let dom = page.dom;
    let step = |&node: &NodeId| if is_after { dom.next_sibling(node) } else { dom.previous_sibling(node) };
    for sibling in
        std::iter::successors(step(&node), step).take(MAX_SIBLINGS).filter(|&node| page.is_readable(node))
    {
        let is_taken = |edge| {
            matches!(edge, Edge::Open(inner) if role_of(dom, inner).is_some_and(|role| role::is_control(role) && role != "link")
                || heading_level(dom, inner).is_some()
                || (dom.tag(inner) == "label" && dom.labeled_control(inner).is_some_and(|control| page.is_readable(control))))
        };
        if role_of(dom, sibling) == Some("link") || page.walk(sibling).take(LABEL_NODES).any(is_taken) {
            return Side::Barrier;
        }
        match page.text_up_to(sibling, MAX_CHARS + 1) {
            text if text.chars().count() > MAX_CHARS => return Side::Barrier,
            text if text.contains(char::is_alphanumeric) => {
                return Side::Text(text.trim_end_matches([':', '*', ' ']).to_owned());
            }
            _ => {}
        }
    }
    Side::Nothing
}

/// The text above a cell in the first row of its table, if that row is all headers.
fn column_header(page: &Page, cell: NodeId) -> Option<String> {
    let dom = page.dom;
    if dom.tag(cell) != "td" && !has_role(dom, cell, &["cell", "gridcell"]) {
        return None;
    }
    let is_header = |&node: &NodeId| dom.tag(node) == "th" || has_role(dom, node, &["columnheader"]);
    let table = dom.flat_ancestors(cell).find(|&node| crate::table::is_table(dom, node))?;
    let headers = dom.parent(dom.descendants(table).take(LABEL_NODES).find(is_header)?)?;
    let span = |node| {
        dom.attr(node, "colspan")
            .and_then(dom::parse_non_negative)
            .map_or(1, |span| span.clamp(1, 1000) as usize)
    };
    let column: usize =
        dom.preceding_siblings(cell).take(LABEL_NODES).filter(|&node| dom.is_element(node)).map(span).sum();
    let is_header_row = dom
        .child_elements(headers)
        .take(LABEL_NODES)
        .all(|node| is_header(&node) || dom.first_child(node).is_none());
    let mut columns =
        dom.child_elements(headers).flat_map(|header| std::iter::repeat_n(header, span(header)));
    let header = columns.nth(column).filter(|_| is_header_row && dom.parent(cell) != Some(headers))?;
    Some(page.text_up_to(header, MAX_CHARS)).filter(|text| !text.is_empty())
}
