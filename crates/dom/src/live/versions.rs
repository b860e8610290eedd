//! Counters that tell a cache whether what it was computed from has changed.

use std::collections::VecDeque;

use crate::{Dom, NodeId};

/// So many of the latest changes are remembered. After more, redoing everything costs little extra.
const REMEMBERED: usize = 4096;

/// What a change to a connected node may have affected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Touched {
    /// The data of a text node or a comment.
    Text(NodeId),
    /// The element's `style` attribute.
    Style(NodeId),
    /// An attribute that means nothing to the element itself: see `Touched::is_label`.
    Label(NodeId),
    /// Anything that selectors can see of the element, and so its descendants' styles too.
    Subtree(NodeId),
    Inserted(NodeId),
    Removed {
        parent: NodeId,
        child: NodeId,
    },
    Anything,
}

impl Touched {
    /// Whether an attribute affects only the selectors that name it, and no pseudo-class.
    pub fn is_label(attribute: &str) -> bool {
        attribute == "class" || attribute.starts_with("data-") || attribute.starts_with("aria-")
    }
}

#[derive(Default)]
pub struct Versions {
    any: u64,
    sheets: u64,
    attributes: u64,
    /// By node index, and only once scripts run.
    nodes: Vec<NodeVersions>,
    /// Only once scripts run: each change after version `forgotten`, with the version that it made.
    log: VecDeque<(u64, Touched)>,
    forgotten: u64,
}

#[derive(Clone, Copy, Default)]
struct NodeVersions {
    children: u64,
    elements: u64,
}

impl Versions {
    fn remember(&mut self, touched: Touched) {
        if self.log.len() == REMEMBERED
            && let Some((made, _)) = self.log.pop_front()
        {
            self.forgotten = made;
        }
        self.log.push_back((self.any, touched));
    }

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
        self.touch_only(Touched::Anything);
    }

    #[inline]
    pub(crate) fn touch_only(&mut self, touched: Touched) {
        self.versions.any += 1;
        match touched {
            _ if !self.live.enabled => self.versions.forgotten = self.versions.any,
            Touched::Text(node)
            | Touched::Style(node)
            | Touched::Label(node)
            | Touched::Subtree(node)
            | Touched::Inserted(node)
            | Touched::Removed { parent: node, .. }
                if !self.is_connected(node) => {}
            _ => self.versions.remember(touched),
        }
    }

    /// The changes made after `version`, unless some have been forgotten. Needs `record_for_scripts`.
    pub fn touched_since(&self, version: u64) -> Option<impl Iterator<Item = Touched>> {
        let Versions { log, forgotten, .. } = &self.versions;
        let first = log.partition_point(|(made, _)| *made <= version);
        (version >= *forgotten).then(|| log.range(first..).map(|(_, touched)| *touched))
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
        let is_inserted = self.parent(child) == Some(parent);
        self.touch_only(if is_inserted {
            Touched::Inserted(child)
        } else {
            Touched::Removed { parent, child }
        });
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
