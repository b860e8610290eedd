//! What ICU4X and Unicode know of numbers, plurals, lists and boundaries.

use fixed_decimal::Decimal;
use icu_decimal::options::GroupingStrategy;
use icu_decimal::{CompactDecimalFormatter, DecimalFormatter};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_plurals::{PluralCategory, PluralRules};
use unicode_segmentation::UnicodeSegmentation;

use super::{locale, missing_data};
use crate::bindings::*;

/// The compact ones take `(locale, isLong)` first.
pub(super) static NUMBERS: &[Member] = &[
    method("formatDecimal", 2, format_decimal),
    // The power of ten that the word stands for, in a number of this magnitude.
    method("compactExponent", 3, |c| c.ret(compact(c)?.compact_exponent_for_magnitude(c.arg(2)?))),
    // A significand written in full, with the word for an exponent.
    method("formatCompact", 4, |c| {
        let (formatter, significand) = (compact(c)?, decimal(c, 2)?);
        c.ret(formatter.format_with_exponent(&significand, c.arg(3)?).map_err(missing_data)?.to_string())
    }),
];

fn compact(c: &Call) -> Result<CompactDecimalFormatter> {
    let create = if c.flag(1) {
        CompactDecimalFormatter::try_new_long
    } else {
        CompactDecimalFormatter::try_new_short
    };
    create(locale(c)?.into(), GroupingStrategy::Never.into()).map_err(missing_data)
}

/// Each takes `(locale, isOrdinal)`, and `pluralCategory` a number written in full.
pub(super) static PLURALS: &[Member] = &[
    method("pluralCategory", 3, |c| c.ret(keyword(plural_rules(c)?.category_for(&decimal(c, 2)?)))),
    method("pluralCategories", 2, |c| c.ret(plural_rules(c)?.categories().map(keyword).collect::<Vec<_>>())),
];

fn plural_rules(c: &Call) -> Result<PluralRules> {
    let create = if c.flag(1) { PluralRules::try_new_ordinal } else { PluralRules::try_new_cardinal };
    create(locale(c)?.into()).map_err(missing_data)
}

fn keyword(category: PluralCategory) -> String {
    format!("{category:?}").to_ascii_lowercase()
}

fn decimal(c: &Call, index: usize) -> Result<Decimal> {
    c.text(index)?.parse().map_err(|_| range_error("The number is out of range."))
}

/// `formatDecimal(locale, digits)`.
fn format_decimal(c: &Call) -> Result {
    let formatter = DecimalFormatter::try_new(locale(c)?.into(), Default::default()).map_err(missing_data)?;
    c.ret(formatter.format(&decimal(c, 1)?).to_string())
}

/// `formatList(locale, type, style, items)`.
pub(super) fn format_list(c: &Call) -> Result {
    let create = match c.text(1)?.as_str() {
        "conjunction" => ListFormatter::try_new_and,
        "disjunction" => ListFormatter::try_new_or,
        _ => ListFormatter::try_new_unit,
    };
    let length = match c.text(2)?.as_str() {
        "long" => ListLength::Wide,
        "short" => ListLength::Short,
        _ => ListLength::Narrow,
    };
    let formatter = create(locale(c)?.into(), ListFormatterOptions::default().with_length(length))
        .map_err(missing_data)?;
    c.ret(formatter.format(c.arg::<Vec<String>>(3)?.iter()).to_string())
}

/// `split(text, granularity)`.
pub(super) fn split(c: &Call) -> Result {
    let text = c.text(0)?;
    c.ret(match c.text(1)?.as_str() {
        "word" => text.split_word_bounds().collect::<Vec<_>>(),
        "sentence" => text.split_sentence_bounds().collect(),
        _ => text.graphemes(true).collect(),
    })
}
