//! Finds a page's few `meta`, `style` and similar elements without walking through all of its content.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#metadata-content>

use std::iter::successors;

use crate::{Dom, Flags, NodeId};

/// In any namespace, since SVG has some of them too.
pub(crate) fn is_metadata(local_name: &str) -> bool {
    matches!(local_name, "base" | "link" | "meta" | "noscript" | "script" | "style" | "template" | "title")
}

impl Dom {
    /// The metadata elements below `root`, in tree order. With them come those that lead to another tree, and so
    /// to more of them: shadow hosts, and frames that have a document.
    pub fn metadata_in(&self, root: NodeId) -> impl Iterator<Item = NodeId> + use<'_> {
        let next = move |&node: &NodeId| match self.has_flag(node, Flags::HOLDS_METADATA) {
            true => self.following(node, root),
            false => self.after_subtree(node, root),
        };
        successors(self.first_child(root), next).filter(|&node| {
            self.has_flag(node, Flags::HOLDS_METADATA)
                && (is_metadata(self.local_name(node))
                    || self.shadow_root(node).or(self.content_document(node)).is_some())
        })
    }

    /// Those of one HTML tag.
    pub fn metadata_tagged<'a>(
        &'a self,
        root: NodeId,
        tag: &'a str,
    ) -> impl Iterator<Item = NodeId> + use<'a> {
        debug_assert!(is_metadata(tag));
        self.metadata_in(root).filter(move |&node| self.tag(node) == tag)
    }

    /// Marks the way to `node`. No mark is taken off, since a stale one only costs a look.
    pub(crate) fn mark_metadata(&mut self, node: NodeId) {
        let mut next = Some(node);
        while let Some(node) = next.filter(|&node| !self.has_flag(node, Flags::HOLDS_METADATA)) {
            self.node_mut(node).flags |= Flags::HOLDS_METADATA;
            next = self.parent(node);
        }
    }
}
