//! Ranges, and keeping live ones in place through mutations. <https://dom.spec.whatwg.org/#ranges>

use std::cell::{Cell, LazyCell};
use std::rc::Rc;

use crate::{Dom, NodeId};

/// A place between two children of `node`, or between two UTF-16 units of its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boundary {
    pub node: NodeId,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub start: Boundary,
    pub end: Boundary,
}

/// A range that follows mutations until it is dropped.
pub type LiveRange = Rc<Cell<Range>>;

impl Dom {
    pub fn track_range(&mut self, range: Range) -> LiveRange {
        self.live.ranges.track(range)
    }

    pub(crate) fn adjust_boundaries(&self, mut adjust: impl FnMut(&mut Boundary)) {
        for live in self.live.ranges.iter() {
            let mut range = live.get();
            adjust(&mut range.start);
            adjust(&mut range.end);
            live.set(range);
        }
    }

    /// Makes room for a node before `child`.
    pub(crate) fn shift_ranges_for_insertion(&self, parent: NodeId, child: NodeId) {
        let index = LazyCell::new(|| self.index_in_parent(child));
        self.adjust_boundaries(|boundary| {
            if boundary.node == parent && boundary.offset > *index {
                boundary.offset += 1;
            }
        });
    }

    /// <https://dom.spec.whatwg.org/#live-range-pre-remove-steps>
    pub(crate) fn move_ranges_off(&self, parent: NodeId, node: NodeId) {
        let index = LazyCell::new(|| self.index_in_parent(node));
        self.adjust_boundaries(|boundary| {
            if self.contains(node, boundary.node) {
                *boundary = Boundary { node: parent, offset: *index };
            } else if boundary.node == parent && boundary.offset > *index {
                boundary.offset -= 1;
            }
        });
    }
}
