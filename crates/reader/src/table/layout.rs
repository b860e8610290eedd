//! Tells a table of data from one that only lays out a page.

use dom::{Edge, NodeId};

use crate::Page;
use crate::shared::element::has_role;
use crate::shared::pager::is_pager_table;

/// A table shows what it is within its first nodes, which keeps nested tables from costing more.
const EXAMINED_NODES: usize = 600;

/// Headers or a caption mean data. Without them, so do two rows of two cells that hold no page parts.
pub(crate) fn is_layout(page: &Page, table: NodeId) -> bool {
    let dom = page.dom;
    if dom.has_attr(table, "role") {
        return !has_role(dom, table, &["table", "grid", "treegrid"]);
    }
    if is_pager_table(dom, table) {
        return true;
    }
    let (mut cells, mut wide_rows, mut holds_page_parts) = (0, 0, false);
    let mut edges = dom.flat_traverse(table);
    for _ in 0..2 * EXAMINED_NODES {
        let Some(edge) = edges.next() else { return holds_page_parts || wide_rows < 2 };
        let Edge::Open(node) = edge else { continue };
        match dom.tag(node) {
            "th" | "caption" | "thead" if !holds_page_parts => return false,
            "tr" => cells = 0,
            "td" => {
                cells += 1;
                wide_rows += usize::from(cells == 2);
            }
            "table" | "h1" | "h2" | "nav" | "pre" if node != table => {
                holds_page_parts = true;
                edges.skip_children();
            }
            _ => {}
        }
    }
    holds_page_parts || wide_rows < 2
}
