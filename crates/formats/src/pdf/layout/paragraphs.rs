//! Gathers lines into paragraphs, items and blocks of code.

use super::line::{LEADER, Line, append};
use super::unruled::is_item_number;
use super::{Block, Text};
use crate::pdf::spans::Word;

/// In ems: the usual distance between lines, and the largest that is still a text's own.
const LEADING: f32 = 1.35;
const MAX_LEADING: f32 = 2.5;
/// A drop of this many times the leading starts a paragraph.
const PARAGRAPH_DROP: f32 = 1.25;
/// In ems: an indent, and the room that shows that a line was ended on purpose.
const INDENT: f32 = 0.8;
const SPARE_ROOM: f32 = 4.0;
const MAX_CODE_COLUMN: usize = 200;

/// How a region's text is set.
pub(super) struct Measure {
    /// In ems.
    leading: f32,
    width: f32,
}

impl Measure {
    pub fn of(lines: &[Line]) -> Self {
        let drops = lines.windows(2).map(|pair| (pair[0].baseline() - pair[1].baseline()) / pair[0].size());
        let mut drops: Vec<f32> = drops.filter(|drop| (0.9..MAX_LEADING).contains(drop)).collect();
        drops.sort_by(f32::total_cmp);
        let usual = drops.get(drops.len() / 4).copied();
        // Wide spacing is the text's own only if its sentences run on across it.
        let runs_on = 3 * lines
            .iter()
            .filter(|line| line.spans[0].words[0].text.starts_with(char::is_lowercase))
            .count()
            > lines.len();
        let leading = usual.filter(|&usual| drops.len() > 3 && (usual < 1.6 || runs_on)).unwrap_or(LEADING);
        Self { leading, width: lines.iter().map(|line| line.right() - line.left()).fold(0.0, f32::max) }
    }

    fn continues(&self, above: &Line, line: &Line) -> bool {
        let em = line.size();
        let ends_sentence = above
            .spans
            .iter()
            .flat_map(|span| &span.words)
            .last()
            .is_some_and(|word| word.text.ends_with(['.', ':', '?', '!', '。']));
        let is_indented = line.left() > above.left() + INDENT * em && ends_sentence;
        line.is_text()
            && above.baseline() - line.baseline() <= PARAGRAPH_DROP * self.leading * em
            && (above.size() / em - 1.0).abs() < 0.12
            && !is_indented
            && !line.has_bullet()
            && !(line.spans.len() > 1 && is_item_number(&line.spans[0]))
    }
}

/// The paragraph that the lines start with, and how many of them it takes.
pub(super) fn paragraph(
    lines: &[Line],
    measure: &Measure,
    starts_table: impl Fn(&[Line]) -> bool,
) -> (Block, usize) {
    let goes_on = |&index: &usize| {
        measure.continues(&lines[index - 1], &lines[index])
            && code(&lines[index..lines.len().min(index + 2)]).is_none_or(|(_, taken)| taken < 2)
            && !(lines[index].spans.len() > 1 && starts_table(&lines[index..]))
    };
    let lines = &lines[..1 + (1..lines.len()).take_while(goes_on).count()];
    let width = |line: &Line| line.right() - line.left();
    let widest = lines.iter().map(width).fold(measure.width / 2.0, f32::max);
    let mut text = lines[0].text();
    for [above, line] in lines.array_windows() {
        let first = &line.spans[0].words[0];
        let is_runover = first.text.starts_with(char::is_lowercase)
            && !text.last().is_some_and(|word| word.text.ends_with(':'));
        let is_short = width(above) + (first.right - first.left) + SPARE_ROOM * line.size() < widest;
        let ends_entry = text.iter().rev().take(3).any(|word| word.text == LEADER);
        if ends_entry || (is_short && !is_runover) {
            text.push(Word { text: "\n".into(), ..Word::default() });
        }
        append(&mut text, line.text());
    }
    let block = match lines[0].has_bullet() && text.len() > 1 {
        true => Block::Item(Text::from(&text[1..])),
        false => Block::Paragraph { text, size: lines[0].size(), lines: lines.len() },
    };
    (block, lines.len())
}

/// The lines of fixed-width type that the lines start with, each word in its column.
pub(super) fn code(lines: &[Line]) -> Option<(Block, usize)> {
    let is_code = |line: &&Line| line.is_text() && line.spans.iter().all(|span| span.is_monospace);
    let lines = &lines[..lines.iter().take_while(is_code).count()];
    let word = &lines.first()?.spans[0].words[0];
    let advance = ((word.right - word.left) / word.text.chars().count() as f32).max(1.0);
    let margin = lines.iter().map(Line::left).fold(f32::MAX, f32::min);
    let mut code = String::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some(above) = index.checked_sub(1) {
            let is_apart = lines[above].baseline() - line.baseline() > PARAGRAPH_DROP * LEADING * line.size();
            code.push_str(if is_apart { "\n\n" } else { "\n" });
        }
        let mut pen = margin;
        for word in line.text() {
            let spaces = (((word.left - pen) / advance).round() as usize).min(MAX_CODE_COLUMN);
            code.extend(std::iter::repeat_n(
                ' ',
                spaces.max(usize::from(word.follows_space && pen > margin)),
            ));
            code.push_str(&word.text);
            pen = word.right;
        }
    }
    Some((Block::Code(code), lines.len()))
}
