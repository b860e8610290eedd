//! `select` and the selectedness of its options.
//!
//! <https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm>

use rustc_hash::FxHashSet;

use super::parse_non_negative;
use super::state::Choice;
use crate::{Dom, Edge, NodeId, ns};

impl Dom {
    /// The options of a `select` or `datalist`, in tree order.
    pub fn options(&self, list: NodeId) -> Vec<NodeId> {
        self.option_list(list).collect()
    }

    pub fn option_list(&self, list: NodeId) -> impl Iterator<Item = NodeId> {
        let is_select = self.tag(list) == "select";
        self.descendants(list).filter(move |&node| {
            self.tag(node) == "option" && (!is_select || self.select_of(node) == Some(list))
        })
    }

    /// The `select` that lists `option`.
    pub fn select_of(&self, option: NodeId) -> Option<NodeId> {
        self.select_around(self.parent(option)?)
    }

    fn select_around(&self, parent: NodeId) -> Option<NodeId> {
        let mut path = self.inclusive_ancestors(parent);
        let boundary =
            path.find(|&node| matches!(self.tag(node), "select" | "datalist" | "option" | "hr"))?;
        (self.tag(boundary) == "select").then_some(boundary)
    }

    /// An option's text without scripts, white space collapsed.
    pub fn option_text(&self, option: NodeId) -> String {
        let mut text = String::new();
        let is_script = |node| {
            self.local_name(node) == "script"
                && self.element(node).is_some_and(|script| [ns!(html), ns!(svg)].contains(&script.name.ns))
        };
        let mut walk = self.traverse(option);
        while let Some(edge) = walk.next() {
            match edge {
                Edge::Open(node) if is_script(node) => walk.skip_children(),
                Edge::Open(node) => text.push_str(self.text(node).unwrap_or("")),
                Edge::Close(_) => {}
            }
        }
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// What a user sees of an option: its `label`, or else its text.
    pub fn option_label(&self, option: NodeId) -> String {
        self.non_empty_attr(option, "label").map_or_else(|| self.option_text(option), Into::into)
    }

    pub fn selected(&self, option: NodeId) -> bool {
        let overridden = self.control(option).and_then(|state| state.checked);
        overridden.unwrap_or_else(|| self.has_attr(option, "selected"))
    }

    pub fn selected_options(&self, select: NodeId) -> Vec<NodeId> {
        self.option_list(select).filter(|&option| self.selected(option)).collect()
    }

    /// Sets an option's `selected` property.
    pub fn set_selected(&mut self, option: NodeId, selected: bool) {
        self.control_mut(option).checked_is_dirty = true;
        self.set_selectedness(option, selected);
    }

    /// Sets selectedness, leaving the `selected` attribute able to change it.
    pub fn set_selectedness(&mut self, option: NodeId, selected: bool) {
        self.control_mut(option).checked = Some(selected);
        self.selectedness_changed(option);
    }

    /// Selects `chosen`, which may be empty, and no other option.
    pub fn select_only(&mut self, select: NodeId, chosen: &[NodeId]) {
        let wanted: FxHashSet<_> = chosen.iter().collect();
        for option in self.selected_options(select).into_iter().filter(|option| !wanted.contains(option)) {
            self.control_mut(option).checked = Some(false);
        }
        for &option in chosen {
            let state = self.control_mut(option);
            (state.checked, state.checked_is_dirty) = (Some(true), true);
        }
        self.control_mut(select).choice = chosen.last().map_or(Choice::Cleared, |&last| Choice::Option(last));
    }

    /// Whether a `select` shows one row, and so always has an option selected if it can.
    pub fn is_drop_down(&self, select: NodeId) -> bool {
        let size = self.attr(select, "size").and_then(parse_non_negative);
        !self.has_attr(select, "multiple") && size.is_none_or(|size| size <= 1)
    }

    pub(super) fn reset_select(&mut self, select: NodeId) {
        for option in self.options(select) {
            if self.control(option).is_some() {
                let state = self.control_mut(option);
                (state.checked, state.checked_is_dirty) = (None, false);
            }
        }
        self.settle_selectedness(select);
    }

    pub(super) fn select_kind_changed(&mut self, select: NodeId, attribute: &str, old: Option<&str>) {
        // Frameworks append the options and then set `multiple`: the default choice is not the user's.
        let became_multiple = attribute == "multiple" && old.is_none();
        if let Choice::Option(option) = self.choice(select)
            && became_multiple
        {
            self.follow_checked_attribute(option);
        }
        self.settle_selectedness(select);
    }

    pub(super) fn follow_selected_attribute(&mut self, option: NodeId) {
        self.follow_checked_attribute(option);
        self.selectedness_changed(option);
    }

    pub(super) fn option_inserted(&mut self, option: NodeId) {
        let Some(select) = self.single_select_of(option) else { return };
        let by_default = |dom: &Dom| dom.is_drop_down(select) && !dom.is_option_disabled(option);
        match self.choice(select) {
            _ if self.selected(option) => self.choose(select, option),
            Choice::Unavailable if by_default(self) => self.choose(select, option),
            Choice::Cleared => self.choose_default(select),
            _ => {}
        }
    }

    pub(super) fn option_removed(&mut self, option: NodeId, old_parent: NodeId) {
        let Some(select) = self.select_around(old_parent) else { return };
        let choice = self.choice(select);
        if !self.has_attr(select, "multiple")
            && (choice == Choice::Option(option) || choice == Choice::Cleared)
        {
            self.choose_default(select);
        }
    }

    fn single_select_of(&self, option: NodeId) -> Option<NodeId> {
        self.select_of(option).filter(|&select| !self.has_attr(select, "multiple"))
    }

    fn choice(&self, select: NodeId) -> Choice {
        self.control(select).map(|state| state.choice).unwrap_or_default()
    }

    fn selectedness_changed(&mut self, option: NodeId) {
        let Some(select) = self.single_select_of(option) else { return };
        if self.selected(option) {
            self.choose(select, option);
        } else if self.choice(select) == Choice::Option(option) {
            self.choose_default(select);
        }
    }

    fn choose(&mut self, select: NodeId, option: NodeId) {
        if let Choice::Option(previous) = self.choice(select)
            && self.select_of(previous) == Some(select)
        {
            self.control_mut(previous).checked = Some(false);
        }
        self.control_mut(option).checked = Some(true);
        self.control_mut(select).choice = Choice::Option(option);
    }

    /// For a `select` with nothing selected.
    fn choose_default(&mut self, select: NodeId) {
        self.control_mut(select).choice = Choice::Unavailable;
        if !self.is_drop_down(select) {
            return;
        }
        let first = self.option_list(select).find(|&option| !self.is_option_disabled(option));
        if let Some(first) = first {
            self.choose(select, first);
        }
    }

    fn settle_selectedness(&mut self, select: NodeId) {
        self.control_mut(select).choice = Choice::Unavailable;
        if self.has_attr(select, "multiple") {
            return;
        }
        let selected = self.selected_options(select);
        if selected.is_empty() {
            self.choose_default(select);
        }
        for option in selected {
            self.choose(select, option);
        }
    }
}
