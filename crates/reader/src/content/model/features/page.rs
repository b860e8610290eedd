//! Features of the whole page, from which the model tells what kind it is.

use super::sums::Totals;
use crate::content::hints::Hints;
use crate::content::model::Sample;
use crate::content::model::matrix::{Matrix, amount, share};

/// Coarse, so that no combination of them singles out one page of the corpus.
fn coarse(level: u8) -> u8 {
    level & !7
}

pub(super) fn add(features: &mut Matrix, sample: &Sample, totals: &Totals) {
    let (layout, facts) = (&sample.layout, &sample.facts);
    let size = layout.total_size();
    features.constant(coarse(share(totals.links.total(), size)));
    features.constant(coarse(share(totals.prose.total(), size)));
    features.constant(coarse(amount(totals.prose.total())));
    features.constant(coarse(amount(totals.prices.total())));

    for (declared, in_url) in facts.declared_kinds.into_iter().zip(facts.url_kinds) {
        features.constant(u8::from(declared) * 2 + u8::from(in_url));
    }
    features.constant(facts.is_dated.into());
    features.constant(facts.url_depth.min(3) as u8);
    features.constant(facts.slug_words.min(6) as u8);

    for hints in [Hints::MAIN, Hints::ARTICLE, Hints::COMMENTS, Hints::POST, Hints::PRODUCT, Hints::CARD] {
        let inside =
            layout.blocks.iter().zip(&sample.details).filter(|(_, details)| details.outer_hints.has(hints));
        features.constant(coarse(share(inside.map(|(block, _)| block.size).sum(), size)));
    }
}
