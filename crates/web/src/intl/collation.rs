//! The order of strings in each language.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::{Collator, CollatorBorrowed};

use super::{locale, missing_data};
use crate::bindings::*;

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
    let collator = Collator::try_new(locale(c)?.into(), options).map_err(missing_data)?;
    Ok(c.function(move |c| c.ret(collator.compare(&c.text(0)?, &c.text(1)?) as i32)))
}

/// `this.localeCompare(other)`.
pub(super) fn compare_by_default(c: &Call) -> Result {
    thread_local! {
        static ENGLISH: CollatorBorrowed<'static> = Collator::try_new(Default::default(), Default::default())
            .expect("the root order is built in");
    }
    let (this, other) = (c.to_string(&c.this)?, c.text(0)?);
    c.ret(ENGLISH.with(|english| english.compare(&this, &other)) as i32)
}
