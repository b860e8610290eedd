//! What readers ask of an element: its kind of box, whether it is concealed, and how it treats white space.
//!
//! Five properties answer that for nearly every element. Only one with a declaration that looks like a
//! hiding trick has its whole style computed.

use dom::{Dom, NodeId};

use crate::cascade::precedence::{self, Matched};
use crate::computed::Style;
use crate::css::block::Declaration;
use crate::css::scan;
use crate::values::display::Display;
use crate::values::length::{self, Units};
use crate::values::{self, transform};
use crate::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};

/// Pages that move something off the screen use `-999px` or more. Layouts seldom shift that far.
const FAR_BEFORE: f32 = -999.0;
/// To the right, a page can be scrolled, and wide carousels place their slides there.
const FAR_AFTER: f32 = 9000.0;
/// Text for screen readers is clipped to one pixel.
const SPECK: f32 = 1.0;

const CORE: [&str; 5] = ["display", "float", "position", "visibility", "white-space"];

/// How an element is kept from view by its own style.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Concealment {
    #[default]
    Shown,
    /// By `visibility`, which is inherited, and which a child may undo.
    Invisible,
    /// By `display: none`: also the `hidden` attribute, or a closed dialog.
    NoBox,
    /// Moved far away, clipped to nothing, or of no size.
    OffScreen,
    /// By `opacity: 0`.
    Transparent,
}

/// What one declaration block says about appearance.
#[derive(Clone)]
pub(crate) struct Declared {
    core: Vec<Declaration>,
    needs_whole_style: bool,
}

impl Declared {
    pub fn of(declarations: &[Declaration]) -> Declared {
        let is_core = |each: &&Declaration| CORE.contains(&each.name()) && each.expansion().is_some();
        let core = declarations.iter().filter(is_core).cloned().collect();
        Declared { core, needs_whole_style: declarations.iter().any(needs_whole_style) }
    }

    pub fn matters(&self) -> bool {
        self.needs_whole_style || !self.core.is_empty()
    }
}

