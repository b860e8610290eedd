//! Changing character data. Offsets count UTF-16 units, as scripts do.
//! <https://dom.spec.whatwg.org/#interface-characterdata>

use std::cell::LazyCell;

use crate::{Boundary, Change, Dom, DomError, NodeData, NodeId, StrTendril};

impl Dom {
    /// Replaces a character data node's data, or else all the node's children, with `text`.
    pub fn set_text(&mut self, node: NodeId, text: &str) {
        if self.character_data(node).is_some() {
            self.adjust_boundaries(|boundary| {
                if boundary.node == node {
                    boundary.offset = 0;
                }
            });
            self.edit_data(node, |data| *data = text.into());
        } else {
            let child = (!text.is_empty()).then(|| self.create_text(self.owner(node), text));
            self.replace_children(node, child);
        }
    }

    /// Adds text before `next` (or at the end of `parent`), joining a text node already there, as parsers do.
    pub(crate) fn insert_text(&mut self, parent: NodeId, text: StrTendril, next: Option<NodeId>) {
        let previous = next.map_or(self.last_child(parent), |next| self.previous_sibling(next));
        match previous.filter(|&node| matches!(self.data(node), NodeData::Text(_))) {
            Some(node) => self.edit_data(node, |data| data.push_tendril(&text)),
            None if self.is_document(parent) => {}
            None => {
                let node = self.create_text(self.owner(parent), text);
                self.insert_before(parent, node, next);
            }
        }
    }

    fn edit_data(&mut self, node: NodeId, edit: impl FnOnce(&mut StrTendril)) {
        let wants_old = self.is_observed() && self.old_data_is_wanted(node);
        let data = match &mut self.node_mut(node).data {
            NodeData::Text(data) | NodeData::CData(data) | NodeData::Comment(data) => data,
            NodeData::Instruction(instruction) => &mut instruction.data,
            _ => return,
        };
        // Keeping the old value makes the edit copy the data, so it is kept only on request.
        let old = wants_old.then(|| data.clone());
        let length = data.len();
        edit(data);
        let growth = data.len().saturating_sub(length);
        self.live.written_bytes += growth;
        self.touch_only(crate::Touched::Text(node));
        self.record(node, old.as_ref(), || Change::CharacterData);
        if let Some(parent) = self.parent(node) {
            self.children_changed(parent, false);
        }
    }

    /// The node's data as UTF-16, and the part of it that `offset` and `count` name.
    fn data_span(
        &self,
        node: NodeId,
        offset: usize,
        count: usize,
    ) -> Result<(Vec<u16>, std::ops::Range<usize>), DomError> {
        let units: Vec<u16> = self.character_data(node).unwrap_or_default().encode_utf16().collect();
        if offset > units.len() {
            return Err(DomError::index_size("The offset is past the end of the data."));
        }
        let end = offset.saturating_add(count).min(units.len());
        Ok((units, offset..end))
    }

    pub fn substring_data(&self, node: NodeId, offset: usize, count: usize) -> Result<String, DomError> {
        let (units, span) = self.data_span(node, offset, count)?;
        Ok(String::from_utf16_lossy(&units[span]))
    }

    pub fn append_data(&mut self, node: NodeId, text: &str) {
        self.edit_data(node, |data| data.push_slice(text));
    }

    /// Data is stored as UTF-8, so half of a surrogate pair that this cuts becomes U+FFFD.
    /// <https://dom.spec.whatwg.org/#concept-cd-replace>
    pub fn replace_data(
        &mut self,
        node: NodeId,
        offset: usize,
        count: usize,
        text: &str,
    ) -> Result<(), DomError> {
        let (mut units, span) = self.data_span(node, offset, count)?;
        let added = text.encode_utf16().count();
        self.adjust_boundaries(|boundary| {
            if boundary.node == node && boundary.offset > span.end {
                boundary.offset = boundary.offset + added - span.len();
            } else if boundary.node == node {
                boundary.offset = boundary.offset.min(offset);
            }
        });
        units.splice(span, text.encode_utf16());
        self.edit_data(node, |data| *data = String::from_utf16_lossy(&units).into());
        Ok(())
    }

    /// Gives the new node. <https://dom.spec.whatwg.org/#concept-text-split>
    pub fn split_text(&mut self, node: NodeId, offset: usize) -> Result<NodeId, DomError> {
        let rest = self.substring_data(node, offset, usize::MAX)?;
        let tail = match self.data(node) {
            NodeData::CData(_) => self.create_cdata(self.owner(node), rest),
            _ => self.create_text(self.owner(node), rest),
        };
        if let Some(parent) = self.parent(node) {
            self.insert_before(parent, tail, self.next_sibling(node));
            let index = LazyCell::new(|| self.index_in_parent(tail));
            self.adjust_boundaries(|boundary| {
                if boundary.node == node && boundary.offset > offset {
                    *boundary = Boundary { node: tail, offset: boundary.offset - offset };
                } else if boundary.node == parent && boundary.offset == *index {
                    boundary.offset += 1;
                }
            });
        }
        self.replace_data(node, offset, usize::MAX, "")?;
        Ok(tail)
    }

    /// <https://dom.spec.whatwg.org/#dom-node-normalize>
    pub fn normalize(&mut self, root: NodeId) {
        let plain_text = |dom: &Dom, node| match dom.data(node) {
            NodeData::Text(text) => Some(text.clone()),
            _ => None,
        };
        let mut cursor = self.first_child(root);
        while let Some(node) = cursor {
            let is_empty = plain_text(self, node).map(|text| text.is_empty());
            while is_empty == Some(false)
                && let Some(next) = self.next_sibling(node)
                && let Some(text) = plain_text(self, next)
            {
                self.move_ranges_into_previous(node, next);
                if !text.is_empty() {
                    self.append_data(node, &text);
                }
                self.remove(next);
            }
            cursor = self.following(node, root);
            if is_empty == Some(true) {
                self.remove(node);
            }
        }
    }

    /// `next` is about to be merged into the text node before it.
    fn move_ranges_into_previous(&self, node: NodeId, next: NodeId) {
        let length = LazyCell::new(|| self.length(node));
        self.adjust_boundaries(|boundary| {
            if boundary.node == next {
                *boundary = Boundary { node, offset: *length + boundary.offset };
            } else if Some(boundary.node) == self.parent(next)
                && boundary.offset == self.index_in_parent(next)
            {
                *boundary = Boundary { node, offset: *length };
            }
        });
    }
}
