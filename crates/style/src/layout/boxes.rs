//! What layout has found, and which of it a mutation spoils.

use std::rc::Rc;

use dom::{Dom, Edge, NodeId, Touched};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::computed::Style;

/// What a parent decides for a child, and so all that the child's layout depends on from outside.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Constraint {
    /// Of the border box.
    pub width: f32,
    pub height: Height,
    /// What percentages refer to.
    pub container: [Option<f32>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Height {
    /// Whatever the box's style and content make it.
    Own,
    Exactly(f32),
    AtLeast(f32),
}

/// A box's size before anything constrains it.
#[derive(Clone, Copy, Default)]
pub(super) struct Natural {
    /// Of the border box, with no line wrapped.
    pub width: f32,
    /// An inline element around blocks, as most custom elements are, behaves as a block.
    pub holds_blocks: bool,
}

/// A positioned box on its way up to its containing block, with the place that the flow would give it.
#[derive(Clone, Copy)]
pub(super) struct Escapee {
    pub node: NodeId,
    pub place: [f32; 2],
    pub is_fixed: bool,
}

pub(super) struct Laid {
    pub constraint: Constraint,
    pub height: f32,
    /// How far the content reaches from the border box's origin.
    pub extent: [f32; 2],
    pub escapees: Vec<Escapee>,
}

/// Where a border box is, relative to that of `anchor`: its parent, containing block or document.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub anchor: NodeId,
    pub origin: [f32; 2],
    pub size: [f32; 2],
}

pub(super) struct Slot {
    pub style: Rc<Style>,
    pub natural: Option<Natural>,
    pub laid: Option<Laid>,
    pub frame: Option<Frame>,
}

/// A document's window and how far its content reaches.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    pub size: [f32; 2],
    pub extent: [f32; 2],
}

#[derive(Default)]
pub(crate) struct Boxes {
    /// The versions of the DOM and of its sheets that the rest reflects.
    seen: Option<(u64, u64)>,
    pub(super) slots: FxHashMap<NodeId, Slot>,
    /// The documents that have been laid out since the last change.
    pub(super) viewports: FxHashMap<NodeId, Viewport>,
    /// Of elements, and of documents for their viewports.
    pub(super) scroll_offsets: FxHashMap<NodeId, [f32; 2]>,
    /// Rises whenever any box may have changed or moved.
    pub(super) version: u64,
}

impl Boxes {
    /// Deviation: a change restyles its element's subtree and siblings, so what `:has()` and sibling
    /// combinators do further away shows only when that part is next laid out.
    pub(super) fn refresh(&mut self, dom: &Dom, sheets: u64) {
        let previous = self.seen.replace((dom.version(), sheets));
        if previous == self.seen {
            return;
        }
        self.version += 1;
        self.viewports.clear();
        let changes = previous
            .filter(|previous| previous.1 == sheets)
            .and_then(|previous| dom.touched_since(previous.0));
        let Some(changes) = changes.filter(|_| !self.slots.is_empty()) else { return self.slots.clear() };
        let (mut cleared, mut spoilt) = (FxHashSet::default(), FxHashSet::default());
        for change in changes {
            let node = match change {
                Touched::Anything => return self.slots.clear(),
                Touched::Content(node) => dom.host(node).unwrap_or(node),
                Touched::Subtree(node) | Touched::Inserted(node) => {
                    self.clear_subtree(dom, node, &mut cleared);
                    node
                }
            };
            let lineage = std::iter::successors(Some(node), |&node| dom.flat_parent(node));
            let assigned = dom.shadow_root(node).into_iter().flat_map(|root| dom.descendants(root));
            // A host's children show in its slots, whose ancestors a removed child no longer leads to.
            for node in lineage.take_while(|&node| spoilt.insert(node)).chain(assigned) {
                if let Some(slot) = self.slots.get_mut(&node) {
                    (slot.natural, slot.laid) = (None, None);
                }
            }
        }
    }

    fn clear_subtree(&mut self, dom: &Dom, root: NodeId, cleared: &mut FxHashSet<NodeId>) {
        let mut edges = dom.flat_traverse(root);
        while let Some(edge) = edges.next() {
            match edge {
                Edge::Open(node) if cleared.insert(node) => drop(self.slots.remove(&node)),
                Edge::Open(_) => edges.skip_children(),
                Edge::Close(_) => {}
            }
        }
    }

    pub fn forget(&mut self, node: NodeId) {
        self.slots.remove(&node);
        self.scroll_offsets.remove(&node);
    }
}
