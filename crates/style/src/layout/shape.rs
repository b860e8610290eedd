//! One SVG shape in its own coordinates: its outline, and where it takes the pointer.
//!
//! <https://svgwg.org/svg2-draft/shapes.html>

use dom::NodeId;

use super::drawing::{is_text, svg_path};
use super::outline::Outline;
use super::{Layout, Rect, X, Y, text};
use crate::values::length::{self, NORMAL_LINE_HEIGHT, Units};

/// The share of a line of text that is above its baseline.
const ASCENT: f32 = 0.8;

impl Layout<'_> {
    pub fn drawn_text_length(&mut self, element: NodeId) -> f32 {
        let dom = self.dom;
        let is_drawn = |&node: &NodeId| {
            dom.parent(node).is_some_and(|parent| !matches!(dom.local_name(parent), "title" | "desc"))
        };
        let drawn: String =
            dom.descendants(element).filter(is_drawn).filter_map(|node| dom.text(node)).collect();
        text::width(&drawn, self.font_size(element))
    }

    /// <https://svgwg.org/svg2-draft/interact.html#PointerEventsProperty>
    pub(super) fn takes_pointer(&mut self, shape: NodeId, viewport: [f32; 2], point: [f32; 2]) -> bool {
        let outline = self.outline_in(shape, viewport);
        let width =
            length::pixels(&self.presented(shape, "stroke-width"), Units::INITIAL, None).unwrap_or(1.0);
        let (winding, is_on_stroke) = (outline.winding(point), outline.passes_within(width / 2.0, point));
        if winding == 0 && !is_on_stroke {
            return false;
        }
        let is_inside =
            if self.presented(shape, "fill-rule") == "evenodd" { winding % 2 != 0 } else { winding != 0 };
        let events = self.presented(shape, "pointer-events");
        let needs_visibility = matches!(&*events, "" | "auto") || events.starts_with("visible");
        match events.trim_start_matches("visible") {
            _ if needs_visibility
                && matches!(&*self.presented(shape, "visibility"), "hidden" | "collapse") =>
            {
                false
            }
            "none" => false,
            "fill" => is_inside,
            "stroke" => is_on_stroke,
            _ if matches!(&*events, "all" | "visible" | "bounding-box") => true,
            _ => {
                let is_solid = matches!(self.dom.local_name(shape), "image" | "foreignObject");
                (is_inside && (is_solid || self.presented(shape, "fill") != "none"))
                    || (is_on_stroke && !matches!(&*self.presented(shape, "stroke"), "" | "none"))
            }
        }
    }

    /// An inherited property in lower case, which attributes set too, though more weakly than any rule.
    pub(super) fn presented(&mut self, element: NodeId, name: &str) -> String {
        let dom = self.dom;
        let own = svg_path(dom, element).find_map(|node| {
            let value =
                self.cascade.style(dom, node).own(name).or_else(|| dom.attr(node, name).map(Into::into));
            value.filter(|value| value != "inherit")
        });
        own.map_or_else(
            || self.cascade.style(dom, element).keyword(name),
            |own| own.trim().to_ascii_lowercase(),
        )
    }

    fn font_size(&mut self, element: NodeId) -> f32 {
        let dom = self.dom;
        let setter = svg_path(dom, element).find(|&node| {
            dom.has_attr(node, "font-size") || self.cascade.style(dom, node).own("font-size").is_some()
        });
        let style = self.cascade.style(dom, setter.unwrap_or(element));
        let stated =
            setter.and_then(|node| dom.attr(node, "font-size")).filter(|_| style.own("font-size").is_none());
        stated
            .and_then(|size| length::pixels(size, style.units, Some(style.units.em)))
            .unwrap_or(style.units.em)
    }

    pub(super) fn outline_in(&mut self, element: NodeId, viewport: [f32; 2]) -> Outline {
        let dom = self.dom;
        let length = |name| self.attribute_length(element, name, viewport).unwrap_or(0.0);
        let ellipse = |[x, y, across, down]: [f32; 4]| {
            let half = |to: f32| format!("A{across} {down} 0 0 1 {to} {y}");
            Outline::of_path(&format!("M{} {y}{}{}", x + across, half(x - across), half(x + across)))
        };
        let points = || dom.attr(element, "points").unwrap_or_default();
        match dom.local_name(element) {
            "path" => Outline::of_path(dom.attr(element, "d").unwrap_or_default()),
            "rect" | "image" | "use" | "foreignObject" => {
                Outline::of_rect(self.stated_rect(element, viewport))
            }
            "circle" => ellipse(["cx", "cy", "r", "r"].map(length)),
            "ellipse" => ellipse(["cx", "cy", "rx", "ry"].map(length)),
            "line" => {
                let [x1, y1, x2, y2] = ["x1", "y1", "x2", "y2"].map(length);
                Outline::of_path(&format!("M{x1} {y1} {x2} {y2}"))
            }
            "polyline" => Outline::of_path(&format!("M{}", points())),
            "polygon" => Outline::of_path(&format!("M{}z", points())),
            name if is_text(name) => {
                self.text_line(element, viewport).map(Outline::of_rect).unwrap_or_default()
            }
            _ => Outline::default(),
        }
    }

    /// `None` for an element whose text is all in its children.
    fn text_line(&mut self, element: NodeId, viewport: [f32; 2]) -> Option<Rect> {
        let dom = self.dom;
        dom.children(element)
            .find(|&child| dom.text(child).is_some_and(|text| !text.trim_ascii().is_empty()))?;
        let (em, width) = (self.font_size(element), self.drawn_text_length(element));
        let [x, y] = [["x", "dx"], ["y", "dy"]].map(|names| {
            let lengths = names.map(|name| {
                let mut path = svg_path(dom, element).take_while(|&node| is_text(dom.local_name(node)));
                let first = path.find_map(|node| dom.attr(node, name)?.split([' ', ',']).next())?;
                length::pixels(first, Units { em, ..Units::INITIAL }, Some(viewport[axis_of(name)]))
            });
            lengths.into_iter().flatten().sum::<f32>()
        });
        let shift = match &*self.presented(element, "text-anchor") {
            "middle" => width / 2.0,
            "end" => width,
            _ => 0.0,
        };
        Some(Rect::new([x - shift, y - em * NORMAL_LINE_HEIGHT * ASCENT], [width, em * NORMAL_LINE_HEIGHT]))
    }

    /// What `x`, `y`, `width` and `height` say. An `<svg>` with no size fills its viewport.
    pub(super) fn stated_rect(&self, element: NodeId, viewport: [f32; 2]) -> Rect {
        let unstated = if self.dom.local_name(element) == "svg" { viewport } else { [0.0; 2] };
        let length = |name| self.attribute_length(element, name, viewport);
        let size = ["width", "height"].map(|name| length(name).unwrap_or(unstated[axis_of(name)]));
        Rect::new(["x", "y"].map(|name| length(name).unwrap_or(0.0)), size)
    }

    pub(super) fn attribute_length(&self, element: NodeId, name: &str, viewport: [f32; 2]) -> Option<f32> {
        length::pixels(self.dom.attr(element, name)?, Units::INITIAL, Some(viewport[axis_of(name)]))
    }
}

fn axis_of(attribute: &str) -> usize {
    if attribute.contains('y') || attribute == "height" { Y } else { X }
}
