//! What single words, in the markup or in the text, say about a block.

use rustc_hash::FxHashMap;

use crate::content::token::Token;

/// How much more (up to 127) or less (down to -127) often than usual each word is found with content.
#[derive(Default)]
pub struct Vocabulary(pub FxHashMap<Token, i8>);

/// The leanings of some words, each from -1 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaning {
    pub mean: f32,
    pub least: f32,
    pub most: f32,
}

impl Vocabulary {
    pub(super) const ENTRY_BYTES: usize = 5;

    pub(super) fn from_bytes(entries: &[[u8; Self::ENTRY_BYTES]]) -> Self {
        let entry =
            |&[a, b, c, d, weight]: &[u8; 5]| (Token(u32::from_le_bytes([a, b, c, d])), weight.cast_signed());
        Self(entries.iter().map(entry).collect())
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort();
        entries
            .into_iter()
            .flat_map(|(token, weight)| token.0.to_le_bytes().into_iter().chain([weight.cast_unsigned()]))
    }

    /// Unknown words are passed over, so an unknown language leans neither way.
    pub(super) fn leaning(&self, tokens: &[Token]) -> Leaning {
        let (mut sum, mut known, mut least, mut most) = (0, 0, 0, 0);
        for &weight in tokens.iter().filter_map(|token| self.0.get(token)) {
            (sum, known, least, most) =
                (sum + i32::from(weight), known + 1, weight.min(least), weight.max(most));
        }
        let unit = f32::from(i8::MAX);
        Leaning {
            mean: sum as f32 / known.max(1) as f32 / unit,
            least: f32::from(least) / unit,
            most: f32::from(most) / unit,
        }
    }
}
