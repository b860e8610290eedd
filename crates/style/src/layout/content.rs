//! What an element adds to its style: replaced content, sizes given by attributes, and the parts of tables.

use std::rc::Rc;

use dom::{Dom, NodeId};
use taffy::{Dimension, Overflow, Point, Size};

use super::drawing::view_box;
use super::tree::{BoxId, Content};
use super::{Layout, Rect, X, Y, text};
use crate::computed::Style;
use crate::values::display::Display;
use crate::values::{self, length};

/// The standard's size for a canvas, frame or video that gives none.
const DEFAULT_OBJECT: [f32; 2] = [300.0, 150.0];
/// Few images are fetched, so one that gives no size gets this.
const UNKNOWN_IMAGE: [f32; 2] = [100.0, 100.0];

fn count(dom: &Dom, element: NodeId, attribute: &str) -> Option<f32> {
    dom.attr(element, attribute).and_then(dom::parse_non_negative).map(|count| count.min(1 << 20) as f32)
}

/// The length that `width` or `height` gives a replaced element, a table or a cell.
fn size_hint(dom: &Dom, element: NodeId, style: &Style, name: &str) -> Option<Dimension> {
    let takes_hints = matches!(
        dom.local_name(element),
        "img" | "video" | "iframe" | "embed" | "object" | "svg" | "table" | "td" | "th"
    );
    let hint = dom.attr(element, name).filter(|_| takes_hints && style.own(name).is_none())?;
    let pixels = length::pixels(hint, style.units, None).map(Dimension::length);
    pixels
        .or_else(|| values::fraction(hint).filter(|share| (0.0..1e3).contains(share)).map(Dimension::percent))
}

