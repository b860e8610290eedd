//! Features of the tags and names around a block.

use super::sums::Totals;
use crate::content::hints::Hints;
use crate::content::model::matrix::{Matrix, amount, signed, small_share};
use crate::content::model::vocabulary::Leaning;
use crate::content::model::{Sample, Vocabulary};

/// How much of an ancestor's leaning is left one level further in.
const FADING: f32 = 0.7;

pub(super) fn add(features: &mut Matrix, sample: &Sample, vocabulary: &Vocabulary, totals: &Totals) {
    let layout = &sample.layout;
    let region = |at: usize| layout.blocks[at].region as usize;

    // For each purpose, the size of the nearest region that has it: a "sidebar" that holds most of the
    // page's prose is a wrapper that happens to mention one.
    let whole = totals.prose.total() * 3 + layout.total_size();
    let reaches = layout.inherit([0_u8; Hints::COUNT], |mut reaches, index| {
        let blocks = layout.regions[index].blocks();
        let reach = small_share(totals.prose.over(blocks.clone()) * 3 + layout.size(blocks), whole);
        sample.hints(index).positions().for_each(|purpose| reaches[purpose] = reach);
        reaches
    });
    (0..Hints::COUNT).for_each(|purpose| features.add(|at| reaches[region(at)][purpose]));
    // Rare purposes are pooled too, so that what is learned of one carries over to the others.
    let frame = Hints::NAV
        | Hints::FOOTER
        | Hints::ASIDE
        | Hints::DIALOG
        | Hints::CONSENT
        | Hints::MENU
        | Hints::NAMED_FOOTER
        | Hints::SIDEBAR;
    let extras = Hints::RELATED
        | Hints::SHARE
        | Hints::PROMOTION
        | Hints::CAPTION
        | Hints::USER
        | Hints::META
        | Hints::TRAIL
        | Hints::FORM
        | Hints::FILTER;
    let voices = Hints::COMMENTS | Hints::REVIEWS;
    for pool in [frame, extras, voices, frame | extras | voices] {
        features.add(|at| (sample.details[at].outer_hints & pool).positions().count() as u8);
    }
    for hints in [Hints::META | Hints::USER, Hints::CONTROL | Hints::ASSISTIVE, Hints::CODE] {
        features.flag(|at| sample.details[at].inner_hints.has(hints));
    }

    let own: Vec<Leaning> =
        (0..layout.regions.len()).map(|index| vocabulary.leaning(sample.names(index))).collect();
    let extremes = layout.inherit(Leaning::default(), |outer, index| Leaning {
        mean: outer.mean + own[index].mean,
        least: outer.least.min(own[index].least),
        most: outer.most.max(own[index].most),
    });
    let near = layout.inherit(Leaning::default(), |outer, index| Leaning {
        mean: outer.mean * FADING + own[index].mean * (1.0 - FADING),
        least: (outer.least * FADING).min(own[index].least),
        most: (outer.most * FADING).max(own[index].most),
    });
    let worst = layout.inherit(0.0_f32, |outer, index| outer.min(own[index].mean));
    features.add(|at| signed(own[region(at)].mean));
    features.add(|at| signed(worst[region(at)]));
    features.add(|at| signed(extremes[region(at)].mean / 4.0));
    features.add(|at| signed(extremes[region(at)].least));
    features.add(|at| signed(extremes[region(at)].most));
    features.add(|at| signed(near[region(at)].least));
    features.add(|at| signed(near[region(at)].most));
    features.add(|at| signed(near[region(at)].mean * 2.0));
    features.neighbours(&[-1, 1]);

    features.add(|at| amount(layout.blocks[at].elements_before.into()));
    features.neighbours(&[1]);
    features.add(|at| amount(layout.blocks[at].images_before.into()));
}
