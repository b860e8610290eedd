//! Counters that tell a cache whether what it was computed from has changed.

use crate::{Dom, NodeId};

#[derive(Default)]
pub struct Versions {
    any: u64,
    sheets: u64,
    attributes: u64,
    /// By node index, and only once scripts run.
    nodes: Vec<NodeVersions>,
}

#[derive(Clone, Copy, Default)]
struct NodeVersions {
    children: u64,
    elements: u64,
}

impl Versions {
    fn of(&self, node: NodeId) -> NodeVersions {
        self.nodes.get(node.index()).copied().unwrap_or_default()
    }

    fn of_mut(&mut self, node: NodeId) -> &mut NodeVersions {
        if self.nodes.len() <= node.index() {
            self.nodes.resize(node.index() + 1, NodeVersions::default());
        }
        &mut self.nodes[node.index()]
    }
}

impl Dom {
    /// Rises on every mutation, form state and focus included.
    #[inline]
    pub fn version(&self) -> u64 {
        self.versions.any
    }

    /// Rises when a `style`, `link` or `base` element comes, goes or changes.
    pub fn sheet_version(&self) -> u64 {
        self.versions.sheets
    }

    /// Rises when any attribute but `style` changes.
    pub fn attribute_version(&self) -> u64 {
        self.versions.attributes
    }

    /// Rises when the node gains or loses a child. Needs `record_for_scripts`.
    pub fn children_version(&self, node: NodeId) -> u64 {
        self.versions.of(node).children
    }

    /// Rises when an element comes or goes anywhere below the node. Needs `record_for_scripts`.
    pub fn subtree_version(&self, node: NodeId) -> u64 {
        self.versions.of(node).elements
    }

    /// Counts a change of state that lives outside the tree but can affect selectors.
    #[inline]
    pub fn touch(&mut self) {
        self.versions.any += 1;
    }

    /// Outdates whatever was cached under the ids of released nodes.
    pub(crate) fn forget_versions(&mut self, released: &[NodeId]) {
        self.touch();
        self.versions.sheets += 1;
        let now = self.version();
        for &node in released {
            *self.versions.of_mut(node) = NodeVersions { children: now, elements: now };
        }
    }

    pub(crate) fn touch_attributes(&mut self) {
        self.versions.attributes += 1;
    }

    /// Notes a change to `node`, in case it is one that brings in style sheets or sets the base URL.
    pub(crate) fn touch_metadata(&mut self, node: NodeId) {
        match self.local_name(node) {
            "style" | "link" => self.versions.sheets += 1,
            "base" => {
                self.versions.sheets += 1;
                self.info_mut(node).links.base_url.take();
            }
            _ => {}
        }
    }

    pub(crate) fn touch_children(&mut self, parent: NodeId, child: NodeId) {
        self.touch();
        if !self.live.enabled {
            return;
        }
        let now = self.version();
        self.versions.of_mut(parent).children = now;
        let mut above = self.is_element(child).then_some(parent);
        while let Some(node) = above {
            self.versions.of_mut(node).elements = now;
            above = self.parent(node);
        }
    }
}
