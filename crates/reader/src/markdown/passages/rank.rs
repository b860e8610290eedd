//! Scores pieces of text for a query by BM25, at three sizes: the piece, its neighbours and its paragraph.

use rustc_hash::FxHashMap;

use super::terms::{self, Term};

/// BM25's `k1` and `b`. A term counts little more for being repeated, least of all within a sentence.
const OF_PIECE: (f32, f32) = (0.6, 0.5);
const OF_CONTEXT: (f32, f32) = (0.9, 0.6);
/// Beside the piece's own score. An answer often names its subject only in the sentence before.
const CONTEXT_WEIGHT: f32 = 2.0;
const NEIGHBOUR_WEIGHT: f32 = 0.5;
const MAX_QUERY_TERMS: usize = 512;
/// A piece matches only if it has this share of the terms of some word: a common ending is not enough.
const MIN_WORD_SHARE: f32 = 0.45;

pub(super) struct Query {
    /// The index of each term.
    terms: FxHashMap<Term, usize>,
    /// For each term, how many its word has.
    word_sizes: Vec<usize>,
}

/// The query's terms that a text holds, with their counts, and the number of all its terms.
#[derive(Clone, Default)]
struct Counts {
    held: Vec<(usize, f32)>,
    length: f32,
}

impl Counts {
    fn add(&mut self, term: usize, count: f32) {
        match self.held.iter_mut().find(|(held, _)| *held == term) {
            Some((_, sum)) => *sum += count,
            None => self.held.push((term, count)),
        }
    }
}

/// A piece's score by itself, and with what is around it.
pub(super) struct Scores {
    pub own: Vec<f32>,
    pub total: Vec<f32>,
}

impl Query {
    /// `None` if it has no words.
    pub fn new(text: &str) -> Option<Self> {
        let mut query = Self { terms: FxHashMap::default(), word_sizes: Vec::new() };
        terms::for_each(text, |term, word_size| {
            if query.terms.len() < MAX_QUERY_TERMS && !query.terms.contains_key(&term) {
                query.terms.insert(term, query.word_sizes.len());
                query.word_sizes.push(word_size);
            }
        });
        (!query.terms.is_empty()).then_some(query)
    }

    /// Takes each piece with the number of its context, which counts up from 0. `None` if nothing matches.
    pub fn score<'a>(&self, pieces: impl Iterator<Item = (&'a str, usize)>) -> Option<Scores> {
        let (pieces, context_of): (Vec<Counts>, Vec<usize>) =
            pieces.map(|(text, context)| (self.count(text), context)).unzip();
        let share = |piece: &Counts| {
            piece.held.iter().map(|&(term, _)| 1.0 / self.word_sizes[term] as f32).sum::<f32>()
        };
        pieces.iter().find(|piece| share(piece) >= MIN_WORD_SHARE)?;

        let mut contexts = vec![Counts::default(); context_of.last()? + 1];
        for (piece, &context) in pieces.iter().zip(&context_of) {
            contexts[context].length += piece.length;
            piece.held.iter().for_each(|&(term, count)| contexts[context].add(term, count));
        }
        let weights = self.weights(&contexts);
        let (own, of_contexts) = (bm25(&pieces, &weights, OF_PIECE), bm25(&contexts, &weights, OF_CONTEXT));
        let total = |index: usize| {
            let neighbours = [index.wrapping_sub(1), index + 1].into_iter();
            let neighbours = neighbours.filter(|&other| context_of.get(other) == Some(&context_of[index]));
            own[index]
                + CONTEXT_WEIGHT * of_contexts[context_of[index]]
                + NEIGHBOUR_WEIGHT * neighbours.map(|other| own[other]).fold(0.0, f32::max)
        };
        Some(Scores { total: (0..own.len()).map(total).collect(), own })
    }

    fn count(&self, text: &str) -> Counts {
        let mut counts = Counts::default();
        // The address of a link says less than its text, at more length.
        for (index, part) in text.split("](").enumerate() {
            let words = part.split_once(')').filter(|_| index > 0).map_or(part, |(_, after)| after);
            terms::for_each(words, |term, _| {
                counts.length += 1.0;
                if let Some(&term) = self.terms.get(&term) {
                    counts.add(term, 1.0);
                }
            });
        }
        counts
    }

    /// Each term's rarity. A long word has many terms, and counts for more than a short one, but not in proportion.
    fn weights(&self, contexts: &[Counts]) -> Vec<f32> {
        let mut holders = vec![0.0_f32; self.word_sizes.len()];
        contexts.iter().flat_map(|context| &context.held).for_each(|&(term, _)| holders[term] += 1.0);
        let rarity = |holders: f32| (1.0 + (contexts.len() as f32 - holders + 0.5) / (holders + 0.5)).ln();
        holders
            .into_iter()
            .zip(&self.word_sizes)
            .map(|(held, &size)| rarity(held) / (size as f32).sqrt())
            .collect()
    }
}

fn bm25(texts: &[Counts], weights: &[f32], (k1, b): (f32, f32)) -> Vec<f32> {
    let mean_length = texts.iter().map(|text| text.length).sum::<f32>() / texts.len() as f32;
    let score = |text: &Counts| {
        let damping = k1 * (1.0 - b + b * text.length / mean_length);
        text.held.iter().map(|&(term, count)| weights[term] * count / (count + damping)).sum()
    };
    texts.iter().map(score).collect()
}
