//! Mutations that make a browser do something: run a script, load a frame or a sheet, bind a handler.

use crate::{Dom, LocalName, NodeId, StrTendril};

/// Reported for the elements of `has_behaviour`, in any namespace, in the order things happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Connected(NodeId),
    Disconnected(NodeId),
    /// The children of a connected `script` or `style`, or their text, changed. `inserted` if some arrived.
    ChildrenChanged {
        element: NodeId,
        inserted: bool,
    },
    /// An attribute without a namespace was set or removed. Reported on every element for `on*` names.
    /// Attributes that an element is created with are not reported.
    AttributeChanged {
        element: NodeId,
        name: LocalName,
        old: Option<StrTendril>,
    },
}

impl Effect {
    pub fn element(&self) -> NodeId {
        match *self {
            Self::Connected(element)
            | Self::Disconnected(element)
            | Self::ChildrenChanged { element, .. }
            | Self::AttributeChanged { element, .. } => element,
        }
    }
}

fn has_behaviour(local_name: &str) -> bool {
    matches!(
        local_name,
        "script"
            | "iframe"
            | "frame"
            | "link"
            | "style"
            | "img"
            | "meta"
            | "object"
            | "embed"
            | "details"
            | "dialog"
            | "body"
            | "frameset"
            | "video"
            | "audio"
    )
}

impl Dom {
    /// Whether any effects, reactions or notifications are waiting to be taken, or a weighing is due.
    #[inline]
    pub fn has_pending_work(&self) -> bool {
        !self.live.effects.is_empty()
            || !self.live.reactions.is_empty()
            || self.live.observers.wants_microtask
            || self.is_weighing_due()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.live.effects)
    }

    pub(crate) fn note_connection(&mut self, element: NodeId, effect: fn(NodeId) -> Effect) {
        if has_behaviour(self.local_name(element)) {
            self.live.effects.push(effect(element));
        }
    }

    pub(crate) fn note_children(&mut self, element: NodeId, inserted: bool) {
        if self.live.enabled
            && self.is_connected(element)
            && matches!(self.local_name(element), "script" | "style")
        {
            self.live.effects.push(Effect::ChildrenChanged { element, inserted });
        }
    }

    pub(crate) fn note_attribute(&mut self, element: NodeId, name: &LocalName, old: Option<&StrTendril>) {
        if self.live.enabled && (name.starts_with("on") || has_behaviour(self.local_name(element))) {
            self.live.effects.push(Effect::AttributeChanged {
                element,
                name: name.clone(),
                old: old.cloned(),
            });
        }
    }
}
