//! The measurements that scripts ask for. `None` means that the node has no box.
//!
//! <https://drafts.csswg.org/cssom-view/>

use std::rc::Rc;

use dom::{Edge, NodeId};

use super::box_style::Position;
use super::boxes::Frame;
use super::content::text_width;
use super::{Layout, Rect, X, Y};
use crate::computed::{Style, px};
use crate::values::display::Display;
use crate::values::{self, transform};

/// A box as it was last laid out.
pub(super) struct Placed {
    pub frame: Frame,
    pub style: Rc<Style>,
    pub container_width: f32,
}

impl Layout<'_> {
    /// Rises whenever any box may have changed or moved.
    pub fn version(&self) -> u64 {
        self.boxes.version
    }

    /// Whether neither the element nor an ancestor is left out of the rendering.
    pub fn is_rendered(&mut self, element: NodeId) -> bool {
        let dom = self.dom;
        let mut node = element;
        while dom.is_element(node) && dom.is_connected(node) {
            let display = self.cascade.appearance(dom, node).display;
            if display == Display::None
                || (display == Display::Contents && node == element)
                || self.is_folded_away(node)
            {
                return false;
            }
            match dom.flat_parent(node) {
                Some(document) if dom.is_document(document) => {
                    return document == dom.document() || dom.frame_element(document).is_some();
                }
                Some(parent) => node = parent,
                None => return false,
            }
        }
        false
    }

    pub(super) fn placed(&mut self, element: NodeId) -> Option<Placed> {
        self.is_rendered(element).then(|| self.viewport(self.dom.owner(element)))?;
        self.already_placed(element).or_else(|| self.placed_in_drawing(element))
    }

    pub(super) fn already_placed(&self, element: NodeId) -> Option<Placed> {
        let slot = self.boxes.slots.get(&element)?;
        Some(Placed {
            frame: slot.frame?,
            style: slot.style.clone(),
            container_width: slot.laid.as_ref()?.constraint.container[X]?,
        })
    }

    /// What an `<svg>` draws is taken to cover it, except that text has its own size.
    fn placed_in_drawing(&mut self, element: NodeId) -> Option<Placed> {
        let drawings =
            self.dom.flat_ancestors(element).filter(|&ancestor| self.dom.local_name(ancestor) == "svg");
        let anchor = drawings.last()?;
        let (mut size, style) =
            (self.already_placed(anchor)?.frame.size, self.cascade.style(self.dom, element));
        if matches!(self.dom.local_name(element), "text" | "tspan") || !self.dom.tag(element).is_empty() {
            size = [text_width(&self.dom.text_content(element), &style), style.box_style().line_height];
        }
        Some(Placed { frame: Frame { anchor, origin: [0.0; 2], size }, style, container_width: size[X] })
    }

    /// The box and those that it is placed in, outwards.
    pub(super) fn anchors(&mut self, element: NodeId) -> Vec<(NodeId, Placed)> {
        let first = self.placed(element).map(|placed| (element, placed));
        std::iter::successors(first, |(_, placed)| {
            Some((placed.frame.anchor, self.already_placed(placed.frame.anchor)?))
        })
        .collect()
    }

    /// Takes a rectangle from a box's own coordinates to its anchor's, after transforms and scrolling.
    pub(super) fn outwards(&self, mut rect: Rect, placed: &Placed) -> Rect {
        let (Frame { anchor, origin, size }, rules) = (placed.frame, placed.style.box_style());
        if let Some(matrix) =
            rules.transform.as_ref().and_then(|list| transform::matrix(list, placed.style.units, size))
        {
            rect = rect.transformed(matrix, size.map(|size| size / 2.0));
        }
        let stays = rules.position == Position::Fixed && self.dom.is_document(anchor);
        let scroll = if stays { [0.0; 2] } else { self.laid_out_scroll_offset(anchor) };
        rect.moved([X, Y].map(|axis| origin[axis] - scroll[axis]))
    }

    /// The border box in the viewport: `getBoundingClientRect()`.
    pub fn client_rect(&mut self, element: NodeId) -> Option<Rect> {
        let anchors = self.anchors(element);
        let own = Rect::new([0.0; 2], anchors.first()?.1.frame.size);
        Some(anchors.iter().fold(own, |rect, (_, placed)| self.outwards(rect, placed)))
    }

    /// Where a text node is. It starts where its parent's content does.
    pub fn text_rect(&mut self, text: NodeId) -> Option<Rect> {
        let dom = self.dom;
        let (parent, placed) =
            dom.flat_ancestors(text).find_map(|parent| Some((parent, self.placed(parent)?)))?;
        let content = self.content_box(parent)?.moved(self.client_rect(parent)?.origin());
        let width = text_width(dom.text(text)?, &placed.style);
        Some(if width < content.width {
            Rect { width, height: placed.style.box_style().line_height, ..content }
        } else {
            content
        })
    }

    pub fn border_size(&mut self, element: NodeId) -> Option<[f32; 2]> {
        self.placed(element).map(|placed| placed.frame.size)
    }

    /// The padding box within the border box: `clientLeft`, `clientWidth` and so on.
    pub fn padding_box(&mut self, element: NodeId) -> Option<Rect> {
        let placed = self.placed(element)?;
        Some(Rect::new([0.0; 2], placed.frame.size).inset(placed.style.box_style().border))
    }

    /// The content box within the border box.
    pub fn content_box(&mut self, element: NodeId) -> Option<Rect> {
        let placed = self.placed(element)?;
        Some(
            Rect::new([0.0; 2], placed.frame.size)
                .inset(placed.style.box_style().edges(placed.container_width)),
        )
    }

    /// Whether the element is an inline box of text, which has no client size and no content box to observe.
    pub fn is_inline_text(&mut self, element: NodeId) -> bool {
        let item = super::content::Item {
            node: element,
            display: self.cascade.appearance(self.dom, element).display,
            style: self.cascade.style(self.dom, element),
        };
        item.display == Display::Inline
            && !self.dom.tag(element).is_empty()
            && self.replaced_size(&item).is_none()
    }

    /// <https://drafts.csswg.org/cssom-view/#dom-htmlelement-offsetparent>
    pub fn offset_parent(&mut self, element: NodeId) -> Option<NodeId> {
        let dom = self.dom;
        let position = self.placed(element)?.style.box_style().position;
        let is_offset_parent = |&ancestor: &NodeId| {
            let is_positioned = |placed: Placed| {
                placed.style.box_style().position != Position::Static
                    || placed.style.box_style().transform.is_some()
            };
            let is_table_part =
                position == Position::Static && matches!(dom.tag(ancestor), "td" | "th" | "table");
            let is_in_view = dom.retarget(ancestor, Some(element)) == ancestor;
            dom.tag(ancestor) == "body"
                || (is_in_view && (is_table_part || self.already_placed(ancestor).is_some_and(is_positioned)))
        };
        dom.flat_ancestors(element).find(is_offset_parent).filter(|_| position != Position::Fixed)
    }

    /// `offsetLeft`, `offsetTop`, `offsetWidth` and `offsetHeight`, which ignore transforms and scrolling.
    pub fn offset_rect(&mut self, element: NodeId) -> Option<Rect> {
        let size = self.border_size(element)?;
        let parent = self.offset_parent(element).filter(|&parent| self.dom.tag(parent) != "body");
        let mut in_page = |node| {
            self.anchors(node)
                .iter()
                .fold(Rect::default(), |rect, (_, placed)| rect.moved(placed.frame.origin))
        };
        let (own, outer) = (in_page(element), parent.map(in_page).unwrap_or_default());
        let outer =
            outer.moved(parent.and_then(|parent| self.padding_box(parent)).unwrap_or_default().origin());
        Some(Rect::new([own.x - outer.x, own.y - outer.y], size))
    }

    /// What is left of the element's client rectangle after the boxes between it and `root` have clipped it.
    /// `None` as well if nothing is, or if `root` does not contain it.
    pub fn unclipped_rect(&mut self, element: NodeId, root: NodeId) -> Option<Rect> {
        let anchors = self.anchors(element);
        let mut rect = Rect::new([0.0; 2], anchors.first()?.1.frame.size);
        let mut is_past_root = false;
        for (node, placed) in &anchors {
            let rules = placed.style.box_style();
            is_past_root |= *node == root && *node != element;
            if *node != element && !is_past_root && self.clips(*node, rules.clips) {
                rect = rect.intersection(Rect::new([0.0; 2], placed.frame.size).inset(rules.border))?;
            }
            rect = self.outwards(rect, placed);
        }
        (is_past_root || self.dom.is_document(root)).then_some(rect)
    }

    /// The elements under a point of a document's viewport, topmost first.
    ///
    /// Deviation: the painting order is only the `z-index` of positioned boxes, then the order of the tree.
    pub fn elements_at(&mut self, document: NodeId, point: [f32; 2]) -> Vec<NodeId> {
        let dom = self.dom;
        if !Rect::new([0.0; 2], self.viewport(document).size).contains(point) {
            return Vec::new();
        }
        let mut hits = Vec::new();
        for edge in dom.flat_traverse(document) {
            if let Edge::Open(node) = edge
                && self.already_placed(node).is_some()
                && self.unclipped_rect(node, document).is_some_and(|rect| rect.contains(point))
                && !self.cascade.appearance(dom, node).is_invisible
                && self.cascade.style(dom, node).keyword("pointer-events") != "none"
            {
                let anchors = self.anchors(node);
                let positioned = anchors
                    .iter()
                    .rev()
                    .filter(|(_, placed)| placed.style.box_style().position != Position::Static);
                let levels: Vec<Option<i32>> =
                    positioned.map(|(_, placed)| placed.style.keyword("z-index").parse().ok()).collect();
                hits.push(((levels.iter().find_map(|level| *level).unwrap_or(0), !levels.is_empty()), node));
            }
        }
        hits.sort_by_key(|(level, _)| *level);
        let root = dom.document_element(document);
        hits.into_iter().rev().map(|(_, node)| node).filter(|&node| Some(node) != root).chain(root).collect()
    }

    /// The value of a physical longhand that `getComputedStyle()` takes from layout.
    pub(crate) fn used_value(&mut self, element: NodeId, property: &str) -> Option<String> {
        let (group, side) = property.rsplit_once('-').unwrap_or(("", property));
        let side = ["left", "right", "top", "bottom"]
            .iter()
            .position(|name| *name == side)
            .map(|at| (at / 2, at % 2));
        let style = self.cascade.style(self.dom, element);
        let rules = style.box_style();
        let depends_on_layout =
            || style.pixels(property, None).is_none() && style.specified(property).is_some();
        Some(match (group, side) {
            _ if matches!(property, "width" | "height") && !self.is_inline_text(element) => {
                let (placed, axis) = (self.placed(element)?, usize::from(property == "height"));
                px((placed.frame.size[axis] - rules.beyond_size(axis, placed.container_width)).max(0.0))
            }
            _ if property == "transform" => {
                let list = rules.transform.as_ref()?;
                let size = if list.contains('%') { self.placed(element)?.frame.size } else { [0.0; 2] };
                let numbers = transform::matrix(list, style.units, size)?
                    .map(|number| values::rounded(number).to_string());
                format!("matrix({})", numbers.join(", "))
            }
            ("margin", Some((axis, end))) if depends_on_layout() => {
                px(rules.margins(self.placed(element)?.container_width)[axis][end])
            }
            ("padding", Some((axis, end))) if depends_on_layout() => {
                px(rules.paddings(self.placed(element)?.container_width)[axis][end])
            }
            ("", Some((axis, end))) if rules.is_out_of_flow() && style.pixels(property, None).is_none() => {
                let Placed { frame, container_width, .. } = self.placed(element)?;
                let block = self.scrollport(frame.anchor)?;
                let before = frame.origin[axis] - block.origin()[axis];
                let distance = if end == 0 { before } else { block.size()[axis] - before - frame.size[axis] };
                px(distance - rules.margins(container_width)[axis][end])
            }
            _ => return None,
        })
    }
}
