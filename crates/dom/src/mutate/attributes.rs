//! Changing attributes, and the nodes that stand for them.
//! <https://dom.spec.whatwg.org/#handle-attribute-changes>

use crate::{
    AttrNode, Attribute, Change, CustomState, Dom, DomError, NodeData, NodeId, QualName, Reaction,
    StrTendril, Touched, forms, names, ns,
};

impl Dom {
    /// Sets the attribute with this local name and no namespace.
    pub fn set_attr(&mut self, element: NodeId, name: &str, value: &str) {
        self.set_attr_ns(element, names::plain(name), value.into());
    }

    /// Sets the attribute with this namespace and local name. One that exists keeps its prefix.
    pub fn set_attr_ns(&mut self, element: NodeId, name: QualName, value: StrTendril) {
        let mut attrs = self.attrs(element).iter();
        let existing = attrs.find(|attr| attr.name.local == name.local && attr.name.ns == name.ns);
        self.change_attr(element, existing.map_or(name, |attr| attr.name.clone()), Some(value));
    }

    /// Removes the attribute with this local name and no namespace.
    pub fn remove_attr(&mut self, element: NodeId, name: &str) {
        if let Some(index) = self.attr_index_ns(element, "", name) {
            self.remove_attr_at(element, index);
        }
    }

    /// Adds an empty attribute, or removes it.
    pub fn toggle_attr(&mut self, element: NodeId, name: &str, present: bool) {
        if present { self.set_attr(element, name, "") } else { self.remove_attr(element, name) }
    }

    pub fn remove_attr_at(&mut self, element: NodeId, index: usize) {
        self.detach_attr_node(element, index);
        self.change_attr(element, self.attrs(element)[index].name.clone(), None);
    }

    fn change_attr(&mut self, element: NodeId, name: QualName, new: Option<StrTendril>) {
        self.live.written_bytes += new.as_ref().map_or(0, |value| size_of::<Attribute>() + value.len());
        let is_plain = name.ns == ns!();
        let renames_slot = is_plain && &*name.local == "name" && self.tag(element) == "slot";
        let slots = renames_slot.then(|| self.slots_before_change(element, element)).flatten();
        let Some(data) = self.element_mut(element) else { return };
        let index =
            data.attrs.iter().position(|attr| attr.name.local == name.local && attr.name.ns == name.ns);
        let old = match (index, new.clone().map(|value| Attribute { name: name.clone(), value })) {
            (Some(index), Some(attr)) => Some(std::mem::replace(&mut data.attrs[index], attr).value),
            (Some(index), None) => Some(data.attrs.remove(index).value),
            (None, attr) => {
                data.attrs.extend(attr);
                None
            }
        };
        self.touch_only(match &*name.local {
            "style" => Touched::Style(element),
            name if Touched::is_label(name) => Touched::Label(element),
            "slot" => Touched::Anything,
            _ if renames_slot => Touched::Anything,
            _ => Touched::Subtree(element),
        });
        self.record(element, old.as_ref(), || Change::Attribute(name.clone()));
        if self.custom_state(element) == CustomState::Custom {
            self.react(element, Reaction::AttributeChanged { name: name.clone(), old: old.clone(), new });
        }
        if &*name.local != "style" {
            self.touch_attributes();
        }
        if is_plain {
            self.touch_metadata(element);
            self.reindex_attr(element, &name.local, old.as_deref());
            self.slots_changed(slots);
            if &*name.local == "slot" {
                self.slot_attribute_changed(element, old.as_deref().unwrap_or_default());
            }
            forms::attribute_changed(self, element, &name.local, old.as_deref());
            self.note_attribute(element, &name.local, old.as_ref());
        }
    }

    fn existing_attr_node(&self, element: NodeId, index: usize) -> Option<NodeId> {
        let name = &self.attrs(element)[index].name;
        let mut nodes = self.rare(element)?.attr_nodes.iter().copied();
        nodes.find(|&node| self.as_attr(node).is_some_and(|attr| attr.name == *name))
    }

    fn as_attr_mut(&mut self, node: NodeId) -> &mut AttrNode {
        match &mut self.node_mut(node).data {
            NodeData::Attr(attr) => attr,
            _ => unreachable!("an attribute node was expected"),
        }
    }

    /// The node for the element's attribute at `index`; always the same one.
    pub fn attr_node(&mut self, element: NodeId, index: usize) -> NodeId {
        self.existing_attr_node(element, index).unwrap_or_else(|| {
            let node = self.create_attr(self.owner(element), self.attrs(element)[index].name.clone(), "");
            self.attach_attr_node(element, node);
            node
        })
    }

    fn attach_attr_node(&mut self, element: NodeId, node: NodeId) {
        self.as_attr_mut(node).element = Some(element);
        self.node_mut(node).owner = self.owner(element);
        self.rare_mut(element).attr_nodes.push(node);
    }

    fn detach_attr_node(&mut self, element: NodeId, index: usize) {
        let Some(node) = self.existing_attr_node(element, index) else { return };
        let value = self.attrs(element)[index].value.clone();
        let attr = self.as_attr_mut(node);
        (attr.element, attr.value) = (None, value);
        self.rare_mut(element).attr_nodes.retain(|&other| other != node);
    }

    /// Gives the node that it replaces. <https://dom.spec.whatwg.org/#concept-element-attributes-set>
    pub fn set_attr_node(&mut self, element: NodeId, node: NodeId) -> Result<Option<NodeId>, DomError> {
        let attr = self.as_attr_mut(node);
        let (name, value) = match attr.element {
            Some(holder) if holder == element => return Ok(Some(node)),
            Some(_) => return Err(DomError::in_use("The attribute belongs to another element.")),
            None => (attr.name.clone(), attr.value.clone()),
        };
        let replaced = self.attr_index_ns(element, &name.ns, &name.local).map(|index| {
            let replaced = self.attr_node(element, index);
            self.detach_attr_node(element, index);
            replaced
        });
        self.attach_attr_node(element, node);
        self.change_attr(element, name, Some(value));
        Ok(replaced)
    }

    pub fn set_attr_node_value(&mut self, node: NodeId, value: &str) {
        let attr = self.as_attr_mut(node);
        match (attr.element, attr.name.clone()) {
            (Some(element), name) => self.change_attr(element, name, Some(value.into())),
            (None, _) => attr.value = value.into(),
        }
    }
}
