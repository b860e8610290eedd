//! Sums over ranges and groups of blocks, each in constant time.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::content::layout::Layout;

/// Running totals of one quantity.
pub(super) struct Sums(Vec<u32>);

impl Sums {
    pub fn of(count: usize, mut value: impl FnMut(usize) -> u32) -> Self {
        let mut total = 0_u32;
        let running = (0..count).map(|index| {
            total = total.saturating_add(value(index));
            total
        });
        Self([0].into_iter().chain(running).collect())
    }

    pub fn over(&self, blocks: Range<usize>) -> u32 {
        self.0[blocks.end] - self.0[blocks.start]
    }

    pub fn at(&self, block: usize) -> u32 {
        self.over(block..block + 1)
    }

    pub fn total(&self) -> u32 {
        self.over(0..self.0.len() - 1)
    }
}

/// The quantities that several families of features sum.
pub(super) struct Totals {
    pub links: Sums,
    /// Text outside links, in blocks long enough to be sentences.
    pub prose: Sums,
    /// Text in blocks that the page has more than once.
    pub repeated: Sums,
    /// The same, but for the first copy.
    pub again: Sums,
    /// Size times the vocabulary's opinion of the words, from 0 to 63.
    pub wording: Sums,
    /// Counts of blocks.
    pub prices: Sums,
    pub headings: Sums,
    /// Words that are also in the title or the description, and words in all.
    pub topical: Sums,
    pub words: Sums,
}

/// Items gathered by a key.
pub struct Groups {
    group_of: Vec<u32>,
    count: usize,
}

impl Groups {
    pub fn by<K: Hash + Eq>(items: usize, key: impl Fn(usize) -> K) -> Self {
        let mut numbers = FxHashMap::with_capacity_and_hasher(items, Default::default());
        let number = |item| {
            let next = numbers.len() as u32;
            *numbers.entry(key(item)).or_insert(next)
        };
        Self { group_of: (0..items).map(number).collect(), count: numbers.len() }
    }

    /// Blocks that come from the same place in the site's template.
    pub fn by_path(layout: &Layout) -> Self {
        Self::by(layout.blocks.len(), |block| layout.region_of(block).path)
    }

    /// For each item, the sum of `value` over its group up to and with itself.
    pub fn running(&self, value: impl Fn(usize) -> u32) -> Vec<u32> {
        let mut sums = vec![0_u32; self.count];
        let add = |(item, &group): (usize, &u32)| {
            sums[group as usize] = sums[group as usize].saturating_add(value(item));
            sums[group as usize]
        };
        self.group_of.iter().enumerate().map(add).collect()
    }

    /// For each item, the sum of `value` over its group.
    pub fn sum(&self, value: impl Fn(usize) -> u32) -> Vec<u32> {
        let mut sums = vec![0_u32; self.count];
        for (item, &group) in self.group_of.iter().enumerate() {
            sums[group as usize] = sums[group as usize].saturating_add(value(item));
        }
        self.group_of.iter().map(|&group| sums[group as usize]).collect()
    }
}

/// For each block, the innermost region around it that `fits`, else the root.
pub(super) fn enclosing(layout: &Layout, fits: impl Fn(Range<usize>) -> bool) -> Vec<usize> {
    let innermost =
        layout.inherit(0, |outer, region| if fits(layout.regions[region].blocks()) { region } else { outer });
    layout.blocks.iter().map(|block| innermost[block.region as usize]).collect()
}

/// For each block, the regions around it at four scales: an item, a box, a section and a part of the page.
pub(super) fn surroundings(layout: &Layout) -> [Vec<usize>; 4] {
    let quarter = layout.total_size() / 4;
    [(2, 0), (4, 250), (6, 1200), (2, quarter)]
        .map(|(count, size)| enclosing(layout, |blocks| blocks.len() >= count && layout.size(blocks) >= size))
}

/// The blocks within `reach` before, and after, a block.
pub(super) fn windows(block: usize, reach: usize, count: usize) -> [Range<usize>; 2] {
    [block.saturating_sub(reach)..block, block + 1..(block + 1 + reach).min(count)]
}

/// For each block, the latest one at or before it for which `marks` holds.
pub(super) fn latest(count: usize, marks: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
    let mut found = None;
    let step = |block| {
        found = Some(block).filter(|&block| marks(block)).or(found);
        found
    };
    (0..count).map(step).collect()
}

/// For each block, the first one after it for which `marks` holds, else the number of blocks.
pub(super) fn following(count: usize, marks: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut next = vec![count; count];
    for block in (1..count).rev() {
        next[block - 1] = if marks(block) { block } else { next[block] };
    }
    next
}
