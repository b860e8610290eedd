//! Whether two subtrees are alike. <https://dom.spec.whatwg.org/#concept-node-equals>

use std::mem::discriminant;

use crate::{Dom, Edge, NodeData, NodeId};

impl Dom {
    pub fn are_equal(&self, a: NodeId, b: NodeId) -> bool {
        self.traverse(a).zip(self.traverse(b)).all(|edges| match edges {
            (Edge::Open(a), Edge::Open(b)) => self.are_shallowly_equal(a, b),
            (Edge::Close(_), Edge::Close(_)) => true,
            _ => false,
        })
    }

    fn are_shallowly_equal(&self, a: NodeId, b: NodeId) -> bool {
        match (self.data(a), self.data(b)) {
            (NodeData::Element(one), NodeData::Element(other)) => {
                one.name == other.name
                    && one.attrs.len() == other.attrs.len()
                    && one
                        .attrs
                        .iter()
                        .all(|attr| self.attr_ns(b, &attr.name.ns, &attr.name.local) == Some(&attr.value))
            }
            (NodeData::Attr(one), NodeData::Attr(other)) => {
                one.name.expanded() == other.name.expanded()
                    && self.attr_node_value(a) == self.attr_node_value(b)
            }
            (NodeData::Doctype(one), NodeData::Doctype(other)) => one == other,
            (NodeData::Instruction(one), NodeData::Instruction(other)) => {
                one.target == other.target && one.data == other.data
            }
            (one, other) => {
                discriminant(one) == discriminant(other) && self.character_data(a) == self.character_data(b)
            }
        }
    }
}
