//! Finds the elements under a point, in the order in which they would be painted.
//!
//! <https://drafts.csswg.org/css-position-4/#painting-order>

use dom::NodeId;

use super::overflow::Containers;
use super::query::Placed;
use super::tree::{BoxId, LayoutBox, Source};
use super::{Layout, X, Y};
use crate::values::transform;

/// A place in a stacking context: a `z-index`, then the order in the tree.
type Level = (i32, usize);

/// Within one level, what is painted later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Block,
    Float,
    Inline,
}

/// What a box passes on to its members.
#[derive(Clone)]
struct Probe {
    /// The point in the box's coordinates: for members in the flow, absolute ones and fixed ones. `None` where
    /// it is clipped away.
    points: [Option<[f32; 2]>; 3],
    containers: Containers,
    /// The levels of the stacking contexts around the members, outermost first.
    contexts: Vec<Level>,
    level: Level,
    phase: Phase,
}

type PaintOrder = (Vec<Level>, Phase, usize);

#[derive(Default)]
struct Hits {
    /// Each with the point in the box's coordinates.
    found: Vec<(PaintOrder, BoxId, [f32; 2])>,
    visited: usize,
}

impl Layout<'_> {
    /// The elements under a point of a document's viewport, topmost first.
    pub fn elements_at(&mut self, document: NodeId, point: [f32; 2]) -> Vec<NodeId> {
        let dom = self.dom;
        let Some(viewport) = self.placed(document).filter(|viewport| viewport.border_box.contains(point))
        else {
            return Vec::new();
        };
        let mut elements = self.elements_in(&viewport, point);
        let (root, modal) = (dom.document_element(document), dom.top_modal(document));
        // A modal dialog's backdrop covers the rest, and counts as the dialog.
        let is_reachable = |&node: &NodeId| {
            let mut path = dom.flat_path(node).take_while(|&node| Some(node) != modal);
            path.all(|node| !dom.has_attr(node, "inert") && (modal.is_none() || Some(node) != root))
        };
        elements.retain(|node| Some(*node) != root && is_reachable(node));
        elements.extend(modal.into_iter().chain(root));
        elements.dedup();
        elements
    }

    /// Those under a point in a box that has no parent.
    pub(super) fn elements_in(&mut self, root: &Placed, point: [f32; 2]) -> Vec<NodeId> {
        let Placed { id, containers, scroll, .. } = *root;
        let scrolled = Some([X, Y].map(|axis| point[axis] + scroll[axis]));
        let points = [scrolled, scrolled, Some(point)];
        let mut hits = Hits::default();
        self.probe_members(
            id,
            &Probe { points, containers, contexts: Vec::new(), level: (0, 0), phase: Phase::Block },
            &mut hits,
        );
        hits.found.sort_by(|a, b| b.0.cmp(&a.0));
        let mut elements = Vec::new();
        for (_, id, point) in hits.found {
            if let Some(svg) = self.tree[id].node().filter(|&node| self.dom.local_name(node) == "svg") {
                elements.extend(self.shapes_at(svg, point));
            }
            elements.extend(self.target(id));
        }
        elements
    }

    /// The element that a box takes the pointer for, if it does.
    fn target(&self, id: BoxId) -> Option<NodeId> {
        let hit = &self.tree[id];
        let is_passed = hit.style.keyword("pointer-events") == "none"
            || matches!(&*hit.style.keyword("visibility"), "hidden" | "collapse");
        match hit.source {
            _ if is_passed => None,
            Source::Node(node) if !self.dom.is_element(node) => self.dom.flat_parent(node),
            Source::Node(element) | Source::Before(element) | Source::After(element) => Some(element),
            Source::Generated | Source::Group => None,
        }
    }

    fn probe_members(&mut self, parent: BoxId, outer: &Probe, hits: &mut Hits) {
        for index in 0..self.tree[parent].members.len() {
            let id = self.tree[parent].members[index];
            self.tree.place(id, outer.containers);
            let containers = self.tree[id].containers_within(outer.containers);
            let overflow = self.tree.overflow(id, containers);
            let own = &self.tree[id];
            let inwards = |point: Option<[f32; 2]>| {
                let point = point.map(|point| [X, Y].map(|axis| point[axis] - own.origin()[axis]))?;
                own.matrix().map_or(Some(point), |matrix| transform::undo(matrix, point))
            };
            let point = inwards(outer.points[own.escape().map_or(0, |kind| kind + 1)]);
            let [absolute, fixed] = [1, 2].map(|kind| inwards(outer.points[kind]));
            let hit = point.filter(|&point| own.border_box().contains(point));
            let point = point.filter(|&point| !own.clips() || own.padding_box().contains(point));
            let contains = own.contains_positioned();
            let scroll = self.clamped_scroll_offset(id, containers);
            let point = point.map(|point| [X, Y].map(|axis| point[axis] + scroll[axis]));
            let points =
                [point, if contains[0] { point } else { absolute }, if contains[1] { point } else { fixed }];
            let bounds = [overflow.content, overflow.escaping[0], overflow.escaping[1]];
            let may_hit_member = bounds.iter().zip(points).any(|(bounds, point)| {
                bounds.zip(point).is_some_and(|(bounds, point)| bounds.contains(point))
            });
            if hit.is_none() && !may_hit_member {
                continue;
            }
            hits.visited += 1;
            let mut inner = Probe { points, containers, ..outer.clone() };
            let own_level = self.stack(&self.tree[id], &self.tree[parent], &mut inner, hits.visited);
            if let Some(point) = hit {
                let order = ([&inner.contexts[..], &[own_level]].concat(), inner.phase, hits.visited);
                hits.found.push((order, id, point));
            }
            if may_hit_member {
                self.probe_members(id, &inner, hits);
            }
        }
    }

    /// Notes in `probe` how the box is stacked, and gives the level of its own background.
    fn stack(&self, own: &LayoutBox, parent: &LayoutBox, probe: &mut Probe, order: usize) -> Level {
        let is_item = matches!(parent.taffy.display, taffy::Display::Flex | taffy::Display::Grid);
        let is_positioned = own.taffy.position.is_positioned();
        let rules = Some(own.rules()).filter(|_| own.is_styled());
        let z_index = rules.and_then(|rules| rules.z_index).filter(|_| is_positioned || is_item);
        let is_in_top_layer = own.node().is_some_and(|node| {
            self.dom.is_element(node) && (self.dom.is_modal(node) || self.dom.is_popover_open(node))
        });
        if is_in_top_layer || z_index.is_some() || rules.is_some_and(|rules| rules.is_isolated) {
            if is_in_top_layer {
                probe.contexts = vec![(i32::MAX, usize::MAX)];
            }
            probe.contexts.push((z_index.unwrap_or(0), order));
            (probe.level, probe.phase) = ((0, 0), Phase::Block);
            return (i32::MIN, 0);
        }
        if is_positioned {
            (probe.level, probe.phase) = ((0, order), Phase::Block);
        } else if is_item || own.display.is_inline_level() {
            probe.phase = Phase::Inline;
        } else if own.taffy.float.is_floated() {
            probe.phase = probe.phase.max(Phase::Float);
        }
        probe.level
    }
}
