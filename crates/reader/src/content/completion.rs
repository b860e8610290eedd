//! Rounds out the model's choice for a reader, who misses a title or a price more than a stray line.

use super::hints::Hints;
use super::model::Sample;

/// The generous threshold, as a share of the exact one.
const LENIENCE: f32 = 0.7;
/// A region up to this size is one thing, such as a card or a post's header, and goes together...
const ITEM_SIZE: u32 = 600;
/// ...but for the blocks that the model is this sure are not content.
const HOPELESS: f32 = 0.03;
/// A heading is kept with content that starts within this many blocks of it.
const HEADING_REACH: usize = 2;

pub(super) fn generous(sample: &Sample, probabilities: &[f32]) -> Vec<bool> {
    let threshold = LENIENCE * sample.best_threshold(probabilities);
    let mut kept: Vec<bool> = probabilities.iter().map(|&probability| probability >= threshold).collect();
    complete_regions(sample, probabilities, &mut kept);
    let mut since_content = usize::MAX;
    for block in (0..kept.len()).rev() {
        since_content = if kept[block] { 0 } else { since_content.saturating_add(1) };
        kept[block] |=
            sample.is_heading(block) && since_content <= HEADING_REACH && probabilities[block] > HOPELESS;
    }
    if let Some(title) = sample.title {
        kept[title] = true;
    }
    kept
}

/// Keeps the whole of a list, a table, a code block or a small item when most of it is kept.
fn complete_regions(sample: &Sample, probabilities: &[f32], kept: &mut [bool]) {
    let (layout, hints) = (&sample.layout, &sample.markup.hints);
    let mut kept_before = vec![0];
    for (index, block) in layout.blocks.iter().enumerate() {
        kept_before.push(kept_before[index] + if kept[index] { block.size } else { 0 });
    }
    let completed = layout.inherit(false, |outer, index| {
        let blocks = layout.regions[index].blocks();
        let size = layout.size(blocks.clone());
        let is_unit = size <= ITEM_SIZE || hints[index].has(Hints::LIST | Hints::TABLE | Hints::CODE);
        let is_mostly_kept = 2 * (kept_before[blocks.end] - kept_before[blocks.start]) > size;
        (outer && !hints[index].has(Hints::CONTROL | Hints::SHARE | Hints::NAV))
            || (is_unit && is_mostly_kept)
    });
    for (index, block) in layout.blocks.iter().enumerate() {
        kept[index] |= completed[block.region as usize] && probabilities[index] > HOPELESS;
    }
}
