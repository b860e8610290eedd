//! Shadow roots, slot assignment, and the flat tree that they make.
//! <https://dom.spec.whatwg.org/#shadow-trees>

use std::cell::OnceCell;
use std::collections::HashMap;
use std::iter::successors;

use rustc_hash::FxHashMap;

use crate::{Dom, Flags, NodeData, NodeId, Registry};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShadowInit {
    pub closed: bool,
    pub delegates_focus: bool,
    pub clonable: bool,
    pub serializable: bool,
    /// Slots are filled by `assign()`, not by name.
    pub manual_slots: bool,
    /// Made by the parser, and not yet claimed by `attachShadow()`.
    pub declarative: bool,
    pub registry: Registry,
}

pub struct ShadowRoot {
    pub host: NodeId,
    pub init: ShadowInit,
    /// Whether the host's `ElementInternals` may hand it out.
    pub available_to_internals: bool,
    /// The first slot of each name. The mutator clears both caches.
    pub(crate) slots: OnceCell<HashMap<Box<str>, NodeId>>,
    pub(crate) assignment: OnceCell<Assignment>,
}

#[derive(Default)]
pub(crate) struct Assignment {
    pub by_slot: FxHashMap<NodeId, Vec<NodeId>>,
    /// A node's slot, and its place there.
    by_node: FxHashMap<NodeId, (NodeId, usize)>,
}

impl Assignment {
    fn assign(&mut self, slot: NodeId, node: NodeId) {
        let nodes = self.by_slot.entry(slot).or_default();
        self.by_node.insert(node, (slot, nodes.len()));
        nodes.push(node);
    }
}

impl Dom {
    /// The host's shadow root, open or closed.
    #[inline]
    pub fn shadow_root(&self, host: NodeId) -> Option<NodeId> {
        self.rare(host)?.shadow_root
    }

    #[inline]
    pub fn as_shadow_root(&self, node: NodeId) -> Option<&ShadowRoot> {
        match self.data(node) {
            NodeData::ShadowRoot(root) => Some(root),
            _ => None,
        }
    }

    pub(crate) fn as_shadow_root_mut(&mut self, node: NodeId) -> Option<&mut ShadowRoot> {
        match &mut self.node_mut(node).data {
            NodeData::ShadowRoot(root) => Some(root),
            _ => None,
        }
    }

    /// The host, if `root` is a shadow root.
    #[inline]
    pub fn host(&self, root: NodeId) -> Option<NodeId> {
        self.as_shadow_root(root).map(|root| root.host)
    }

    /// The shadow root whose tree holds this node.
    pub fn containing_shadow_root(&self, node: NodeId) -> Option<NodeId> {
        self.has_flag(node, Flags::IN_SHADOW).then(|| self.root(node))
    }

    /// <https://dom.spec.whatwg.org/#retarget>
    pub fn retarget(&self, mut node: NodeId, against: Option<NodeId>) -> NodeId {
        while let Some(root) = self.containing_shadow_root(node)
            && !against.is_some_and(|against| self.composed_ancestors(against).any(|above| above == root))
            && let Some(host) = self.host(root)
        {
            node = host;
        }
        node
    }

    pub(crate) fn slots_below(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        self.inclusive_descendants(root).filter(|&node| self.tag(node) == "slot")
    }

    /// The slot that takes slottables of this name.
    pub(crate) fn slot_named(&self, root: NodeId, name: &str) -> Option<NodeId> {
        let slots = self.as_shadow_root(root)?.slots.get_or_init(|| {
            let mut slots = HashMap::new();
            for slot in self.slots_below(root) {
                slots.entry(self.attr(slot, "name").unwrap_or_default().into()).or_insert(slot);
            }
            slots
        });
        slots.get(name).copied()
    }

