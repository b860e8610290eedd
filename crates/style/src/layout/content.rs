//! What a box holds: its children as layout sees them, the size of text, and replaced content.

use std::rc::Rc;

use dom::{Edge, NodeId};

use super::box_style::{BoxStyle, Length, sum};
use super::boxes::{Natural, Slot};
use super::{Layout, MAX_DEPTH, X, Y};
use crate::computed::Style;
use crate::values::display::Display;
use crate::values::length;

/// The average width of a character, as a share of the font's size.
const CHARACTER_WIDTH: f32 = 0.46;
/// The standard's size for a canvas, frame or video that gives none.
const DEFAULT_OBJECT: [f32; 2] = [300.0, 150.0];
/// We never fetch images, so one that gives no size gets this.
const UNKNOWN_IMAGE: [f32; 2] = [100.0, 100.0];

/// An element that has a box.
#[derive(Clone)]
pub(super) struct Item {
    pub node: NodeId,
    pub display: Display,
    pub style: Rc<Style>,
}

impl Item {
    pub fn rules(&self) -> &BoxStyle {
        self.style.box_style()
    }
}

pub(super) enum Child {
    Element(Item),
    /// The widths of the pieces between forced line breaks.
    Text(Vec<f32>),
}

impl Child {
    pub fn in_flow(&self) -> Option<&Item> {
        match self {
            Child::Element(item) if !item.rules().is_out_of_flow() => Some(item),
            _ => None,
        }
    }
}

pub(super) fn text_width(text: &str, style: &Style) -> f32 {
    let characters: usize = text.split_ascii_whitespace().map(|word| word.chars().count() + 1).sum();
    characters.saturating_sub(1) as f32 * CHARACTER_WIDTH * style.units.em
}

