//! What a click does: first which element reacts and how, then doing it when there are no scripts to tell.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#activation>

use super::{Command, InputType, Navigation, Submission};
use crate::{Dom, NodeId};

/// What came of a click or a submission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activation {
    None,
    /// The page changed in place: a box, a reset, a `details`, a dialog or a popover.
    Toggled,
    Navigate(Navigation),
    /// The form was not sent: these controls have these validation messages.
    Invalid(Vec<(NodeId, String)>),
    Disabled,
}

/// The activation behaviour of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultAction {
    Follow(NodeId),
    /// A label passes the click on to this control.
    Forward(NodeId),
    Check(NodeId),
    Submit(Submission),
    Reset(NodeId),
    ToggleDetails(NodeId),
    Invoke(NodeId, Command),
}

impl Dom {
    /// Whether a click on or in `node` ends there, even if it then does nothing.
    pub fn has_activation_behavior(&self, node: NodeId) -> bool {
        match self.tag(node) {
            "button" | "input" | "label" | "summary" => true,
            _ => self.link_href(node).is_some(),
        }
    }

    /// What `element` does when `clicked`, which is it or lies inside it, is clicked.
    pub fn default_action(&self, element: NodeId, clicked: NodeId) -> Option<DefaultAction> {
        let clicked_a_control = || {
            self.flat_path(clicked).take_while(|&node| node != element).any(|node| self.is_interactive(node))
        };
        match self.tag(element) {
            "input" | "button" => self.button_action(element).filter(|_| !self.is_disabled(element)),
            "label" | "summary" if clicked_a_control() => None,
            "label" => {
                let control = self.labeled_control(element);
                control.filter(|&control| !self.contains(control, clicked)).map(DefaultAction::Forward)
            }
            "summary" => self.summarized_details(element).map(DefaultAction::ToggleDetails),
            _ if self.editing_host(element).is_some() => None,
            _ => self.link_href(element).map(|_| DefaultAction::Follow(element)),
        }
    }

    /// The `details` that `summary` opens and closes.
    pub fn summarized_details(&self, summary: NodeId) -> Option<NodeId> {
        self.parent(summary).filter(|&parent| self.tag(parent) == "details" && self.is_first_of_tag(summary))
    }

    /// Whether `node` is in a disabled control, which swallows clicks. A disabled fieldset does not.
    pub fn ignores_clicks(&self, node: NodeId) -> bool {
        self.flat_path(node).any(|node| self.tag(node) != "fieldset" && self.is_disabled(node))
    }

    /// `node` and its ancestors, through slots and shadow hosts, as an event passes them.
    pub fn flat_path(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.flat_parent(node).or_else(|| self.parent(node)))
    }

    /// Clicks `node` on a page without scripts.
    pub fn activate(&mut self, node: NodeId) -> Activation {
        if self.ignores_clicks(node) {
            return Activation::Disabled;
        }
        if let Some(select) = self.select_of(node).filter(|_| self.tag(node) == "option") {
            self.select_only(select, &[node]);
            return Activation::Toggled;
        }
        let action = self.flat_path(node).find_map(|element| self.default_action(element, node));
        let dismissed = self.popovers_dismissed_by(node);
        for &popover in &dismissed {
            self.set_popover_open(popover, false);
        }
        match action {
            None if dismissed.is_empty() => return Activation::None,
            None => {}
            Some(DefaultAction::Follow(link)) => {
                return self.follow_link(link).map_or(Activation::None, Activation::Navigate);
            }
            // A control is interactive content, so no label passes this click on again.
            Some(DefaultAction::Forward(control)) if self.is_interactive(control) => {
                return self.activate(control);
            }
            Some(DefaultAction::Forward(_)) => return Activation::None,
            Some(DefaultAction::Submit(Submission { form, submitter })) => {
                return self.submit(form, submitter);
            }
            Some(DefaultAction::Check(input)) => self.click_checkable(input),
            Some(DefaultAction::Reset(form)) => self.reset_form(form),
            Some(DefaultAction::ToggleDetails(details)) => self.toggle_details(details),
            Some(DefaultAction::Invoke(target, command)) => {
                let button = self.flat_path(node).find(|&outer| self.invocation(outer).is_some());
                return self.invoke(target, command, button.unwrap_or(node));
            }
        }
        Activation::Toggled
    }

    /// Flips a check box, or checks a radio button.
    pub fn click_checkable(&mut self, input: NodeId) {
        self.control_mut(input).indeterminate = false;
        self.set_checked(input, self.input_type(input) == InputType::Radio || !self.checked(input));
    }

    fn button_action(&self, button: NodeId) -> Option<DefaultAction> {
        match (self.input_type(button), self.form_owner(button)) {
            (InputType::Checkbox | InputType::Radio, _) => Some(DefaultAction::Check(button)),
            (InputType::Submit | InputType::Image, Some(form)) => {
                Some(DefaultAction::Submit(Submission { form, submitter: Some(button) }))
            }
            (InputType::Reset, Some(form)) => Some(DefaultAction::Reset(form)),
            _ => self.invocation(button).map(|(target, command)| DefaultAction::Invoke(target, command)),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/dom.html#interactive-content>
    fn is_interactive(&self, node: NodeId) -> bool {
        match self.tag(node) {
            "button" | "details" | "embed" | "iframe" | "input" | "label" | "select" | "textarea" => true,
            "audio" | "video" => self.has_attr(node, "controls"),
            _ => self.link_href(node).is_some(),
        }
    }
}
