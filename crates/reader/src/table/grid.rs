//! The slots of a table and the cells that cover them.
//!
//! <https://html.spec.whatwg.org/multipage/tables.html#forming-a-table>

use dom::NodeId;

use super::rows::{Row, RowCell, Section, rows_of};
use crate::Page;

const MAX_COLSPAN: usize = 1000;
/// A grid has at most `BASE_SLOTS`, plus `SLOTS_PER_CELL` for each cell: far above what real spans
/// need, and still in proportion to the page.
const BASE_SLOTS: usize = 2048;
const SLOTS_PER_CELL: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub node: NodeId,
    /// The row and column of its first slot.
    pub row: usize,
    pub col: usize,
    pub header: bool,
}

/// A `table` element or an ARIA table, without its concealed rows and cells.
#[derive(Default)]
pub struct Grid {
    pub cells: Vec<Cell>,
    /// Spans were too large to honour in full.
    pub truncated: bool,
    /// How many rows were left out because they are concealed.
    pub hidden_rows: usize,
    /// For each row and column, an index into `cells`. Rows may be shorter than the grid is wide.
    slots: Vec<Vec<Option<u32>>>,
    width: usize,
    header_rows: usize,
}

impl Grid {
    pub fn of(page: &Page, table: NodeId) -> Grid {
        let (rows, hidden_rows) = rows_of(page, table);
        let mut grid = Grid { hidden_rows, slots: vec![Vec::new(); rows.len()], ..Grid::default() };
        let mut budget = BASE_SLOTS + SLOTS_PER_CELL * rows.iter().map(|row| row.cells.len()).sum::<usize>();
        let mut y = 0;
        for group in rows.chunk_by(|a, b| a.group == b.group) {
            let group_end = y + group.len();
            for row in group {
                let mut x = 0;
                for cell in &row.cells {
                    x += grid.slots[y].iter().skip(x).take_while(|slot| slot.is_some()).count();
                    grid.place(cell, y..group_end, x, &mut budget);
                }
                y += 1;
            }
        }
        // Columns past the last one where a cell starts exist only in an overlong `colspan`.
        let width = grid.width;
        grid.slots.iter_mut().for_each(|row| row.truncate(width));
        grid.header_rows = grid.count_header_rows(&rows);
        grid
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.slots.len()
    }

    /// How many rows at the top name the columns.
    pub fn header_rows(&self) -> usize {
        self.header_rows
    }

    pub fn at(&self, row: usize, col: usize) -> Option<&Cell> {
        self.index_at(row, col).map(|index| &self.cells[index])
    }

    pub(super) fn index_at(&self, row: usize, col: usize) -> Option<usize> {
        Some((*self.slots.get(row)?.get(col)?)? as usize)
    }

    /// The covered columns of a row, each with the index of its cell.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, usize)> {
        self.slots[row].iter().enumerate().filter_map(|(col, slot)| Some((col, (*slot)? as usize)))
    }

    /// Puts a cell in the first of `rows`, which run to the end of its row group.
    fn place(&mut self, cell: &RowCell, rows: std::ops::Range<usize>, x: usize, budget: &mut usize) {
        let mut cols = cell.colspan.clamp(1, MAX_COLSPAN);
        let height = if cell.rowspan == 0 { rows.len() } else { cell.rowspan.min(rows.len()) };
        if cols > (*budget).max(1) {
            (cols, self.truncated) = (1, true);
        }
        let index = self.cells.len() as u32;
        for (offset, row) in self.slots[rows.start..rows.start + height].iter_mut().enumerate() {
            let cost = cols + x.saturating_sub(row.len());
            if offset > 0 && cost > *budget {
                self.truncated = true;
                break;
            }
            *budget = budget.saturating_sub(cost);
            row.resize(row.len().max(x + cols), None);
            row[x..x + cols].iter_mut().for_each(|slot| *slot = slot.or(Some(index)));
        }
        self.cells.push(Cell { node: cell.node, row: rows.start, col: x, header: cell.header });
        self.width = self.width.max(x + 1);
    }

    /// The rows of `thead`, or else the leading rows of header cells.
    fn count_header_rows(&self, rows: &[Row]) -> usize {
        let in_head = rows.iter().take_while(|row| row.section == Section::Head).count();
        if in_head > 0 {
            return in_head;
        }
        let is_banner = |y: usize| self.width > 1 && rows[y].cells.len() == 1 && self.at(y, 1).is_some();
        // Below the column names, a header across the table is the title of a section.
        let starts_section = |y: usize| y > 0 && is_banner(y) && !is_banner(y - 1);
        let count = (0..rows.len()).take_while(|&y| rows[y].names_columns() && !starts_section(y)).count();
        match count {
            _ if (0..count).all(is_banner) => 0,
            _ if count == rows.len() => 1,
            _ => count,
        }
    }
}
