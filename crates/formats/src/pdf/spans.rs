//! Joins glyphs, in the order in which they are drawn, into words and unbroken stretches of a line.

use std::rc::Rc;

use icu_normalizer::ComposingNormalizerBorrowed;

use super::geometry::{Direction, Point};

/// Distances in ems: a gap that is a space, one that may part columns, and a drop that is another line.
pub(super) const SPACE_GAP: f32 = 0.15;
const COLUMN_GAP: f32 = 0.85;
const LINE_DROP: f32 = 0.6;
/// Kerning, accents and a guess at a font's widths step back less than this.
const MAX_OVERLAP: f32 = 2.0;
/// Raised or lowered text is smaller than this share of its line's size, and shifted by more than this.
const SCRIPT_SIZE: f32 = 0.9;
const SCRIPT_SHIFT: f32 = 0.1;
/// A page with more words than this is a map or an attack.
pub(super) const MAX_WORDS: usize = 100_000;

pub(super) struct Glyph<'a> {
    pub text: &'a str,
    pub direction: Direction,
    /// Upright, on the baseline.
    pub start: Point,
    pub width: f32,
    /// Where the next glyph goes, unless the page moves it.
    pub pen: f32,
    pub size: f32,
    pub is_monospace: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shift {
    #[default]
    None,
    Raised,
    Lowered,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    /// In the order in which its characters stand on the paper.
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub follows_space: bool,
    pub shift: Shift,
    pub link: Option<Rc<str>>,
}

/// Words on one line with no wide gap between them. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub words: Vec<Word>,
    pub direction: Direction,
    pub baseline: f32,
    pub size: f32,
    pub is_monospace: bool,
    /// Its place in the order of drawing.
    pub order: usize,
}

impl Span {
    pub fn left(&self) -> f32 {
        self.words[0].left
    }

    pub fn right(&self) -> f32 {
        self.words[self.words.len() - 1].right
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.text.len() + 1).sum()
    }

    /// The middle of a word of it.
    pub fn middle(&self, word: &Word) -> Point {
        [word.left.midpoint(word.right), self.baseline + self.size / 3.0]
    }
}

#[derive(Default)]
pub(super) struct Spans {
    spans: Vec<Span>,
    /// The end of the last glyph, and of the one space after it.
    pen: f32,
    after_space: bool,
    /// The size of most of the last span's glyphs, if they agree, and by how many it leads (Boyer and Moore's vote).
    usual_size: (f32, u32),
    pub words: usize,
    pub bytes: usize,
}

