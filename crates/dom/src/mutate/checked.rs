//! Tree mutations that first check the standard's constraints, as scripts need.

use std::iter::successors;

use crate::{Dom, DomError, NodeData, NodeId};

impl Dom {
    /// <https://dom.spec.whatwg.org/#concept-node-pre-insert>
    pub fn try_insert(
        &mut self,
        parent: NodeId,
        node: NodeId,
        child: Option<NodeId>,
    ) -> Result<(), DomError> {
        self.check_insertion(parent, node, child, |_| false)?;
        self.insert_before(parent, node, child);
        Ok(())
    }

    /// <https://dom.spec.whatwg.org/#concept-node-replace>
    pub fn try_replace(&mut self, parent: NodeId, node: NodeId, child: NodeId) -> Result<(), DomError> {
        self.check_insertion(parent, node, Some(child), |existing| existing == child)?;
        self.replace(child, node);
        Ok(())
    }

    pub fn try_replace_children(&mut self, parent: NodeId, node: NodeId) -> Result<(), DomError> {
        self.check_insertion(parent, node, None, |_| true)?;
        self.replace_children(parent, Some(node));
        Ok(())
    }

    pub fn try_remove(&mut self, parent: NodeId, child: NodeId) -> Result<(), DomError> {
        self.check_child(parent, Some(child))?;
        self.remove(child);
        Ok(())
    }

    /// <https://dom.spec.whatwg.org/#move>
    pub fn try_move(&mut self, parent: NodeId, node: NodeId, child: Option<NodeId>) -> Result<(), DomError> {
        let child = if child == Some(node) { self.next_sibling(node) } else { child };
        if self.composed_root(parent) != self.composed_root(node) {
            return Err(DomError::hierarchy("A node can only be moved within its own tree."));
        }
        self.check_insertion(parent, node, child, |_| false)?;
        if !self.is_element(node) && self.character_data(node).is_none() {
            return Err(DomError::hierarchy("Only elements and character data can be moved."));
        }
        self.relocate(parent, node, child);
        Ok(())
    }

    fn check_child(&self, parent: NodeId, child: Option<NodeId>) -> Result<(), DomError> {
        match child {
            Some(child) if self.parent(child) != Some(parent) => {
                Err(DomError::not_found("The node is not a child of this node."))
            }
            _ => Ok(()),
        }
    }

    /// Whether putting `node` under `parent` would make a cycle, counting shadow hosts and templates.
    pub(crate) fn would_contain_itself(&self, parent: NodeId, node: NodeId) -> bool {
        if self.first_child(node).is_none() && self.rare(node).is_none() {
            return node == parent;
        }
        let up = |&node: &NodeId| match self.data(node) {
            NodeData::Fragment { template } => *template,
            _ => self.parent(node).or(self.host(node)),
        };
        successors(Some(parent), up).any(|ancestor| ancestor == node)
    }

    /// `leaving` tells which of the parent's children the operation removes.
    /// <https://dom.spec.whatwg.org/#concept-node-ensure-pre-insertion-validity>
    pub(crate) fn check_insertion(
        &self,
        parent: NodeId,
        node: NodeId,
        child: Option<NodeId>,
        leaving: impl Fn(NodeId) -> bool,
    ) -> Result<(), DomError> {
        if !self.is_element(parent) && !self.is_fragment(parent) && !self.is_document(parent) {
            return Err(DomError::hierarchy("This kind of node cannot have children."));
        }
        if self.would_contain_itself(parent, node) {
            return Err(DomError::hierarchy("The new child contains the parent."));
        }
        self.check_child(parent, child)?;
        let fits = match self.data(node) {
            NodeData::Document(_) | NodeData::Attr(_) => false,
            _ if self.is_document(parent) => self.fits_document(parent, node, child, leaving),
            data => !matches!(data, NodeData::Doctype(_)),
        };
        if fits { Ok(()) } else { Err(DomError::hierarchy("This kind of node cannot be inserted here.")) }
    }

    /// A document holds no text, and at most one doctype followed by at most one element.
    fn fits_document(
        &self,
        document: NodeId,
        node: NodeId,
        child: Option<NodeId>,
        leaving: impl Fn(NodeId) -> bool,
    ) -> bool {
        let added: Vec<_> = if self.is_fragment(node) { self.children(node).collect() } else { vec![node] };
        let before = self.children(document).take_while(|&existing| Some(existing) != child);
        let after = successors(child, |&existing| self.next_sibling(existing));
        let stays = |existing: &NodeId| !leaving(*existing);
        let (mut has_doctype, mut has_element) = (false, false);
        before.filter(stays).chain(added).chain(after.filter(stays)).all(|node| match self.data(node) {
            NodeData::Doctype(_) => !has_element && !std::mem::replace(&mut has_doctype, true),
            NodeData::Element(_) => !std::mem::replace(&mut has_element, true),
            _ => self.text(node).is_none(),
        })
    }
}
