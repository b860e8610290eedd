//! How controls relate to forms, labels and fieldsets.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#association-of-controls-and-forms>

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::state::GroupKey;
use super::{CustomControl, InputType};
use crate::{Dom, NodeId};

/// The relations that only a walk of a whole tree can find.
#[derive(Debug, Default)]
pub(super) struct TreeIndex {
    controls: FxHashMap<NodeId, Vec<NodeId>>,
    default_buttons: FxHashMap<NodeId, NodeId>,
    labels: FxHashMap<NodeId, Vec<NodeId>>,
    pub(super) required_radio_groups: FxHashSet<GroupKey>,
}

impl TreeIndex {
    fn build(dom: &Dom, root: NodeId) -> Self {
        let mut index = Self::default();
        for node in dom.inclusive_descendants(root) {
            if dom.tag(node) == "label" {
                if let Some(control) = dom.labeled_control(node) {
                    index.labels.entry(control).or_default().push(node);
                }
            } else if dom.is_listed(node) {
                index.add_control(dom, node);
            }
        }
        index
    }

    fn add_control(&mut self, dom: &Dom, control: NodeId) {
        if dom.has_attr(control, "required") {
            self.required_radio_groups.extend(dom.radio_group_key(control));
        }
        let Some(form) = dom.form_owner(control) else { return };
        self.controls.entry(form).or_default().push(control);
        if dom.is_submit_button(control) {
            self.default_buttons.entry(form).or_insert(control);
        }
    }
}

impl Dom {
    /// Whether `node` is an element that can belong to a form.
    pub fn is_listed(&self, node: NodeId) -> bool {
        matches!(
            self.tag(node),
            "button" | "fieldset" | "input" | "object" | "output" | "select" | "textarea"
        ) || self.custom_control(node).is_some()
    }

    pub fn is_labelable(&self, node: NodeId) -> bool {
        match self.tag(node) {
            "input" => self.input_type(node) != InputType::Hidden,
            "button" | "meter" | "output" | "progress" | "select" | "textarea" => true,
            _ => self.custom_control(node).is_some(),
        }
    }

    pub fn form_owner(&self, control: NodeId) -> Option<NodeId> {
        if !self.is_listed(control) {
            return None;
        }
        if self.has_attr(control, "form") && self.is_connected(control) {
            return self.referenced_by(control, "form").filter(|&form| self.tag(form) == "form");
        }
        let parser_form = self.control(control).and_then(|state| state.parser_form);
        let enclosing = self.ancestor_with_tag(control, "form");
        parser_form
            .filter(|&form| Some(form) != enclosing && self.root(form) == self.root(control))
            .or(enclosing)
    }

    /// The listed elements that `form` owns, in tree order. Unlike `form.elements`, it has image buttons.
    pub fn form_controls(&self, form: NodeId) -> Vec<NodeId> {
        self.tree_index(form).controls.get(&form).cloned().unwrap_or_default()
    }

    /// The submit button that Enter presses.
    pub fn default_button(&self, form: NodeId) -> Option<NodeId> {
        self.tree_index(form).default_buttons.get(&form).copied()
    }

    pub fn labels(&self, control: NodeId) -> Vec<NodeId> {
        self.tree_index(control).labels.get(&control).cloned().unwrap_or_default()
    }

    pub fn labeled_control(&self, label: NodeId) -> Option<NodeId> {
        if self.has_attr(label, "for") {
            return self.referenced_by(label, "for").filter(|&control| self.is_labelable(control));
        }
        self.descendants(label).find(|&node| self.is_labelable(node))
    }

    /// Whether the `disabled` attribute means anything on `node`.
    pub fn can_be_disabled(&self, node: NodeId) -> bool {
        matches!(
            self.tag(node),
            "button" | "fieldset" | "input" | "optgroup" | "option" | "select" | "textarea"
        ) || self.custom_control(node).is_some()
    }

    /// <https://html.spec.whatwg.org/multipage/semantics-other.html#concept-element-disabled>
    pub fn is_disabled(&self, node: NodeId) -> bool {
        match self.tag(node) {
            "option" | "optgroup" => self.is_option_disabled(node),
            _ => {
                self.can_be_disabled(node)
                    && (self.has_attr(node, "disabled") || self.in_disabled_fieldset(node))
            }
        }
    }

    pub(super) fn is_option_disabled(&self, option: NodeId) -> bool {
        let in_disabled_group = |parent| self.tag(parent) == "optgroup" && self.has_attr(parent, "disabled");
        self.has_attr(option, "disabled") || self.parent(option).is_some_and(in_disabled_group)
    }

    fn in_disabled_fieldset(&self, node: NodeId) -> bool {
        let children = self.inclusive_ancestors(node);
        self.ancestors(node).zip(children).any(|(ancestor, child)| {
            self.tag(ancestor) == "fieldset"
                && self.has_attr(ancestor, "disabled")
                && !(self.tag(child) == "legend" && self.is_first_of_tag(child))
        })
    }

    /// The state of a form-associated custom element.
    pub fn custom_control(&self, node: NodeId) -> Option<&CustomControl> {
        self.control(node)?.custom.as_deref()
    }

    /// The state of a custom element, which from now on is form-associated.
    pub fn custom_control_mut(&mut self, element: NodeId) -> &mut CustomControl {
        if self.custom_control(element).is_none() {
            self.forms.has_custom_controls = true;
            self.forget_form_indexes();
        }
        self.control_mut(element).custom.get_or_insert_default()
    }

    pub(super) fn tree_index(&self, node: NodeId) -> Rc<TreeIndex> {
        let root = self.root(node);
        let mut indexes = self.forms.indexes.borrow_mut();
        indexes.entry(root).or_insert_with(|| Rc::new(TreeIndex::build(self, root))).clone()
    }

    pub(super) fn forget_form_indexes(&mut self) {
        self.forms.indexes.take();
    }
}
