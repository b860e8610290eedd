//! The part of custom elements that lives on nodes: their state, and the reactions that mutations queue.
//! Definitions are script objects, so they live in `web`. <https://html.spec.whatwg.org/#custom-elements>

use crate::{Dom, NodeData, NodeId, QualName, StrTendril};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CustomState {
    Uncustomized,
    Undefined,
    Failed,
    Precustomized,
    Custom,
}

/// Where a node's custom elements are defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Registry {
    /// That of its document's window, if it has one.
    #[default]
    Global,
    /// None yet: the node waits for `initialize()`.
    Null,
    /// One made by `new CustomElementRegistry()`, by the number that `web` gave it.
    Scoped(u32),
}

#[derive(Clone, Debug)]
pub enum Reaction {
    /// An undefined element was created or connected; upgrade it if it has a definition.
    TryUpgrade,
    Connected,
    Disconnected,
    Moved,
    Adopted {
        from: NodeId,
        to: NodeId,
    },
    AttributeChanged {
        name: QualName,
        old: Option<StrTendril>,
        new: Option<StrTendril>,
    },
    /// Its form owner or disabled state may have changed.
    FormContextChanged,
    FormReset,
}

impl Dom {
    #[inline]
    pub fn custom_state(&self, element: NodeId) -> CustomState {
        self.node(element).custom
    }

    pub fn set_custom_state(&mut self, element: NodeId, state: CustomState) {
        self.node_mut(element).custom = state;
        self.touch_only(crate::Touched::Subtree(element));
    }

    /// What `:defined` matches.
    pub fn is_defined(&self, element: NodeId) -> bool {
        matches!(self.custom_state(element), CustomState::Uncustomized | CustomState::Custom)
    }

    /// The name of the customized built-in that the element was created as.
    pub fn is_value(&self, element: NodeId) -> Option<&str> {
        self.rare(element)?.is.as_deref()
    }

    /// Makes an HTML element a customized built-in that waits for its definition.
    pub fn set_is_value(&mut self, element: NodeId, is: &str) {
        self.rare_mut(element).is = Some(is.into());
        if !self.tag(element).is_empty() {
            self.node_mut(element).custom = CustomState::Undefined;
        }
    }

    /// What `:state()` matches.
    pub fn custom_states(&self, element: NodeId) -> &[Box<str>] {
        self.rare(element).map_or(&[], |rare| &rare.states)
    }

    pub fn custom_states_mut(&mut self, element: NodeId) -> &mut Vec<Box<str>> {
        self.touch_only(crate::Touched::Subtree(element));
        &mut self.rare_mut(element).states
    }

    /// The registry of an element, shadow root or document.
    pub fn registry(&self, node: NodeId) -> Registry {
        match self.data(node) {
            NodeData::ShadowRoot(root) => root.init.registry,
            NodeData::Document(info) => info.links.registry,
            _ => self.rare(node).map_or(Registry::Global, |rare| rare.registry),
        }
    }

    pub fn set_registry(&mut self, node: NodeId, registry: Registry) {
        if self.registry(node) == registry {
            return;
        }
        match &mut self.node_mut(node).data {
            NodeData::ShadowRoot(root) => root.init.registry = registry,
            NodeData::Document(info) => info.links.registry = registry,
            NodeData::Element(_) => self.rare_mut(node).registry = registry,
            _ => {}
        }
    }

    pub fn take_reactions(&mut self) -> Vec<(NodeId, Reaction)> {
        std::mem::take(&mut self.live.reactions)
    }

    /// Queues a reaction, if the element is custom.
    pub fn react(&mut self, element: NodeId, reaction: Reaction) {
        if self.custom_state(element) == CustomState::Custom {
            self.live.reactions.push((element, reaction));
        }
    }

    /// Queues an upgrade, if the element is undefined.
    pub fn try_upgrade(&mut self, element: NodeId) {
        if self.live.enabled && self.custom_state(element) == CustomState::Undefined {
            self.live.reactions.push((element, Reaction::TryUpgrade));
        }
    }
}
