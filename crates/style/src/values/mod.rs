//! Property values: which are valid, and how they are written back.

pub(crate) mod color;
pub(crate) mod components;
pub(crate) mod display;
pub(crate) mod grammar;
pub(crate) mod length;
pub(crate) mod registered;
pub(crate) mod transform;

pub(crate) fn is_global_keyword(value: &str) -> bool {
    ["inherit", "initial", "unset", "revert", "revert-layer"]
        .iter()
        .any(|keyword| value.eq_ignore_ascii_case(keyword))
}

/// Whether the value holds `var()`, `env()` or `attr()`, and so means nothing until it is computed.
pub(crate) fn needs_substitution(value: &str) -> bool {
    value.contains('(') && ["var(", "env(", "attr("].iter().any(|function| value.contains(function))
}

pub(crate) fn seconds(word: &str) -> Option<f32> {
    match word.strip_suffix("ms") {
        Some(milliseconds) => milliseconds.parse::<f32>().ok().map(|time| time / 1000.0),
        None => word.strip_suffix('s')?.parse().ok(),
    }
}

/// A number or a percentage, as a fraction.
pub(crate) fn fraction(word: &str) -> Option<f32> {
    match word.strip_suffix('%') {
        Some(percent) => percent.parse::<f32>().ok().map(|percent| percent / 100.0),
        None => word.parse().ok(),
    }
}

/// A number without the noise of its last binary digits.
pub(crate) fn rounded(number: f32) -> f64 {
    (f64::from(number) * 10_000.0).round() / 10_000.0 + 0.0
}
