//! The order of strings, for the languages that keep Unicode's default order of letters.

use icu_collator::Collator;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::provider as collator;
use icu_normalizer::provider as normalizer;
use icu_provider::{DataError, DataErrorKind, DataProvider, DataRequest, DataResponse};

use super::{locale, missing_data};
use crate::bindings::*;

/// ICU4X's data without the languages' own orders, which would add 0.9 MB to the executable.
struct Untailored;

macro_rules! provide {
    ($source:ident: $($marker:ident),*) => {$(
        impl DataProvider<$source::$marker> for Untailored {
            fn load(&self, request: DataRequest) -> std::result::Result<DataResponse<$source::$marker>, DataError> {
                $source::Baked.load(request)
            }
        }
    )*};
}

provide!(collator: CollationRootV1, CollationSpecialPrimariesV1, CollationDiacriticsV1, CollationJamoV1);
provide!(collator: CollationMetadataV1, CollationReorderingV1);
provide!(normalizer: NormalizerNfdDataV1, NormalizerNfdTablesV1);

impl DataProvider<collator::CollationTailoringV1> for Untailored {
    fn load(
        &self,
        _: DataRequest,
    ) -> std::result::Result<DataResponse<collator::CollationTailoringV1>, DataError> {
        Err(DataErrorKind::IdentifierNotFound.into_error())
    }
}

/// `canCollate(locale)`.
pub(super) fn can_collate(c: &Call) -> Result {
    c.ret(Collator::try_new_unstable(&Untailored, locale(c)?.into(), CollatorOptions::default()).is_ok())
}

/// `createComparison(locale, { sensitivity, ignorePunctuation })` gives a function of two strings.
pub(super) fn create_comparison(c: &Call) -> Result {
    let given = c.dictionary(1)?;
    let (strength, case_level) = match given.required::<String>("sensitivity")?.as_str() {
        "base" => (Strength::Primary, CaseLevel::Off),
        "accent" => (Strength::Secondary, CaseLevel::Off),
        "case" => (Strength::Primary, CaseLevel::On),
        _ => (Strength::Tertiary, CaseLevel::Off),
    };
    let mut options = CollatorOptions::default();
    (options.strength, options.case_level) = (Some(strength), Some(case_level));
    options.alternate_handling = given.flag("ignorePunctuation")?.then_some(AlternateHandling::Shifted);
    let collator =
        Collator::try_new_unstable(&Untailored, locale(c)?.into(), options).map_err(missing_data)?;
    Ok(c.function(move |c| c.ret(collator.as_borrowed().compare(&c.text(0)?, &c.text(1)?) as i32)))
}

/// `this.localeCompare(other)`.
pub(super) fn compare_by_default(c: &Call) -> Result {
    thread_local! {
        static ENGLISH: Collator = Collator::try_new_unstable(&Untailored, Default::default(), Default::default())
            .expect("the root order is built in");
    }
    let (this, other) = (c.to_string(&c.this)?, c.text(0)?);
    c.ret(ENGLISH.with(|english| english.as_borrowed().compare(&this, &other)) as i32)
}
