//! Check boxes, radio buttons and their groups.
//!
//! <https://html.spec.whatwg.org/multipage/input.html#radio-button-group>

use super::InputType;
use super::state::GroupKey;
use crate::{Dom, NodeId};

impl Dom {
    pub fn checked(&self, input: NodeId) -> bool {
        self.control(input).and_then(|state| state.checked).unwrap_or_else(|| self.has_attr(input, "checked"))
    }

    /// Sets checkedness as a user or script does. Checking a radio button unchecks the rest of its group.
    pub fn set_checked(&mut self, input: NodeId, checked: bool) {
        let state = self.control_mut(input);
        state.checked = Some(checked);
        state.checked_is_dirty = true;
        self.claim_radio_group(input);
    }

    /// Whether `:indeterminate` matches.
    pub fn is_indeterminate(&self, node: NodeId) -> bool {
        match self.input_type(node) {
            InputType::Checkbox => self.control(node).is_some_and(|state| state.indeterminate),
            InputType::Radio => self.checked_radio(node).is_none(),
            _ => self.tag(node) == "progress" && !self.has_attr(node, "value"),
        }
    }

    /// The checked member of `radio`'s group.
    pub fn checked_radio(&self, radio: NodeId) -> Option<NodeId> {
        if self.checked(radio) {
            return Some(radio);
        }
        self.checked_in_group(&self.radio_group_key(radio)?)
    }

    /// The members of `radio`'s group, itself included, in tree order.
    pub fn radio_group(&self, radio: NodeId) -> Vec<NodeId> {
        let Some(key) = self.radio_group_key(radio) else { return vec![radio] };
        let in_group = |&other: &NodeId| self.is_in_radio_group(other, &key);
        self.descendants(self.root(radio)).filter(in_group).collect()
    }

    pub(super) fn radio_group_key(&self, node: NodeId) -> Option<GroupKey> {
        let name = self.non_empty_attr(node, "name").filter(|_| self.input_type(node) == InputType::Radio)?;
        Some((self.form_owner(node).unwrap_or_else(|| self.root(node)), name.into()))
    }

    fn is_in_radio_group(&self, node: NodeId, key: &GroupKey) -> bool {
        self.attr(node, "name") == Some(&key.1) && self.radio_group_key(node).as_ref() == Some(key)
    }

    fn checked_in_group(&self, key: &GroupKey) -> Option<NodeId> {
        let last = self.forms.checked_radios.get(key).copied();
        last.filter(|&radio| self.checked(radio) && self.is_in_radio_group(radio, key))
    }

    /// If `input` is a checked radio button, makes it the only one in its group.
    pub(super) fn claim_radio_group(&mut self, input: NodeId) {
        if !self.checked(input) {
            return;
        }
        let Some(key) = self.radio_group_key(input) else { return };
        if let Some(other) = self.checked_in_group(&key).filter(|&other| other != input) {
            self.control_mut(other).checked = Some(false);
        }
        if let Some(id) = self.attr(input, "form").filter(|_| self.tag(key.0) != "form").map(String::from) {
            self.forms.radios_awaiting_form.entry(id).or_default().push(input);
        }
        self.forms.checked_radios.insert(key, input);
    }

    /// Regroups the radio buttons that named `form` before it was there.
    pub(super) fn adopt_awaiting_radios(&mut self, form: NodeId) {
        let Some(id) = self.attr(form, "id").map(String::from) else { return };
        for radio in self.forms.radios_awaiting_form.remove(&id).unwrap_or_default() {
            self.claim_radio_group(radio);
        }
    }

    /// After `checked` or `selected` changes: the attribute rules unless a user or script has overridden it.
    pub(super) fn follow_checked_attribute(&mut self, node: NodeId) {
        if self.control(node).is_some_and(|state| !state.checked_is_dirty) {
            self.control_mut(node).checked = None;
        }
    }
}
