//! Reading order: cuts a page along the gutters between its columns of text.

use rustc_hash::FxHashMap;

use super::line::{Line, Role, lines, runs_leftwards};
use super::ruled::PlacedTable;
use crate::pdf::geometry::Direction;
use crate::pdf::spans::{Span, Word};

/// Lines that are read from the top down.
pub(super) type Region = Vec<Line>;

/// In points.
const GUTTER_WIDTH: f32 = 5.0;
const MAX_CANDIDATES: usize = 24;
const MAX_DEPTH: usize = 10;
/// A column of prose has this many lines, most of them this many ems wide. Narrower ones are a table's.
const MIN_PROSE_LINES: usize = 3;
const MIN_PROSE_WIDTH: f32 = 9.0;
/// A line this many ems from its neighbour, at the top or the bottom, is a running head or foot.
const MARGIN_GAP: f32 = 2.2;

pub(super) fn in_reading_order(spans: Vec<Span>, tables: Vec<PlacedTable>) -> Vec<Region> {
    let is_leftwards = runs_leftwards(spans.iter());
    let mut all = lines(spans);
    all.extend(tables.into_iter().map(|PlacedTable { area, table, order }| {
        let words = vec![Word { left: area.left, right: area.right, ..Word::default() }];
        let span = Span {
            words,
            direction: Direction::Right,
            baseline: area.top,
            size: 10.0,
            is_monospace: false,
            order,
        };
        Line { spans: vec![span], role: Role::Table(table) }
    }));
    let mut regions = Vec::new();
    cut(all, is_leftwards, 0, &mut regions);
    regions
}

fn cut(mut all: Vec<Line>, is_leftwards: bool, depth: usize, regions: &mut Vec<Region>) {
    all.sort_by(|a, b| b.baseline().total_cmp(&a.baseline()));
    let Some((x, range)) = (depth < MAX_DEPTH).then(|| best_gutter(&all)).flatten() else {
        return regions.extend((!all.is_empty()).then_some(all));
    };
    let below = all.split_off(range.end);
    let (mut spans, mut sides) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for line in all.split_off(range.start) {
        match line.is_text() {
            true => line.spans.into_iter().for_each(|span| spans[usize::from(span.left() > x)].push(span)),
            false => sides[usize::from(line.left() > x)].push(line),
        }
    }
    // The lines of two columns need not be level, so each side's are found anew.
    sides.iter_mut().zip(spans).for_each(|(side, spans)| side.extend(lines(spans)));
    if is_leftwards {
        sides.reverse();
    }
    for part in [all].into_iter().chain(sides).chain([below]) {
        cut(part, is_leftwards, depth + 1, regions);
    }
}

/// The gutter that parts the most lines into columns, and those lines.
fn best_gutter(all: &[Line]) -> Option<(f32, std::ops::Range<usize>)> {
    let mut edges = FxHashMap::<i32, usize>::default();
    for span in all.iter().flat_map(|line| &line.spans) {
        for x in [span.left() - GUTTER_WIDTH / 2.0 - 1.0, span.right() + GUTTER_WIDTH / 2.0 + 1.0] {
            *edges.entry(x.round() as i32).or_default() += 1;
        }
    }
    let mut candidates: Vec<_> = edges.into_iter().filter(|&(_, count)| count > 1).collect();
    candidates.sort_by_key(|&(x, count)| (std::cmp::Reverse(count), x));

    let mut best: Option<(f32, std::ops::Range<usize>)> = None;
    for x in candidates.into_iter().take(MAX_CANDIDATES).map(|(x, _)| x as f32) {
        let crosses = |line: &Line| {
            line.spans
                .iter()
                .any(|span| span.left() < x + GUTTER_WIDTH / 2.0 && span.right() > x - GUTTER_WIDTH / 2.0)
        };
        let mut start = 0;
        for run in all.split(crosses) {
            let inner = without_margins(run);
            let range = start + inner.start..start + inner.end;
            start += run.len() + 1;
            if best.as_ref().is_none_or(|(_, best)| range.len() > best.len())
                && are_columns(&all[range.clone()], x)
            {
                best = Some((x, range));
            }
        }
    }
    best
}

fn without_margins(run: &[Line]) -> std::ops::Range<usize> {
    let is_apart = |pair: Option<&[Line; 2]>| {
        pair.is_some_and(|[a, b]| {
            a.is_text() && run.len() > 8 && a.baseline() - b.baseline() > MARGIN_GAP * a.size().max(b.size())
        })
    };
    usize::from(is_apart(run.first_chunk()))..run.len() - usize::from(is_apart(run.last_chunk()))
}

/// Both sides are prose; or else the file draws one and then the other, and they do not pair up as a table's do.
fn are_columns(run: &[Line], x: f32) -> bool {
    let side = |is_right: bool| {
        run.iter().flat_map(|line| &line.spans).filter(move |span| (span.left() > x) == is_right)
    };
    let is_prose = |is_right: bool| {
        let is_wide = |span: &&Span| span.right() - span.left() >= MIN_PROSE_WIDTH * span.size;
        let wide = side(is_right).filter(is_wide);
        wide.clone().count() >= MIN_PROSE_LINES
            && 3 * wide.map(Span::len).sum::<usize>() > 2 * side(is_right).map(Span::len).sum::<usize>()
    };
    let paired = run.iter().filter(|line| line.left() < x && line.right() > x).count();
    let top = |is_right: bool| side(is_right).map(|span| span.baseline).fold(f32::MIN, f32::max);
    let bottom = |is_right: bool| side(is_right).map(|span| span.baseline).fold(f32::MAX, f32::min);
    if top(false).min(top(true)) <= bottom(false).max(bottom(true)) {
        return false;
    }
    let mut drawn: Vec<_> =
        run.iter().flat_map(|line| &line.spans).map(|span| (span.order, span.left() > x)).collect();
    drawn.sort_unstable();
    let crossings = drawn.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    let is_drawn_by_side = crossings <= 1 + drawn.len() / 16;
    match is_prose(false) && is_prose(true) {
        // Prose runs on from line to line; each row of a table starts anew.
        true => {
            is_drawn_by_side
                || 3 * side(true).filter(|span| starts_anew(span)).count() < 2 * side(true).count()
        }
        false => {
            is_drawn_by_side && side(false).count().min(side(true).count()) > 2 && 5 * paired < 4 * run.len()
        }
    }
}

fn starts_anew(span: &Span) -> bool {
    let ends_sentence = span.words.last().is_some_and(|word| word.text.ends_with('.'));
    span.words[0].text.starts_with(|c: char| c.is_uppercase() || c.is_numeric())
        && span.words.len() < 5
        && !ends_sentence
}
