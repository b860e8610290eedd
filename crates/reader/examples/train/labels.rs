//! From a page's labelled text or snippets to a label for each of its blocks.

use serde::Deserialize;

use crate::alignment::matched_words;

/// A block weighs its number of words to this power, so that short blocks are not ignored.
const TEMPERING: f32 = 0.8;
/// What a word outside the content counts for in its page's total, against one inside.
const JUNK_STAKE: f32 = 0.15;
const SNIPPET_WEIGHT: f32 = 0.1;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Truth {
    Text { text: String },
    Snippets { with: Vec<String>, without: Vec<String> },
}

#[derive(Clone, Copy, Default)]
pub struct Label {
    /// How much of the block is content, from 0 to 1.
    pub content: f32,
    /// What a mistake on the block costs. Zero where nothing is known.
    pub weight: f32,
}

impl Truth {
    pub fn labels(&self, blocks: &[&str]) -> Vec<Label> {
        match self {
            Self::Text { text } => by_text(blocks, text),
            Self::Snippets { with, without } => by_snippets(blocks, with, without),
        }
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// A block weighs about what it can change of its page's F1.
fn by_text(blocks: &[&str], text: &str) -> Vec<Label> {
    let (blocks, wanted): (Vec<_>, _) = (blocks.iter().map(|block| words(block)).collect(), words(text));
    let matched = matched_words(&blocks, &wanted);
    let label = |(block, matched): (&Vec<String>, f32)| Label {
        content: matched / block.len().max(1) as f32,
        weight: (block.len() as f32).powf(TEMPERING),
    };
    let found = matched.iter().sum::<f32>() / wanted.len().max(1) as f32;
    let mut labels: Vec<Label> = blocks.iter().zip(matched).map(label).collect();
    let stake: f32 = labels.iter().map(|label| label.weight * label.content.max(JUNK_STAKE)).sum();
    labels.iter_mut().for_each(|label| label.weight *= found / stake);
    labels
}

/// Only the blocks that hold a snippet are known.
fn by_snippets(blocks: &[&str], with: &[String], without: &[String]) -> Vec<Label> {
    let text = blocks.join(" ");
    let mut starts = vec![0];
    blocks.iter().for_each(|block| starts.push(starts[starts.len() - 1] + block.len() + 1));
    let block_at = |at: usize| starts.partition_point(|&start| start <= at) - 1;
    let mut labels = vec![Label::default(); blocks.len()];
    for (snippets, content) in [(without, 0.0), (with, 1.0)] {
        for snippet in snippets {
            let snippet = snippet.split_whitespace().collect::<Vec<_>>().join(" ");
            let places = text.match_indices(&snippet).filter(|_| !snippet.is_empty());
            let holders: Vec<usize> =
                places.flat_map(|(at, _)| block_at(at)..=block_at(at + snippet.len() - 1)).collect();
            for &block in &holders {
                labels[block] = Label { content, weight: SNIPPET_WEIGHT / holders.len() as f32 };
            }
        }
    }
    labels
}
