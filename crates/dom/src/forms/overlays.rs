//! Elements that open and close: `details`, dialogs and popovers, and the buttons that command them.
//!
//! <https://html.spec.whatwg.org/multipage/interactive-elements.html>

use super::Activation;
use super::state::GroupKey;
use crate::{Dom, NodeId};

/// What a button's `command` or `popovertargetaction` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    TogglePopover,
    ShowPopover,
    HidePopover,
    ShowModal,
    Close,
    RequestClose,
    /// A `--name`, which only scripts act on.
    Custom,
}

impl Command {
    pub fn parse(value: &str) -> Option<Self> {
        Some(match value.to_ascii_lowercase().as_str() {
            "toggle-popover" => Self::TogglePopover,
            "show-popover" => Self::ShowPopover,
            "hide-popover" => Self::HidePopover,
            "show-modal" => Self::ShowModal,
            "close" => Self::Close,
            "request-close" => Self::RequestClose,
            custom if custom.starts_with("--") => Self::Custom,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PopoverKind {
    Auto,
    Hint,
    Manual,
}

impl Dom {
    pub fn toggle_details(&mut self, details: NodeId) {
        self.toggle_attr(details, "open", !self.has_attr(details, "open"));
    }

    fn open_details_key(&self, details: NodeId) -> Option<GroupKey> {
        let name = self.non_empty_attr(details, "name").filter(|_| self.has_attr(details, "open"))?;
        Some((self.root(details), name.into()))
    }

    /// The other `details` of the same name that is open as well as `details`.
    fn rival_details(&self, details: NodeId, key: &GroupKey) -> Option<NodeId> {
        let last = self.forms.open_details.get(key).copied();
        last.filter(|&other| other != details && self.open_details_key(other).as_ref() == Some(key))
    }

    pub(super) fn close_other_details(&mut self, opened: NodeId) {
        let Some(key) = self.open_details_key(opened) else { return };
        if let Some(rival) = self.rival_details(opened, &key) {
            self.remove_attr(rival, "open");
        }
        self.forms.open_details.insert(key, opened);
    }

    pub(super) fn close_details_if_group_is_open(&mut self, details: NodeId) {
        let Some(key) = self.open_details_key(details) else { return };
        if self.rival_details(details, &key).is_some() {
            self.remove_attr(details, "open");
        } else {
            self.forms.open_details.insert(key, details);
        }
    }

    pub fn is_modal(&self, dialog: NodeId) -> bool {
        self.forms.modal_dialogs.contains(&dialog)
    }

    /// The modal dialog that makes the rest of `document` inert.
    pub fn top_modal(&self, document: NodeId) -> Option<NodeId> {
        self.forms.modal_dialogs.iter().copied().rfind(|&dialog| self.owner(dialog) == document)
    }

    /// Opens each `details` that hides the target of the document's fragment, and returns that target.
    pub fn reveal_fragment_target(&mut self, document: NodeId) -> Option<NodeId> {
        let target = self.fragment_target(document)?;
        let hider = |node| {
            self.parent(node).filter(|&parent| {
                self.tag(parent) == "details" && self.tag(node) != "summary" && !self.has_attr(parent, "open")
            })
        };
        for details in self.flat_path(target).filter_map(hider).collect::<Vec<_>>() {
            self.set_attr(details, "open", "");
        }
        Some(target)
    }

    /// What keeps a user from `node` in its document: an element with `inert`, or a modal dialog beside it.
    pub fn inert_cause(&self, node: NodeId) -> Option<NodeId> {
        let modal = self.top_modal(self.owner(node));
        match self.flat_path(node).find(|&node| self.has_attr(node, "inert") || Some(node) == modal) {
            None => modal,
            nearest => nearest.filter(|&nearest| self.has_attr(nearest, "inert")),
        }
    }

    pub fn show_dialog(&mut self, dialog: NodeId, modal: bool) {
        if modal && !self.is_modal(dialog) {
            self.forms.modal_dialogs.push(dialog);
        }
        self.set_attr(dialog, "open", "");
    }

    pub fn close_dialog(&mut self, dialog: NodeId, result: Option<String>) {
        self.forms.modal_dialogs.retain(|&other| other != dialog);
        if let Some(result) = result {
            self.set_return_value(dialog, result);
        }
        self.remove_attr(dialog, "open");
    }

    pub fn return_value(&self, dialog: NodeId) -> &str {
        self.dirty_value(dialog).unwrap_or("")
    }

    pub fn set_return_value(&mut self, dialog: NodeId, value: String) {
        self.control_mut(dialog).value = Some(value);
    }

    pub fn popover_kind(&self, node: NodeId) -> Option<PopoverKind> {
        Some(match self.attr(node, "popover")?.to_ascii_lowercase().as_str() {
            "" | "auto" => PopoverKind::Auto,
            "hint" => PopoverKind::Hint,
            _ => PopoverKind::Manual,
        })
    }

    pub fn is_popover_open(&self, node: NodeId) -> bool {
        self.forms.open_popovers.contains(&node)
    }

    pub fn set_popover_open(&mut self, popover: NodeId, open: bool) {
        if open == self.is_popover_open(popover) {
            return;
        }
        self.forms.open_popovers.retain(|&other| other != popover);
        self.forms.open_popovers.extend(open.then_some(popover));
        self.touch();
    }

    /// The popovers that a click on `node` closes, topmost first: those it is not in and does not control.
    pub fn popovers_dismissed_by(&self, node: NodeId) -> Vec<NodeId> {
        let related = |popover| {
            self.flat_path(node).any(|node| {
                node == popover || self.invocation(node).is_some_and(|(target, _)| target == popover)
            })
        };
        let open = self.forms.open_popovers.iter().rev().copied();
        open.filter(|&popover| self.popover_kind(popover) != Some(PopoverKind::Manual))
            .take_while(|&popover| !related(popover))
            .collect()
    }

    pub(super) fn leave_top_layer(&mut self, element: NodeId) {
        self.forms.modal_dialogs.retain(|&other| other != element);
        self.forms.open_popovers.retain(|&other| other != element);
    }

    /// The element that a button commands, and the command.
    pub(super) fn invocation(&self, button: NodeId) -> Option<(NodeId, Command)> {
        if !self.input_type(button).is_button() {
            return None;
        }
        if let Some(target) = self.attr_element(button, "commandfor").filter(|_| self.tag(button) == "button")
        {
            return Some((target, Command::parse(self.attr(button, "command")?)?));
        }
        let action = format!("{}-popover", self.attr(button, "popovertargetaction").unwrap_or(""));
        let command = Command::parse(&action).filter(|&command| command != Command::Custom);
        Some((self.attr_element(button, "popovertarget")?, command.unwrap_or(Command::TogglePopover)))
    }

    /// Carries out a command on a page without scripts.
    pub(super) fn invoke(&mut self, target: NodeId, command: Command, button: NodeId) -> Activation {
        let is_popover = self.popover_kind(target).is_some();
        let dialog_is_open = (self.tag(target) == "dialog").then(|| self.has_attr(target, "open"));
        match (command, self.is_popover_open(target)) {
            (Command::TogglePopover | Command::ShowPopover, false) if is_popover => {
                self.set_popover_open(target, true)
            }
            (Command::TogglePopover | Command::HidePopover, true) => self.set_popover_open(target, false),
            (Command::ShowModal, _) if dialog_is_open == Some(false) => self.show_dialog(target, true),
            (Command::Close | Command::RequestClose, _) if dialog_is_open == Some(true) => {
                self.close_dialog(target, self.attr(button, "value").map(Into::into));
            }
            _ => return Activation::None,
        }
        Activation::Toggled
    }
}
