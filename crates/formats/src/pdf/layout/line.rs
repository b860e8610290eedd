//! Spans that stand side by side, and their words in the order in which they are read.

use unicode_bidi::{BidiInfo, Level};

use super::{Table, Text};
use crate::pdf::spans::{SPACE_GAP, Span, Word, is_right_to_left};

/// Spans are on one line when their baselines differ by less than this many ems.
const BASELINE_SLACK: f32 = 0.45;
/// Spans that were drawn apart are one when they are closer than this.
const JOINING_GAP: f32 = 0.6;
pub(super) const LEADER: &str = "…";
const BULLETS: &[&str] = &["•", "◦", "▪", "■", "●", "○", "‣", "∙", "·", "\u{f0b7}", "\u{f0a7}"];

pub(super) enum Role {
    Text,
    Heading { level: usize, text: Text },
    Table(Table),
}

/// A table or a heading has a span too, which says where it is.
pub(super) struct Line {
    /// From left to right. There is at least one.
    pub spans: Vec<Span>,
    pub role: Role,
}

impl Line {
    pub fn is_text(&self) -> bool {
        matches!(self.role, Role::Text)
    }

    fn main_span(&self) -> &Span {
        self.spans.iter().max_by_key(|span| span.words.len()).expect("a line has a span")
    }

    pub fn baseline(&self) -> f32 {
        self.main_span().baseline
    }

    pub fn size(&self) -> f32 {
        self.main_span().size
    }

    pub fn left(&self) -> f32 {
        self.spans[0].left()
    }

    pub fn right(&self) -> f32 {
        self.spans.iter().map(Span::right).fold(f32::MIN, f32::max)
    }

    pub fn has_bullet(&self) -> bool {
        BULLETS.contains(&self.spans[0].words[0].text.as_str())
    }

    pub fn text(&self) -> Text {
        text(&self.spans)
    }
}

/// The lines that the spans form, from the top down.
pub(super) fn lines(mut spans: Vec<Span>) -> Vec<Line> {
    spans.sort_by(|a, b| b.baseline.total_cmp(&a.baseline));
    let mut rows: Vec<Vec<Span>> = Vec::new();
    for span in spans {
        let is_level = |row: &&mut Vec<Span>| {
            row[0].baseline - span.baseline
                < BASELINE_SLACK * row[0].size.max(span.size).min(2.0 * row[0].size.min(span.size))
        };
        match rows.last_mut().filter(is_level) {
            Some(row) => row.push(span),
            None => rows.push(vec![span]),
        }
    }
    rows.into_iter().map(|row| Line { spans: joined(row), role: Role::Text }).collect()
}

fn joined(mut row: Vec<Span>) -> Vec<Span> {
    row.sort_by(|a, b| a.left().total_cmp(&b.left()));
    // Bold type is faked by drawing it twice.
    row.dedup_by(|a, b| {
        (a.left() - b.left()).abs() < 0.1 * a.size
            && a.words.iter().map(|word| &word.text).eq(b.words.iter().map(|word| &word.text))
    });
    let mut spans: Vec<Span> = Vec::new();
    for mut span in row {
        let gap = spans.last().map_or(f32::MAX, |last| (span.left() - last.right()) / span.size);
        span.words[0].follows_space |= !(-0.5..=SPACE_GAP).contains(&gap);
        let is_marker =
            |last: &Span| matches!(&last.words[..], [word] if BULLETS.contains(&word.text.as_str()));
        match spans
            .last_mut()
            .filter(|last| (-0.5..JOINING_GAP).contains(&gap) || (is_marker(last) && gap < 4.0))
        {
            Some(last) => {
                if is_marker(last) {
                    // A bullet has a size and a height of its own.
                    (last.size, last.baseline) = (span.size, span.baseline);
                }
                last.is_monospace &= span.is_monospace;
                last.words.append(&mut span.words);
            }
            None => spans.push(span),
        }
    }
    spans
}

/// Whether most of the letters are of a script that runs from right to left.
pub(super) fn runs_leftwards<'a>(spans: impl Iterator<Item = &'a Span>) -> bool {
    let letters =
        spans.flat_map(|span| &span.words).flat_map(|word| word.text.chars()).filter(|c| c.is_alphabetic());
    letters.map(|c| if is_right_to_left(c) { 1 } else { -1 }).sum::<i64>() > 0
}

pub(super) fn text(spans: &[Span]) -> Text {
    let words = spans.iter().flat_map(|span| &span.words);
    if !words.clone().any(|word| word.text.contains(is_right_to_left)) {
        return without_leaders(words);
    }
    // Applied to the order on the paper, the bidirectional algorithm gives back that of the text.
    let visual: String =
        words.clone().flat_map(|word| [if word.follows_space { " " } else { "" }, &word.text]).collect();
    let base = if runs_leftwards(spans.iter()) { Level::rtl() } else { Level::ltr() };
    let bidi = BidiInfo::new(visual.trim(), Some(base));
    let mut logical: String =
        bidi.paragraphs.iter().map(|part| bidi.reorder_line(part, part.range.clone())).collect();
    // A font may name a bracket for its shape, which is the mirror of its meaning here.
    if logical.find(')').zip(logical.find('(')).is_some_and(|(close, open)| close < open) {
        logical = logical
            .chars()
            .map(|c| match c {
                '(' => ')',
                ')' => '(',
                _ => c,
            })
            .collect();
    }
    let link = words.clone().find_map(|word| word.link.clone());
    vec![Word { text: logical, follows_space: true, link, ..Word::default() }]
}

/// The row of dots that leads from an entry to its page becomes one ellipsis.
fn without_leaders<'a>(words: impl Iterator<Item = &'a Word>) -> Text {
    const MIN_DOTS: usize = 5;
    let words: Vec<&Word> = words.collect();
    let is_dots = |word: &Word| word.text.bytes().all(|byte| byte == b'.');
    let mut text = Text::new();
    for run in words.chunk_by(|a, b| is_dots(a) && is_dots(b)) {
        match is_dots(run[0]) && run.iter().map(|word| word.text.len()).sum::<usize>() >= MIN_DOTS {
            true => {
                text.push(Word { text: LEADER.into(), right: run[run.len() - 1].right, ..run[0].clone() })
            }
            false => text.extend(run.iter().copied().cloned()),
        }
    }
    text
}

/// Appends a line to the text of its paragraph or cell, undoing the break between them.
pub(super) fn append(text: &mut Text, mut line: Text) {
    let is_unspaced =
        |c: char| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ff60}');
    if let (Some(last), Some(next)) = (text.last_mut(), line.first_mut()) {
        let stem =
            last.text.strip_suffix(['-', '\u{ad}', '‐']).filter(|stem| stem.ends_with(char::is_alphanumeric));
        let touches =
            stem.is_some() || (last.text.ends_with(is_unspaced) && next.text.starts_with(is_unspaced));
        next.follows_space = !touches;
        // A compound or an address keeps its hyphens.
        let is_plain = |part: &str| !part.contains(['-', '/']);
        if stem.is_some_and(|stem| stem.len() > 1 && stem.ends_with(char::is_lowercase) && is_plain(stem))
            && next.text.starts_with(char::is_lowercase)
            && is_plain(&next.text)
        {
            last.text.pop();
        }
    }
    text.append(&mut line);
}
