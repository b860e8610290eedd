//! The HTML in an SVG `foreignObject`, such as the labels of a diagram. Like a frame's document it has a tree of
//! boxes of its own, which the drawing then places.
//!
//! <https://svgwg.org/svg2-draft/embedded.html#ForeignObjectElement>

use dom::{Dom, NodeId};

use super::drawing::svg_path;
use super::query::Placed;
use super::tree::Source;
use super::{Layout, Rect, X, Y};
use crate::values::transform;

/// Layout recurses, so a `foreignObject` within this many others has no boxes.
const MAX_NESTING: usize = 3;

/// The outermost `<svg>` of the drawing that the node is a `foreignObject` of, if it is one.
pub(super) fn drawing_around(dom: &Dom, node: NodeId) -> Option<NodeId> {
    let path = (dom.local_name(node) == "foreignObject").then(|| svg_path(dom, node))?;
    path.last().filter(|&outermost| dom.local_name(outermost) == "svg")
}

impl Layout<'_> {
    /// As `chain`, for a `foreignObject` or what is inside it.
    pub(super) fn chain_through(&mut self, foreign: NodeId, drawing: NodeId, source: Source) -> Vec<Placed> {
        let dom = self.dom;
        if dom
            .flat_path(foreign)
            .filter(|&node| dom.local_name(node) == "foreignObject")
            .nth(MAX_NESTING)
            .is_some()
        {
            return Vec::new();
        }
        let outer = self.chain(Source::Node(drawing));
        let Some(content) = outer.first().map(|svg| self.tree[svg.id].content_box()) else { return outer };
        let (place, matrix) = self.foreign_place(foreign, content);
        let root = self.foreign_box(foreign);
        self.lay_out(root, place.size());
        let Some(mut chain) = self.tree.find(source).map(|id| self.chain_of(id)) else { return Vec::new() };
        if let Some(root) = chain.last_mut() {
            root.drawn = Some(transform::multiply(matrix, [1.0, 0.0, 0.0, 1.0, place.x, place.y]));
        }
        chain.extend(outer);
        chain
    }

    /// The elements of a `foreignObject` under a point in the coordinates of its `place`, topmost first.
    pub(super) fn foreign_elements_at(
        &mut self,
        foreign: NodeId,
        place: Rect,
        point: [f32; 2],
    ) -> Vec<NodeId> {
        // The attribute counts as well as the property, and both are `hidden` unless they are set.
        let stated = self.cascade.style(self.dom, foreign).own("overflow-x");
        let overflow = stated.as_deref().or(self.dom.attr(foreign, "overflow"));
        let is_reached = place.contains(point) || matches!(overflow, Some("visible" | "auto"));
        let Some(root) = is_reached.then(|| self.placed(foreign)).flatten() else { return Vec::new() };
        let mut elements = self.elements_in(&root, [X, Y].map(|axis| point[axis] - place.origin()[axis]));
        // The cascade knows nothing of an attribute that takes the pointer away from all of a drawing's part.
        if self.presented(foreign, "pointer-events") == "none" {
            let dom = self.dom;
            elements.retain(|&element| {
                let mut inside = dom.flat_path(element).take_while(|&node| node != foreign);
                inside.any(|node| self.cascade.style(dom, node).own("pointer-events").is_some())
            });
        }
        elements.retain(|&element| element != foreign);
        elements
    }
}