impl Spans {
    pub fn push(&mut self, glyph: &Glyph) {
        let [x, y] = glyph.start;
        if !(x.is_finite() && y.is_finite() && glyph.pen.is_finite() && glyph.size.is_normal()) {
            return;
        }
        if !glyph.text.is_empty() && glyph.text.chars().all(char::is_whitespace) {
            // A run of spaces is a gap like any other, but not in code.
            if !std::mem::replace(&mut self.after_space, true) || glyph.is_monospace {
                self.pen =
                    self.pen.max(glyph.pen.min(self.pen + 2.0 * glyph.size).min(self.pen + glyph.pen - x));
            }
            return;
        }
        let text = plain(glyph.text);
        self.bytes += text.len();
        let (pen, after_space) =
            (std::mem::replace(&mut self.pen, glyph.pen), std::mem::take(&mut self.after_space));
        let mut word = Word { text, left: x, right: x + glyph.width, follows_space: true, ..Word::default() };
        let continued = self.spans.last_mut().filter(|span| {
            let em = span.size.max(glyph.size);
            // Text that runs from right to left may be drawn that way, and is put together by position.
            let least = if word.text.starts_with(is_right_to_left) {
                -0.3 * glyph.width / em - 0.1
            } else {
                -MAX_OVERLAP
            };
            span.direction == glyph.direction
                && (y - span.baseline).abs() <= LINE_DROP * em
                && (least..=COLUMN_GAP).contains(&((x - pen) / em))
        });
        let Some(span) = continued else {
            if !word.text.is_empty() {
                let Glyph { direction, size, is_monospace, .. } = *glyph;
                let order = self.spans.len();
                self.end_span();
                word.follows_space = false;
                self.spans.push(Span {
                    words: vec![word],
                    direction,
                    baseline: y,
                    size,
                    is_monospace,
                    order,
                });
                self.words += 1;
            }
            return;
        };
        word.follows_space = after_space || x - pen > SPACE_GAP * glyph.size.max(span.size);
        word.shift = shift(glyph.size / span.size, (y - span.baseline) / span.size);
        let drop = (span.baseline - y) / glyph.size;
        if span.words.len() == 1
            && glyph.size > SCRIPT_SIZE * span.size
            && drop.abs() >= SCRIPT_SHIFT
            && word.shift != Shift::Raised
        {
            // The line opened with the mark of a footnote, or with a tall bracket.
            span.words[0].shift =
                if span.size <= SCRIPT_SIZE * glyph.size { shift(0.0, drop) } else { Shift::None };
            (span.baseline, span.size, word.shift) = (y, glyph.size, Shift::None);
        }
        span.is_monospace &= glyph.is_monospace;
        self.usual_size = match self.usual_size {
            usual if word.shift != Shift::None => usual,
            (size, lead) if (size - glyph.size).abs() < 0.1 => (size, lead + 1),
            (_, 0) => (glyph.size, 1),
            (size, lead) => (size, lead - 1),
        };
        let last = span.words.last_mut().expect("a span has a word");
        if !word.follows_space && word.shift == last.shift {
            let is_under_accent = x < last.right - 0.2 * glyph.size;
            last.right = last.right.max(word.right);
            match last.text.chars().next_back().and_then(combining).filter(|_| is_under_accent) {
                Some(accent) => {
                    last.text.pop();
                    let letter = format!("{}{accent}", word.text.replace('ı', "i"));
                    last.text.push_str(&ComposingNormalizerBorrowed::new_nfc().normalize(&letter));
                }
                None => last.text.push_str(&word.text),
            }
        } else if !word.text.is_empty() {
            span.words.push(word);
            self.words += 1;
        }
    }

    /// A span may open with a bullet or a word of code, in type that is not its own.
    fn end_span(&mut self) {
        if let (Some(span), (size, 2..)) = (self.spans.last_mut(), std::mem::take(&mut self.usual_size)) {
            span.size = size;
        }
    }

    pub fn finish(mut self) -> Vec<Span> {
        self.end_span();
        self.spans
    }
}

fn shift(size_share: f32, rise: f32) -> Shift {
    match rise {
        _ if size_share > SCRIPT_SIZE && rise < 3.0 * SCRIPT_SHIFT => Shift::None,
        SCRIPT_SHIFT.. => Shift::Raised,
        _ if rise <= -SCRIPT_SHIFT => Shift::Lowered,
        _ => Shift::None,
    }
}

/// TeX draws an accent, and then steps back to draw its letter.
fn combining(accent: char) -> Option<char> {
    let at = "`´ˆ˜¯˘˙¨˚˝ˇ¸".chars().position(|known| known == accent)?;
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}".chars().nth(at)
}

pub(super) fn is_right_to_left(c: char) -> bool {
    use unicode_bidi::BidiClass::{AL, R};
    c >= '\u{590}' && matches!(unicode_bidi::bidi_class(c), AL | R)
}

/// A glyph's text as it would be typed, but in the order of the paper: no ligatures or positional forms.
fn plain(text: &str) -> String {
    let is_shaped =
        |c| matches!(c, '\u{2f00}'..='\u{2fd5}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let text = match text.contains(is_shaped) {
        true => ComposingNormalizerBorrowed::new_nfkc().normalize(text),
        false => text.into(),
    };
    let printable = text.chars().filter(|c| !c.is_control());
    if text.contains(is_right_to_left) { printable.rev().collect() } else { printable.collect() }
}
