//! Walking the light, shadow-including and flat trees, without recursion.

use std::iter::successors;

use crate::{Dom, Flags, NodeId};

/// Entering or leaving a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Open(NodeId),
    Close(NodeId),
}

/// Opens and closes a node and everything below it, in order.
#[derive(Clone)]
pub struct Traverse<'a> {
    dom: &'a Dom,
    root: NodeId,
    flat: bool,
    last: Option<Edge>,
    skip: bool,
}

impl Traverse<'_> {
    /// After an `Open`, goes straight to its `Close`.
    pub fn skip_children(&mut self) {
        self.skip = true;
    }
}

impl Iterator for Traverse<'_> {
    type Item = Edge;

    #[inline(always)]
    fn next(&mut self) -> Option<Edge> {
        let (dom, skip) = (self.dom, std::mem::take(&mut self.skip));
        let edge = match self.last {
            None => Edge::Open(self.root),
            Some(Edge::Open(node)) if skip => Edge::Close(node),
            Some(Edge::Open(node)) => {
                let child = if self.flat { dom.flat_first_child(node) } else { dom.first_child(node) };
                child.map_or(Edge::Close(node), Edge::Open)
            }
            Some(Edge::Close(node)) if node == self.root => return None,
            Some(Edge::Close(node)) => {
                match if self.flat { dom.flat_next_sibling(node) } else { dom.next_sibling(node) } {
                    Some(sibling) => Edge::Open(sibling),
                    // A shadow root is no flat parent, but a walk may start from one.
                    None if self.flat
                        && dom.parent(node) == Some(self.root)
                        && dom.host(self.root).is_some() =>
                    {
                        Edge::Close(self.root)
                    }
                    None => Edge::Close(if self.flat { dom.flat_parent(node) } else { dom.parent(node) }?),
                }
            }
        };
        self.last = Some(edge);
        self.last
    }
}

impl Dom {
    pub fn traverse(&self, root: NodeId) -> Traverse<'_> {
        Traverse { dom: self, root, flat: false, last: None, skip: false }
    }

    /// As rendered: shadow trees in place of their hosts' children, slots filled.
    pub fn flat_traverse(&self, root: NodeId) -> Traverse<'_> {
        Traverse { flat: self.has_shadow_roots, ..self.traverse(root) }
    }

    #[inline]
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(self.first_child(node), |&child| self.next_sibling(child))
    }

    #[inline]
    pub fn child_elements(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        self.children(node).filter(|&child| self.is_element(child))
    }

    pub fn following_siblings(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(self.next_sibling(node), |&sibling| self.next_sibling(sibling))
    }

    /// Nearest first.
    pub fn preceding_siblings(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(self.previous_sibling(node), |&sibling| self.previous_sibling(sibling))
    }

    pub fn next_element_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.following_siblings(node).find(|&sibling| self.is_element(sibling))
    }

    pub fn previous_element_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.preceding_siblings(node).find(|&sibling| self.is_element(sibling))
    }

    #[inline]
    pub fn parent_element(&self, node: NodeId) -> Option<NodeId> {
        self.parent(node).filter(|&parent| self.is_element(parent))
    }

    /// Nearest first.
    #[inline]
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(self.parent(node), |&ancestor| self.parent(ancestor))
    }

    pub fn inclusive_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(Some(node), |&ancestor| self.parent(ancestor))
    }

    /// The node and its ancestors, going on from each shadow root to its host.
    pub fn composed_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(Some(node), |&ancestor| self.parent(ancestor).or_else(|| self.host(ancestor)))
    }

    #[inline]
    pub fn descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(self.first_child(root), move |&node| self.following(node, root))
    }

    pub fn inclusive_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(Some(root), move |&node| self.following(node, root))
    }

    /// The node and its shadow-including descendants: a host's shadow tree comes before its children.
    pub fn composed_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(Some(root), move |&node| self.composed_following(node, root))
    }

    /// The next node in tree order within `root`.
    #[inline]
    pub fn following(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self.first_child(node).or_else(|| self.after_subtree(node, root))
    }

    /// The next node in tree order within `root` that is not below `node`.
    #[inline]
    pub fn after_subtree(&self, mut node: NodeId, root: NodeId) -> Option<NodeId> {
        while node != root {
            if let Some(sibling) = self.next_sibling(node) {
                return Some(sibling);
            }
            node = self.parent(node)?;
        }
        None
    }

    /// The previous node in tree order within `root`.
    pub fn preceding(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        if node == root {
            return None;
        }
        self.previous_sibling(node).map(|sibling| self.last_descendant(sibling)).or(self.parent(node))
    }

    /// The last node of a subtree in tree order, which may be its root.
    pub fn last_descendant(&self, node: NodeId) -> NodeId {
        successors(Some(node), |&node| self.last_child(node)).last().unwrap_or(node)
    }

    #[inline]
    pub(crate) fn composed_following(&self, mut node: NodeId, root: NodeId) -> Option<NodeId> {
        if let Some(below) = self.shadow_root(node).or(self.first_child(node)) {
            return Some(below);
        }
        while node != root {
            let host = self.host(node);
            if let Some(next) = host.map_or(self.next_sibling(node), |host| self.first_child(host)) {
                return Some(next);
            }
            node = host.or(self.parent(node))?;
        }
        None
    }

    /// The top of the node's light tree: a document, a shadow root or a detached node.
    pub fn root(&self, node: NodeId) -> NodeId {
        if self.is_connected(node) && !self.has_flag(node, Flags::IN_SHADOW) {
            return self.owner(node);
        }
        self.ancestors(node).last().unwrap_or(node)
    }

    /// The root, going on through shadow hosts.
    pub fn composed_root(&self, node: NodeId) -> NodeId {
        if self.is_connected(node) {
            self.owner(node)
        } else {
            self.composed_ancestors(node).last().unwrap_or(node)
        }
    }

    /// Whether `node` is `ancestor` or below it in the light tree.
    pub fn contains(&self, ancestor: NodeId, node: NodeId) -> bool {
        ancestor == node
            || (self.first_child(ancestor).is_some() && self.ancestors(node).any(|above| above == ancestor))
    }
}
