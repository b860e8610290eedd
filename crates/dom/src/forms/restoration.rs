//! What a user has entered in a document, kept for when history returns to it.
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#restore-persisted-state>

use rustc_hash::FxHashMap;

use super::{InputType, ValueMode};
use crate::{Dom, NodeId};

/// Enough for a long letter. History keeps this much for each of its entries.
const MAX_BYTES: usize = 1 << 20;

/// A control's kind and name, and how many like it come before it.
type Key = (String, usize);

#[derive(Clone, Debug, PartialEq)]
enum Entered {
    Text(String),
    Checked(bool),
    Options(Vec<String>),
}

/// The controls that differ from their markup.
#[derive(Clone, Debug, Default)]
pub struct FormState(FxHashMap<Key, Entered>);

impl Dom {
    pub fn save_form_state(&self, document: NodeId) -> FormState {
        let mut bytes = 0;
        let entered = self.keyed_controls(document).into_iter().filter_map(|(key, control)| {
            let entered = self.entered(control)?;
            bytes += key.0.len() + if let Entered::Text(text) = &entered { text.len() } else { 0 };
            (bytes <= MAX_BYTES).then_some((key, entered))
        });
        FormState(entered.collect())
    }

    /// Gives the controls that it changed.
    pub fn restore_form_state(&mut self, document: NodeId, state: &FormState) -> Vec<NodeId> {
        let mut restored = Vec::new();
        let controls = if state.0.is_empty() { Vec::new() } else { self.keyed_controls(document) };
        for (key, control) in controls {
            match state.0.get(&key) {
                Some(Entered::Text(text)) => self.set_field_text(control, text.clone(), 0),
                Some(Entered::Checked(checked)) => self.set_checked(control, *checked),
                Some(Entered::Options(values)) => {
                    let mut options = self.options(control);
                    options.retain(|&option| values.contains(&self.value(option)));
                    self.select_only(control, &options);
                }
                None => continue,
            }
            restored.push(control);
        }
        restored
    }

    fn keyed_controls(&self, document: NodeId) -> Vec<(Key, NodeId)> {
        let mut counts = FxHashMap::<String, usize>::default();
        let controls = self.descendants(document).filter(|&node| self.is_restorable(node));
        let keyed = controls.map(|control| {
            let (tag, kind) = (self.tag(control), self.input_type(control));
            let value = self.attr(control, "value").filter(|_| kind.is_checkable());
            let name = self.attr(control, "name").or(self.attr(control, "id"));
            let name = format!("{tag} {} {} {}", kind.as_str(), name.unwrap_or(""), value.unwrap_or(""));
            let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            ((name, count), control)
        });
        keyed.collect()
    }

    /// As in Chromium, passwords and whatever has `autocomplete=off` are forgotten.
    fn is_restorable(&self, node: NodeId) -> bool {
        let takes_input = match self.tag(node) {
            "select" | "textarea" => true,
            "input" => {
                let kind: InputType = self.input_type(node);
                (kind.is_checkable() || kind.value_mode() == ValueMode::Value) && !self.is_password(node)
            }
            _ => false,
        };
        let forbids = |node| self.attr_is(node, "autocomplete", "off");
        takes_input && !forbids(node) && !self.form_owner(node).is_some_and(forbids)
    }

    fn entered(&self, control: NodeId) -> Option<Entered> {
        if self.tag(control) == "select" {
            let is_chosen =
                |&option: &NodeId| self.control(option).is_some_and(|state| state.checked_is_dirty);
            let values = || self.selected_options(control).into_iter().map(|option| self.value(option));
            return self.options(control).iter().any(is_chosen).then(|| Entered::Options(values().collect()));
        }
        let state = self.control(control)?;
        match self.input_type(control).is_checkable() {
            true => state.checked_is_dirty.then(|| Entered::Checked(self.checked(control))),
            false => state.value.is_some().then(|| Entered::Text(self.field_text(control))),
        }
    }
}
