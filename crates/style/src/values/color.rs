//! Colours in the legacy sRGB forms, which browsers write back as `rgb()`.
//!
//! <https://drafts.csswg.org/css-color/#serializing-sRGB-values>

use cssparser::color::{clamp_floor_256_f32, parse_hash_color, parse_named_color};

use super::components::is_among;
use super::fraction;
use crate::css::scan;

const FUNCTIONS: &str = "rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix light-dark contrast-color";
/// The system colours, which are written back by name.
const SYSTEM: &str = "accentcolor accentcolortext activeborder activecaption activetext appworkspace background \
    buttonborder buttonface buttonhighlight buttonshadow buttontext canvas canvastext captiontext field fieldtext \
    graytext highlight highlighttext inactiveborder inactivecaption inactivecaptiontext infobackground infotext \
    linktext mark marktext menu menutext scrollbar selecteditem selecteditemtext threeddarkshadow threedface \
    threedhighlight threedlightshadow threedshadow visitedtext window windowframe windowtext -webkit-link \
    -webkit-focus-ring-color currentcolor";

/// A colour as a declaration keeps it: a name stays a name. `None` if the word is no colour.
pub(crate) fn specified(word: &str) -> Option<String> {
    let lower = word.to_ascii_lowercase();
    match scan::function(&lower) {
        Some((name, arguments)) => serialize(word).or_else(|| {
            let is_legacy = is_among("rgb rgba hsl hsla", name)
                && !["(", "from ", "none", "turn", "rad"].iter().any(|part| arguments.contains(part));
            (is_among(FUNCTIONS, name) && !is_legacy && !arguments.is_empty()).then(|| lower.clone())
        }),
        None if word.starts_with('#') => serialize(word),
        None => (parse(&lower).is_some() || is_among(SYSTEM, word)).then_some(lower),
    }
}

pub(crate) fn serialize(word: &str) -> Option<String> {
    let (red, green, blue, alpha) = parse(&word.to_ascii_lowercase())?;
    let mut text = format!("{}({red}, {green}, {blue}", if alpha < 1.0 { "rgba" } else { "rgb" });
    cssparser::color::serialize_color_alpha(&mut text, Some(alpha), true).ok()?;
    Some(text + ")")
}

fn parse(word: &str) -> Option<(u8, u8, u8, f32)> {
    if let Some(digits) = word.strip_prefix('#') {
        return parse_hash_color(digits.as_bytes()).ok();
    }
    let Some((function, arguments)) = scan::function(word) else {
        let named = parse_named_color(word).ok().map(|(red, green, blue)| (red, green, blue, 1.0));
        return named.or((word == "transparent").then_some((0, 0, 0, 0.0)));
    };
    let arguments: Vec<&str> =
        arguments.split([',', ' ', '/']).filter(|argument| !argument.is_empty()).collect();
    let &[first, second, third, ref rest @ ..] = arguments.as_slice() else { return None };
    let alpha = rest.first().map_or(Some(1.0), |alpha| fraction(alpha))?.clamp(0.0, 1.0);
    let channel = |text: &str| Some(fraction(text)? * if text.ends_with('%') { 255.0 } else { 1.0 });
    let percent =
        |text: &str| Some((text.trim_end_matches('%').parse::<f32>().ok()? / 100.0).clamp(0.0, 1.0));
    let channels = match function {
        "rgb" | "rgba" => [channel(first)?, channel(second)?, channel(third)?],
        "hsl" | "hsla" => {
            from_hsl(first.trim_end_matches("deg").parse().ok()?, percent(second)?, percent(third)?)
        }
        _ => return None,
    };
    let [red, green, blue] = channels.map(clamp_floor_256_f32);
    Some((red, green, blue, alpha))
}

/// <https://drafts.csswg.org/css-color/#hsl-to-rgb>
fn from_hsl(hue: f32, saturation: f32, lightness: f32) -> [f32; 3] {
    [0.0, 8.0, 4.0].map(|offset: f32| {
        let sector = (offset + hue / 30.0).rem_euclid(12.0);
        let reach = saturation * lightness.min(1.0 - lightness);
        255.0 * (lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0))
    })
}
