//! Media queries.
//!
//! <https://drafts.csswg.org/mediaqueries/>

use cssparser::{ParseError, Parser};

use super::condition::{self, Truth, keyword};
use super::scan;
use crate::values::length::{self, Units};
use crate::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};

/// What the page is shown on. By default a desktop screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Media {
    /// Of the viewport, in CSS pixels.
    pub width: f32,
    pub height: f32,
    pub dark: bool,
    pub reduced_motion: bool,
    pub print: bool,
}

impl Default for Media {
    fn default() -> Media {
        Media {
            width: VIEWPORT_WIDTH,
            height: VIEWPORT_HEIGHT,
            dark: false,
            reduced_motion: false,
            print: false,
        }
    }
}

/// The medium, and whether the document runs scripts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Environment {
    pub media: Media,
    pub scripting: bool,
}

/// Features with fixed keyword values: the name, our value, and whether that counts as "none".
const DISCRETE: [(&str, &str, bool); 14] = [
    ("any-hover", "hover", false),
    ("any-pointer", "fine", false),
    ("color-gamut", "srgb", false),
    ("display-mode", "browser", false),
    ("dynamic-range", "standard", false),
    ("forced-colors", "none", true),
    ("hover", "hover", false),
    ("inverted-colors", "none", true),
    ("overflow-block", "scroll", false),
    ("overflow-inline", "scroll", false),
    ("pointer", "fine", false),
    ("prefers-contrast", "no-preference", true),
    ("prefers-reduced-transparency", "no-preference", true),
    ("update", "fast", false),
];

/// Whether a media query list holds.
pub(crate) fn media_matches(queries: &str, environment: Environment) -> bool {
    let queries = queries.trim_ascii().to_ascii_lowercase();
    let holds = |text| Parser::new(text).parse_entirely(|input| query(input, environment)) == Ok(Some(true));
    queries.is_empty() || scan::list(&queries).any(holds)
}

/// Deviation: the cascade knows no boxes, so every container is taken to be as large as the viewport.
pub(crate) fn container_matches(prelude: &str, environment: Environment) -> bool {
    let named = scan::cut(prelude, |byte| byte.is_ascii_whitespace());
    media_matches(if named.0.contains('(') || named.0 == "not" { prelude } else { named.1 }, environment)
}

fn query(input: &mut Parser, environment: Environment) -> Result<Truth, ParseError<()>> {
    let test = |function: &str, content: &str| feature(content, environment).filter(|_| function.is_empty());
    if let Ok(truth) = input.try_parse(|input| condition::evaluate(input, &test)) {
        return Ok(truth);
    }
    let negated = !keyword(input, "only") && keyword(input, "not");
    let is_ours =
        ["all", if environment.media.print { "print" } else { "screen" }].contains(&&**input.expect_ident()?);
    let rest = if keyword(input, "and") { condition::evaluate(input, &test)? } else { Some(true) };
    Ok(if is_ours { rest.map(|truth| truth != negated) } else { Some(negated) })
}

fn feature(text: &str, Environment { media, scripting }: Environment) -> Truth {
    if text.contains(['<', '>', '=']) {
        return range(text, media);
    }
    let (name, wanted) =
        text.split_once(':').map_or((text, None), |(name, value)| (name.trim(), Some(value.trim())));
    let settable = [
        ("scripting", if scripting { "enabled" } else { "none" }, !scripting),
        ("orientation", if media.width > media.height { "landscape" } else { "portrait" }, false),
        ("prefers-color-scheme", if media.dark { "dark" } else { "light" }, false),
        (
            "prefers-reduced-motion",
            if media.reduced_motion { "reduce" } else { "no-preference" },
            !media.reduced_motion,
        ),
    ];
    if let Some((_, ours, is_none)) = DISCRETE.iter().chain(&settable).find(|feature| feature.0 == name) {
        return Some(wanted.map_or(!is_none, |wanted| wanted == *ours));
    }
    let Some(wanted) = wanted else { return Some(measure(name, media)? != 0.0) };
    let (name, wanted) = (name.trim_start_matches("-webkit-"), quantity(wanted)?);
    Some(match name.split_at_checked(4) {
        Some(("min-", name)) => measure(name, media)? >= wanted,
        Some(("max-", name)) => measure(name, media)? <= wanted,
        _ => measure(name, media)? == wanted,
    })
}

/// `400px < width <= 900px`, and its shorter forms.
fn range(text: &str, media: Media) -> Truth {
    let is_operator = |c| matches!(c, '<' | '>' | '=');
    let operands = text.split(is_operator).filter(|operand| !operand.is_empty());
    let values: Vec<f32> = operands
        .map(|text| measure(text.trim(), media).or_else(|| quantity(text.trim())))
        .collect::<Option<_>>()?;
    let operators: Vec<&str> =
        text.split(|c| !is_operator(c)).filter(|operator| !operator.is_empty()).collect();
    let holds = |(pair, operator): (&[f32], &&str)| match pair[0].total_cmp(&pair[1]) {
        std::cmp::Ordering::Less => operator.contains('<'),
        std::cmp::Ordering::Equal => operator.contains('='),
        std::cmp::Ordering::Greater => operator.contains('>'),
    };
    (values.len() == operators.len() + 1).then(|| values.windows(2).zip(&operators).all(holds))
}

fn measure(name: &str, media: Media) -> Option<f32> {
    Some(match name.trim_start_matches("device-") {
        "width" | "inline-size" => media.width,
        "height" | "block-size" => media.height,
        "aspect-ratio" => media.width / media.height,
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

/// The queries of a list as the CSSOM writes them. <https://drafts.csswg.org/cssom/#serializing-media-queries>
pub fn written_queries(queries: &str) -> Vec<String> {
    let written = |text: &str| {
        let text = text.to_ascii_lowercase();
        let is_valid =
            Parser::new(&text).parse_entirely(|input| query(input, Environment::default())).is_ok();
        let spaced = text.replace(':', ": ").split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let tidy = spaced.replace(" :", ":").replace("( ", "(").replace(" )", ")");
        if is_valid {
            tidy.strip_prefix("all and ").unwrap_or(&tidy).to_owned()
        } else {
            "not all".to_owned()
        }
    };
    scan::list(queries.trim_ascii()).map(written).collect()
}
