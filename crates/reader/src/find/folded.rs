//! Case-insensitive search that reports positions in the original text.

use std::ops::Range;

use crate::shared::strings::push_folded;

pub struct Folded<'a> {
    original: &'a str,
    text: String,
    /// The folded and the original offset after each character whose length changed in folding.
    shifts: Vec<(usize, usize)>,
}

impl<'a> Folded<'a> {
    pub fn of(original: &'a str) -> Self {
        let mut folded = Folded { original, text: String::with_capacity(original.len()), shifts: Vec::new() };
        for (offset, c) in original.char_indices() {
            let before = folded.text.len();
            push_folded(&mut folded.text, c);
            if folded.text.len() - before != c.len_utf8() {
                folded.shifts.push((folded.text.len(), offset + c.len_utf8()));
            }
        }
        folded
    }

    /// The ranges of the original that match a needle, itself already folded.
    pub fn find(&self, needle: &str) -> impl Iterator<Item = Range<usize>> {
        // Widening matters when a match covers part of a character: "s" in "ß".
        self.text.match_indices(needle).take_while(|(_, found)| !found.is_empty()).map(|(start, found)| {
            let (start, end) = (self.unfold(start), self.unfold(start + found.len()));
            self.original.floor_char_boundary(start)..self.original.ceil_char_boundary(end.max(start + 1))
        })
    }

    fn unfold(&self, offset: usize) -> usize {
        let passed = self.shifts.partition_point(|&(folded, _)| folded <= offset);
        let (folded, original) = self.shifts[..passed].last().copied().unwrap_or_default();
        (original + offset - folded).min(self.original.len())
    }
}