impl Layout<'_> {
    /// The element as a box. Whatever was found for another style of it is forgotten.
    pub(super) fn item(&mut self, node: NodeId) -> Item {
        let (display, style) =
            (self.cascade.appearance(self.dom, node).display, self.cascade.style(self.dom, node));
        if self.boxes.slots.get(&node).is_none_or(|slot| !Rc::ptr_eq(&slot.style, &style)) {
            self.boxes
                .slots
                .insert(node, Slot { style: style.clone(), natural: None, laid: None, frame: None });
        }
        Item { node, display, style }
    }

    /// Whether a closed `details` keeps this child from being rendered.
    pub(super) fn is_folded_away(&self, node: NodeId) -> bool {
        let is_closed = |parent| self.dom.tag(parent) == "details" && !self.dom.has_attr(parent, "open");
        self.dom.parent(node).is_some_and(is_closed) && self.dom.tag(node) != "summary"
    }

    pub(super) fn children(&mut self, parent: &Item) -> Vec<Child> {
        let dom = self.dom;
        let keeps_breaks = self.cascade.appearance(dom, parent.node).preserves_whitespace;
        let mut children = Vec::new();
        let mut edges = dom.flat_traverse(parent.node);
        edges.next();
        while let Some(edge) = edges.next().filter(|_| self.depth < MAX_DEPTH) {
            let Edge::Open(node) = edge else { continue };
            match dom.text(node) {
                _ if self.is_folded_away(node) => {}
                Some(text) if keeps_breaks => children.push(Child::Text(
                    text.split('\n').map(|line| text_width(line, &parent.style)).collect(),
                )),
                Some(text) if !text.trim_ascii().is_empty() => {
                    children.push(Child::Text(vec![text_width(text, &parent.style)]))
                }
                _ if !dom.is_element(node) => {}
                _ => match self.cascade.appearance(dom, node).display {
                    Display::Contents => continue,
                    Display::None => {}
                    _ => children.push(Child::Element(self.item(node))),
                },
            }
            edges.skip_children();
        }
        children
    }

    /// A length that an attribute such as `width` gives a replaced element, a table or a cell.
    fn size_hint(&self, item: &Item, axis: usize, base: Option<f32>) -> Option<f32> {
        let takes_hints = matches!(
            self.dom.local_name(item.node),
            "img" | "canvas" | "video" | "iframe" | "embed" | "object" | "svg" | "table" | "td" | "th"
        );
        let hint = self
            .dom
            .attr(item.node, ["width", "height"][axis])
            .filter(|_| takes_hints && matches!(item.rules().size[axis], Length::Initial))?;
        length::pixels(hint, item.style.units, base)
    }

    /// The size of the border box, if the element's style or attributes give one.
    pub(super) fn specified_size(
        &self,
        item: &Item,
        axis: usize,
        container: [Option<f32>; 2],
    ) -> Option<f32> {
        let rules = item.rules();
        if item.display == Display::Inline && self.replaced_size(item).is_none() {
            return None;
        }
        let hinted = || {
            Some(
                self.size_hint(item, axis, container[axis])?
                    + rules.beyond_size(axis, container[X].unwrap_or(0.0)),
            )
        };
        rules.border_size(&rules.size[axis], axis, container).or_else(hinted)
    }

    /// The content size of an element whose children are not what it shows.
    pub(super) fn replaced_size(&self, item: &Item) -> Option<[f32; 2]> {
        let (dom, node, line) = (self.dom, item.node, item.rules().line_height);
        let number = |name, default: f32| {
            dom.attr(node, name)
                .and_then(dom::parse_non_negative)
                .map_or(default, |count| count.min(1 << 20) as f32)
        };
        let columns = |name| (number(name, 20.0) * 0.57 + 1.3) * item.style.units.em;
        let sized = |default: [f32; 2]| [number("width", default[X]), number("height", default[Y])];
        Some(match dom.local_name(node) {
            "img" if dom.has_attr(node, "src") || dom.has_attr(node, "srcset") => sized(UNKNOWN_IMAGE),
            "img" => sized([0.0; 2]),
            "canvas" | "video" | "iframe" | "embed" => sized(DEFAULT_OBJECT),
            "svg" => self.view_box(node).unwrap_or(DEFAULT_OBJECT),
            "audio" => [300.0, 54.0],
            "progress" | "meter" => [160.0, 16.0],
            "select" => [100.0, if dom.is_drop_down(node) { line + 2.0 } else { number("size", 4.0) * line }],
            "textarea" => [columns("cols"), number("rows", 2.0) * line],
            "input" if dom.input_type(node).is_checkable() => [13.0, 13.0],
            "input" if dom.input_type(node).is_button() => {
                [text_width(dom.attr(node, "value").unwrap_or("Submit"), &item.style), line]
            }
            "input" => [columns("size"), line],
            _ => return None,
        })
    }

    pub(super) fn view_box(&self, svg: NodeId) -> Option<[f32; 2]> {
        let numbers =
            self.dom.attr(svg, "viewBox")?.split([' ', ',']).filter_map(|number| number.parse::<f32>().ok());
        let mut size = numbers.skip(2).filter(|size| (1e-3..1e7).contains(size));
        Some([size.next()?, size.next()?])
    }

    /// Width over height, for a box that keeps its shape.
    pub(super) fn aspect_ratio(&self, item: &Item) -> Option<f32> {
        let has_shape = matches!(self.dom.local_name(item.node), "img" | "canvas" | "video")
            || self.view_box(item.node).is_some();
        let shape = has_shape
            .then(|| self.replaced_size(item))
            .flatten()
            .filter(|size| size[X] > 0.0 && size[Y] > 0.0);
        item.rules().aspect_ratio.or(shape.map(|size| size[X] / size[Y]))
    }

    pub(super) fn natural(&mut self, item: &Item) -> Natural {
        if let Some(known) = self.boxes.slots.get(&item.node).and_then(|slot| slot.natural) {
            return known;
        }
        let rules = item.rules();
        let from_height = || Some(self.specified_size(item, Y, [None; 2])? * self.aspect_ratio(item)?);
        let mut natural = match self.specified_size(item, X, [None; 2]).or_else(from_height) {
            Some(width) => Natural { width, holds_blocks: false },
            None => {
                let content = match self.replaced_size(item) {
                    Some(size) => Natural { width: size[X], holds_blocks: false },
                    None => self.natural_content(item),
                };
                Natural { width: content.width + sum(rules.edges(0.0)[X]), ..content }
            }
        };
        natural.width = rules.clamp(natural.width, X, [None; 2]);
        self.boxes.slots.entry(item.node).and_modify(|slot| slot.natural = Some(natural));
        natural
    }

    fn natural_content(&mut self, item: &Item) -> Natural {
        let is_flex_row =
            matches!(item.display, Display::Flex | Display::InlineFlex) && !item.rules().is_column;
        let is_row = is_flex_row || item.display == Display::TableRow;
        let gap = if is_flex_row { item.rules().gap[X].resolve(None).unwrap_or(0.0) } else { 0.0 };
        let (mut natural, mut line) = (Natural::default(), -gap);
        self.depth += 1;
        for child in self.children(item) {
            let mut add = |width: f32, is_own_line: bool| {
                line = if is_own_line { width } else { line + gap + width };
                natural.width = natural.width.max(line);
                line = if is_own_line { 0.0 } else { line };
            };
            if let Child::Text(pieces) = &child {
                pieces.iter().for_each(|&width| add(width, pieces.len() > 1));
            } else if let Some(child) = child.in_flow() {
                let is_block = self.is_block(child);
                add(
                    self.natural(child).width + sum(child.rules().margins(0.0)[X]),
                    !is_row && (is_block || self.dom.tag(child.node) == "br"),
                );
                natural.holds_blocks |= is_block;
            }
        }
        self.depth -= 1;
        natural
    }

    /// Whether the box has its lines to itself. Floats are taken as part of a line.
    pub(super) fn is_block(&mut self, item: &Item) -> bool {
        if item.display == Display::Inline {
            self.natural(item).holds_blocks
        } else {
            !item.display.is_inline_level() && !item.rules().floats
        }
    }
}
