//! Property values: which are valid, and how they are written back.
//!
//! Deviation: there is no grammar per property. We check the keywords that we act on and the mistakes
//! that scripts commonly make (`width: 10`, `top: NaNpx`), and accept the rest.

pub(crate) mod color;
pub(crate) mod display;
pub(crate) mod length;
pub(crate) mod transform;

use crate::css::property::{Kind, Property};
use crate::css::scan;
use display::Display;

pub(crate) fn is_global_keyword(value: &str) -> bool {
    ["inherit", "initial", "unset", "revert", "revert-layer"]
        .iter()
        .any(|keyword| value.eq_ignore_ascii_case(keyword))
}

/// Whether the value holds `var()` or `env()`, and so means nothing until it is computed.
pub(crate) fn needs_substitution(value: &str) -> bool {
    value.contains('(') && (value.contains("var(") || value.contains("env("))
}

pub(crate) fn is_valid(property: &Property, value: &str) -> bool {
    let among = |keywords: &[&str]| keywords.iter().any(|keyword| value.eq_ignore_ascii_case(keyword));
    let understood = match property.name {
        _ if value.is_empty() || value.ends_with("\\9") => return false,
        "display" => Display::parse(value).is_some(),
        "visibility" => among(&["visible", "hidden", "collapse"]),
        "position" => among(&["static", "relative", "absolute", "fixed", "sticky"]),
        "white-space" => !value.starts_with('-'),
        "opacity" => !value.starts_with(char::is_alphabetic) || value.ends_with(')'),
        _ if property.kind == Kind::Length => {
            !value.parse::<f32>().is_ok_and(|number| number != 0.0) && !is_script_accident(value)
        }
        _ => !is_script_accident(value) || property.kind == Kind::Other,
    };
    understood || is_global_keyword(value) || needs_substitution(value)
}

fn is_script_accident(value: &str) -> bool {
    value == "px" || ["NaN", "undefined", "null", "Infinity"].iter().any(|start| value.starts_with(start))
}

/// A value as the CSSOM writes it: `0` as `0px`, `#fff` as `rgb(255, 255, 255)`.
pub(crate) fn specified(property: &Property, value: &str) -> String {
    let holds_lengths = property.longhands().iter().all(|longhand| longhand.property.kind == Kind::Length);
    let holds_colors = property.longhands().iter().any(|longhand| longhand.property.kind == Kind::Color);
    if !holds_lengths && !holds_colors {
        return value.to_owned();
    }
    let normalize = |word: &str| match word {
        "0" if holds_lengths => "0px".to_owned(),
        _ if word.starts_with('#') || word.ends_with(')') => {
            color::serialize(word).unwrap_or_else(|| word.to_owned())
        }
        _ => word.to_owned(),
    };
    scan::words(value).map(normalize).collect::<Vec<_>>().join(" ")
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
