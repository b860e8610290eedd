//! Rounds out the model's choice for a reader, who misses a title or a price more than a stray line.

use dom::Dom;
use rustc_hash::FxHashMap;

use super::hints::Hints;
use super::model::Sample;
use super::{landmarks, series};
use crate::cards::price::prices;

/// The generous threshold, as a share of the exact one.
const LENIENCE: f32 = 0.7;
/// A region up to this size is one thing, such as a card or a post's header, and goes together...
const ITEM_SIZE: u32 = 600;
/// ...as does one of a series, up to this size...
pub(super) const SERIAL_ITEM_SIZE: u32 = 3000;
pub(super) const MIN_SERIES: u32 = 3;
/// ...but for the blocks that the model is this sure are not content.
const HOPELESS: f32 = 0.03;
/// A heading is kept with content that starts within this many blocks of it.
const HEADING_REACH: usize = 2;
/// A longer block that names a sum of money is a sentence, not a price tag.
const PRICE_TAG_SIZE: u32 = 40;
/// Up to this size, what was kept may be only the introduction to a listing or a table...
const INTRODUCTION_SIZE: u32 = 1500;
/// ...and is taken to be, if this many times as much follows the title.
const INTRODUCED_FACTOR: u32 = 2;

pub(super) fn generous(dom: &Dom, sample: &Sample, probabilities: &[f32]) -> Vec<bool> {
    let threshold = LENIENCE * sample.best_threshold(probabilities);
    let mut kept: Vec<bool> = probabilities.iter().map(|&probability| probability >= threshold).collect();
    let twins = sample.twins();
    complete_regions(sample, &twins, probabilities, &mut kept);
    if !sample.is_article() {
        complete_subject(dom, sample, &mut kept);
    }
    series::identify_items(sample, &twins, &mut kept);
    let mut since_content = usize::MAX;
    for block in (0..kept.len()).rev() {
        let is_heading = sample.heading_level(block) > 0;
        since_content = if kept[block] { 0 } else { since_content.saturating_add(1) };
        kept[block] |= is_heading && since_content <= HEADING_REACH && probabilities[block] > HOPELESS;
    }
    drop_emptied_headings(sample, &mut kept);
    if let Some(title) = sample.title {
        kept[title] = true;
    }
    kept
}

/// Keeps the whole of a list, a table, a code block or an item when most of it is kept.
fn complete_regions(sample: &Sample, twins: &[u32], probabilities: &[f32], kept: &mut [bool]) {
    let (layout, hints) = (&sample.layout, &sample.markup.hints);
    let kept_size = layout.size_of_chosen(kept);
    let mut copies = FxHashMap::<&str, u32>::default();
    for index in 0..layout.blocks.len() {
        *copies.entry(layout.text(index)).or_default() += 1;
    }
    let completed = layout.inherit(false, |outer, index| {
        let blocks = layout.regions[index].blocks();
        let size = layout.size(blocks.clone());
        let is_unit = size <= if twins[index] >= MIN_SERIES { SERIAL_ITEM_SIZE } else { ITEM_SIZE }
            || hints[index].has(Hints::LIST | Hints::TABLE | Hints::CODE);
        let is_mostly_kept = 2 * kept_size(blocks) > size;
        (outer && !hints[index].has(Hints::CONTROL | Hints::SHARE | Hints::NAV))
            || (is_unit && is_mostly_kept)
    });
    for (index, block) in
        layout.blocks.iter().enumerate().filter(|(_, block)| completed[block.region as usize])
    {
        // An item is of no use without its price, or the link that says which one it is.
        let is_own_link = block.link_size > 0 && copies[layout.text(index)] == 1;
        kept[index] |= probabilities[index] > HOPELESS || is_own_link || is_price_tag(sample, index);
    }
}

/// The model favours prose, but a page may be there for its price, its table or its list of links.
fn complete_subject(dom: &Dom, sample: &Sample, kept: &mut [bool]) {
    let (layout, Some(title)) = (&sample.layout, sample.title) else { return };
    let in_main = landmarks::main_blocks(dom, layout, &sample.markup);
    let beside = Hints::RELATED | Hints::COMMENTS | Hints::DIALOG | Hints::MENU | Hints::NAMED_FOOTER;
    let subject = (title..kept.len()).filter(|&block| in_main[block] && !sample.lies_in(block, beside));
    let size = |block: usize| layout.blocks[block].size;
    let kept_size: u32 = (0..kept.len()).filter(|&block| kept[block]).map(size).sum();
    if kept_size <= INTRODUCTION_SIZE
        && subject.clone().map(size).sum::<u32>() > INTRODUCED_FACTOR * kept_size
    {
        subject.for_each(|block| kept[block] = true);
    } else if let Some(price) = subject.into_iter().find(|&block| is_price_tag(sample, block)) {
        kept[price] = true;
    }
}

/// A heading over nothing would say that its section is empty, when its text was only left out.
fn drop_emptied_headings(sample: &Sample, kept: &mut [bool]) {
    let (mut has_kept, mut has_dropped) = ([false; 7], [false; 7]);
    for block in (0..kept.len()).rev() {
        let level = usize::from(sample.heading_level(block));
        // A card's title, linked or not, says something by itself.
        if level > 0
            && sample.layout.blocks[block].link_size == 0
            && !sample.lies_in(block, Hints::CARD | Hints::PRODUCT)
        {
            kept[block] &= has_kept[level] || !has_dropped[level];
        }
        // By level: what lies between here and the next heading of that level or above.
        for open in 1..=6 {
            let ends_section = level > 0 && level <= open;
            has_kept[open] = !ends_section && (has_kept[open] || kept[block]);
            has_dropped[open] = !ends_section && (has_dropped[open] || !kept[block]);
        }
    }
}

pub(super) fn is_price_tag(sample: &Sample, block: usize) -> bool {
    sample.layout.blocks[block].size <= PRICE_TAG_SIZE && !prices(sample.layout.text(block)).is_empty()
}
