//! The size of text, estimated from its number of characters.

/// The average width of a character, as a share of the font's size.
const CHARACTER_WIDTH: f32 = 0.46;
/// A longer word is taken to break, as URLs and languages without spaces do.
const LONGEST_WORD: usize = 20;

#[derive(Clone, PartialEq)]
pub(super) struct Words {
    /// The widths of the pieces between forced line breaks.
    pub pieces: Vec<f32>,
    /// The width of the longest word, and so of the narrowest line.
    pub longest: f32,
}

impl Words {
    /// `None` for white space that collapses to nothing.
    pub fn of(text: &str, font_size: f32, preserves_whitespace: bool) -> Option<Words> {
        let scaled = |characters: usize| text_width(characters, font_size);
        let longest = text.split_ascii_whitespace().map(|word| word.chars().take(LONGEST_WORD).count()).max();
        let pieces = if preserves_whitespace && !text.is_empty() {
            text.split('\n').map(|line| scaled(line.chars().count())).collect()
        } else {
            longest.map(|_| vec![width(text, font_size)])?
        };
        Some(Words { pieces, longest: scaled(longest.unwrap_or(0)) })
    }
}

/// Scripts compare what they measure on a canvas with boxes, so both must come from here.
pub fn text_width(characters: usize, font_size: f32) -> f32 {
    characters as f32 * CHARACTER_WIDTH * font_size
}

/// On one line, with its white space collapsed.
pub(super) fn width(text: &str, font_size: f32) -> f32 {
    let characters: usize = text.split_ascii_whitespace().map(|word| word.chars().count() + 1).sum();
    text_width(characters.saturating_sub(1), font_size)
}