fn needs_whole_style(declaration: &Declaration) -> bool {
    let value = &*declaration.value;
    let pixels = || length::pixels(value, Units::INITIAL, Some(VIEWPORT_WIDTH));
    match declaration.name() {
        name if CORE.contains(&name) => values::is_global_keyword(value) || values::needs_substitution(value),
        "all" => true,
        "opacity" => values::fraction(value).is_none_or(|opacity| opacity <= 0.0),
        "left" | "top" | "right" | "margin-left" | "margin-top" | "text-indent" => {
            pixels().is_some_and(|offset| offset <= FAR_BEFORE || offset >= FAR_AFTER)
        }
        "width" | "height" | "max-width" | "max-height" | "font-size" => {
            pixels().is_some_and(|size| size <= SPECK)
        }
        "clip" | "clip-path" => value.ends_with(')'),
        "transform" => value.contains("(0)") || value.contains("100%") || value.contains("999"),
        "content-visibility" => value == "hidden",
        "animation" | "animation-fill-mode" => value.contains("forwards") || value.contains("both"),
        "text-decoration" | "text-decoration-line" => value.contains("line-through"),
        _ => false,
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Appearance {
    pub display: Display,
    pub concealment: Concealment,
    pub preserves_whitespace: bool,
    pub is_struck_through: bool,
    pub is_invisible: bool,
    pub is_fixed: bool,
    pub blockifies_children: bool,
}

impl Appearance {
    /// `None` if the rules call for the whole style.
    pub fn from_rules(matched: &[Matched], parent: Appearance) -> Option<Appearance> {
        if matched.iter().any(|rule| rule.block.appearance().needs_whole_style) {
            return None;
        }
        let mut core = [""; CORE.len()];
        for (_, declaration) in precedence::in_order(matched, |block| block.appearance().core.iter()) {
            core[CORE.iter().position(|name| *name == declaration.name())?] = &declaration.value;
        }
        Some(Appearance::from_core(core, parent))
    }

    pub fn from_style(dom: &Dom, element: NodeId, style: &Style, parent: Appearance) -> Appearance {
        let core = CORE.map(|name| style.keyword(name));
        let mut appearance = Appearance::from_core(
            core.each_ref().map(String::as_str),
            Appearance { is_invisible: false, preserves_whitespace: false, ..parent },
        );
        appearance.is_struck_through |= style.keyword("text-decoration-line").contains("line-through");
        let has_only_text = || dom.child_elements(element).next().is_none();
        appearance.concealment = match appearance.display {
            Display::None | Display::Contents => appearance.concealment,
            _ if style.keyword("content-visibility") == "hidden" => Concealment::NoBox,
            // Containers zero the font size to close gaps between inline blocks, and their children restore it.
            _ if style.units.em == 0.0 && has_only_text() => Concealment::OffScreen,
            display if is_moved_away(style, display) || is_clipped_away(style, display) => {
                Concealment::OffScreen
            }
            _ if is_transparent(style) => Concealment::Transparent,
            _ => appearance.concealment,
        };
        appearance
    }

    /// How the element's text nodes appear.
    pub fn of_text(self) -> Appearance {
        Appearance::from_core([""; CORE.len()], Appearance { blockifies_children: false, ..self })
    }

    /// Takes the values of `CORE`, which are empty where nothing is declared.
    fn from_core(
        [display, float, position, visibility, white_space]: [&str; 5],
        parent: Appearance,
    ) -> Appearance {
        let is = |value: &str, keywords: &[&str]| {
            keywords.iter().any(|keyword| value.eq_ignore_ascii_case(keyword))
        };
        let mut display = Display::parse(display).unwrap_or_default();
        if parent.blockifies_children || is(position, &["absolute", "fixed"]) || !is(float, &["", "none"]) {
            display = display.blockified().map_or(display, |(display, _)| display);
        }
        let is_invisible =
            if visibility.is_empty() { parent.is_invisible } else { !is(visibility, &["visible"]) };
        let concealment = match display {
            Display::None => Concealment::NoBox,
            _ if is_invisible => Concealment::Invisible,
            _ => Concealment::Shown,
        };
        Appearance {
            display,
            concealment,
            is_invisible,
            is_fixed: is(position, &["fixed"]),
            // A child cannot undo its parent's line, which stops only at a box that stands apart.
            is_struck_through: parent.is_struck_through
                && !is(position, &["absolute", "fixed"])
                && (display == Display::Inline || !display.is_inline_level()),
            preserves_whitespace: if white_space.is_empty() {
                parent.preserves_whitespace
            } else {
                !is(white_space, &["normal", "nowrap"])
            },
            blockifies_children: if display == Display::Contents {
                parent.blockifies_children
            } else {
                display.blockifies_children()
            },
        }
    }
}

/// An element that is animated from no opacity is taken to be shown, unless we know how that ends.
fn is_transparent(style: &Style) -> bool {
    values::fraction(&style.keyword("opacity")).is_some_and(|opacity| opacity <= 0.0)
        && (style.has_end_state || matches!(&*style.keyword("animation-name"), "" | "none"))
}

fn is_moved_away(style: &Style, display: Display) -> bool {
    let position = style.keyword("position");
    // Only a fixed box's percentages are of the viewport, as in a drawer that waits at `left: -100%`.
    let is_fixed = position == "fixed";
    let is_far = |name| {
        let base = is_fixed.then_some(VIEWPORT_WIDTH);
        style
            .own(name)
            .and_then(|value| length::pixels(&value, style.units, base))
            .is_some_and(|offset| offset <= FAR_BEFORE || offset >= FAR_AFTER)
    };
    let size = if is_fixed { [VIEWPORT_WIDTH, VIEWPORT_HEIGHT + 100.0] } else { [0.0; 2] };
    let is_transformed_away = transform::matrix(&style.keyword("transform"), style.units, size).is_some_and(
        |[a, b, c, d, x, y]| a * d == b * c || (is_fixed && x.abs().max(y.abs()) >= -FAR_BEFORE),
    );
    // Carousels and virtual lists shift in-flow tracks by any amount, and old column layouts pair a
    // large negative margin with as much padding.
    let is_out_of_flow = is_fixed || position == "absolute";
    let is_offset_away =
        is_out_of_flow && ["left", "right", "margin-left", "margin-top"].into_iter().any(is_far);
    let is_above = is_out_of_flow
        && style.pixels("top", is_fixed.then_some(VIEWPORT_WIDTH)).is_some_and(|top| top <= FAR_BEFORE);
    is_offset_away || is_above || is_transformed_away || (display != Display::Inline && is_far("text-indent"))
}

fn is_clipped_away(style: &Style, display: Display) -> bool {
    let numbers = |text: &str| -> Vec<f32> {
        text.split([',', ' ']).filter_map(|number| length::pixels(number, style.units, Some(100.0))).collect()
    };
    let is_empty_shape = |value: String| match scan::function(&value)
        .map(|(name, arguments)| (name, numbers(arguments)))
    {
        Some(("rect", sides)) => {
            matches!(sides[..], [top, right, bottom, left] if bottom - top <= SPECK || right - left <= SPECK)
        }
        Some(("inset", sides)) => {
            value.contains('%') && !sides.is_empty() && sides.iter().all(|&side| side >= 50.0)
        }
        Some(("circle", radius)) => radius.first() == Some(&0.0) && !value.starts_with("circle(at"),
        _ => false,
    };
    // `height: 0` with vertical padding is how pages keep an aspect ratio.
    let is_squeezed = |sizes: [&str; 2], paddings: [&str; 2], overflow| {
        !matches!(&*style.keyword(overflow), "" | "visible")
            && sizes.iter().any(|size| style.pixels(size, Some(VIEWPORT_WIDTH)).is_some_and(|size| size <= SPECK))
            && paddings.iter().all(|padding| style.pixels(padding, Some(VIEWPORT_WIDTH)).is_none_or(|padding| padding <= SPECK))
            // Flex items start from no size in order to share space equally.
            && (matches!(&*style.keyword("flex-grow"), "" | "0") || style.own(sizes[1]).is_some())
            && style.pixels(&sizes[1].replace("max", "min"), Some(VIEWPORT_WIDTH)).is_none_or(|least| least <= SPECK)
    };
    let is_sized =
        !matches!(display, Display::Inline | Display::TableCell | Display::TableRow | Display::Table);
    (matches!(&*style.keyword("position"), "absolute" | "fixed") && is_empty_shape(style.keyword("clip")))
        || is_empty_shape(style.keyword("clip-path"))
        || (is_sized
            && is_squeezed(["height", "max-height"], ["padding-top", "padding-bottom"], "overflow-y"))
        || (is_sized && is_squeezed(["width", "max-width"], ["padding-left", "padding-right"], "overflow-x"))
}
