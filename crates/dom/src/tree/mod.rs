//! The arena, and everything that only reads it.

mod attention;
pub mod document;
mod elements;
mod equality;
pub mod ids;
mod kind;
pub mod metadata;
mod namespaces;
pub mod node;
mod order;
pub mod refs;
pub mod shadow;
pub mod succession;
pub mod traverse;

use std::cell::{Cell, RefCell};

use crate::live::versions::Versions;
use crate::live::{Live, weight};
use crate::{CustomState, DocumentInfo, Flags, NodeData, NodeId, RefCounter};
use ids::IdIndexes;
use node::Node;
use refs::Refs;

/// Every document of one page (the top level, frames, templates, parsed strings) and their nodes.
pub struct Dom {
    pub(crate) nodes: Vec<Node>,
    front: NodeId,
    /// See [`Dom::bounding_urls`].
    url_allowance: Cell<Option<usize>>,
    /// Places of released nodes.
    pub(crate) free: Vec<NodeId>,
    pub(crate) refs: RefCell<Refs>,
    succession: Option<succession::Succession>,
    pub(crate) ids: RefCell<IdIndexes>,
    pub(crate) versions: Versions,
    pub(crate) live: Live,
    pub(crate) forms: crate::forms::Registry,
    /// Whether a shadow root was ever made. Until then the flat tree is the tree, which is quicker to walk.
    pub(crate) has_shadow_roots: bool,
}

impl Dom {
    /// An arena holding an empty top-level HTML document at `about:blank`.
    pub fn new(refs: RefCounter) -> Self {
        let mut dom = Self::without_document(refs);
        let document = dom.create_document(DocumentInfo::default());
        dom.bring_to_front(document);
        dom
    }

    pub(crate) fn without_document(refs: RefCounter) -> Self {
        Self {
            nodes: Vec::new(),
            front: NodeId::from_index(0),
            url_allowance: Cell::new(None),
            free: Vec::new(),
            refs: RefCell::new(Refs::new(refs)),
            succession: None,
            ids: RefCell::default(),
            versions: Versions::default(),
            live: Live::default(),
            forms: Default::default(),
            has_shadow_roots: false,
        }
    }

    pub(crate) fn allocate(&mut self, owner: NodeId, data: NodeData) -> NodeId {
        self.live.written_bytes += weight::of_node(&data);
        let node = Node {
            parent: None,
            first_child: None,
            last_child: None,
            previous: None,
            next: None,
            owner,
            flags: Flags::empty(),
            custom: CustomState::Uncustomized,
            data,
        };
        if let Some(id) = self.free.pop() {
            *self.node_mut(id) = node;
            return id;
        }
        self.nodes.push(node);
        NodeId::from_index(self.nodes.len() - 1)
    }

    #[inline]
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    #[inline]
    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }

    /// One more than the highest `NodeId::index` in use.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.nodes.len()
    }

    /// How many nodes exist, attached or not.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    /// The top-level document that has the focus. There are others while a window that it opened is open.
    #[inline]
    pub fn document(&self) -> NodeId {
        self.front
    }

    /// Makes a document a top-level one, and gives it the focus.
    pub fn bring_to_front(&mut self, document: NodeId) {
        if !self.info(document).links.is_top_level {
            self.info_mut(document).links.is_top_level = true;
        }
        self.front = document;
    }

    /// The node's document. A document is its own.
    #[inline]
    pub fn owner(&self, node: NodeId) -> NodeId {
        self.node(node).owner
    }

    #[inline]
    pub fn data(&self, node: NodeId) -> &NodeData {
        &self.node(node).data
    }

    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).parent
    }

    #[inline]
    pub fn first_child(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).first_child
    }

    #[inline]
    pub fn last_child(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).last_child
    }

    #[inline]
    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).next
    }

    #[inline]
    pub fn previous_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).previous
    }

    #[inline]
    pub fn has_flag(&self, node: NodeId, flag: Flags) -> bool {
        self.node(node).flags.contains(flag)
    }

    pub fn set_flag(&mut self, node: NodeId, flag: Flags, on: bool) {
        self.node_mut(node).flags.set(flag, on);
    }

    /// Whether the node is in a document, directly or through shadow hosts.
    #[inline]
    pub fn is_connected(&self, node: NodeId) -> bool {
        self.has_flag(node, Flags::CONNECTED)
    }

    #[inline]
    pub fn is_document(&self, node: NodeId) -> bool {
        matches!(self.data(node), NodeData::Document(_))
    }

    pub fn is_doctype(&self, node: NodeId) -> bool {
        matches!(self.data(node), NodeData::Doctype(_))
    }

    /// True for shadow roots too.
    #[inline]
    pub fn is_fragment(&self, node: NodeId) -> bool {
        matches!(self.data(node), NodeData::Fragment { .. } | NodeData::ShadowRoot(_))
    }

    /// The data of a text node or CDATA section.
    #[inline]
    pub fn text(&self, node: NodeId) -> Option<&str> {
        match self.data(node) {
            NodeData::Text(text) | NodeData::CData(text) => Some(text),
            _ => None,
        }
    }

    /// The data of a text node, CDATA section, comment or processing instruction.
    pub fn character_data(&self, node: NodeId) -> Option<&str> {
        match self.data(node) {
            NodeData::Comment(text) => Some(text),
            NodeData::Instruction(instruction) => Some(&instruction.data),
            _ => self.text(node),
        }
    }

    /// The node's own data, or else all the text below it in the light tree.
    pub fn text_content(&self, node: NodeId) -> String {
        match self.character_data(node) {
            Some(data) => data.to_owned(),
            None => self.descendants(node).filter_map(|descendant| self.text(descendant)).collect(),
        }
    }

    /// The text of the node's own text children, as `script`, `style` and `title` use it.
    pub fn child_text(&self, node: NodeId) -> String {
        self.children(node).filter_map(|child| self.text(child)).collect()
    }
}
