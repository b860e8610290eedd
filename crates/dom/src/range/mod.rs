//! What can be asked of a range, and done to its contents. <https://dom.spec.whatwg.org/#ranges>

mod contents;

use std::cmp::Ordering;

use crate::{Boundary, Dom, DomError, NodeId, Range};

impl Range {
    pub fn collapsed_at(point: Boundary) -> Self {
        Self { start: point, end: point }
    }

    pub fn is_collapsed(&self) -> bool {
        self.start == self.end
    }
}

impl Dom {
    /// A boundary, if a range may have one there.
    pub fn boundary(&self, node: NodeId, offset: usize) -> Result<Boundary, DomError> {
        if self.is_doctype(node) {
            Err(DomError::invalid_node_type("A range cannot start or end in a doctype."))
        } else if offset > 0 && offset > self.length(node) {
            Err(DomError::index_size("The offset is larger than the node's length."))
        } else {
            Ok(Boundary { node, offset })
        }
    }

    /// The range that holds exactly this node.
    pub fn range_around(&self, node: NodeId) -> Result<Range, DomError> {
        let parent = self.parent(node).ok_or(DomError::invalid_node_type("The node has no parent."))?;
        let offset = self.index_in_parent(node);
        Ok(Range {
            start: Boundary { node: parent, offset },
            end: Boundary { node: parent, offset: offset + 1 },
        })
    }

    /// The range that holds everything in this node.
    pub fn range_within(&self, node: NodeId) -> Result<Range, DomError> {
        Ok(Range { start: self.boundary(node, 0)?, end: Boundary { node, offset: self.length(node) } })
    }

    /// `None` for boundaries in different trees. <https://dom.spec.whatwg.org/#concept-range-bp-position>
    pub fn boundary_order(&self, a: Boundary, b: Boundary) -> Option<Ordering> {
        if a.node == b.node {
            Some(a.offset.cmp(&b.offset))
        } else if let Some(child) = self.child_holding(a.node, b.node) {
            Some(if self.index_in_parent(child) < a.offset { Ordering::Greater } else { Ordering::Less })
        } else if let Some(child) = self.child_holding(b.node, a.node) {
            Some(if self.index_in_parent(child) < b.offset { Ordering::Less } else { Ordering::Greater })
        } else {
            self.tree_order(a.node, b.node)
        }
    }

    /// The child of `parent` that is `node` or has it below.
    fn child_holding(&self, parent: NodeId, node: NodeId) -> Option<NodeId> {
        self.inclusive_ancestors(node).find(|&ancestor| self.parent(ancestor) == Some(parent))
    }

    /// The range with a new start; collapsed there if the end would come first.
    pub fn with_start(&self, range: Range, start: Boundary) -> Range {
        let in_order = self.boundary_order(start, range.end).is_some_and(Ordering::is_le);
        Range { start, end: if in_order { range.end } else { start } }
    }

    /// The range with a new end; collapsed there if the start would come later.
    pub fn with_end(&self, range: Range, end: Boundary) -> Range {
        let in_order = self.boundary_order(range.start, end).is_some_and(Ordering::is_le);
        Range { start: if in_order { range.start } else { end }, end }
    }

    pub fn common_ancestor(&self, range: Range) -> NodeId {
        let path = |node| self.inclusive_ancestors(node).collect::<Vec<_>>().into_iter().rev();
        let shared = path(range.start.node).zip(path(range.end.node)).take_while(|(a, b)| a == b);
        shared.last().map_or(range.start.node, |(ancestor, _)| ancestor)
    }

    /// Whether a point is before the range, in it (`Equal`) or after it. `None` if it is in another tree.
    pub fn point_order(&self, range: Range, point: Boundary) -> Option<Ordering> {
        Some(match self.boundary_order(point, range.start)? {
            Ordering::Less => Ordering::Less,
            _ => self.boundary_order(point, range.end)?.max(Ordering::Equal),
        })
    }

    pub fn range_intersects(&self, range: Range, node: NodeId) -> bool {
        match self.range_around(node) {
            Ok(around) => {
                self.boundary_order(around.start, range.end) == Some(Ordering::Less)
                    && self.boundary_order(around.end, range.start) == Some(Ordering::Greater)
            }
            Err(_) => self.root(range.start.node) == node,
        }
    }

    /// The first node that starts after a boundary.
    fn node_after(&self, point: Boundary) -> Option<NodeId> {
        self.children(point.node)
            .nth(point.offset)
            .or_else(|| self.after_subtree(point.node, self.root(point.node)))
    }

    /// <https://dom.spec.whatwg.org/#dom-range-stringifier>
    pub fn range_text(&self, Range { start, end }: Range) -> String {
        let part = |node, from: usize, to: usize| {
            self.text(node).and_then(|_| self.substring_data(node, from, to - from).ok()).unwrap_or_default()
        };
        if start.node == end.node && self.character_data(start.node).is_some() {
            return part(start.node, start.offset, end.offset);
        }
        let (root, stop) = (self.root(start.node), self.node_after(end));
        let between = std::iter::successors(self.node_after(start), |&node| self.following(node, root))
            .take_while(|&node| Some(node) != stop && (node != end.node || self.text(node).is_none()));
        let mut text = part(start.node, start.offset, usize::MAX);
        text.extend(between.filter_map(|node| self.text(node)));
        text + &part(end.node, 0, end.offset)
    }
}
