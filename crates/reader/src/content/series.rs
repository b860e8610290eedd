//! Says which item of a series a kept line belongs to. A price without its product, or a post without its
//! author, would be read as its neighbour's.

use super::completion::{MIN_SERIES, SERIAL_ITEM_SIZE, is_price_tag};
use super::hints::Hints;
use super::model::Sample;

/// An item says what it is, or who wrote it, within this many blocks of its start.
const HEAD_BLOCKS: usize = 16;
const MAX_BYLINE_SIZE: u32 = 120;

pub(super) fn identify_items(sample: &Sample, twins: &[u32], kept: &mut [bool]) {
    let (layout, hints) = (&sample.layout, &sample.markup.hints);
    let kept_size = layout.size_of_chosen(kept);
    for (index, &twins) in twins.iter().enumerate() {
        let blocks = layout.regions[index].blocks();
        if kept_size(blocks.clone()) == 0 {
            continue;
        }
        let head = blocks.clone().take(HEAD_BLOCKS);
        let is_link = |&block: &usize| layout.blocks[block].link_size > 0;
        // Boards stripe their posts with alternating classes, so a post need have no twin.
        if hints[index].has(Hints::POST) {
            let before_text = head.clone().take_while(|&block| layout.blocks[block].size <= MAX_BYLINE_SIZE);
            if let Some(byline) =
                before_text.filter(is_link).find(|&block| sample.is_marked(block, Hints::USER))
            {
                kept[byline] = true;
            }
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
