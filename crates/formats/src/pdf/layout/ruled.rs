//! Tables whose cells are drawn.

use super::line::{append, lines};
use super::{Table, Text};
use crate::pdf::geometry::Rect;
use crate::pdf::spans::{Span, Word};

/// In points: how far apart two rules may be and still meet, or be one.
const SLACK: f32 = 2.5;
/// Each rule is compared with each. A page with more holds a drawing.
pub(in crate::pdf) const MAX_RULES: usize = 3000;
const MAX_CELLS: usize = 10_000;

pub(super) struct PlacedTable {
    pub area: Rect,
    pub table: Table,
    /// When its first text was drawn.
    pub order: usize,
}

/// The tables that the rules form. Their text is taken out of `spans`.
pub(super) fn take_tables(rules: &[Rect], spans: &mut Vec<Span>) -> Vec<PlacedTable> {
    let rules = if rules.len() < MAX_RULES { rules } else { &[] };
    meshes(rules).into_iter().filter_map(|mesh| take_table(&mesh, spans)).collect()
}

/// The groups of rules that touch.
fn meshes(rules: &[Rect]) -> Vec<Vec<Rect>> {
    let (mut left, mut meshes) = (rules.to_vec(), Vec::new());
    while let Some(first) = left.pop() {
        let (mut mesh, mut next) = (vec![first], 0);
        while let Some(&rule) = mesh.get(next) {
            mesh.extend(left.extract_if(.., |other| other.touches(rule, SLACK)));
            next += 1;
        }
        meshes.extend((mesh.len() >= 4).then_some(mesh));
    }
    meshes
}

fn distinct(mut positions: Vec<f32>) -> Vec<f32> {
    positions.sort_by(f32::total_cmp);
    positions.dedup_by(|next, kept| *next - *kept <= 2.0 * SLACK);
    positions
}

fn take_table(mesh: &[Rect], spans: &mut Vec<Span>) -> Option<PlacedTable> {
    let area = mesh.iter().copied().reduce(Rect::union)?;
    let (level, upright): (Vec<Rect>, Vec<Rect>) = mesh.iter().partition(|rule| rule.width() > rule.height());
    let xs = distinct(upright.iter().map(|rule| rule.left).chain([area.left, area.right]).collect());
    let ys = distinct(level.iter().map(|rule| rule.bottom).chain([area.bottom, area.top]).collect());
    let (width, height) = (xs.len() - 1, ys.len() - 1);
    if width < 2 || height < 2 || width * height > MAX_CELLS {
        return None;
    }
    // A cell that spans columns has no rule between them.
    let is_ruled = |column: usize, y: f32| {
        let is_here = |rule: &Rect| {
            (rule.left - xs[column]).abs() <= 2.0 * SLACK && (rule.bottom..=rule.top).contains(&y)
        };
        column == 0 || upright.iter().any(is_here)
    };
    let is_inside =
        |span: &Span| span.words.iter().all(|word| area.contains([word.left + 1.0, span.middle(word)[1]]));
    let mut cells = vec![vec![Vec::<Span>::new(); width]; height];
    let mut order = usize::MAX;
    for span in spans.iter().filter(|span| is_inside(span)) {
        order = order.min(span.order);
        let y = span.middle(&span.words[0])[1];
        let row = height - ys.partition_point(|&edge| edge <= y).clamp(1, height);
        let column_of = |x: f32| xs.partition_point(|&edge| edge <= x).clamp(1, width) - 1;
        let column_of_word = |word: &Word| column_of(word.left + 1.0);
        let are_together = |a: &Word, b: &Word| {
            (column_of_word(a) + 1..=column_of_word(b)).all(|column| !is_ruled(column, y))
        };
        for words in span.words.chunk_by(are_together) {
            cells[row][column_of_word(&words[0])].push(Span { words: words.to_vec(), ..*span });
        }
    }
    for (row, edges) in cells.iter_mut().zip(ys.windows(2).rev()) {
        let mut column = 0;
        let mut is_open = |_: &Vec<Span>, _: &Vec<Span>| {
            column += 1;
            !is_ruled(column, edges[0].midpoint(edges[1]))
        };
        row.chunk_by_mut(&mut is_open).filter(|places| places.len() < width).for_each(repeat_spanning);
    }
    cells.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    // A chart's grid has few labels within, and a frame has its text in one box.
    let filled = |row: &Vec<Vec<Span>>| row.iter().filter(|cell| !cell.is_empty()).count();
    if cells.iter().filter(|row| filled(row) > 1).count() < 2
        || 4 * cells.iter().map(filled).sum::<usize>() < cells.len() * width
    {
        return None;
    }
    spans.retain(|span| !is_inside(span));
    Some(PlacedTable { area, table: cells.into_iter().flat_map(rows).collect(), order })
}

/// A cell that spans columns is repeated in each, as in any table.
fn repeat_spanning(places: &mut [Vec<Span>]) {
    if let [only] = &places.iter().filter(|place| !place.is_empty()).cloned().collect::<Vec<_>>()[..] {
        places.fill(only.clone());
    }
}

/// One row, or one for each line where only the columns are ruled: every cell then has as many lines, of one word.
fn rows(cells: Vec<Vec<Span>>) -> Table {
    let cells: Vec<Vec<Text>> =
        cells.into_iter().map(|cell| lines(cell).iter().map(|line| line.text()).collect()).collect();
    let count = cells[0].len();
    let is_list =
        |cell: &Vec<Text>| cell.iter().all(|line| line.len() == 1 && line[0].text.contains(char::is_numeric));
    if count > 1 && cells.iter().all(|cell| cell.len() == count) && cells.iter().any(is_list) {
        return (0..count).map(|line| cells.iter().map(|cell| cell[line].clone()).collect()).collect();
    }
    let whole = |cell: Vec<Text>| {
        let mut text = Text::new();
        cell.into_iter().for_each(|line| append(&mut text, line));
        text
    };
    vec![cells.into_iter().map(whole).collect()]
}
