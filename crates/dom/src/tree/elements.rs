//! Reading elements: names, attributes and the nodes that hang off them.

use super::node::Rare;
use crate::forms::ControlState;
use crate::{AttrNode, Attribute, Dom, Element, NodeData, NodeId, names};

impl Dom {
    #[inline]
    pub fn element(&self, node: NodeId) -> Option<&Element> {
        match self.data(node) {
            NodeData::Element(element) => Some(element),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn element_mut(&mut self, node: NodeId) -> Option<&mut Element> {
        match &mut self.node_mut(node).data {
            NodeData::Element(element) => Some(element),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn rare(&self, node: NodeId) -> Option<&Rare> {
        self.element(node)?.rare.as_deref()
    }

    pub(crate) fn rare_mut(&mut self, element: NodeId) -> &mut Rare {
        self.element_mut(element).expect("only elements have rare data").rare.get_or_insert_default()
    }

    #[inline]
    pub fn is_element(&self, node: NodeId) -> bool {
        self.element(node).is_some()
    }

    /// The local name of an HTML element; empty for any other node.
    #[inline]
    pub fn tag(&self, node: NodeId) -> &str {
        match self.element(node) {
            Some(element) if element.is_html() => &element.name.local,
            _ => "",
        }
    }

    /// The local name of an element in any namespace; empty for any other node.
    #[inline]
    pub fn local_name(&self, node: NodeId) -> &str {
        self.element(node).map_or("", |element| &element.name.local)
    }

    /// Whether names on this element ignore ASCII case: an HTML element in an HTML document.
    pub fn is_html_in_html(&self, node: NodeId) -> bool {
        self.element(node).is_some_and(Element::is_html) && self.info(node).is_html
    }

    #[inline]
    pub fn attrs(&self, node: NodeId) -> &[Attribute] {
        self.element(node).map_or(&[], |element| &element.attrs)
    }

    /// The value of the attribute with this local name and no namespace.
    // Readers ask a dozen times for each element, and a name that is known where it is asked compares quickly.
    #[inline(always)]
    pub fn attr(&self, node: NodeId, name: &str) -> Option<&str> {
        self.element(node)?.attr(name)
    }

    #[inline]
    pub fn has_attr(&self, node: NodeId, name: &str) -> bool {
        self.attr(node, name).is_some()
    }

    pub fn classes(&self, node: NodeId) -> std::str::SplitAsciiWhitespace<'_> {
        self.attr(node, "class").unwrap_or_default().split_ascii_whitespace()
    }

    pub fn has_class(&self, node: NodeId, class: &str) -> bool {
        self.classes(node).any(|token| token == class)
    }

    /// The place in `attrs` of an attribute. The empty namespace means none.
    pub fn attr_index_ns(&self, node: NodeId, namespace: &str, local: &str) -> Option<usize> {
        self.attrs(node).iter().position(|attr| &*attr.name.local == local && &*attr.name.ns == namespace)
    }

    /// <https://dom.spec.whatwg.org/#concept-element-attributes-get-by-name>
    pub fn attr_index(&self, node: NodeId, qualified: &str) -> Option<usize> {
        let find = |name: &str| self.attrs(node).iter().position(|attr| names::is_spelled(&attr.name, name));
        if qualified.bytes().any(|byte| byte.is_ascii_uppercase()) && self.is_html_in_html(node) {
            find(&qualified.to_ascii_lowercase())
        } else {
            find(qualified)
        }
    }

    pub fn attr_ns(&self, node: NodeId, namespace: &str, local: &str) -> Option<&str> {
        Some(&self.attrs(node)[self.attr_index_ns(node, namespace, local)?].value)
    }

    pub fn as_attr(&self, node: NodeId) -> Option<&AttrNode> {
        match self.data(node) {
            NodeData::Attr(attr) => Some(attr),
            _ => None,
        }
    }

    /// The value of an attribute node.
    pub fn attr_node_value(&self, node: NodeId) -> Option<&str> {
        let attr = self.as_attr(node)?;
        match attr.element {
            Some(element) => self.attr_ns(element, &attr.name.ns, &attr.name.local),
            None => Some(&attr.value),
        }
    }

    #[inline]
    pub fn control(&self, node: NodeId) -> Option<&ControlState> {
        self.rare(node)?.control.as_deref()
    }

    /// Makes the state if the element has none yet. Counts as a mutation.
    pub fn control_mut(&mut self, element: NodeId) -> &mut ControlState {
        self.touch_only(crate::Touched::Subtree(element));
        self.rare_mut(element).control.get_or_insert_default()
    }

    #[inline]
    pub fn template_content(&self, template: NodeId) -> Option<NodeId> {
        self.rare(template)?.template_content
    }

    /// The document shown in a frame element.
    pub fn content_document(&self, frame: NodeId) -> Option<NodeId> {
        self.rare(frame)?.content_document
    }
}
