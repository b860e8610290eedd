//! A node's `nodeType` and `nodeName`. <https://dom.spec.whatwg.org/#dom-node-nodetype>

use std::borrow::Cow;

use crate::{Dom, NodeData, NodeId, names};

impl Dom {
    pub fn node_type(&self, node: NodeId) -> u32 {
        match self.data(node) {
            NodeData::Element(_) => 1,
            NodeData::Attr(_) => 2,
            NodeData::Text(_) => 3,
            NodeData::CData(_) => 4,
            NodeData::Instruction(_) => 7,
            NodeData::Comment(_) => 8,
            NodeData::Document(_) => 9,
            NodeData::Doctype(_) => 10,
            NodeData::Fragment { .. } | NodeData::ShadowRoot(_) => 11,
        }
    }

    pub fn node_name(&self, node: NodeId) -> Cow<'_, str> {
        match self.data(node) {
            NodeData::Element(element) if self.is_html_in_html(node) => {
                names::qualified(&element.name).to_ascii_uppercase().into()
            }
            NodeData::Element(element) => names::qualified(&element.name),
            NodeData::Attr(attr) => names::qualified(&attr.name),
            NodeData::Text(_) => "#text".into(),
            NodeData::CData(_) => "#cdata-section".into(),
            NodeData::Instruction(instruction) => (&*instruction.target).into(),
            NodeData::Comment(_) => "#comment".into(),
            NodeData::Document(_) => "#document".into(),
            NodeData::Doctype(doctype) => (&*doctype.name).into(),
            NodeData::Fragment { .. } | NodeData::ShadowRoot(_) => "#document-fragment".into(),
        }
    }
}