    /// The slot of `root` that `node` has, or would have, as a child of its host.
    pub(crate) fn find_slot(&self, root: NodeId, node: NodeId) -> Option<NodeId> {
        if !self.is_element(node) && self.text(node).is_none() {
            None
        } else if self.as_shadow_root(root)?.init.manual_slots {
            self.live.manual_slots.get(&node).copied().filter(|&slot| self.root(slot) == root)
        } else {
            self.slot_named(root, self.attr(node, "slot").unwrap_or_default())
        }
    }

    pub(crate) fn assignment(&self, root: NodeId) -> Option<&Assignment> {
        let shadow = self.as_shadow_root(root)?;
        Some(shadow.assignment.get_or_init(|| {
            let mut assignment = Assignment::default();
            if shadow.init.manual_slots {
                for slot in self.slots_below(root) {
                    let nodes = self.rare(slot).into_iter().flat_map(|rare| &rare.manually_assigned);
                    for &node in nodes.filter(|&&node| self.parent(node) == Some(shadow.host)) {
                        assignment.assign(slot, node);
                    }
                }
            } else {
                for child in self.children(shadow.host) {
                    if let Some(slot) = self.find_slot(root, child) {
                        assignment.assign(slot, child);
                    }
                }
            }
            assignment
        }))
    }

    /// The slot that shows this child of a host, in an open or closed tree.
    pub fn assigned_slot(&self, node: NodeId) -> Option<NodeId> {
        self.find_slot(self.shadow_root(self.parent(node)?)?, node)
    }

    /// Empty for anything but a filled slot.
    #[inline]
    pub fn assigned_nodes(&self, slot: NodeId) -> &[NodeId] {
        if !self.has_flag(slot, Flags::IN_SHADOW) || self.tag(slot) != "slot" {
            return &[];
        }
        let nodes = self.assignment(self.root(slot)).and_then(|assignment| assignment.by_slot.get(&slot));
        nodes.map_or(&[], Vec::as_slice)
    }

    /// <https://dom.spec.whatwg.org/#find-flattened-slotables>
    pub fn flattened_assigned_nodes(&self, slot: NodeId) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut walk = self.flat_traverse(slot);
        while let Some(edge) = walk.next() {
            let crate::Edge::Open(node) = edge else { continue };
            if self.tag(node) != "slot" || !self.has_flag(node, Flags::IN_SHADOW) {
                walk.skip_children();
                found.extend(
                    (node != slot && (self.is_element(node) || self.text(node).is_some())).then_some(node),
                );
            }
        }
        found
    }

    #[inline]
    pub fn flat_first_child(&self, node: NodeId) -> Option<NodeId> {
        match self.shadow_root(node) {
            Some(root) => self.first_child(root),
            None => self.assigned_nodes(node).first().copied().or(self.first_child(node)),
        }
    }

    #[inline]
    pub fn flat_next_sibling(&self, node: NodeId) -> Option<NodeId> {
        let Some(root) = self.shadow_root(self.parent(node)?) else { return self.next_sibling(node) };
        let assignment = self.assignment(root)?;
        let (slot, place) = assignment.by_node.get(&node)?;
        assignment.by_slot[slot].get(place + 1).copied()
    }

    /// `None` at the top, and for a node that the flat tree leaves out: a host's child without a slot,
    /// or the fallback content of a filled slot.
    #[inline]
    pub fn flat_parent(&self, node: NodeId) -> Option<NodeId> {
        if !self.has_shadow_roots {
            return self.parent(node);
        }
        let Some(parent) = self.parent(node) else { return self.host(node) };
        match self.shadow_root(parent) {
            Some(root) => self.find_slot(root, node),
            None if !self.assigned_nodes(parent).is_empty() => None,
            None => self.host(parent).or(Some(parent)),
        }
    }

    pub fn flat_children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(self.flat_first_child(node), |&child| self.flat_next_sibling(child))
    }

    /// Nearest first.
    pub fn flat_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<'_> {
        successors(self.flat_parent(node), |&ancestor| self.flat_parent(ancestor))
    }
}