impl Layout<'_> {
    /// What the box of an element, or else of a pseudo-element, holds, and the style that taffy is to see.
    pub(super) fn describe(
        &self,
        element: Option<NodeId>,
        style: &Style,
        display: Display,
        container: BoxId,
    ) -> (Content, Rc<taffy::Style>) {
        let mut taffy = style.box_style().taffy.clone();
        let content = element.map_or(Content::Members, |element| {
            self.adjust_for_element(element, style, container, &mut taffy)
        });
        let has_size = [taffy.size.width, taffy.size.height] != [Dimension::auto(); 2]
            || [taffy.min_size, taffy.max_size] != [Size::auto(); 2]
            || taffy.overflow.y != Overflow::Visible;
        match display {
            Display::Inline if has_size && content == Content::Members => {
                let taffy = Rc::make_mut(&mut taffy);
                (taffy.size, taffy.min_size, taffy.max_size) = (Size::auto(), Size::auto(), Size::auto());
                taffy.overflow = Point { x: Overflow::Visible, y: Overflow::Visible };
            }
            Display::Table | Display::InlineTable | Display::TableRow | Display::TableCell => {
                let taffy = Rc::make_mut(&mut taffy);
                // To a table, a height is only the least that it may have.
                if let Some(height) = taffy.size.height.into_option() {
                    taffy.min_size.height = taffy::LengthPercentageAuto::length(height);
                    taffy.size.height = Dimension::auto();
                }
                if display == Display::TableCell {
                    self.adjust_for_cell(element, container, taffy);
                }
            }
            _ => {}
        }
        (content, taffy)
    }

    fn adjust_for_cell(&self, cell: Option<NodeId>, container: BoxId, taffy: &mut taffy::Style) {
        use Display::{InlineTable, Table, TableRow, TableRowGroup};
        let container = &self.tree[container];
        if !matches!(container.display, Table | InlineTable | TableRowGroup | TableRow) {
            // The table that is implied around it is only as large as its content.
            if container.parent.is_none() || !container.taffy.size.height.is_auto() {
                taffy.align_self = Some(taffy::AlignSelf::START);
            }
        } else if taffy.size.width.is_auto() {
            // Cells without a width share the rest of their row equally, so that columns line up.
            let span = cell.and_then(|cell| count(self.dom, cell, "colspan"));
            (taffy.flex_basis, taffy.flex_grow) = (Dimension::length(0.0), span.unwrap_or(1.0).max(1.0));
        }
    }

    fn adjust_for_element(
        &self,
        element: NodeId,
        style: &Style,
        container: BoxId,
        taffy: &mut Rc<taffy::Style>,
    ) -> Content {
        let (dom, container) = (self.dom, &self.tree[container]);
        if let Some(width) = size_hint(dom, element, style, "width") {
            Rc::make_mut(taffy).size.width = width;
        }
        if let Some(height) = size_hint(dom, element, style, "height") {
            Rc::make_mut(taffy).size.height = height;
        }
        // The root's `overflow` belongs to the viewport, and so does the body's if the root has none.
        let is_root = self.is_viewport(container);
        if is_root || (dom.tag(element) == "body" && container.rules().taffy.overflow.y == Overflow::Visible)
        {
            let taffy = Rc::make_mut(taffy);
            taffy.overflow = Point { x: Overflow::Visible, y: Overflow::Visible };
            if is_root && taffy.display == taffy::Display::Block {
                taffy.display = taffy::Display::FlowRoot;
            }
        }
        let Some(natural) = self.natural_size(element, style) else {
            // As a table does, a button shrinks to its content even as a block.
            if dom.tag(element) == "button" {
                Rc::make_mut(taffy).item_is_table = true;
            }
            return if dom.tag(element) == "br" { Content::LineBreak } else { Content::Members };
        };
        let taffy = Rc::make_mut(taffy);
        (taffy.item_is_replaced, taffy.item_is_compressible_replaced) = (true, true);
        let is_drawing = view_box(dom, element).is_some();
        if is_drawing && taffy.size == Size::auto() {
            taffy.size.width = Dimension::percent(1.0);
        }
        let has_shape = is_drawing || matches!(dom.local_name(element), "img" | "canvas" | "video");
        let is_sized = !taffy.size.width.is_auto() && !taffy.size.height.is_auto();
        if has_shape && !is_sized && natural[X] > 0.0 && natural[Y] > 0.0 {
            taffy.aspect_ratio.get_or_insert(natural[X] / natural[Y]);
        }
        Content::Replaced(natural)
    }

    /// The content size of an element whose children are not what it shows.
    fn natural_size(&self, element: NodeId, style: &Style) -> Option<[f32; 2]> {
        let (dom, line) = (self.dom, style.box_style().line_height);
        let number = |name, default: f32| count(dom, element, name).unwrap_or(default);
        let columns = |name| (number(name, 20.0) * 0.57 + 1.3) * style.units.em;
        let sized = |default: [f32; 2]| [number("width", default[X]), number("height", default[Y])];
        Some(match dom.local_name(element) {
            "img" if dom.has_attr(element, "src") || dom.has_attr(element, "srcset") => {
                self.tree.image_sizes.get(&element).copied().unwrap_or_else(|| sized(UNKNOWN_IMAGE))
            }
            "img" => sized([0.0; 2]),
            "canvas" | "video" | "iframe" | "embed" => sized(DEFAULT_OBJECT),
            "svg" => view_box(dom, element).map_or(DEFAULT_OBJECT, Rect::size),
            "audio" => [300.0, 54.0],
            "progress" | "meter" => [160.0, 16.0],
            "select" => {
                [100.0, if dom.is_drop_down(element) { line + 2.0 } else { number("size", 4.0) * line }]
            }
            "textarea" => [columns("cols"), number("rows", 2.0) * line],
            "input" if dom.input_type(element).is_checkable() => [13.0, 13.0],
            "input" if dom.input_type(element).is_button() => {
                [text::width(dom.attr(element, "value").unwrap_or("Submit"), style.units.em), line]
            }
            "input" => [columns("size"), line],
            _ => return None,
        })
    }
}
