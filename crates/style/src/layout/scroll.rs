//! Scrolling boxes. A document stands for its viewport.
//!
//! <https://drafts.csswg.org/cssom-view/#scrolling>

use dom::NodeId;

use super::{Layout, Rect, X, Y};

/// Where in a scrolling box an element is to end up, along one axis.
#[derive(Clone, Copy, PartialEq)]
pub enum ScrollAlign {
    Start,
    Center,
    End,
    /// Moves as little as possible.
    Nearest,
    /// Centred, unless it is in view already.
    IfNeeded,
}

impl ScrollAlign {
    /// How far to scroll for something of `size` that starts `start` into a port of size `port`.
    fn distance(self, start: f32, size: f32, port: f32) -> f32 {
        let past_end = start + size - port;
        match self {
            ScrollAlign::Nearest | ScrollAlign::IfNeeded if start * past_end <= 0.0 => 0.0,
            ScrollAlign::Nearest if start.abs() < past_end.abs() => start,
            ScrollAlign::Start => start,
            ScrollAlign::End | ScrollAlign::Nearest => past_end,
            ScrollAlign::Center | ScrollAlign::IfNeeded => (start + past_end) / 2.0,
        }
    }
}

impl Layout<'_> {
    /// The area through which content is seen, within the border box.
    pub fn scrollport(&mut self, node: NodeId) -> Option<Rect> {
        if self.dom.is_document(node) {
            Some(Rect::new([0.0; 2], self.viewport(node).size))
        } else {
            self.padding_box(node)
        }
    }

    /// `scrollWidth` and `scrollHeight`.
    pub fn scroll_size(&mut self, node: NodeId) -> Option<[f32; 2]> {
        self.scrollport(node)?;
        self.laid_out_sizes(node).map(|(_, content)| content)
    }

    /// The sizes of the port and of the content.
    fn laid_out_sizes(&self, node: NodeId) -> Option<([f32; 2], [f32; 2])> {
        if let Some(viewport) = self.boxes.viewports.get(&node) {
            return Some((viewport.size, viewport.extent));
        }
        let placed = self.already_placed(node)?;
        let rules = placed.style.box_style();
        let port = Rect::new([0.0; 2], placed.frame.size).inset(rules.border);
        let extent = self.boxes.slots.get(&node)?.laid.as_ref()?.extent;
        let end_padding = [0.0, if rules.clips { rules.paddings(placed.container_width)[Y][1] } else { 0.0 }];
        Some((
            port.size(),
            [X, Y].map(|axis| port.size()[axis].max(extent[axis] - port.origin()[axis] + end_padding[axis])),
        ))
    }

    fn laid_out_scroll_range(&self, node: NodeId) -> [f32; 2] {
        let scrolls =
            self.boxes.slots.get(&node).is_none_or(|slot| self.clips(node, slot.style.box_style().clips));
        let sizes = self.laid_out_sizes(node).filter(|_| scrolls);
        sizes.map_or([0.0; 2], |(port, content)| [X, Y].map(|axis| (content[axis] - port[axis]).round()))
    }

    /// How far the box can be scrolled.
    pub fn scroll_range(&mut self, node: NodeId) -> [f32; 2] {
        self.scrollport(node).map_or([0.0; 2], |_| self.laid_out_scroll_range(node))
    }

    pub(super) fn laid_out_scroll_offset(&self, node: NodeId) -> [f32; 2] {
        let Some(offset) = self.boxes.scroll_offsets.get(&node) else { return [0.0; 2] };
        let range = self.laid_out_scroll_range(node);
        [X, Y].map(|axis| offset[axis].min(range[axis]))
    }

    pub fn scroll_offset(&mut self, node: NodeId) -> [f32; 2] {
        let has_scrolled = self.boxes.scroll_offsets.contains_key(&node) && self.scrollport(node).is_some();
        if has_scrolled { self.laid_out_scroll_offset(node) } else { [0.0; 2] }
    }

    /// Gives whether the box moved.
    pub fn scroll_to(&mut self, node: NodeId, wanted: [f32; 2]) -> bool {
        let current = self.scroll_offset(node);
        if wanted == current {
            return false;
        }
        let range = self.scroll_range(node);
        let offset = [X, Y].map(|axis| wanted[axis].round().min(range[axis]).max(0.0));
        if offset != current {
            self.boxes.scroll_offsets.insert(node, offset);
            self.boxes.version += 1;
        }
        offset != current
    }

    /// Scrolls each box around the element in its document, and gives those that moved.
    pub fn scroll_into_view(&mut self, element: NodeId, align: [ScrollAlign; 2]) -> Vec<NodeId> {
        let anchors = self.anchors(element);
        let Some((_, own)) = anchors.first() else { return Vec::new() };
        let mut rect = Rect::new([0.0; 2], own.frame.size);
        let mut moved = Vec::new();
        for (_, placed) in &anchors {
            let (scroller, before) = (placed.frame.anchor, self.outwards(rect, placed));
            let (port, offset) =
                (self.scrollport(scroller).unwrap_or_default(), self.scroll_offset(scroller));
            let distance = |axis: usize| {
                align[axis].distance(
                    before.origin()[axis] - port.origin()[axis],
                    before.size()[axis],
                    port.size()[axis],
                )
            };
            if self.scroll_to(scroller, [X, Y].map(|axis| offset[axis] + distance(axis))) {
                moved.push(scroller);
            }
            rect = self.outwards(rect, placed);
        }
        moved
    }

    /// What a user's wheel would move: the viewport, or the largest box that can go further than it.
    pub fn main_scroller(&mut self, document: NodeId) -> NodeId {
        let dom = self.dom;
        let viewport = self.viewport(document);
        if viewport.extent[Y] - viewport.size[Y] > viewport.size[Y] / 2.0 {
            return document;
        }
        let is_for_users = |placed: &super::query::Placed| {
            matches!(&*placed.style.keyword("overflow-y"), "auto" | "scroll" | "overlay")
        };
        let scrollers = dom
            .composed_descendants(document)
            .filter(|&node| self.laid_out_scroll_range(node)[Y] > viewport.extent[Y] - viewport.size[Y]);
        let scrollers: Vec<NodeId> = scrollers.collect();
        let area = |node| {
            self.placed(node)
                .filter(is_for_users)
                .map(|placed| (node, placed.frame.size[X] * placed.frame.size[Y]))
        };
        scrollers
            .into_iter()
            .filter_map(area)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(document, |(node, _)| node)
    }
}
