//! Says which item of a series a kept line belongs to. A price without its product, or a post without its
//! author, would be read as its neighbour's.

use std::ops::Range;

use super::completion::{MIN_SERIES, SERIAL_ITEM_SIZE, is_price_tag};
use super::hints::Hints;
use super::model::Sample;

/// An item says what it is, or who wrote it, within this many blocks of its start.
const HEAD_BLOCKS: usize = 16;
const MAX_BYLINE_SIZE: u32 = 120;

pub(super) fn identify_items(sample: &Sample, kept: &mut [bool]) {
    let (layout, hints) = (&sample.layout, &sample.markup.hints);
    let mut kept_before = vec![0];
    kept.iter()
        .for_each(|&is_kept| kept_before.push(kept_before[kept_before.len() - 1] + u32::from(is_kept)));
    let has_kept = |blocks: &Range<usize>| kept_before[blocks.end] > kept_before[blocks.start];

    for (index, twins) in sample.twins().into_iter().enumerate() {
        let blocks = layout.regions[index].blocks();
        if !has_kept(&blocks) {
            continue;
        }
        let head = blocks.clone().take(HEAD_BLOCKS);
        let is_link = |&block: &usize| layout.blocks[block].link_size > 0;
        // Boards stripe their posts with alternating classes, so a post need have no twin.
        if hints[index].has(Hints::POST) {
            let is_byline = |&block: &usize| {
                layout.blocks[block].size <= MAX_BYLINE_SIZE && sample.is_marked(block, Hints::USER)
            };
            let before_text = head.clone().take_while(|&block| layout.blocks[block].size <= MAX_BYLINE_SIZE);
            before_text.filter(is_link).filter(is_byline).take(1).for_each(|block| kept[block] = true);
        }
        if twins >= MIN_SERIES
            && layout.size(blocks) <= SERIAL_ITEM_SIZE
            && let Some(price) = head.clone().find(|&block| is_price_tag(sample, block))
        {
            // Brands and badges are links too, but the name is the longest.
            let names = head.filter(|&block| block < price).filter(is_link);
            if let Some(name) = names.max_by_key(|&block| layout.blocks[block].link_size) {
                (kept[name], kept[price]) = (true, true);
            }
        }
    }
}
