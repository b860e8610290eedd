//! Finds where in a page its labelled text came from, using each word of that text once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// A shorter run of words may match by chance, and counts only as a whole block.
const MIN_RUN: usize = 3;

/// For each block, how many of its words are among those `wanted`.
pub fn matched_words(blocks: &[Vec<String>], wanted: &[String]) -> Vec<f32> {
    let page = blocks.concat();
    let mut alignment =
        Alignment { page: &page, wanted, credit: vec![0.0; page.len()], source: vec![None; wanted.len()] };
    alignment.match_runs();
    alignment.match_short_blocks(blocks);
    alignment.share_out_the_rest();
    let mut credit = alignment.credit.into_iter();
    blocks.iter().map(|block| credit.by_ref().take(block.len()).sum()).collect()
}

struct Alignment<'a> {
    page: &'a [String],
    wanted: &'a [String],
    /// For each word of the page, how sure it is to be wanted.
    credit: Vec<f32>,
    /// For each wanted word, its place in the page.
    source: Vec<Option<usize>>,
}

impl Alignment<'_> {
    /// Greedy string tiling: the longest common run first, and of equal ones the earliest.
    fn match_runs(&mut self) {
        let mut places = FxHashMap::<&[String], Vec<usize>>::default();
        for (to, run) in self.wanted.windows(MIN_RUN).enumerate() {
            places.entry(run).or_default().push(to);
        }
        let mut runs = BinaryHeap::new();
        for (from, run) in self.page.windows(MIN_RUN).enumerate() {
            for &to in places.get(run).into_iter().flatten() {
                if from == 0 || to == 0 || self.page[from - 1] != self.wanted[to - 1] {
                    runs.push((self.free_run(from, to), Reverse(from), to));
                }
            }
        }
        while let Some((length, Reverse(from), to)) = runs.pop() {
            if self.free_run(from, to) >= length {
                self.take(from, to, length);
                continue;
            }
            // A longer run has taken some of this one. Its pieces wait their turn.
            let mut offset = 0;
            while offset < length {
                let piece = self.free_run(from + offset, to + offset);
                if piece >= MIN_RUN {
                    runs.push((piece, Reverse(from + offset), to + offset));
                }
                offset += piece + 1;
            }
        }
    }

    /// Of the blocks that say the same, such as a price, the one nearest to the last match.
    fn match_short_blocks(&mut self, blocks: &[Vec<String>]) {
        let (mut places, mut start) = (FxHashMap::<&[String], Vec<usize>>::default(), 0);
        for block in blocks {
            places.entry(block).or_default().push(start);
            start += block.len();
        }
        let mut last = self.source.iter().find_map(|&source| source).unwrap_or(0);
        for to in 0..self.wanted.len() {
            for length in (1..MIN_RUN).rev() {
                let alike = self.wanted.get(to..to + length).and_then(|run| places.get(run));
                let free = alike.into_iter().flatten().filter(|&&from| self.free_run(from, to) >= length);
                if let Some(&from) = free.min_by_key(|from| from.abs_diff(last)) {
                    self.take(from, to, length);
                }
            }
            last = self.source[to].unwrap_or(last);
        }
    }

    /// Labellers reword and reorder. A wanted word with no place yet is shared among its unmatched uses.
    fn share_out_the_rest(&mut self) {
        let mut counts = FxHashMap::<&str, (f32, f32)>::default();
        for (word, _) in self.wanted.iter().zip(&self.source).filter(|(_, source)| source.is_none()) {
            counts.entry(word).or_default().0 += 1.0;
        }
        for (word, _) in self.page.iter().zip(&self.credit).filter(|(_, credit)| **credit == 0.0) {
            counts.entry(word).or_default().1 += 1.0;
        }
        for (word, credit) in self.page.iter().zip(&mut self.credit).filter(|(_, credit)| **credit == 0.0) {
            let (wanted, uses) = counts[word.as_str()];
            *credit = (wanted / uses).min(1.0);
        }
    }

    /// How many words from these places on are the same, and unmatched on both sides.
    fn free_run(&self, from: usize, to: usize) -> usize {
        let is_free = |&(from, to): &(usize, usize)| {
            self.credit[from] == 0.0 && self.source[to].is_none() && self.page[from] == self.wanted[to]
        };
        (from..self.page.len()).zip(to..self.wanted.len()).take_while(is_free).count()
    }

    fn take(&mut self, from: usize, to: usize, length: usize) {
        for offset in 0..length {
            self.credit[from + offset] = 1.0;
            self.source[to + offset] = Some(from + offset);
        }
    }
}
