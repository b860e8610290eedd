//! Which prefixes mean which namespaces at a node. <https://dom.spec.whatwg.org/#locate-a-namespace>

use crate::{Dom, NodeData, NodeId, ns};

impl Dom {
    /// Every binding of a prefix (`None` is the default) at or above the node, nearest first.
    /// An empty namespace undoes the bindings further out.
    pub fn namespaces_in_scope(&self, node: NodeId) -> impl Iterator<Item = (Option<&str>, &str)> {
        let start = match self.data(node) {
            NodeData::Element(_) => Some(node),
            NodeData::Document(_) => self.document_element(node),
            NodeData::Attr(attr) => attr.element,
            _ => self.parent_element(node),
        };
        let reserved = [
            (Some("xml"), "http://www.w3.org/XML/1998/namespace"),
            (Some("xmlns"), "http://www.w3.org/2000/xmlns/"),
        ];
        let elements = start
            .into_iter()
            .flat_map(|start| self.inclusive_ancestors(start))
            .filter_map(|node| self.element(node));
        let declared = elements.flat_map(|element| {
            let own = (element.name.ns != ns!()).then(|| (element.name.prefix.as_deref(), &*element.name.ns));
            let declarations = element.attrs.iter().filter(|attr| attr.name.ns == ns!(xmlns));
            own.into_iter().chain(
                declarations.map(|attr| (attr.name.prefix.as_ref().map(|_| &*attr.name.local), &*attr.value)),
            )
        });
        reserved.into_iter().filter(move |_| start.is_some()).chain(declared)
    }
}
