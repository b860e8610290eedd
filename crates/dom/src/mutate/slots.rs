//! Keeping slot assignment current, and signalling the slots whose nodes changed.
//! <https://dom.spec.whatwg.org/#signaling-slot-change>

use rustc_hash::FxHashMap;

use crate::{Dom, Flags, NodeId};

/// A shadow root whose slots are about to change, and (if scripts listen) what they held.
pub(super) struct SlotsBefore {
    root: NodeId,
    held: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Dom {
    /// Call before `subtree` enters, leaves or is renamed under `parent`; give the result to `slots_changed`.
    #[inline]
    pub(super) fn slots_before_change(&self, parent: NodeId, subtree: NodeId) -> Option<SlotsBefore> {
        if !self.has_flag(parent, Flags::IN_SHADOW) {
            return None;
        }
        self.slots_below(subtree).next()?;
        let root = self.root(parent);
        let held =
            if self.live.enabled { self.assignment(root)?.by_slot.clone() } else { FxHashMap::default() };
        Some(SlotsBefore { root, held })
    }

    pub(super) fn slots_changed(&mut self, before: Option<SlotsBefore>) {
        let Some(SlotsBefore { root, mut held }) = before else { return };
        if let Some(shadow) = self.as_shadow_root_mut(root) {
            shadow.slots.take();
            shadow.assignment.take();
        }
        if !self.live.enabled {
            return;
        }
        let mut changed: Vec<_> = self
            .slots_below(root)
            .filter(|&slot| held.remove(&slot).unwrap_or_default() != self.assigned_nodes(slot))
            .collect();
        let mut departed: Vec<_> = held.into_keys().collect();
        departed.sort_unstable();
        changed.extend(departed);
        changed.into_iter().for_each(|slot| self.signal_slot(slot));
    }

    /// `node` has just entered or left `parent`.
    #[inline]
    pub(super) fn slottable_moved(&mut self, parent: NodeId, node: NodeId) {
        if let Some(root) = self.shadow_root(parent) {
            self.reassign(root, |dom| dom.find_slot(root, node));
        } else if self.live.enabled
            && self.has_flag(parent, Flags::IN_SHADOW)
            && self.tag(parent) == "slot"
            && self.assigned_nodes(parent).is_empty()
        {
            self.signal_slot(parent);
        }
    }

    pub(super) fn slot_attribute_changed(&mut self, element: NodeId, old: &str) {
        let Some(root) = self.parent(element).and_then(|host| self.shadow_root(host)) else { return };
        let by_name = self.as_shadow_root(root).is_some_and(|shadow| !shadow.init.manual_slots);
        if by_name && self.attr(element, "slot").unwrap_or_default() != old {
            self.reassign(root, |dom| dom.slot_named(root, old));
            self.reassign(root, |dom| dom.find_slot(root, element));
        }
    }

    fn reassign(&mut self, root: NodeId, affected: impl FnOnce(&Dom) -> Option<NodeId>) {
        if let Some(shadow) = self.as_shadow_root_mut(root) {
            shadow.assignment.take();
        }
        if self.live.enabled
            && let Some(slot) = affected(self)
        {
            self.signal_slot(slot);
        }
    }

    fn signal_slot(&mut self, slot: NodeId) {
        if !self.live.signalled_slots.contains(&slot) {
            self.live.signalled_slots.push(slot);
        }
        self.live.observers.wants_microtask = true;
    }

    /// <https://html.spec.whatwg.org/#dom-slot-assign>
    pub fn assign_manually(&mut self, slot: NodeId, nodes: &[NodeId]) {
        let mut slots: Vec<_> =
            nodes.iter().filter_map(|node| self.live.manual_slots.get(node).copied()).collect();
        slots.push(slot);
        slots.dedup();
        let before: Vec<_> = slots.iter().map(|&slot| self.slots_before_change(slot, slot)).collect();
        for node in std::mem::take(&mut self.rare_mut(slot).manually_assigned) {
            self.live.manual_slots.remove(&node);
        }
        for &node in nodes {
            match self.live.manual_slots.insert(node, slot) {
                Some(previous) if previous == slot => continue,
                Some(previous) => self.rare_mut(previous).manually_assigned.retain(|&other| other != node),
                None => {}
            }
            self.rare_mut(slot).manually_assigned.push(node);
        }
        self.touch();
        before.into_iter().for_each(|before| self.slots_changed(before));
    }
}
