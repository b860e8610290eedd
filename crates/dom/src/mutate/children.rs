//! Inserting, removing and adopting nodes. <https://dom.spec.whatwg.org/#mutation-algorithms>

use crate::{Change, ChildChange, Dom, Effect, Flags, NodeId, Reaction, forms};

const POSITION: Flags = Flags::CONNECTED.union(Flags::IN_SHADOW);

impl Dom {
    /// Moves `node`, or a fragment's children, to the end of `parent`.
    #[inline]
    pub fn append(&mut self, parent: NodeId, node: NodeId) {
        self.insert_before(parent, node, None);
    }

    /// Moves `node`, or a fragment's children, before `child`; with `None`, to the end of `parent`.
    pub fn insert_before(&mut self, parent: NodeId, node: NodeId, child: impl Into<Option<NodeId>>) {
        let child =
            child.into().and_then(|child| if child == node { self.next_sibling(node) } else { Some(child) });
        if self.is_fragment(node) {
            let nodes = self.take_nodes(node);
            self.splice(parent, &nodes, &[], child);
        } else {
            self.remove(node);
            self.splice(parent, &[node], &[], child);
        }
    }

    /// Takes the node out of its parent, if it has one.
    pub fn remove(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            self.splice(parent, &[], &[node], self.next_sibling(node));
        }
    }

    /// Puts `node`, or a fragment's children, in the place of `child`.
    pub fn replace(&mut self, child: NodeId, node: NodeId) {
        let Some(parent) = self.parent(child) else { return };
        let next = self.following_siblings(child).find(|&sibling| sibling != node);
        let nodes = self.take_nodes(node);
        self.splice(parent, &nodes, self.parent(child).map(|_| child).as_slice(), next);
    }

    /// <https://dom.spec.whatwg.org/#concept-node-replace-all>
    pub fn replace_children(&mut self, parent: NodeId, node: Option<NodeId>) {
        let added = node.map(|node| self.take_nodes(node)).unwrap_or_default();
        let removed: Vec<_> = self.children(parent).collect();
        self.splice(parent, &added, &removed, None);
    }

    /// Detaches and gives what inserting `node` inserts: itself, or a fragment's children.
    fn take_nodes(&mut self, node: NodeId) -> Vec<NodeId> {
        if !self.is_fragment(node) {
            self.remove(node);
            return vec![node];
        }
        let children: Vec<_> = self.children(node).collect();
        self.splice(node, &[], &children, None);
        children
    }

    /// Replaces the run `removed`, which ends before `next`, with the detached nodes `added`.
    /// Observers see one change.
    fn splice(&mut self, parent: NodeId, added: &[NodeId], removed: &[NodeId], next: Option<NodeId>) {
        if added.is_empty() && removed.is_empty() {
            return;
        }
        for &node in removed {
            self.unlink(parent, node);
            self.run_removing_steps(parent, node);
        }
        let previous = next.map_or(self.last_child(parent), |next| self.previous_sibling(next));
        // A script hears of its new children before any scripts among them hear that they are connected.
        self.children_changed(parent, !added.is_empty());
        for &node in added {
            self.set_owner(node, self.owner(parent));
            self.link(parent, node, next);
            self.run_insertion_steps(node);
        }
        self.record(parent, None, || {
            Change::Children(ChildChange { added: added.into(), removed: removed.into(), previous, next })
        });
    }

    /// Moves a node within its tree without disconnecting it. <https://dom.spec.whatwg.org/#move>
    pub(super) fn relocate(&mut self, parent: NodeId, node: NodeId, next: Option<NodeId>) {
        let Some(old_parent) = self.parent(node) else { return };
        let around = |dom: &Dom| (dom.previous_sibling(node), dom.next_sibling(node));
        let (previous, old_next) = around(self);
        self.unlink(old_parent, node);
        self.record(old_parent, None, || {
            Change::Children(ChildChange { added: vec![], removed: vec![node], previous, next: old_next })
        });
        self.link(parent, node, next);
        let (previous, next) = around(self);
        self.record(parent, None, || {
            Change::Children(ChildChange { added: vec![node], removed: vec![], previous, next })
        });
        self.touch_metadata(old_parent);
        self.touch_metadata(parent);
        self.for_each_element(node, |dom, element| {
            dom.touch_metadata(element);
            forms::removed(dom, element, old_parent);
            forms::inserted(dom, element);
            if dom.is_connected(element) {
                dom.react(element, Reaction::Moved);
            }
        });
    }

    pub(super) fn children_changed(&mut self, parent: NodeId, inserted: bool) {
        self.touch_metadata(parent);
        self.note_children(parent, inserted);
    }

    fn link(&mut self, parent: NodeId, node: NodeId, next: Option<NodeId>) {
        if let Some(next) = next {
            self.shift_ranges_for_insertion(parent, next);
        }
        let slots = self.slots_before_change(parent, node);
        let previous = next.map_or(self.last_child(parent), |next| self.previous_sibling(next));
        self.join(parent, previous, Some(node));
        self.join(parent, Some(node), next);
        self.node_mut(node).parent = Some(parent);
        if self.has_flag(node, Flags::HOLDS_METADATA) {
            self.mark_metadata(parent);
        }
        self.inherit_position(node);
        self.index_subtree(parent, node);
        self.touch_children(parent, node);
        self.slottable_moved(parent, node);
        self.slots_changed(slots);
    }

    fn unlink(&mut self, parent: NodeId, node: NodeId) {
        self.move_ranges_off(parent, node);
        self.move_iterators_off(node);
        let slots = self.slots_before_change(parent, node);
        let links = self.node_mut(node);
        let (previous, next) = (links.previous.take(), links.next.take());
        links.parent = None;
        self.join(parent, previous, next);
        self.inherit_position(node);
        self.unindex_subtree(parent, node);
        self.touch_children(parent, node);
        self.slottable_moved(parent, node);
        self.slots_changed(slots);
        if self.is_observed() {
            self.add_transient_observers(parent, node);
        }
    }

    /// Makes two children of `parent` neighbours; `None` is the start or the end.
    #[inline]
    fn join(&mut self, parent: NodeId, left: Option<NodeId>, right: Option<NodeId>) {
        match left {
            Some(left) => self.node_mut(left).next = right,
            None => self.node_mut(parent).first_child = right,
        }
        match right {
            Some(right) => self.node_mut(right).previous = left,
            None => self.node_mut(parent).last_child = left,
        }
    }

    /// Brings the position flags of a subtree in line with where it now is.
    fn inherit_position(&mut self, root: NodeId) {
        let inherited = |dom: &Dom, node| match dom.host(node) {
            Some(host) => Flags::IN_SHADOW | (dom.node(host).flags & Flags::CONNECTED),
            None => dom.parent(node).map_or(Flags::empty(), |parent| dom.node(parent).flags & POSITION),
        };
        let mut cursor = (inherited(self, root) != self.node(root).flags & POSITION).then_some(root);
        while let Some(node) = cursor {
            self.node_mut(node).flags = (self.node(node).flags - POSITION) | inherited(self, node);
            cursor = self.composed_following(node, root);
        }
    }

    /// Visits the shadow-including elements of a subtree. `visit` must not change its shape.
    #[inline]
    fn for_each_element(&mut self, root: NodeId, mut visit: impl FnMut(&mut Dom, NodeId)) {
        let mut cursor = Some(root);
        while let Some(node) = cursor {
            if self.is_element(node) {
                visit(self, node);
            }
            cursor = self.composed_following(node, root);
        }
    }

    fn run_insertion_steps(&mut self, root: NodeId) {
        let announce = self.live.enabled && self.is_connected(root);
        self.for_each_element(root, |dom, element| {
            dom.touch_metadata(element);
            forms::inserted(dom, element);
            if announce {
                dom.note_connection(element, Effect::Connected);
                dom.react(element, Reaction::Connected);
                dom.try_upgrade(element);
            }
            dom.react(element, Reaction::FormContextChanged);
        });
    }

    fn run_removing_steps(&mut self, old_parent: NodeId, root: NodeId) {
        let announce = self.live.enabled && self.is_connected(old_parent);
        let (focused, hovered) = (self.info(root).focused, self.info(root).hovered);
        self.for_each_element(root, |dom, element| {
            dom.touch_metadata(element);
            forms::removed(dom, element, old_parent);
            if focused == Some(element) {
                dom.info_mut(element).focused = None;
            }
            if hovered == Some(element) {
                dom.info_mut(element).hovered = None;
            }
            if announce {
                dom.note_connection(element, Effect::Disconnected);
                dom.react(element, Reaction::Disconnected);
            }
            dom.react(element, Reaction::FormContextChanged);
        });
    }

    /// Detaches a node and gives it to `document`. <https://dom.spec.whatwg.org/#concept-node-adopt>
    pub fn adopt(&mut self, node: NodeId, document: NodeId) {
        if let Some((element, name)) = self.as_attr(node).and_then(|attr| Some((attr.element?, &attr.name)))
            && let Some(index) = self.attr_index_ns(element, &name.ns, &name.local)
        {
            self.remove_attr_at(element, index);
        }
        self.remove(node);
        self.set_owner(node, document);
    }

    #[inline]
    pub(super) fn set_owner(&mut self, root: NodeId, document: NodeId) {
        if self.owner(root) == document {
            return;
        }
        let mut pending = vec![(root, document)];
        while let Some((root, to)) = pending.pop() {
            let from = self.owner(root);
            let mut cursor = (from != to).then_some(root);
            while let Some(node) = cursor {
                self.node_mut(node).owner = to;
                for attr in self.rare(node).map(|rare| rare.attr_nodes.clone()).unwrap_or_default() {
                    self.node_mut(attr).owner = to;
                }
                if let Some(content) = self.template_content(node) {
                    pending.push((content, self.template_owner(to)));
                }
                self.react(node, Reaction::Adopted { from, to });
                cursor = self.composed_following(node, root);
            }
        }
    }
}
