//! The properties that size and place a box, parsed once for each distinct style.

use super::X;
use crate::computed::Style;
use crate::values::length::{self, Units};

/// A line is this many times its font's size, unless `line-height` says otherwise.
const NORMAL_LINE_HEIGHT: f32 = 1.15;

/// The start and the end of each axis: `[[left, right], [top, bottom]]`.
pub(super) type Sides<T> = [[T; 2]; 2];

const SIDES: Sides<&str> = [["left", "right"], ["top", "bottom"]];
const MARGINS: Sides<&str> = [["margin-left", "margin-right"], ["margin-top", "margin-bottom"]];
const PADDINGS: Sides<&str> = [["padding-left", "padding-right"], ["padding-top", "padding-bottom"]];

pub(super) enum Length {
    /// Nothing is declared.
    Initial,
    Auto,
    /// `fit-content` and its kin.
    Content,
    Pixels(f32),
    /// It holds a percentage.
    Relative(Box<str>, Units),
}

impl Length {
    fn of(style: &Style, property: &str) -> Length {
        let Some((value, owner)) = style.specified(property) else { return Length::Initial };
        match length::pixels(&value, owner.units, None) {
            Some(pixels) => Length::Pixels(pixels),
            None if value.contains('%') => Length::Relative(value.into(), owner.units),
            None if value.ends_with("-content") => Length::Content,
            None => Length::Auto,
        }
    }

