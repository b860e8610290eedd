//! Copying nodes. <https://dom.spec.whatwg.org/#concept-node-clone>

use crate::live::weight;
use crate::{DocumentInfo, Dom, Flags, NodeData, NodeId, Registry, forms, names};

impl Dom {
    /// A detached copy that belongs to the same document.
    pub fn clone_node(&mut self, node: NodeId, deep: bool) -> NodeId {
        self.import_node(node, self.owner(node), deep, Registry::Null)
    }

    /// A detached copy that belongs to `document`. Elements without a registry get `fallback`.
    pub fn import_node(&mut self, node: NodeId, document: NodeId, deep: bool, fallback: Registry) -> NodeId {
        let root = self.clone_single(node, document, fallback);
        // Each entry: the next original to copy, the parent for the copy, and the fallback registry there.
        let mut pending = Vec::new();
        self.plan_descendants(node, root, deep, fallback, &mut pending);
        while let Some((original, parent, fallback)) = pending.pop() {
            pending.extend(self.next_sibling(original).map(|next| (next, parent, fallback)));
            let copy = self.clone_single(original, self.owner(parent), fallback);
            self.append(parent, copy);
            self.plan_descendants(original, copy, true, fallback, &mut pending);
        }
        root
    }

    fn plan_descendants(
        &mut self,
        original: NodeId,
        copy: NodeId,
        deep: bool,
        fallback: Registry,
        pending: &mut Vec<(NodeId, NodeId, Registry)>,
    ) {
        if let Some(root) = self.shadow_root(original)
            && let Some(init) = self.as_shadow_root(root).map(|root| root.init).filter(|init| init.clonable)
            && let Ok(root_copy) = self.attach_shadow(copy, init)
        {
            pending.extend(self.first_child(root).map(|child| (child, root_copy, Registry::Null)));
        }
        if !deep {
            return;
        }
        pending.extend(self.first_child(original).map(|child| (child, copy, fallback)));
        if let Some((content, content_copy)) =
            self.template_content(original).zip(self.template_content(copy))
        {
            pending.extend(self.first_child(content).map(|child| (child, content_copy, Registry::Null)));
        }
    }

    fn clone_single(&mut self, node: NodeId, document: NodeId, fallback: Registry) -> NodeId {
        let data = match self.data(node) {
            NodeData::Element(_) => return self.clone_element(node, document, fallback),
            NodeData::Document(info) => {
                let info =
                    DocumentInfo { scripting: false, focused: None, hovered: None, ..(**info).clone() };
                let copy = self.create_document(info);
                self.set_registry(copy, self.registry(node));
                return copy;
            }
            NodeData::Attr(attr) => {
                let value = self.attr_node_value(node).unwrap_or_default().to_owned();
                return self.create_attr(document, attr.name.clone(), value);
            }
            NodeData::Text(text) => NodeData::Text(text.clone()),
            NodeData::CData(text) => NodeData::CData(text.clone()),
            NodeData::Comment(text) => NodeData::Comment(text.clone()),
            NodeData::Instruction(instruction) => NodeData::Instruction(instruction.clone()),
            NodeData::Doctype(doctype) => NodeData::Doctype(doctype.clone()),
            NodeData::Fragment { .. } | NodeData::ShadowRoot(_) => NodeData::Fragment { template: None },
        };
        self.allocate(document, data)
    }

    fn clone_element(&mut self, node: NodeId, document: NodeId, fallback: Registry) -> NodeId {
        let name = self.element(node).map_or_else(|| names::plain(""), |element| element.name.clone());
        let copy = self.create_element(document, name, Vec::new());
        let attrs = self.attrs(node).to_vec();
        self.live.written_bytes += weight::of_attributes(&attrs);
        if let Some(element) = self.element_mut(copy) {
            element.attrs = attrs;
        }
        if let Some(is) = self.is_value(node).map(str::to_owned) {
            self.set_is_value(copy, &is);
        }
        self.set_flag(copy, Flags::ALREADY_STARTED, self.has_flag(node, Flags::ALREADY_STARTED));
        let registry = match self.registry(node) {
            Registry::Null => fallback,
            // In a document without a window, this too means no registry.
            Registry::Global if fallback != Registry::Null && !self.is_displayed(node) => fallback,
            registry => registry,
        };
        self.set_registry(copy, registry);
        forms::cloned(self, node, copy);
        self.try_upgrade(copy);
        copy
    }
}
