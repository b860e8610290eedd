//! Finds the structure that a page only draws: columns, tables, headings, paragraphs and code.

mod columns;
mod headings;
mod line;
mod paragraphs;
mod ruled;
mod unruled;

use self::columns::Region;
pub(super) use self::headings::rank_headings;
use self::line::Line;
pub(super) use self::ruled::MAX_RULES;
use super::bookmarks::Bookmark;
use super::geometry::Direction;
use super::interpreter::Drawing;
use super::spans::{Span, Word};

/// Words in the order in which they are read. A newline is a word of its own.
pub(super) type Text = Vec<Word>;
/// Rows of cells.
pub(super) type Table = Vec<Vec<Text>>;

pub(super) enum Block {
    Heading(usize, Text),
    Paragraph { text: Text, size: f32, lines: usize },
    Item(Text),
    Code(String),
    Table(Table),
}

/// The page's blocks in reading order. Text that is turned, such as a note in the margin, follows the rest.
pub(super) fn blocks(drawing: Drawing, mut bookmarks: &[Bookmark]) -> Vec<Block> {
    let mut by_direction = Direction::ALL.map(|direction| (direction, Vec::<Span>::new()));
    for span in drawing.spans {
        by_direction[span.direction as usize].1.push(span);
    }
    by_direction
        .sort_by_cached_key(|(_, spans)| std::cmp::Reverse(spans.iter().map(Span::len).sum::<usize>()));
    let mut blocks = Vec::new();
    for (direction, mut spans) in by_direction.into_iter().filter(|(_, spans)| !spans.is_empty()) {
        let rules: Vec<_> = drawing.rules.iter().map(|rule| rule.upright(direction)).collect();
        let tables = ruled::take_tables(&rules, &mut spans);
        let mut regions = columns::in_reading_order(spans, tables);
        headings::place(std::mem::take(&mut bookmarks), &mut regions);
        regions.into_iter().for_each(|region| push_region(region, &mut blocks));
    }
    blocks
}

fn push_region(lines: Region, blocks: &mut Vec<Block>) {
    let measure = paragraphs::Measure::of(&lines);
    let (mut rest, top) = (&lines[..], &lines[0]);
    while let Some(first) = rest.first() {
        let (block, taken) = match &first.role {
            line::Role::Table(table) => (Block::Table(table.clone()), 1),
            line::Role::Heading { level, text } => (Block::Heading(*level, text.clone()), 1),
            line::Role::Text => {
                paragraphs::code(rest).or_else(|| unruled::table(rest)).unwrap_or_else(|| {
                    paragraphs::paragraph(rest, &measure, |lines: &[Line]| unruled::table(lines).is_some())
                })
            }
        };
        match (blocks.last_mut(), block) {
            (
                Some(Block::Paragraph { text, size, lines }),
                Block::Paragraph { text: more, size: next, lines: added },
            ) if std::ptr::eq(first, top) && (*size - next).abs() < 0.5 && runs_on(text, &more) => {
                line::append(text, more);
                *lines += added;
            }
            (_, block) => blocks.push(block),
        }
        rest = &rest[taken..];
    }
}

/// Whether a sentence goes on from the foot of one column to the head of the next.
fn runs_on(text: &Text, more: &Text) -> bool {
    text.last().is_some_and(|word| !word.text.ends_with(['.', ':', '?', '!']))
        && more.first().is_some_and(|word| word.text.starts_with(char::is_lowercase))
}
