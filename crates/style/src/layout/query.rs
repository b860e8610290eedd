//! The measurements that scripts ask for. `None` means that the node has no box.
//!
//! <https://drafts.csswg.org/cssom-view/>

use dom::NodeId;
use taffy::{LayoutInput, Position, RunMode, Size};

use super::drawing::svg_path;
use super::foreign::drawing_around;
use super::overflow::Containers;
use super::tree::{BoxId, LayoutBox, Source};
use super::{Layout, Rect, X, Y, text};
use crate::values::display::Display;
use crate::values::transform::Matrix;

/// A box that has been laid out, as one of a chain in which each is placed in the next.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub id: BoxId,
    /// In the next box's coordinates, before scrolling.
    pub origin: [f32; 2],
    pub border_box: Rect,
    /// Those of its members.
    pub containers: Containers,
    /// How far its own content is scrolled.
    pub scroll: [f32; 2],
    /// For a `foreignObject`: from its coordinates to those of its drawing's box.
    pub drawn: Option<Matrix>,
}

impl Layout<'_> {
    /// Rises whenever any box may have changed or moved.
    pub fn version(&self) -> u64 {
        u64::from(self.stamp) + self.tree.scrolls
    }

    /// Whether neither the element nor an ancestor is left out of the rendering.
    pub fn is_rendered(&mut self, element: NodeId) -> bool {
        self.dom.is_element(element)
            && self.cascade.appearance(self.dom, element).display != Display::Contents
            && self.is_in_rendering(element)
    }

    /// The same, but true as well of an element whose children stand in its place.
    pub(super) fn is_in_rendering(&mut self, element: NodeId) -> bool {
        let dom = self.dom;
        let mut node = element;
        while dom.is_element(node) && dom.is_connected(node) {
            if self.cascade.appearance(dom, node).display == Display::None || self.is_folded_away(node) {
                return false;
            }
            match dom.flat_parent(node) {
                Some(document) if dom.is_document(document) => {
                    return dom.is_displayed(document);
                }
                Some(parent) => node = parent,
                None => return false,
            }
        }
        false
    }

    /// The box and those that it is placed in, outwards to the viewport. Empty if there is no such box.
    pub(super) fn chain(&mut self, source: Source) -> Vec<Placed> {
        let dom = self.dom;
        let (Source::Node(node) | Source::Before(node) | Source::After(node)) = source else {
            return Vec::new();
        };
        let element = Some(node).filter(|&node| dom.is_element(node)).or_else(|| dom.flat_parent(node));
        if !dom.is_document(node) && !element.is_some_and(|element| self.is_in_rendering(element)) {
            return Vec::new();
        }
        let foreign = dom.flat_path(node).find_map(|outer| Some((outer, drawing_around(dom, outer)?)));
        if let Some((foreign, drawing)) = foreign {
            return self.chain_through(foreign, drawing, source);
        }
        let (document, media) = (dom.owner(node), self.cascade.sources.environment(true).media);
        let size = match dom.frame_element(document) {
            Some(frame) => self.content_box(frame).unwrap_or_default().size(),
            None => [media.width, media.height],
        };
        let viewport = self.viewport_box(document);
        self.verify(node);
        self.lay_out(viewport, size);
        self.tree.find(source).map(|id| self.chain_of(id)).unwrap_or_default()
    }

    pub(super) fn lay_out(&mut self, root: BoxId, [width, height]: [f32; 2]) {
        let size = Size { width, height };
        let inputs = LayoutInput {
            run_mode: RunMode::PerformLayout,
            known_dimensions: size.map(Some),
            ..LayoutInput::HIDDEN
        };
        self.tree.compute(root, inputs);
        self.tree[root].layout.size = size;
    }

    pub(super) fn chain_of(&mut self, id: BoxId) -> Vec<Placed> {
        let lineage: Vec<BoxId> = self.tree.lineage(id).collect();
        let (mut chain, mut containers) = (Vec::<Placed>::new(), Containers::default());
        for id in lineage.into_iter().rev() {
            self.tree.place(id, containers);
            let own = &self.tree[id];
            let (mut origin, border_box) = (own.origin(), own.border_box());
            containers = own.containers_within(containers);
            // A positioned box is neither scrolled nor clipped by what is between it and its containing block.
            let is_passed = |outer: &mut Placed| {
                own.escape().is_some_and(|kind| !self.tree[outer.id].contains_positioned()[kind])
            };
            while let Some(passed) = chain.pop_if(is_passed) {
                origin = [X, Y].map(|axis| origin[axis] + passed.origin[axis]);
            }
            if let ([viewport], Position::Fixed) = (&mut chain[..], own.taffy.position) {
                viewport.scroll = [0.0; 2];
            }
            chain.push(Placed {
                id,
                origin,
                border_box,
                containers,
                scroll: self.clamped_scroll_offset(id, containers),
                drawn: None,
            });
        }
        chain.reverse();
        chain
    }

    /// As `chain`, but for what an `<svg>` draws the first is the drawing's box, with the place of the shape.
    pub(super) fn anchors(&mut self, node: NodeId) -> Vec<Placed> {
        let dom = self.dom;
        let mut chain = self.chain(Source::Node(node));
        if chain.is_empty()
            && let Some(drawing) = svg_path(dom, node).skip(1).last()
            && self.is_rendered(node)
        {
            chain = self.chain(Source::Node(drawing));
            if let Some((placed, place)) = chain.first_mut().zip(self.place_in_drawing(node)) {
                placed.border_box = place;
            }
        }
        chain
    }

    /// The content box within the border box, of an element that has a box of its own.
    pub(super) fn own_content_box(&mut self, element: NodeId) -> Option<Rect> {
        self.chain(Source::Node(element)).first().map(|placed| self.tree[placed.id].content_box())
    }

    pub(super) fn placed(&mut self, node: NodeId) -> Option<Placed> {
        self.anchors(node).first().copied()
    }

    /// Takes a rectangle from a box's own coordinates to those of the next in its chain.
    pub(super) fn outwards(&self, rect: Rect, inner: &Placed, outer: &Placed) -> Rect {
        let rect = inner.drawn.map_or(rect, |matrix| rect.transformed(matrix));
        self.tree[inner.id]
            .transformed(rect)
            .moved([X, Y].map(|axis| inner.origin[axis] - outer.scroll[axis]))
    }

    /// The border box of an element, or the box of a text node, in the viewport: `getBoundingClientRect()`.
    pub fn client_rect(&mut self, node: NodeId) -> Option<Rect> {
        let chain = self.anchors(node);
        let own = chain.first().filter(|_| !self.dom.is_document(node))?.border_box;
        Some(chain.windows(2).fold(own, |rect, pair| self.outwards(rect, &pair[0], &pair[1])))
    }

    /// Where a text node is. One with no box of its own is where its parent's content starts.
    pub fn text_rect(&mut self, node: NodeId) -> Option<Rect> {
        let text = self.dom.text(node)?;
        self.client_rect(node).or_else(|| {
            let parent = self.dom.flat_ancestors(node).find(|&parent| self.is_rendered(parent))?;
            let content = self.content_box(parent)?.moved(self.client_rect(parent)?.origin());
            let style = self.cascade.style(self.dom, parent);
            let width = text::width(text, style.units.em).min(content.width);
            Some(Rect { width, height: style.box_style().line_height, ..content })
        })
    }

    pub fn border_size(&mut self, element: NodeId) -> Option<[f32; 2]> {
        self.placed(element).map(|placed| placed.border_box.size())
    }

    /// The padding box within the border box: `clientLeft`, `clientWidth` and so on.
    pub fn padding_box(&mut self, element: NodeId) -> Option<Rect> {
        self.inner_box(element, LayoutBox::padding_box)
    }

    /// The content box within the border box.
    pub fn content_box(&mut self, element: NodeId) -> Option<Rect> {
        self.inner_box(element, LayoutBox::content_box)
    }

    /// What an `<svg>` draws has no border or padding.
    fn inner_box(&mut self, element: NodeId, of: fn(&LayoutBox) -> Rect) -> Option<Rect> {
        let placed = self.placed(element)?;
        let own = &self.tree[placed.id];
        Some(if own.node() == Some(element) {
            of(own)
        } else {
            Rect::new([0.0; 2], placed.border_box.size())
        })
    }

    /// Whether the element is an inline box of text, which has no client size and no content box to observe.
    pub fn is_inline_text(&mut self, element: NodeId) -> bool {
        self.placed(element).is_some_and(|placed| self.tree[placed.id].is_inline_text())
    }

    /// <https://drafts.csswg.org/cssom-view/#dom-htmlelement-offsetparent>
    pub fn offset_parent(&mut self, element: NodeId) -> Option<NodeId> {
        let (dom, id) = (self.dom, self.placed(element)?.id);
        let position = self.tree[id].taffy.position;
        let is_offset_parent = |&ancestor: &NodeId| {
            let is_positioned = |id| self.tree[id].contains_positioned()[0];
            let is_table_part =
                position == Position::Static && matches!(dom.tag(ancestor), "td" | "th" | "table");
            let is_in_view = dom.is_element(ancestor) && dom.retarget(ancestor, Some(element)) == ancestor;
            dom.tag(ancestor) == "body"
                || (is_in_view
                    && (is_table_part || self.tree.find(Source::Node(ancestor)).is_some_and(is_positioned)))
        };
        dom.flat_ancestors(element).find(is_offset_parent).filter(|_| position != Position::Fixed)
    }

    /// `offsetLeft`, `offsetTop`, `offsetWidth` and `offsetHeight`, which ignore transforms and scrolling.
    pub fn offset_rect(&mut self, element: NodeId) -> Option<Rect> {
        let parent = self.offset_parent(element).filter(|&parent| self.dom.tag(parent) != "body");
        let inner = parent.and_then(|parent| self.padding_box(parent)).unwrap_or_default().origin();
        let mut in_page = |node| {
            let chain = self.anchors(node);
            Some(chain.iter().fold(chain.first()?.border_box, |rect, placed| rect.moved(placed.origin)))
        };
        let (own, outer) = (in_page(element)?, parent.and_then(in_page).unwrap_or_default().moved(inner));
        Some(own.moved([-outer.x, -outer.y]))
    }

    /// What is left of the element's client rectangle after the boxes between it and `root` have clipped it.
    /// `None` as well if nothing is, or if `root` does not contain it.
    pub fn unclipped_rect(&mut self, element: NodeId, root: NodeId) -> Option<Rect> {
        let chain = self.anchors(element);
        let mut rect = chain.first()?.border_box;
        let mut is_past_root = false;
        for pair in chain.windows(2) {
            rect = self.outwards(rect, &pair[0], &pair[1]);
            let outer = &self.tree[pair[1].id];
            is_past_root |= outer.node() == Some(root);
            if !is_past_root && outer.clips() {
                rect = rect.intersection(outer.padding_box())?;
            }
        }
        (is_past_root || self.dom.is_document(root)).then_some(rect)
    }
}
