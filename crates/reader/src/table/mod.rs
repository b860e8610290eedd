//! `extract_table`: a table as records. A spanning cell is repeated in each place it covers.

mod grid;
mod icons;
mod layout;
mod rows;

use dom::{Edge, NodeId, Selector};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value};

pub use self::grid::{Cell, Grid};
pub(crate) use self::layout::is_layout;
pub(crate) use self::rows::is_table;
use crate::shared::element::{LABEL_NODES, filled_attr, shown_value};
use crate::shared::strings::{collapse, excerpt};
use crate::snapshot::chosen_options;
use crate::{Page, Presence};

/// Every row repeats the headers as its keys, so a header cannot be long.
const HEADER_CHARS: usize = 160;
const MAX_STACKED_HEADERS: usize = 8;
/// Spans and headers multiply text. Rows stop once they hold this many bytes.
const MAX_RESULT_BYTES: usize = 64 << 20;
/// What a member costs in memory besides its text.
const MEMBER_BYTES: usize = 32;

#[derive(Debug, Serialize)]
pub struct Table {
    pub headers: Vec<String>,
    pub rows: Vec<Map<String, Value>>,
    pub row_count: usize,
    /// Rows that the page conceals, such as the later pages of a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_rows: Option<usize>,
    /// Spans or repeated text were too large, so some places are missing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

/// The first table that the selector matches or contains; without a selector, the first in the page that
/// holds data, if one does.
pub fn extract_table(page: &Page, selector: Option<&Selector>) -> Option<Table> {
    let dom = page.dom;
    let table = match selector {
        Some(selector) => {
            let matches = dom.select(page.document, selector);
            let matched = matches.iter().copied().find(|&node| is_table(dom, node));
            // A match inside one that held no table holds none either.
            let mut searched = None;
            let mut outermost = matches.iter().copied().filter(|&root| {
                let is_inside = searched.is_some_and(|outer| dom.ancestors(root).any(|above| above == outer));
                searched = if is_inside { searched } else { Some(root) };
                !is_inside
            });
            matched.or_else(|| outermost.find_map(|root| first_table_in(page, root)))
        }
        None => {
            let data = |edge| match edge {
                Edge::Open(node) if is_table(dom, node) && !is_layout(page, node) => Some(node),
                _ => None,
            };
            page.walk(page.document).find_map(data).or_else(|| first_table_in(page, page.document))
        }
    }?;
    // A table that was asked for is read even if it lies in a closed tab.
    if page.presence(table) == Presence::Concealed {
        return Some(read(&Page::new(dom, page.styles, page.document).including_hidden(true), table));
    }
    Some(read(page, table))
}

/// The first table that can be seen, or else the first at all.
fn first_table_in(page: &Page, root: NodeId) -> Option<NodeId> {
    let table = |edge| match edge {
        Edge::Open(node) if is_table(page.dom, node) => Some(node),
        _ => None,
    };
    page.walk(root).find_map(table).or_else(|| page.dom.flat_traverse(root).find_map(table))
}

fn read(page: &Page, table: NodeId) -> Table {
    let grid = Grid::of(page, table);
    let texts: Vec<String> = grid.cells.iter().map(|cell| cell_text(page, cell.node)).collect();
    let keys = column_names(page, &grid);
    let (mut rows, mut bytes) = (Vec::new(), 0);
    for y in grid.header_rows()..grid.height() {
        let size = |(x, cell): (usize, usize)| keys[x].len() + texts[cell].len() + MEMBER_BYTES;
        bytes += grid.row(y).map(size).sum::<usize>();
        if bytes > MAX_RESULT_BYTES {
            break;
        }
        let row: Map<_, _> =
            grid.row(y).map(|(x, cell)| (keys[x].clone(), texts[cell].as_str().into())).collect();
        if !row.is_empty() {
            rows.push(row);
        }
    }
    Table {
        headers: if grid.header_rows() > 0 { keys } else { Vec::new() },
        row_count: rows.len(),
        rows,
        hidden_rows: Some(grid.hidden_rows).filter(|&count| count > 0),
        truncated: grid.truncated || bytes > MAX_RESULT_BYTES,
    }
}

/// A distinct name for each column: its stacked headers joined, or `col_N`.
pub(crate) fn column_names(page: &Page, grid: &Grid) -> Vec<String> {
    let header_rows = grid.header_rows().saturating_sub(MAX_STACKED_HEADERS)..grid.header_rows();
    let mut texts = FxHashMap::default();
    let mut uses = FxHashMap::<String, usize>::default();
    let name_column = |x| {
        let mut parts: Vec<String> = Vec::new();
        for cell in header_rows.clone().filter_map(|y| grid.at(y, x)) {
            let text =
                texts.entry(cell.node).or_insert_with(|| excerpt(&cell_text(page, cell.node), HEADER_CHARS));
            if !text.is_empty() && parts.last() != Some(text) {
                parts.push(text.clone());
            }
        }
        distinct(if parts.is_empty() { format!("col_{x}") } else { parts.join(" / ") }, &mut uses)
    };
    (0..grid.width()).map(name_column).collect()
}

/// Numbers the second and later uses of a name.
fn distinct(name: String, uses: &mut FxHashMap<String, usize>) -> String {
    let mut unique = name.clone();
    while uses.contains_key(&unique) {
        let count = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        unique = format!("{name}_{count}");
    }
    uses.insert(unique.clone(), 1);
    unique
}

/// A cell's text or, if it has none, what its image, icon or field stands for.
pub(crate) fn cell_text(page: &Page, cell: NodeId) -> String {
    let dom = page.dom;
    let text = collapse(&page.text(cell));
    let select = dom.descendants(cell).take(LABEL_NODES).find(|&node| dom.tag(node) == "select");
    if let Some(select) = select.filter(|&select| !text.is_empty() && page.text(select) == text) {
        return chosen_options(dom, select).join(", ");
    }
    if !text.is_empty() {
        return text;
    }
    let meaning = |edge| {
        let Edge::Open(node) = edge else { return None };
        match (dom.tag(node), dom.input_type(node).as_str()) {
            ("input", "checkbox" | "radio") => Some(if dom.checked(node) { "[x]" } else { "[ ]" }.to_owned()),
            ("input" | "textarea" | "select", _) => Some(shown_value(dom, node)),
            _ => ["aria-label", "alt", "title"]
                .iter()
                .find_map(|name| filled_attr(dom, node, name))
                .map(collapse),
        }
    };
    page.walk(cell).find_map(meaning).or_else(|| icons::meaning(page, cell)).unwrap_or_default()
}

#[cfg(test)]
mod tests;
