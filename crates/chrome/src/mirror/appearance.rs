//! How an element appears, judged from its box and a few of its computed styles.

use style::{Concealment, Display, Reported};

pub(super) const PROPERTIES: [&str; 15] = [
    "display",
    "visibility",
    "content-visibility",
    "opacity",
    "animation-name",
    "position",
    "overflow-x",
    "overflow-y",
    "clip",
    "clip-path",
    "text-indent",
    "white-space-collapse",
    "text-decoration-line",
    "cursor",
    "font-family",
];

const CURSORS: [&str; 5] = ["pointer", "grab", "grabbing", "move", "all-scroll"];
/// Pages that move something off the screen use `-999px` or more.
const FAR_BEFORE: f64 = -900.0;
/// Text for screen readers is clipped to one pixel.
const SPECK: f64 = 1.0;

/// `values` are those of [`PROPERTIES`], and `bounds` is the border box within the document.
pub(super) fn of_box(values: [&str; 15], bounds: [f64; 4], parent: Reported, in_scroller: bool) -> Reported {
    let [
        display,
        visibility,
        content,
        opacity,
        animation,
        position,
        overflow_x,
        overflow_y,
        clip,
        clip_path,
        indent,
        white_space,
        decoration,
        cursor,
        font,
    ] = values;
    let (display, [x, y, width, height]) = (Display::parse(display).unwrap_or(Display::Block), bounds);
    let is_out_of_flow = matches!(position, "absolute" | "fixed");
    // Carousels and virtual lists shift their content by any amount, and so does scrolling.
    let is_moved_away =
        is_out_of_flow && !in_scroller && (x.min(y) <= FAR_BEFORE) && (x + width <= 0.0 || y + height <= 0.0)
            || display != Display::Inline
                && numbers(indent).first().is_some_and(|&indent| indent <= FAR_BEFORE);
    let is_squeezed = width <= SPECK && overflow_x != "visible" || height <= SPECK && overflow_y != "visible";
    let is_clipped_away = is_squeezed && display != Display::Inline
        || is_out_of_flow
            && matches!(numbers(clip)[..], [top, right, bottom, left] if bottom - top <= SPECK || right - left <= SPECK)
        || matches!(clip_path, "inset(50%)" | "inset(100%)" | "circle(0px)" | "circle(0%)");
    let is_invisible = visibility != "visible";
    let concealment = match () {
        () if content == "hidden" => Concealment::NoBox,
        () if is_moved_away || is_clipped_away => Concealment::OffScreen,
        () if opacity == "0" && animation == "none" => Concealment::Transparent,
        () if is_invisible => Concealment::Invisible,
        () => Concealment::Shown,
    };
    let inherits_line = !is_out_of_flow && (display == Display::Inline || !display.is_inline_level());
    Reported {
        display,
        concealment,
        is_invisible,
        preserves_whitespace: white_space != "collapse",
        is_struck_through: decoration.contains("line-through") || parent.is_struck_through && inherits_line,
        is_absolute: position == "absolute",
        clips_overflow: overflow_y != "visible",
        is_fixed: position == "fixed",
        cursor: CURSORS.into_iter().find(|known| *known == cursor).unwrap_or_default(),
        is_monospace: ["mono", "Mono", "Courier", "Consolas", "Menlo"].iter().any(|name| font.contains(name)),
    }
}

/// Whether the box may hold more than it shows.
pub(super) fn is_scroller(values: &[&str; 15]) -> bool {
    values[6] != "visible"
}

/// An element without a box is as its parent, but for its own `display`.
pub(super) fn without_box(display: Display, tag: &str, parent: Reported) -> Reported {
    let concealment = match display {
        Display::None => Concealment::NoBox,
        _ if parent.is_invisible => Concealment::Invisible,
        _ => Concealment::Shown,
    };
    Reported {
        display,
        concealment,
        preserves_whitespace: parent.preserves_whitespace || tag == "pre",
        ..parent
    }
}

fn numbers(value: &str) -> Vec<f64> {
    value.split(['(', ',', ' ', ')']).filter_map(|word| word.strip_suffix("px")?.parse().ok()).collect()
}
