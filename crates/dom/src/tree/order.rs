//! Positions in a tree, and comparing them.

use std::cmp::Ordering;

use crate::{Dom, NodeId};

impl Dom {
    /// The number of siblings before the node.
    pub fn index_in_parent(&self, node: NodeId) -> usize {
        self.preceding_siblings(node).count()
    }

    /// <https://dom.spec.whatwg.org/#concept-node-length>
    pub fn length(&self, node: NodeId) -> usize {
        match self.character_data(node) {
            Some(data) => data.encode_utf16().count(),
            None => self.children(node).count(),
        }
    }

    /// Tree order, ancestors first. `None` for nodes of different trees.
    pub fn tree_order(&self, a: NodeId, b: NodeId) -> Option<Ordering> {
        if a == b {
            return Some(Ordering::Equal);
        }
        let (depth_a, depth_b) = (self.ancestors(a).count(), self.ancestors(b).count());
        let level_a = self.inclusive_ancestors(a).skip(depth_a.saturating_sub(depth_b));
        let level_b = self.inclusive_ancestors(b).skip(depth_b.saturating_sub(depth_a));
        let (a, b) = level_a.zip(level_b).find(|&(a, b)| self.parent(a) == self.parent(b))?;
        if a == b {
            return Some(depth_a.cmp(&depth_b));
        }
        self.parent(a)?;
        // Walking on from both ends the search within the distance between them.
        let (mut after_a, mut after_b) = (self.following_siblings(a), self.following_siblings(b));
        loop {
            match (after_a.next(), after_b.next()) {
                (None, _) => return Some(Ordering::Greater),
                (_, None) => return Some(Ordering::Less),
                (Some(next), _) if next == b => return Some(Ordering::Less),
                (_, Some(next)) if next == a => return Some(Ordering::Greater),
                _ => {}
            }
        }
    }
}
