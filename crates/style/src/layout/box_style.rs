//! The properties that size and place a box, parsed once for each distinct style.

use std::rc::Rc;
use std::str::FromStr;

use taffy::{
    AlignItems, BoxSizing, CalcHandle, Dimension, LengthPercentage, LengthPercentageAuto, Overflow, Point,
    Position, Size,
};

use super::tracks;
use crate::computed::Style;
use crate::css::scan;
use crate::values::display::Display;
use crate::values::length::{self, NORMAL_LINE_HEIGHT, Units};
use crate::values::transform::{self, Matrix};

/// A math function that holds a percentage. Taffy knows it by its address.
pub(super) struct Formula {
    text: Box<str>,
    units: Units,
}

impl Formula {
    pub fn handle(self: &Rc<Self>) -> CalcHandle {
        CalcHandle::from_bits(Rc::as_ptr(self).addr() as u64)
    }

    pub fn resolve(&self, base: f32) -> f32 {
        length::pixels(&self.text, self.units, Some(base)).unwrap_or(0.0)
    }
}

pub(crate) struct BoxStyle {
    pub taffy: Rc<taffy::Style>,
    pub(super) formulas: Vec<Rc<Formula>>,
    /// For each axis, whether a length refers to the size of the container.
    pub(super) uses_container: [bool; 2],
    /// The `display` that it would have in the flow.
    pub(super) unblockified: Display,
    pub(super) order: i32,
    /// `translate`, `rotate`, `scale` and `transform` as one list.
    transform: Option<(String, Units)>,
    transform_origin: String,
    /// Whether fixed boxes inside it are placed in it.
    pub(super) contains_fixed: bool,
    pub(super) z_index: Option<i32>,
    /// Whether it is stacked as one, whatever its `z-index`.
    pub(super) is_isolated: bool,
    pub(super) line_height: f32,
    pub(super) wraps_text: bool,
    /// The share of a line's free space that goes before its content.
    pub(super) text_align: f32,
}

/// Reads lengths, and notes what they depend on.
struct Reader<'a> {
    style: &'a Style,
    formulas: Vec<Rc<Formula>>,
    uses_container: [bool; 2],
}

impl Reader<'_> {
    /// `axis` is the one that a percentage refers to. Gives the keyword, if the value is no length.
    fn length(&mut self, property: &str, axis: usize) -> Result<LengthPercentage, String> {
        let (value, owner) = self.style.specified(property).ok_or_else(String::new)?;
        if let Some(pixels) = length::pixels(&value, owner.units, None) {
            return Ok(LengthPercentage::length(pixels));
        }
        let Some(share) = length::pixels(&value, owner.units, Some(1.0)) else { return Err(value) };
        self.uses_container[axis] = true;
        if value.ends_with('%') {
            return Ok(LengthPercentage::percent(share));
        }
        let formula = Rc::new(Formula { text: value.into(), units: owner.units });
        self.formulas.push(formula.clone());
        Ok(LengthPercentage::calc(formula.handle()))
    }

    fn or_zero(&mut self, property: &str, axis: usize) -> LengthPercentage {
        self.length(property, axis).unwrap_or(LengthPercentage::length(0.0))
    }

    fn or_auto(&mut self, property: &str, axis: usize) -> LengthPercentageAuto {
        self.length(property, axis).map_or(LengthPercentageAuto::auto(), Into::into)
    }

    fn margin(&mut self, property: &str) -> LengthPercentageAuto {
        match self.length(property, 0) {
            Err(keyword) if keyword.eq_ignore_ascii_case("auto") => LengthPercentageAuto::auto(),
            length => length.unwrap_or(LengthPercentage::length(0.0)).into(),
        }
    }

    fn size(&mut self, property: &str, axis: usize) -> Dimension {
        self.length(property, axis).map(Into::into).unwrap_or_else(|keyword| match &*keyword {
            "-webkit-fill-available" => Dimension::stretch(),
            keyword => keyword.parse().unwrap_or(Dimension::auto()),
        })
    }
}

