//! `Intl`, and the built-ins' locale methods. <https://tc39.es/ecma402/>
//!
//! Options and assembly are JavaScript. Locale data comes from ICU4X and time zones from jiff; what ICU4X has
//! no stable data for is in tables: English ones for currencies, units and zone names, and
//! those that `tools/cldr.mjs` writes for relative times and display names.

mod collation;
mod dates;
mod text;

use icu_locale_core::Locale;

use crate::bindings::*;

const UNKNOWN_LANGUAGE: &str = "und";

pub static MODULE: Module = Module::new()
    .libraries(&[
        &INTL,
        &SERVICE,
        &LOCALE,
        &METHODS,
        &DIGITS,
        &NUMBER_WORDS,
        &NUMBER_FORMAT,
        &DATE_PATTERN,
        &TIME_ZONE,
        &DATE_RANGE,
        &DATE_TIME_FORMAT,
        &COLLATOR,
        &PLURAL_RULES,
        &RELATIVE_TIME_FORMAT,
        &RELATIVE_TIME_DATA,
        &DISPLAY_NAMES,
        &DISPLAY_NAMES_DATA,
        &DURATION_FORMAT,
        &LIST_FORMAT,
        &SEGMENTER,
    ])
    .partials(&[
        ("Number.prototype", &[method("toLocaleString", 0, forward).key("formatNumber")]),
        ("BigInt.prototype", &[method("toLocaleString", 0, forward).key("formatNumber")]),
        ("Date.prototype", DATE),
        ("String.prototype", &[method("localeCompare", 0, locale_compare).key("compareStrings")]),
    ]);

static DATE: &[Member] = &[
    method("toLocaleString", 0, forward).key("formatDateAndTime"),
    method("toLocaleDateString", 0, forward).key("formatDate"),
    method("toLocaleTimeString", 0, forward).key("formatTime"),
];

static INTL: Library = library!("intl/intl.js").globals(&["Intl"]);
static SERVICE: Library = library!("intl/service.js").natives(&[
    method("canonicalTag", 1, canonical_tag),
    method("defaultLocale", 0, |c| crate::inspector::emulated_or(c, || c.ret("en-US"))),
    method("hasLocaleData", 1, dates::has_locale_data),
]);
static LOCALE: Library = library!("intl/locale.js");
static METHODS: Library = library!("intl/methods.js");
static DIGITS: Library = library!("intl/digits.js");
static NUMBER_WORDS: Library = library!("intl/number_words.js");
static NUMBER_FORMAT: Library = library!("intl/number_format.js").natives(text::NUMBERS);
static DATE_PATTERN: Library = library!("intl/date_pattern.js").natives(dates::PATTERNS);
static TIME_ZONE: Library = library!("intl/time_zone.js").natives(dates::ZONES);
static DATE_RANGE: Library = library!("intl/date_range.js");
static DATE_TIME_FORMAT: Library = library!("intl/date_time_format.js");
static COLLATOR: Library =
    library!("intl/collator.js").natives(&[method("createComparison", 2, collation::create_comparison)]);
static PLURAL_RULES: Library = library!("intl/plural_rules.js").natives(text::PLURALS);
static RELATIVE_TIME_FORMAT: Library = library!("intl/relative_time_format.js");
static RELATIVE_TIME_DATA: Library = library!("intl/relative_time_data.js");
static DISPLAY_NAMES: Library = library!("intl/display_names.js");
static DISPLAY_NAMES_DATA: Library = library!("intl/display_names_data.js");
static DURATION_FORMAT: Library = library!("intl/duration_format.js");
static LIST_FORMAT: Library =
    library!("intl/list_format.js").natives(&[method("formatList", 4, text::format_list)]);
static SEGMENTER: Library = library!("intl/segmenter.js").natives(&[method("split", 2, text::split)]);

/// Calls the function of methods.js that the member's key names, with `this` first.
fn forward(c: &Call) -> Result {
    c.call_library(&METHODS, c.member().key, &[c.this.clone(), c.value(0), c.value(1), c.value(2)])
}

/// Sorts call this in their inner loop, so the usual case stays in Rust.
fn locale_compare(c: &Call) -> Result {
    if c.this.is_nullish() {
        return Err(type_error("String.prototype.localeCompare called on null or undefined"));
    }
    if c.value(1).is_undefined() && c.value(2).is_undefined() {
        collation::compare_by_default(c)
    } else {
        forward(c)
    }
}

/// The language of a tag, if it has five to eight letters. No language has such a name, and ICU4X refuses it, but it
/// is well formed: pages write "default" for the user's own.
fn long_language(tag: &str) -> Option<&str> {
    let language = tag.split('-').next()?;
    ((5..=8).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then_some(language)
}

/// The language tag in argument 0.
fn locale(c: &Call) -> Result<Locale> {
    let tag = c.text(0)?;
    let tag = long_language(&tag).map_or(tag.clone(), |language| tag.replacen(language, UNKNOWN_LANGUAGE, 1));
    let locale = (!tag.contains('_')).then(|| Locale::try_from_str(&tag).ok());
    locale.flatten().ok_or_else(|| range_error("Incorrect locale information provided"))
}

fn canonical_tag(c: &Call) -> Result {
    let (tag, canonical) = (c.text(0)?.to_ascii_lowercase(), locale(c)?.to_string());
    c.ret(
        long_language(&tag)
            .map_or(canonical.clone(), |language| canonical.replacen(UNKNOWN_LANGUAGE, language, 1)),
    )
}

fn missing_data(error: impl std::fmt::Display) -> Error {
    range_error(format!("No locale data: {error}"))
}
