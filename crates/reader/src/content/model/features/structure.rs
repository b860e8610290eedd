//! Features of a block's place: its surroundings, its like elsewhere, and its way to the title and the core.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::sums::{Groups, Sums, Totals, enclosing, surroundings};
use crate::content::layout::Layout;
use crate::content::model::Sample;
use crate::content::model::matrix::{Matrix, amount, share, small_share};
use crate::content::token::Token;

pub(super) fn add(features: &mut Matrix, sample: &Sample, totals: &Totals) {
    let layout = &sample.layout;
    features.add(|at| share(layout.size(0..at), layout.total_size()));
    features.add(|at| share(totals.prose.over(0..at), totals.prose.total()));
    add_kin(features, layout, totals);
    add_surroundings(features, sample, totals);

    let title = sample.title.map_or(0..0, |title| title..title + 1);
    add_relation(features, layout, title);
    let core = core(layout, totals);
    features.constant(share(totals.prose.over(core.clone()), totals.prose.total()));
    features.constant(amount(totals.prose.over(core.clone())));
    add_subject(features, sample, core.clone());
    add_relation(features, layout, core);
}

/// The blocks that come from the same place in the template.
fn add_kin(features: &mut Matrix, layout: &Layout, totals: &Totals) {
    let kin = Groups::by_path(layout);
    let (count, size) = (kin.sum(|_| 1), kin.sum(|at| layout.blocks[at].size));
    features.add(|at| amount(count[at]));
    features.add(|at| amount(size[at] / count[at]));
    features.add(|at| small_share(size[at], layout.total_size()));
    features.neighbours(&[-1, 1]);
    let largest = size.iter().copied().max().unwrap_or(0);
    features.add(|at| small_share(size[at], largest));
    features.constant(share(largest, layout.total_size()));
    for quantity in [&totals.links, &totals.repeated] {
        let sum = kin.sum(|at| quantity.at(at));
        features.add(|at| share(sum[at], size[at]));
    }
    let wording = kin.sum(|at| totals.wording.at(at));
    features.add(|at| (wording[at] / size[at]) as u8);
    let rank = kin.running(|_| 1);
    features.add(|at| amount(rank[at]));
    features.add(|at| amount(count[at] - rank[at]));
}

fn add_surroundings(features: &mut Matrix, sample: &Sample, totals: &Totals) {
    let layout = &sample.layout;
    let regions = &layout.regions;
    let twins = sample.twins();
    for around in surroundings(layout) {
        let blocks = |at: usize| regions[around[at]].blocks();
        let (count, size) = (|at| blocks(at).len() as u32, |at| layout.size(blocks(at)));
        features.add(|at| small_share(size(at), layout.total_size()));
        features.add(|at| amount(size(at) / count(at)));
        features.add(|at| share(totals.links.over(blocks(at)), size(at)));
        features.add(|at| small_share(totals.prose.over(blocks(at)), totals.prose.total()));
        features.add(|at| share(totals.repeated.over(blocks(at)), size(at)));
        features.add(|at| share(totals.again.over(blocks(at)), size(at)));
        features.add(|at| (totals.wording.over(blocks(at)) / size(at)) as u8);
        features.add(|at| small_share(totals.topical.over(blocks(at)), totals.words.over(blocks(at))));
        features.add(|at| share(regions[around[at]].images.into(), count(at)));
        features.add(|at| share(regions[around[at]].controls.into(), count(at)));
        features.add(|at| share(layout.size(blocks(at).start..at), size(at)));
    }

    // The nearest item of a series: a card, a post, a row.
    let item = layout.inherit(0, |outer, index| {
        if twins[index] >= 3 && regions[index].blocks().len() >= 2 { index } else { outer }
    });
    let item = |at: usize| item[layout.blocks[at].region as usize];
    let series = |at: usize| regions[regions[item(at)].parent as usize].blocks();
    features.add(|at| amount(twins[item(at)]));
    features.add(|at| amount(layout.size(regions[item(at)].blocks())));
    features.add(|at| share(layout.blocks[at].size, layout.size(regions[item(at)].blocks())));
    features.add(|at| small_share(layout.size(series(at)), layout.total_size()));
    features.add(|at| share(totals.prices.over(series(at)), 2 * twins[item(at)]));
    features.add(|at| share(totals.headings.over(series(at)), 2 * twins[item(at)]));
}

/// How much of a block's wording is the core's. Teasers are about something else, in any language.
fn add_subject(features: &mut Matrix, sample: &Sample, core: Range<usize>) {
    let count = sample.details.len();
    let mut uses = FxHashMap::<Token, u8>::default();
    for &word in core.clone().flat_map(|at| sample.words(at)) {
        uses.entry(word).and_modify(|uses| *uses = 2).or_insert(1);
    }
    let known = Sums::of(count, |at| {
        let own = u8::from(core.contains(&at));
        sample.words(at).iter().filter(|word| uses.get(word).is_some_and(|&uses| uses > own)).count() as u32
    });
    let words = Sums::of(count, |at| sample.words(at).len() as u32);
    features.add(|at| share(known.at(at), words.at(at) + 2));
    let near = |at: usize| at.saturating_sub(3)..(at + 4).min(count);
    features.add(|at| share(known.over(near(at)), words.over(near(at))));
}

/// The region whose own paragraphs, and to a lesser degree its children's, hold the most prose.
fn core(layout: &Layout, totals: &Totals) -> Range<usize> {
    let parent = |region: usize| layout.regions[region].parent as usize;
    let nearest = layout.inherit(0, |outer, index| {
        let blocks = layout.regions[index].blocks();
        if blocks.len() >= 2 && blocks != layout.regions[outer].blocks() { index } else { outer }
    });
    let mut scores = vec![0_u32; layout.regions.len()];
    for (at, block) in layout.blocks.iter().enumerate() {
        let holder = nearest[block.region as usize];
        scores[holder] += totals.prose.at(at);
        scores[nearest[parent(holder)]] += totals.prose.at(at) / 2;
    }
    (0..scores.len()).max_by_key(|&region| scores[region]).map_or(0..0, |best| layout.regions[best].blocks())
}

/// How each block stands to some `anchor` blocks: before, in or after, how far, and how close in the tree.
fn add_relation(features: &mut Matrix, layout: &Layout, anchor: Range<usize>) {
    let Range { start, end } = anchor;
    features.add(|at| if start == end { 3 } else { u8::from(at >= start) + u8::from(at >= end) });
    let between = |at: usize| if at < start { at..start } else { end.min(at)..at };
    features.add(|at| amount(between(at).len() as u32));
    features.add(|at| amount(layout.size(between(at))));
    let shared = enclosing(layout, |blocks| blocks.start <= start && end <= blocks.end);
    let steps = layout.inherit(0_u32, |outer, index| {
        let region = &layout.regions[index];
        outer + u32::from(region.blocks() != layout.regions[region.parent as usize].blocks())
    });
    let deepest = shared.iter().map(|&region| steps[region]).max().unwrap_or(0);
    features.add(|at| share(layout.size(layout.regions[shared[at]].blocks()), layout.total_size()));
    features.add(|at| amount(deepest - steps[shared[at]]));
    features.add(|at| amount(steps[layout.blocks[at].region as usize] - steps[shared[at]]));
}