fn sides<T>(names: [&str; 4], mut read: impl FnMut(&str, usize) -> T) -> taffy::Rect<T> {
    let [left, right, top, bottom] = names;
    taffy::Rect { left: read(left, 0), right: read(right, 0), top: read(top, 1), bottom: read(bottom, 1) }
}

fn axes<T>([width, height]: [&str; 2], mut read: impl FnMut(&str, usize) -> T) -> Size<T> {
    Size { width: read(width, 0), height: read(height, 1) }
}

pub(super) fn parsed<T: FromStr>(style: &Style, property: &str) -> Option<T> {
    style.specified(property)?.0.parse().ok()
}

/// Without fonts, baselines say no more than edges do, and taffy lays a box out twice to find one.
fn alignment(style: &Style, property: &str) -> Option<AlignItems> {
    if style.keyword(property).contains("baseline") {
        Some(AlignItems::START)
    } else {
        parsed(style, property)
    }
}

/// <https://drafts.csswg.org/css-overflow/#overflow-control>. Deviation: `clip` on one axis clips nothing.
fn overflow(style: &Style) -> Overflow {
    let axes = ["overflow-x", "overflow-y"].map(|property| style.keyword(property));
    match axes.each_ref().map(String::as_str) {
        ["clip", "clip"] => Overflow::Clip,
        ["" | "visible" | "clip", "" | "visible" | "clip"] => Overflow::Visible,
        _ => Overflow::Hidden,
    }
}

fn transform_list(style: &Style) -> Option<String> {
    let given = |property| Some(style.keyword(property)).filter(|value| !matches!(&**value, "" | "none"));
    let steps = ["translate", "rotate", "scale"].map(|name| Some(format!("{name}({})", given(name)?)));
    steps.into_iter().chain([given("transform")]).flatten().reduce(|list, step| list + " " + &step)
}

