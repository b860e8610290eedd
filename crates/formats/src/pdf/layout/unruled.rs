//! Tables that are only text set in columns.

use super::line::{Line, append, text};
use super::{Block, Table};
use crate::pdf::spans::Span;

const MIN_ROWS: usize = 3;
const MAX_ROWS: usize = 200;
const MAX_COLUMNS: usize = 40;
/// In ems.
const MAX_ROW_GAP: f32 = 3.0;

/// Where each column starts and ends, from left to right.
#[derive(Clone, Default)]
struct Columns(Vec<(f32, f32)>);

impl Columns {
    fn under(&self, span: &Span) -> impl Iterator<Item = usize> {
        let (left, right) = (span.left(), span.right());
        (0..self.0.len()).filter(move |&index| self.0[index].0 < right && left < self.0[index].1)
    }

    /// With the line's cells, unless one of them would lie in two columns, or two in one.
    fn with(&self, line: &Line) -> Option<Self> {
        let (mut widened, mut last) = (self.clone(), None);
        for span in &line.spans {
            match self.under(span).collect::<Vec<_>>()[..] {
                [] => widened.0.push((span.left(), span.right())),
                [index] if last.replace(index) != Some(index) => {
                    let (left, right) = &mut widened.0[index];
                    (*left, *right) = (left.min(span.left()), right.max(span.right()));
                }
                _ => return None,
            }
        }
        widened.0.sort_by(|a, b| a.0.total_cmp(&b.0));
        (widened.0.len() <= MAX_COLUMNS).then_some(widened)
    }
}

/// The table that the lines start with, and how many of them it takes.
pub(super) fn table(lines: &[Line]) -> Option<(Block, usize)> {
    let (mut columns, mut taken) = (Columns::default(), 0);
    for (index, line) in lines.iter().enumerate().take(MAX_ROWS) {
        let is_near =
            index == 0 || lines[index - 1].baseline() - line.baseline() <= MAX_ROW_GAP * line.size();
        // A lone span goes on with a cell of the row above, though not with its first.
        let is_row = line.spans.len() > 1 || (index > 0 && columns.under(&line.spans[0]).next() > Some(0));
        match columns.with(line).filter(|_| line.is_text() && is_near && is_row) {
            Some(widened) => (columns, taken) = (widened, index + 1),
            None => break,
        }
    }
    let (lines, width) = (&lines[..taken], columns.0.len());
    let rows = lines.iter().filter(|line| line.spans.len() > 1);
    let (count, cells) = (rows.clone().count(), rows.clone().map(|line| line.spans.len()).sum::<usize>());
    let is_numbered_list = width == 2 && rows.clone().all(|line| is_item_number(&line.spans[0]));
    // The parts of a displayed formula overlap, where rows do not.
    let is_formula = lines.array_windows().any(|[above, line]| {
        above.baseline() - line.baseline() < 0.8 * line.size()
            && above.spans.len() > 1
            && line.spans.len() > 1
    });
    let is_equation =
        rows.flat_map(|line| &line.spans).any(|span| span.words.len() == 1 && span.words[0].text == "=");
    if is_formula || is_equation || count < MIN_ROWS || 5 * cells < 3 * count * width || is_numbered_list {
        return None;
    }
    let mut table = Table::new();
    for line in lines {
        if line.spans.len() > 1 {
            table.push(vec![Vec::new(); width]);
        }
        for span in &line.spans {
            let column = columns.under(span).next().unwrap_or(0);
            append(&mut table.last_mut()?[column], text(std::slice::from_ref(span)));
        }
    }
    Some((Block::Table(table), taken))
}

pub(super) fn is_item_number(span: &Span) -> bool {
    matches!(&span.words[..], [word] if word.text.len() <= 5 && word.text.ends_with(['.', ')', ']', '-', '–']))
}
