//! What one node holds.

use std::num::NonZeroU32;

use crate::forms::ControlState;
use crate::{Attribute, DocumentInfo, QualName, Registry, ShadowRoot, StrTendril, ns};

/// A node's place in its `Dom`. The place of a released node is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// A dense index below `Dom::capacity`, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The inverse of `index`.
    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        /// Kept by the mutator: the shadow-including root is a document.
        const CONNECTED = 1;
        /// Kept by the mutator: the root is a shadow root.
        const IN_SHADOW = 1 << 1;
        /// A script that must not run (again). Clones inherit it.
        const ALREADY_STARTED = 1 << 2;
        /// A script that a parser made.
        const PARSER_INSERTED = 1 << 3;
        /// A MathML `annotation-xml` whose content parses as HTML.
        const INTEGRATION_POINT = 1 << 4;
        /// Kept by the mutator: [`Dom::metadata_in`](crate::Dom::metadata_in) may find it or something below it.
        const HOLDS_METADATA = 1 << 5;
        /// An `input` that has been a password field, as one with a "show" button has.
        const WAS_PASSWORD = 1 << 8;
        /// A script listens for what is dropped on this element.
        const HAS_DROP_LISTENER = 1 << 13;
        /// A script listens for clicks on this element in particular.
        const HAS_CLICK_LISTENER = 1 << 14;
        /// A script listens for its `load` or `error`.
        const HAS_LOAD_LISTENER = 1 << 15;
    }
}

pub(crate) struct Node {
    pub parent: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub previous: Option<NodeId>,
    pub next: Option<NodeId>,
    pub owner: NodeId,
    pub flags: Flags,
    pub custom: crate::CustomState,
    pub data: NodeData,
}

/// The rarer kinds are boxed, so that no node is larger than an element.
pub enum NodeData {
    Element(Element),
    Text(StrTendril),
    CData(StrTendril),
    Comment(StrTendril),
    Instruction(Box<Instruction>),
    Doctype(Box<Doctype>),
    Document(Box<DocumentInfo>),
    /// `template` is the element whose content this is, if any.
    Fragment {
        template: Option<NodeId>,
    },
    ShadowRoot(Box<ShadowRoot>),
    Attr(Box<AttrNode>),
}

pub struct Element {
    pub name: QualName,
    pub attrs: Vec<Attribute>,
    pub(crate) rare: Option<Box<Rare>>,
}

impl Element {
    #[inline]
    pub fn is_html(&self) -> bool {
        self.name.ns == ns!(html)
    }

    /// The value of the attribute with this local name and no namespace.
    #[inline(always)]
    pub fn attr(&self, name: &str) -> Option<&str> {
        let found = self.attrs.iter().find(|attr| &*attr.name.local == name && attr.name.ns == ns!());
        found.map(|attr| &*attr.value)
    }
}

/// What few elements have.
#[derive(Default)]
pub(crate) struct Rare {
    pub control: Option<Box<ControlState>>,
    pub shadow_root: Option<NodeId>,
    pub template_content: Option<NodeId>,
    pub content_document: Option<NodeId>,
    pub attr_nodes: Vec<NodeId>,
    /// For a slot: the nodes given to `assign()`.
    pub manually_assigned: Vec<NodeId>,
    /// The customized built-in that this element was created as.
    pub is: Option<Box<str>>,
    pub registry: Registry,
    /// What `:state()` matches.
    pub states: Vec<Box<str>>,
}

#[derive(Clone)]
pub struct Instruction {
    pub target: StrTendril,
    pub data: StrTendril,
}

#[derive(Clone, PartialEq)]
pub struct Doctype {
    pub name: StrTendril,
    pub public_id: StrTendril,
    pub system_id: StrTendril,
}

/// An attribute as a node, made only when a script asks for one.
pub struct AttrNode {
    pub name: QualName,
    pub element: Option<NodeId>,
    /// Stale while there is an `element`, which then holds the value.
    pub(crate) value: StrTendril,
}