impl BoxStyle {
    pub fn of(style: &Style) -> BoxStyle {
        const SIDES: [&str; 4] = ["left", "right", "top", "bottom"];
        let mut reader = Reader { style, formulas: Vec::new(), uses_container: [false; 2] };
        let (display, overflow) = (style.display(), overflow(style));
        let factor = |property| style.pixels(property, None).filter(|factor| *factor >= 0.0);
        let ratio = style.keyword("aspect-ratio");
        let mut taffy = taffy::Style {
            display: taffy::Display::Block,
            item_is_table: matches!(display, Display::Table | Display::InlineTable),
            box_sizing: parsed(style, "box-sizing").unwrap_or(BoxSizing::ContentBox),
            overflow: Point { x: overflow, y: overflow },
            float: parsed(style, "float").unwrap_or_default(),
            clear: parsed(style, "clear").unwrap_or_default(),
            position: parsed(style, "position").unwrap_or(Position::Static),
            inset: sides(SIDES, |name, axis| reader.or_auto(name, axis)),
            size: axes(["width", "height"], |name, axis| reader.size(name, axis)),
            min_size: axes(["min-width", "min-height"], |name, axis| reader.or_auto(name, axis)),
            max_size: axes(["max-width", "max-height"], |name, axis| reader.or_auto(name, axis)),
            aspect_ratio: length::pixels(&format!("({})", ratio.replace("auto", "")), style.units, None)
                .filter(|ratio| *ratio > 1e-3),
            margin: sides(["margin-left", "margin-right", "margin-top", "margin-bottom"], |name, _| {
                reader.margin(name)
            }),
            padding: sides(["padding-left", "padding-right", "padding-top", "padding-bottom"], |name, _| {
                reader.or_zero(name, 0)
            }),
            border: sides(SIDES, |side, _| LengthPercentage::length(style.border_width(side))),
            align_self: alignment(style, "align-self"),
            justify_self: alignment(style, "justify-self"),
            flex_basis: reader.size("flex-basis", 0),
            flex_grow: factor("flex-grow").unwrap_or(0.0),
            flex_shrink: factor("flex-shrink").unwrap_or(1.0),
            grid_row: tracks::placement(style, ["grid-row-start", "grid-row-end"]),
            grid_column: tracks::placement(style, ["grid-column-start", "grid-column-end"]),
            ..taffy::Style::DEFAULT
        };
        if display.blockifies_children() {
            taffy.gap = axes(["column-gap", "row-gap"], |name, axis| reader.or_zero(name, axis));
            taffy.align_items = alignment(style, "align-items").unwrap_or(taffy.align_items);
            taffy.align_content = parsed(style, "align-content").unwrap_or(taffy.align_content);
            taffy.justify_content = parsed(style, "justify-content").unwrap_or(taffy.justify_content);
        }
        match display {
            Display::Flex | Display::InlineFlex => {
                taffy.display = taffy::Display::Flex;
                taffy.flex_direction = parsed(style, "flex-direction").unwrap_or_default();
                taffy.flex_wrap = parsed(style, "flex-wrap").unwrap_or_default();
            }
            Display::Grid | Display::InlineGrid => {
                taffy.justify_items = alignment(style, "justify-items").unwrap_or(taffy.justify_items);
                tracks::read_grid(style, &mut taffy);
            }
            _ if style.keyword("display").ends_with("flow-root") => taffy.display = taffy::Display::FlowRoot,
            _ => {}
        }
        if taffy.position.is_out_of_flow() {
            taffy.float = taffy::Float::None;
        }
        let transform = transform_list(style).map(|list| (list, style.units));
        let mentions = |property, words: &[&str]| {
            let value = style.keyword(property);
            words.iter().any(|word| value.contains(word))
        };
        let contains_fixed = transform.is_some()
            || mentions("contain", &["layout", "paint", "strict", "content"])
            || mentions("will-change", &["transform"])
            || mentions("filter", &["("]);
        BoxStyle {
            is_isolated: contains_fixed
                || matches!(taffy.position, Position::Fixed | Position::Sticky)
                || mentions("isolation", &["isolate"])
                || factor("opacity").is_some_and(|opacity| opacity < 1.0),
            taffy: Rc::new(taffy),
            formulas: reader.formulas,
            uses_container: reader.uses_container,
            unblockified: display,
            order: parsed(style, "order").unwrap_or(0),
            transform,
            transform_origin: style.keyword("transform-origin"),
            contains_fixed,
            z_index: parsed(style, "z-index"),
            line_height: style.line_height().unwrap_or((style.units.em * NORMAL_LINE_HEIGHT).round()),
            wraps_text: !matches!(&*style.keyword("white-space"), "nowrap" | "pre"),
            text_align: match &*style.keyword("text-align") {
                "center" | "-webkit-center" => 0.5,
                "right" | "end" | "-webkit-right" => 1.0,
                _ => 0.0,
            },
        }
    }

    /// Whether the two give a box the same place and the same reach, apart from what taffy sees.
    pub(super) fn places_alike(&self, other: &BoxStyle) -> bool {
        (self.order, self.contains_fixed, self.unblockified, &self.transform, &self.transform_origin)
            == (
                other.order,
                other.contains_fixed,
                other.unblockified,
                &other.transform,
                &other.transform_origin,
            )
    }

    /// The transform of a border box of that size, in the box's own coordinates.
    pub(super) fn matrix(&self, size: [f32; 2]) -> Option<Matrix> {
        let (list, units) = self.transform.as_ref()?;
        let mut origin = size.map(|size| size / 2.0);
        for (index, word) in scan::words(&self.transform_origin).take(2).enumerate() {
            match word {
                "left" | "top" => origin[usize::from(word == "top")] = 0.0,
                "right" => origin[0] = size[0],
                "bottom" => origin[1] = size[1],
                _ => origin[index] = length::pixels(word, *units, Some(size[index])).unwrap_or(origin[index]),
            }
        }
        Some(transform::about(transform::matrix(list, *units, size)?, origin))
    }
}
