//! Media queries, answered for one desktop screen.
//!
//! <https://drafts.csswg.org/mediaqueries/>

use cssparser::{ParseError, Parser};

use super::condition::{self, Truth, keyword};
use super::scan;
use crate::values::length::{self, Units};
use crate::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};

/// Features with keyword values: the name, our value, and whether that counts as "none".
const DISCRETE: [(&str, &str, bool); 17] = [
    ("any-hover", "hover", false),
    ("any-pointer", "fine", false),
    ("color-gamut", "srgb", false),
    ("display-mode", "browser", false),
    ("dynamic-range", "standard", false),
    ("forced-colors", "none", true),
    ("hover", "hover", false),
    ("inverted-colors", "none", true),
    ("orientation", "landscape", false),
    ("overflow-block", "scroll", false),
    ("overflow-inline", "scroll", false),
    ("pointer", "fine", false),
    ("prefers-color-scheme", "light", false),
    ("prefers-contrast", "no-preference", true),
    ("prefers-reduced-motion", "no-preference", true),
    ("prefers-reduced-transparency", "no-preference", true),
    ("update", "fast", false),
];

/// Whether a media query list holds, in a document that does or does not run scripts.
pub fn media_matches(queries: &str, scripting: bool) -> bool {
    let queries = queries.trim_ascii().to_ascii_lowercase();
    let holds = |text| Parser::new(text).parse_entirely(|input| query(input, scripting)) == Ok(Some(true));
    queries.is_empty() || scan::list(&queries).any(holds)
}

/// Deviation: the cascade knows no boxes, so every container is taken to be as large as the viewport.
pub(crate) fn container_matches(prelude: &str) -> bool {
    let named = scan::cut(prelude, |byte| byte.is_ascii_whitespace());
    media_matches(if named.0.contains('(') || named.0 == "not" { prelude } else { named.1 }, false)
}

fn query(input: &mut Parser, scripting: bool) -> Result<Truth, ParseError<()>> {
    let test = |function: &str, content: &str| feature(content, scripting).filter(|_| function.is_empty());
    if let Ok(truth) = input.try_parse(|input| condition::evaluate(input, &test)) {
        return Ok(truth);
    }
    let negated = !keyword(input, "only") && keyword(input, "not");
    let is_screen = matches!(&**input.expect_ident()?, "all" | "screen");
    let rest = if keyword(input, "and") { condition::evaluate(input, &test)? } else { Some(true) };
    Ok(if is_screen { rest.map(|truth| truth != negated) } else { Some(negated) })
}

fn feature(text: &str, scripting: bool) -> Truth {
    if text.contains(['<', '>', '=']) {
        return range(text);
    }
    let (name, wanted) =
        text.split_once(':').map_or((text, None), |(name, value)| (name.trim(), Some(value.trim())));
    let scripting = ("scripting", if scripting { "enabled" } else { "none" }, !scripting);
    if let Some((_, ours, is_none)) = DISCRETE.iter().chain([&scripting]).find(|feature| feature.0 == name) {
        return Some(wanted.map_or(!is_none, |wanted| wanted == *ours));
    }
    let Some(wanted) = wanted else { return Some(measure(name)? != 0.0) };
    let (name, wanted) = (name.trim_start_matches("-webkit-"), quantity(wanted)?);
    Some(match name.split_at_checked(4) {
        Some(("min-", name)) => measure(name)? >= wanted,
        Some(("max-", name)) => measure(name)? <= wanted,
        _ => measure(name)? == wanted,
    })
}

/// `400px < width <= 900px`, and its shorter forms.
fn range(text: &str) -> Truth {
    let is_operator = |c| matches!(c, '<' | '>' | '=');
    let operands = text.split(is_operator).filter(|operand| !operand.is_empty());
    let values: Vec<f32> =
        operands.map(|text| measure(text.trim()).or_else(|| quantity(text.trim()))).collect::<Option<_>>()?;
    let operators: Vec<&str> =
        text.split(|c| !is_operator(c)).filter(|operator| !operator.is_empty()).collect();
    let holds = |(pair, operator): (&[f32], &&str)| match pair[0].total_cmp(&pair[1]) {
        std::cmp::Ordering::Less => operator.contains('<'),
        std::cmp::Ordering::Equal => operator.contains('='),
        std::cmp::Ordering::Greater => operator.contains('>'),
    };
    (values.len() == operators.len() + 1).then(|| values.windows(2).zip(&operators).all(holds))
}

fn measure(name: &str) -> Option<f32> {
    Some(match name.trim_start_matches("device-") {
        "width" | "inline-size" => VIEWPORT_WIDTH,
        "height" | "block-size" => VIEWPORT_HEIGHT,
        "aspect-ratio" => VIEWPORT_WIDTH / VIEWPORT_HEIGHT,
        "resolution" | "pixel-ratio" | "-webkit-transform-3d" => 1.0,
        "color" => 8.0,
        "monochrome" | "grid" | "color-index" => 0.0,
        _ => return None,
    })
}

/// A length in pixels, a resolution in dots per pixel, a ratio or a number.
fn quantity(text: &str) -> Option<f32> {
    let scaled = |(unit, scale): (&str, f32)| Some(text.strip_suffix(unit)?.parse::<f32>().ok()? / scale);
    let ratio = || {
        text.split_once('/')
            .and_then(|(a, b)| Some(a.trim().parse::<f32>().ok()? / b.trim().parse::<f32>().ok()?))
    };
    let resolution =
        || [("dppx", 1.0), ("x", 1.0), ("dpi", 96.0), ("dpcm", 96.0 / 2.54)].into_iter().find_map(scaled);
    length::pixels(text, Units::INITIAL, None).or_else(ratio).or_else(resolution)
}
