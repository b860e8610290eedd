//! Attributes that name other elements by ID, which scripts may also point at elements directly.
//!
//! <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#attr-associated-element>

use crate::{Dom, NodeId};

impl Dom {
    /// The element that an attribute such as `popovertarget` refers to.
    pub fn attr_element(&self, node: NodeId, name: &str) -> Option<NodeId> {
        match self.explicit_elements(node, name) {
            Some(mut elements) => elements.next(),
            None => self.referenced_by(node, name),
        }
    }

    /// The elements that an attribute such as `aria-labelledby` refers to.
    pub fn attr_elements(&self, node: NodeId, name: &str) -> Vec<NodeId> {
        if let Some(elements) = self.explicit_elements(node, name) {
            return elements.collect();
        }
        let ids = self.attr(node, name).unwrap_or("").split_ascii_whitespace();
        ids.filter_map(|id| self.element_by_id(self.root(node), id)).collect()
    }

    /// Points an attribute at `elements` until it is next set or removed.
    pub fn set_attr_elements(&mut self, node: NodeId, name: &'static str, elements: Vec<NodeId>) {
        self.set_attr(node, name, "");
        self.control_mut(node).explicit_elements.push((name, elements));
    }

    /// Only elements in `node`'s tree or one that encloses it count, so that shadow trees stay private.
    fn explicit_elements(&self, node: NodeId, name: &str) -> Option<impl Iterator<Item = NodeId>> {
        let (_, elements) = self.control(node)?.explicit_elements.iter().find(|(held, _)| *held == name)?;
        let roots =
            move || std::iter::successors(Some(self.root(node)), |&root| Some(self.root(self.host(root)?)));
        Some(elements.iter().copied().filter(move |&element| roots().any(|root| root == self.root(element))))
    }

    pub(super) fn forget_explicit_elements(&mut self, node: NodeId, name: &str) {
        if self.explicit_elements(node, name).is_some() {
            self.control_mut(node).explicit_elements.retain(|(held, _)| *held != name);
        }
    }
}
