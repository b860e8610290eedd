//! The columns that the model sees. Any change here calls for training again.

mod markup;
mod page;
mod structure;
mod sums;
mod text;

pub(super) use self::sums::Groups;
use super::{Matrix, Sample, Vocabulary};

pub(super) fn of_blocks(sample: &Sample, vocabulary: &Vocabulary) -> Matrix {
    let mut features = Matrix::new(sample.details.len());
    let totals = text::add(&mut features, sample, vocabulary);
    markup::add(&mut features, sample, vocabulary, &totals);
    structure::add(&mut features, sample, &totals);
    page::add(&mut features, sample, &totals);
    features
}
