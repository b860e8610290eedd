//! Releasing the trees that nothing refers to any more, so that a page that re-renders stays the same size.

use crate::{Dom, Effect, NodeData, NodeId, Reaction, StrTendril};

impl Dom {
    /// Releases every node that cannot be reached from the top-level document, from `held`, or from a live
    /// range, iterator or pending record, and gives their ids, which later nodes will reuse. Their refs never
    /// resolve again. Must not be called while a `DocumentParser` is unfinished.
    pub fn collect_garbage(&mut self, held: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut kept = self.reachable(held);
        self.free.iter().for_each(|node| kept[node.index()] = true);
        let released: Vec<_> =
            (0..kept.len()).filter(|&index| !kept[index]).map(NodeId::from_index).collect();
        for &node in &released {
            self.refs.get_mut().forget(node);
            self.ids.get_mut().remove(&node);
            self.live.observers.registrations.remove(&node);
            self.free.push(node);
            // Allocating reuses the place just freed, which leaves an inert node there.
            self.allocate(self.document(), NodeData::Comment(StrTendril::new()));
        }
        self.live.manual_slots.retain(|node, _| kept[node.index()]);
        crate::forms::released(self, |node| kept[node.index()]);
        self.free.extend(released.iter().rev());
        self.forget_versions(&released);
        released
    }

    /// By node index: whether a script could get to the node from the page or from `held`.
    pub fn reachable(&self, held: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let mut reached = vec![false; self.capacity()];
        let mut pending = self.held_by_live_objects();
        pending.extend(held.into_iter().chain([self.document()]));
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node.index()], true) {
                self.push_neighbours(node, &mut pending);
            }
        }
        reached
    }

    fn push_neighbours(&self, node: NodeId, pending: &mut Vec<NodeId>) {
        pending.extend(
            [self.parent(node), self.first_child(node), self.next_sibling(node), Some(self.owner(node))]
                .into_iter()
                .flatten(),
        );
        pending.extend(self.live.manual_slots.get(&node));
        pending.extend(crate::forms::held(self, node));
        if let Some(rare) = self.rare(node) {
            pending.extend(
                [rare.shadow_root, rare.template_content, rare.content_document].into_iter().flatten(),
            );
            pending.extend(rare.attr_nodes.iter().chain(&rare.manually_assigned));
        }
        match self.data(node) {
            NodeData::Document(info) => {
                pending.extend(
                    [info.focused, info.hovered, info.links.frame_element, info.links.template_owner]
                        .into_iter()
                        .flatten(),
                );
            }
            NodeData::Fragment { template } => pending.extend(template),
            NodeData::ShadowRoot(root) => pending.push(root.host),
            NodeData::Attr(attr) => pending.extend(attr.element),
            _ => {}
        }
    }

    fn held_by_live_objects(&self) -> Vec<NodeId> {
        let live = &self.live;
        let mut held = live.signalled_slots.clone();
        held.extend(live.ranges.iter().flat_map(|range| [range.get().start.node, range.get().end.node]));
        held.extend(
            live.iterators.iter().flat_map(|iterator| [iterator.get().root, iterator.get().reference]),
        );
        held.extend(live.effects.iter().map(Effect::element));
        for (element, reaction) in &live.reactions {
            held.push(*element);
            if let Reaction::Adopted { from, to } = reaction {
                held.extend([from, to]);
            }
        }
        held.extend(live.observers.records.values().flatten().flat_map(|record| record.nodes()));
        held
    }
}
