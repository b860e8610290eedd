//! Words as numbers.

/// A word's FNV-1a hash, ignoring ASCII case. The model's
/// vocabulary is stored by it, so it must be the same on every platform and in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token(pub u32);

impl Token {
    pub(crate) const EMPTY: Self = Self(0x811c_9dc5);
    /// Starts the words of a page's text, so that they differ from the same words in its markup.
    const TEXT: Self = Self::EMPTY.step(b'"');

    const fn step(self, byte: u8) -> Self {
        Self((self.0 ^ byte.to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193))
    }

    /// A word of a class or an id.
    pub fn name(word: &str) -> Self {
        Self::EMPTY.then(word)
    }

    pub(crate) fn then(self, word: &str) -> Self {
        word.bytes().fold(self, Self::step)
    }

    /// Skips digits, so that `item-1` and `item-2` are alike.
    pub(crate) fn then_letters(self, word: &str) -> Self {
        word.bytes().filter(|byte| !byte.is_ascii_digit()).fold(self.step(b'.'), Self::step)
    }

    /// The words of a text, without punctuation, and with every number alike.
    pub(crate) fn words(text: &str) -> impl Iterator<Item = Self> {
        let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'$';
        text.as_bytes().split(is_separator).filter(|word| !word.is_empty()).map(|word| {
            let is_number = word[0].is_ascii_digit();
            let letters = word.iter().copied().filter(|byte| !byte.is_ascii_digit());
            letters.fold(if is_number { Self::TEXT.step(b'0') } else { Self::TEXT }, Self::step)
        })
    }
}
