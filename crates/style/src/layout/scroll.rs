//! Scrolling boxes. A document stands for its viewport.
//!
//! <https://drafts.csswg.org/cssom-view/#scrolling>

use dom::NodeId;

use super::overflow::Containers;
use super::tree::{BoxId, LayoutBox, Source};
use super::{Layout, Rect, X, Y, text_width};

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
    pub(super) fn is_viewport(&self, own: &LayoutBox) -> bool {
        own.node().is_some_and(|node| self.dom.is_document(node))
    }

    /// The area through which content is seen, within the border box.
    pub fn scrollport(&mut self, node: NodeId) -> Option<Rect> {
        self.padding_box(node)
    }

    /// `scrollWidth` and `scrollHeight`.
    pub fn scroll_size(&mut self, node: NodeId) -> Option<[f32; 2]> {
        let placed = self.placed(node)?;
        let [width, height] = self.content_size(placed.id, placed.containers);
        Some([width, height.max(self.typed_height(node, placed.id).unwrap_or(0.0))])
    }

    /// That of a `textarea`'s text and padding. One that grows with its text is given this height by its script.
    fn typed_height(&self, node: NodeId, id: BoxId) -> Option<f32> {
        let own = Some(&self.tree[id]).filter(|_| self.dom.tag(node) == "textarea")?;
        let (room, padding) = (own.content_box().width.max(1.0), own.layout.padding);
        let rows = |line: &str| (text_width(line.chars().count(), own.style.units.em) / room).ceil().max(1.0);
        Some(
            self.dom.value(node).split('\n').map(rows).sum::<f32>() * own.rules().line_height
                + padding.top
                + padding.bottom,
        )
    }

    fn content_size(&mut self, id: BoxId, containers: Containers) -> [f32; 2] {
        let port = self.tree[id].padding_box();
        let end =
            self.tree.overflow(id, containers).content.map_or(port, |content| content.union(port)).end();
        [X, Y].map(|axis| end[axis] - port.origin()[axis])
    }

    fn range_of(&mut self, id: BoxId, containers: Containers) -> [f32; 2] {
        let own = &self.tree[id];
        if !self.is_viewport(own) && !own.taffy.overflow.y.is_scroll_container() {
            return [0.0; 2];
        }
        let (port, content) = (own.padding_box().size(), self.content_size(id, containers));
        [X, Y].map(|axis| (content[axis] - port[axis]).round())
    }

    /// How far the box can be scrolled.
    pub fn scroll_range(&mut self, node: NodeId) -> [f32; 2] {
        self.placed(node).map_or([0.0; 2], |placed| self.range_of(placed.id, placed.containers))
    }

    /// The content may have shrunk since the box was scrolled.
    pub(super) fn clamped_scroll_offset(&mut self, id: BoxId, containers: Containers) -> [f32; 2] {
        let Some(&offset) = self.tree[id].node().and_then(|node| self.tree.scroll_offsets.get(&node)) else {
            return [0.0; 2];
        };
        let range = self.range_of(id, containers);
        [X, Y].map(|axis| offset[axis].min(range[axis]))
    }

    pub fn scroll_offset(&mut self, node: NodeId) -> [f32; 2] {
        let has_scrolled = self.tree.scroll_offsets.contains_key(&node);
        has_scrolled.then(|| self.placed(node)).flatten().map_or([0.0; 2], |placed| placed.scroll)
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
            self.tree.scroll_offsets.insert(node, offset);
            self.tree.scrolls += 1;
        }
        offset != current
    }

    /// Scrolls each box around the element in its document, and gives those that moved.
    pub fn scroll_into_view(&mut self, element: NodeId, align: [ScrollAlign; 2]) -> Vec<NodeId> {
        let chain = self.anchors(element);
        let Some(mut rect) = chain.first().map(|own| own.border_box) else { return Vec::new() };
        let mut moved = Vec::new();
        for pair in chain.windows(2) {
            let (inner, mut outer) = (pair[0], pair[1]);
            let (port, before) = (self.tree[outer.id].padding_box(), self.outwards(rect, &inner, &outer));
            let wanted = [X, Y].map(|axis| {
                let start = before.origin()[axis] - port.origin()[axis];
                outer.scroll[axis] + align[axis].distance(start, before.size()[axis], port.size()[axis])
            });
            let scrolls = match self.tree[outer.id].parent {
                Some(_) => self.tree[outer.id].clips(),
                None => self.tree[inner.id].taffy.position != taffy::Position::Fixed,
            };
            if let Some(scroller) = self.tree[outer.id].node().filter(|_| scrolls)
                && self.scroll_to(scroller, wanted)
            {
                moved.push(scroller);
                outer.scroll = self.scroll_offset(scroller);
            }
            rect = self.outwards(rect, &inner, &outer);
        }
        moved
    }

    /// What a user's wheel would move: the viewport, or the largest box that can go further than it.
    pub fn main_scroller(&mut self, document: NodeId) -> NodeId {
        let (port, range) = (self.scrollport(document).unwrap_or_default(), self.scroll_range(document)[Y]);
        if range > port.height / 2.0 {
            return document;
        }
        let is_for_users = |&node: &NodeId| {
            self.tree.find(Source::Node(node)).map(|id| &self.tree[id]).is_some_and(|own| {
                own.clips() && matches!(&*own.style.keyword("overflow-y"), "auto" | "scroll" | "overlay")
            })
        };
        let scrollers: Vec<NodeId> = self.dom.composed_descendants(document).filter(is_for_users).collect();
        let area = |node| {
            let [width, height] = self.border_size(node)?;
            (self.scroll_range(node)[Y] > range).then_some((node, width * height))
        };
        let largest = scrollers.into_iter().filter_map(area).max_by(|a, b| a.1.total_cmp(&b.1));
        largest.map_or(document, |(node, _)| node)
    }
}
