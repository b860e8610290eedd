//! Tables of data as pipe tables. <https://github.github.com/gfm/#tables-extension->

use dom::{Edge, NodeId};

use super::output::Output;
use super::render::Renderer;
use crate::Page;
use crate::table::{Grid, is_layout, is_table};

/// A spanning cell is repeated in each place it covers, unless it is longer than this.
const MAX_REPEATED_LEN: usize = 120;
/// A cell with more text than this holds an article or a post, which a row's one line would garble.
const MAX_CELL_LEN: usize = 2000;

/// Whether the table relates its cells to each other, and each of its rows can be put on one line.
pub(super) fn fits(page: &Page, table: NodeId) -> bool {
    if !is_table(page.dom, table) || is_layout(page, table) {
        return false;
    }
    let mut cell_len = 0;
    page.walk(table).skip(1).all(|edge| {
        let Edge::Open(node) = edge else { return true };
        let is_cell = matches!(page.dom.tag(node), "td" | "th") || page.dom.has_attr(node, "role");
        cell_len =
            if is_cell { 0 } else { cell_len + page.dom.text(node).map_or(0, |text| text.trim().len()) };
        cell_len <= MAX_CELL_LEN && page.dom.tag(node) != "pre" && !is_table(page.dom, node)
    })
}

pub(super) fn render(page: &Page, table: NodeId, output: &mut Output) -> String {
    let grid = Grid::of(page, table);
    let texts: Vec<String> = grid.cells.iter().map(|cell| cell_text(page, cell.node, output)).collect();
    let mut is_used = vec![false; grid.width()];
    for (cell, text) in grid.cells.iter().zip(&texts) {
        is_used[cell.col] |= !text.is_empty();
    }
    // Columns of spacers and icons are left out.
    let place: Vec<usize> =
        is_used.iter().scan(0, |used, &is| Some(std::mem::replace(used, *used + usize::from(is)))).collect();
    let row = |y: usize| {
        let mut row = Vec::new();
        let is_banner = y >= grid.header_rows()
            && grid.row(y).all(|(_, cell)| Some(cell) == grid.row(y).next().map(|(_, first)| first));
        for (x, index) in grid.row(y).filter(|&(x, index)| is_used[x] && !texts[index].is_empty()) {
            let (cell, text) = (&grid.cells[index], texts[index].as_str());
            if (cell.row, cell.col) == (y, x) || (text.len() <= MAX_REPEATED_LEN && !is_banner) {
                row.resize(place[x], "");
                row.push(text);
            }
        }
        row
    };

    let width = is_used.iter().filter(|&&used| used).count();
    let mut names = vec![Vec::new(); width];
    for y in 0..grid.header_rows() {
        for (name, part) in
            names.iter_mut().zip(row(y)).filter(|(name, part)| !part.is_empty() && name.last() != Some(part))
        {
            name.push(part);
        }
    }
    let names: Vec<String> = names.iter().map(|parts| parts.join(" / ")).collect();

    let caption = page.dom.child_elements(table).find(|&child| page.dom.tag(child) == "caption");
    let mut out = caption.map(|caption| markdown_of(page, caption, output) + "\n\n").unwrap_or_default();
    if width > 0 {
        push_row(&mut out, names.iter().map(String::as_str));
        push_row(&mut out, std::iter::repeat_n("---", width));
    }
    for row in (grid.header_rows()..grid.height()).map(row).filter(|row| !row.is_empty()) {
        push_row(&mut out, row.into_iter());
    }
    if grid.truncated && output.extras.notes {
        out.push_str("\n[Some spans were too large to repeat.]");
    }
    if grid.hidden_rows > 0 && output.extras.notes {
        out.push_str(&format!("\n[Rows that the page hides: {}.]", grid.hidden_rows));
    }
    out.trim().to_owned()
}

fn push_row<'a>(out: &mut String, cells: impl Iterator<Item = &'a str>) {
    cells.for_each(|cell| out.extend(["| ", cell, " "]));
    out.push_str("|\n");
}

fn markdown_of(page: &Page, element: NodeId, output: &mut Output) -> String {
    output.aside(|output| Renderer::new(page, None, output).render(element))
}

/// The cell on one line or, if it shows only an icon, the icon's name.
fn cell_text(page: &Page, cell: NodeId, output: &mut Output) -> String {
    let markdown = markdown_of(page, cell, output);
    let lines = markdown
        .lines()
        .map(|line| super::sections::heading(line.trim()).map_or(line, |(_, title)| title).trim())
        .filter(|line| !line.is_empty());
    let mut text = lines.collect::<Vec<_>>().join("<br>");
    if text.is_empty() {
        text = super::escape::text(&crate::table::cell_text(page, cell));
    }
    // A pipe at the start of a line is escaped already.
    text.replace("\\|", "|").replace('|', "\\|")
}