    pub fn resolve(&self, base: Option<f32>) -> Option<f32> {
        match self {
            Length::Pixels(pixels) => Some(*pixels),
            Length::Relative(text, units) => length::pixels(text, *units, Some(base?)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Static,
    Relative,
    /// It stays where the flow puts it.
    Sticky,
    Absolute,
    Fixed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Align {
    Stretch,
    Start,
    Center,
    End,
    Between,
}

impl Align {
    fn parse(value: &str) -> Option<Align> {
        Some(match value {
            "" | "auto" => return None,
            "normal" | "stretch" => Align::Stretch,
            "center" | "space-around" | "space-evenly" => Align::Center,
            "end" | "flex-end" | "right" => Align::End,
            "space-between" => Align::Between,
            _ => Align::Start,
        })
    }

    /// How much of the free space goes before the box.
    pub fn offset(self, free: f32) -> f32 {
        match self {
            Align::Center => free / 2.0,
            Align::End => free,
            _ => 0.0,
        }
    }
}

pub(crate) struct BoxStyle {
    pub(super) position: Position,
    pub(super) floats: bool,
    is_border_box: bool,
    pub(super) size: [Length; 2],
    pub(super) min: [Length; 2],
    max: [Length; 2],
    pub(super) aspect_ratio: Option<f32>,
    pub(super) inset: Sides<Length>,
    pub(super) margin: Sides<Length>,
    padding: Sides<Length>,
    pub(super) border: Sides<f32>,
    /// Whether `overflow` is anything but `visible`.
    pub(super) clips: bool,
    pub(super) transform: Option<String>,
    pub(super) line_height: f32,
    pub(super) wraps_text: bool,

    pub(super) is_column: bool,
    pub(super) wraps_items: bool,
    pub(super) gap: [Length; 2],
    pub(super) justify: Align,
    pub(super) align_items: Align,
    pub(super) align_self: Option<Align>,
    pub(super) grow: f32,
    pub(super) shrink: f32,
    pub(super) basis: Length,
}

impl BoxStyle {
    pub fn of(style: &Style) -> BoxStyle {
        let length = |property| Length::of(style, property);
        let sides =
            |properties: Sides<&str>| properties.map(|axis| axis.map(|property| Length::of(style, property)));
        let is_set = |property, default| !matches!(&*style.keyword(property), value if value.is_empty() || value == default);
        let factor = |property| style.pixels(property, None).filter(|factor| *factor >= 0.0);
        BoxStyle {
            position: match &*style.keyword("position") {
                "relative" => Position::Relative,
                "sticky" => Position::Sticky,
                "absolute" => Position::Absolute,
                "fixed" => Position::Fixed,
                _ => Position::Static,
            },
            floats: is_set("float", "none"),
            is_border_box: is_set("box-sizing", "content-box"),
            size: ["width", "height"].map(length),
            min: ["min-width", "min-height"].map(length),
            max: ["max-width", "max-height"].map(length),
            aspect_ratio: length::pixels(&format!("({})", style.keyword("aspect-ratio")), style.units, None)
                .filter(|ratio| *ratio > 1e-3),
            inset: sides(SIDES),
            margin: sides(MARGINS),
            padding: sides(PADDINGS),
            border: SIDES.map(|axis| axis.map(|side| style.border_width(side))),
            clips: is_set("overflow-x", "visible") || is_set("overflow-y", "visible"),
            transform: is_set("transform", "none").then(|| style.keyword("transform")),
            line_height: style.line_height().unwrap_or((style.units.em * NORMAL_LINE_HEIGHT).round()),
            wraps_text: !matches!(&*style.keyword("white-space"), "nowrap" | "pre"),
            is_column: style.keyword("flex-direction").starts_with("column"),
            wraps_items: is_set("flex-wrap", "nowrap"),
            gap: ["column-gap", "row-gap"].map(length),
            justify: Align::parse(&style.keyword("justify-content")).unwrap_or(Align::Start),
            align_items: Align::parse(&style.keyword("align-items")).unwrap_or(Align::Stretch),
            align_self: Align::parse(&style.keyword("align-self")),
            grow: factor("flex-grow").unwrap_or(0.0),
            shrink: factor("flex-shrink").unwrap_or(1.0),
            basis: length("flex-basis"),
        }
    }

    pub(super) fn is_out_of_flow(&self) -> bool {
        matches!(self.position, Position::Absolute | Position::Fixed)
    }

    /// Percentages in margins and padding are of the container's width, on both axes.
    pub(super) fn margins(&self, container_width: f32) -> Sides<f32> {
        resolve_sides(&self.margin, container_width)
    }

    pub(super) fn paddings(&self, container_width: f32) -> Sides<f32> {
        resolve_sides(&self.padding, container_width)
    }

    /// Padding and border together.
    pub(super) fn edges(&self, container_width: f32) -> Sides<f32> {
        let padding = self.paddings(container_width);
        [0, 1].map(|axis| [0, 1].map(|end| padding[axis][end] + self.border[axis][end]))
    }

    /// The part of a border box that `width` or `height` leaves out.
    pub(super) fn beyond_size(&self, axis: usize, container_width: f32) -> f32 {
        if self.is_border_box { 0.0 } else { sum(self.edges(container_width)[axis]) }
    }

    /// A length such as `width`, as the size of the border box.
    pub(super) fn border_size(
        &self,
        length: &Length,
        axis: usize,
        container: [Option<f32>; 2],
    ) -> Option<f32> {
        Some(length.resolve(container[axis])? + self.beyond_size(axis, container[X].unwrap_or(0.0)))
    }

    /// Applies the least and the greatest size to that of a border box.
    pub(super) fn clamp(&self, size: f32, axis: usize, container: [Option<f32>; 2]) -> f32 {
        let limit = |length: &Length| self.border_size(length, axis, container);
        let least =
            limit(&self.min[axis]).unwrap_or(0.0).max(sum(self.edges(container[X].unwrap_or(0.0))[axis]));
        size.min(limit(&self.max[axis]).unwrap_or(size)).max(least)
    }
}

fn resolve_sides(sides: &Sides<Length>, base: f32) -> Sides<f32> {
    sides.each_ref().map(|axis| axis.each_ref().map(|length| length.resolve(Some(base)).unwrap_or(0.0)))
}

pub(super) fn sum([start, end]: [f32; 2]) -> f32 {
    start + end
}
