//! Keeping node iterators in place while nodes are removed.

use std::cell::Cell;
use std::rc::Rc;

use crate::{Dom, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IteratorPosition {
    pub root: NodeId,
    pub reference: NodeId,
    pub before_reference: bool,
}

/// A position that follows mutations until it is dropped.
pub type LiveIterator = Rc<Cell<IteratorPosition>>;

impl Dom {
    pub fn track_iterator(&mut self, position: IteratorPosition) -> LiveIterator {
        self.live.iterators.track(position)
    }

    /// <https://dom.spec.whatwg.org/#nodeiterator-pre-removing-steps>
    pub(crate) fn move_iterators_off(&self, node: NodeId) {
        for iterator in self.live.iterators.iter() {
            let IteratorPosition { root, reference, before_reference } = iterator.get();
            if !self.contains(node, reference) || self.contains(node, root) {
                continue;
            }
            let next = self.after_subtree(node, root).filter(|_| before_reference);
            let reference = next.or_else(|| self.preceding(node, root)).unwrap_or(root);
            iterator.set(IteratorPosition { root, reference, before_reference: next.is_some() });
        }
    }
}
