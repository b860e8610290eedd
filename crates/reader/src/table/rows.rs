//! The rows and cells of a native or ARIA table, as the markup has them.

use dom::{Dom, Edge, NodeId};
use style::Display;

use crate::Page;
use crate::shared::element::{has_role, unstyled_text};

/// In the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Head,
    Body,
    Foot,
}

pub struct Row {
    pub section: Section,
    /// Its row group. No cell spans from one group into another.
    pub group: Option<NodeId>,
    pub cells: Vec<RowCell>,
}

pub struct RowCell {
    pub node: NodeId,
    pub header: bool,
    /// An empty data cell, such as the corner above the row headers.
    blank: bool,
    pub colspan: usize,
    /// Zero means to the end of the row group.
    pub rowspan: usize,
}

impl Row {
    pub fn names_columns(&self) -> bool {
        let fits =
            |(position, cell): (usize, &RowCell)| cell.header || (cell.blank && self.may_be_blank(position));
        self.cells.iter().any(|cell| cell.header) && self.cells.iter().enumerate().all(fits)
    }

    /// A row header followed by nothing but blanks is a row of data with no values.
    fn may_be_blank(&self, position: usize) -> bool {
        position == 0 || self.cells.get(1).is_some_and(|second| second.header)
    }
}

pub fn is_table(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == "table" || has_role(dom, node, &["table", "grid", "treegrid"])
}

/// The readable rows, and the number of concealed ones. Tables inside cells are not entered.
pub fn rows_of(page: &Page, table: NodeId) -> (Vec<Row>, usize) {
    let dom = page.dom;
    let (mut rows, mut hidden) = (Vec::<Row>::new(), 0);
    let mut edges = dom.flat_traverse(table);
    while let Some(edge) = edges.next() {
        let Edge::Open(node) = edge else { continue };
        if dom.tag(node) == "caption" {
            edges.skip_children();
        } else if dom.tag(node) == "tr" || has_role(dom, node, &["row"]) {
            edges.skip_children();
            if !page.is_readable(node) {
                hidden += 1;
                continue;
            }
            let group = dom.flat_parent(node);
            let section = match group.map(|group| dom.tag(group)) {
                Some("thead") => Section::Head,
                Some("tfoot") => Section::Foot,
                _ => Section::Body,
            };
            rows.push(Row { section, group, cells: cells_of(page, node, rows.len()) });
        }
    }
    // Only the first `thead` is the table's head; browsers show later ones in place.
    let head = rows.iter().find(|row| row.section == Section::Head).map(|row| row.group);
    for row in rows.iter_mut().filter(|row| row.section == Section::Head && Some(row.group) != head) {
        row.section = Section::Body;
    }
    rows.sort_by_key(|row| row.section);
    (rows, hidden)
}

fn cells_of(page: &Page, row: NodeId, position: usize) -> Vec<RowCell> {
    /// Only rows this near the top can be headers, so only theirs are checked for blanks.
    const HEADER_ROWS: usize = 8;
    let dom = page.dom;
    let mut cells = Vec::new();
    let mut edges = dom.flat_traverse(row);
    while let Some(edge) = edges.next() {
        let Edge::Open(node) = edge else { continue };
        let header = dom.tag(node) == "th" || has_role(dom, node, &["columnheader", "rowheader"]);
        if !(header || dom.tag(node) == "td" || has_role(dom, node, &["cell", "gridcell"])) {
            continue;
        }
        edges.skip_children();
        // A cell that is merely invisible still holds its column.
        if page.is_readable(node) || page.styles.display(dom, node) != Display::None {
            cells.push(RowCell {
                node,
                header,
                blank: position < HEADER_ROWS && !header && unstyled_text(dom, node, 1).is_empty(),
                colspan: span(dom, node, ["colspan", "aria-colspan"]),
                rowspan: span(dom, node, ["rowspan", "aria-rowspan"]),
            });
        }
    }
    cells
}

/// A span as the page states it, however large.
fn span(dom: &Dom, cell: NodeId, names: [&str; 2]) -> usize {
    let stated = names.into_iter().find_map(|name| dom::parse_non_negative(dom.attr(cell, name)?));
    stated.map_or(1, |span| span.try_into().unwrap_or(usize::MAX))
}
