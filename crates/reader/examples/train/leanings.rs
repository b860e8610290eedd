//! Learns the vocabulary. Each site has one vote on each word, however often it uses it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use unbrowser_reader::content::model::{Token, Vocabulary};

use crate::corpus::Example;

/// A word that fewer sites use says something about them, and nothing about the web.
const MIN_SITES: f32 = 5.0;
/// Neutral votes that every word starts with.
const DOUBT: f32 = 6.0;

/// A sum of values, and of their weights.
#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f32,
    weight: f32,
}

pub struct Leanings<'a> {
    /// From -1, for a word that the site uses only outside its content, to 1.
    votes: BTreeMap<&'a str, FxHashMap<Token, f32>>,
    totals: FxHashMap<Token, Tally>,
}

impl<'a> Leanings<'a> {
    pub fn of(examples: &[&'a Example]) -> Self {
        let mut uses = BTreeMap::<&str, FxHashMap<Token, Tally>>::new();
        for example in examples {
            let uses = uses.entry(&example.site).or_default();
            for (token, blocks) in example.sample.tokens() {
                for label in example.labels[blocks].iter().filter(|label| label.weight > 0.0) {
                    let tally = uses.entry(token).or_default();
                    tally.sum += label.weight * label.content;
                    tally.weight += label.weight;
                }
            }
        }
        let vote = |(token, tally): (Token, Tally)| (token, 2.0 * tally.sum / tally.weight - 1.0);
        let votes: BTreeMap<_, FxHashMap<_, _>> =
            uses.into_iter().map(|(site, uses)| (site, uses.into_iter().map(vote).collect())).collect();
        let mut totals = FxHashMap::<Token, Tally>::default();
        for (&token, vote) in votes.values().flatten() {
            let total = totals.entry(token).or_default();
            total.sum += vote;
            total.weight += 1.0;
        }
        Self { votes, totals }
    }

    pub fn vocabulary(&self) -> Vocabulary {
        Vocabulary(self.totals.iter().filter_map(|(&token, &total)| Some((token, leaning(total)?))).collect())
    }

    /// What the other sites say of the words that this one uses.
    pub fn without(&self, example: &Example) -> Vocabulary {
        let own = &self.votes[example.site.as_str()];
        let entry = |(token, _)| {
            let mut total = *self.totals.get(&token)?;
            if let Some(vote) = own.get(&token) {
                total = Tally { sum: total.sum - vote, weight: total.weight - 1.0 };
            }
            Some((token, leaning(total)?))
        };
        Vocabulary(example.sample.tokens().filter_map(entry).collect())
    }
}

fn leaning(votes: Tally) -> Option<i8> {
    let leaning = votes.sum / (votes.weight + DOUBT);
    (votes.weight >= MIN_SITES).then(|| (leaning * f32::from(i8::MAX)).round() as i8)
}
