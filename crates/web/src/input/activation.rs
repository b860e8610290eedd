//! The default action of a `click` event, whoever dispatched it.
//!
//! <https://dom.spec.whatwg.org/#eventtarget-activation-behavior>

use ::dom::{Activation, Command, DefaultAction, InputType};

use super::mouse_events::Reading;
use super::{Button, Input, choice, focus, set_outcome, submission, unless_running};
use crate::bindings::*;
use crate::events::{COMMAND_EVENT, Event, EventData, POINTER_EVENT};
use crate::html::{dialog, popover};

/// A click that no pointer made.
fn simulated_click(cx: &Realm, element: NodeId, trusted: bool) -> Result<()> {
    if cx.dom().is_disabled(element) && cx.dom().tag(element) != "fieldset" {
        return Ok(());
    }
    let event = Event::new("click").of(&POINTER_EVENT).bubbles().cancelable().composed();
    let event = event.with("view", cx.global.clone()).with("pointerId", -1).with("which", 1);
    let event = if trusted { event } else { event.untrusted() };
    unless_running(cx, "click", element, || event.fire(cx, element)).map(drop)
}

pub fn click_from_script(cx: &Realm, element: NodeId) -> Result<()> {
    simulated_click(cx, element, false)
}

/// The click that a key makes.
pub(super) fn click_from_key(cx: &Realm, element: NodeId) -> Result<()> {
    if cx.dom().is_disabled(element) {
        set_outcome(cx, Activation::Disabled);
    }
    simulated_click(cx, element, true)
}

/// The click that the release of a button makes.
pub(super) fn click_from_mouse(cx: &Realm, target: NodeId, reading: &Reading) -> Result<()> {
    let input = cx.page.state::<Input>();
    input.asks_for_tab.set(reading.click.asks_for_tab());
    let result = match reading.click.button {
        Button::Left => reading.fire(cx, "click", target).map(drop),
        other => reading.fire(cx, "auxclick", target).and_then(|is_allowed| {
            let link = cx.dom().flat_path(target).find(|&node| cx.dom().link_href(node).is_some());
            let link = link.filter(|_| is_allowed && other == Button::Middle);
            link.map_or(Ok(()), |link| carry_out(cx, link, DefaultAction::Follow(link), true))
        }),
    };
    input.asks_for_tab.set(false);
    result
}

/// Runs before a click is dispatched at `target`. It answers for the whole path, so it is asked only once.
pub(super) fn begin(cx: &Realm, target: NodeId, event: &Value) -> Option<ActivationSteps> {
    let (data, dom) = (event.data::<EventData>()?, cx.dom());
    let is_reached = |&node: &NodeId| match dom.retarget(target, Some(node)) {
        seen if seen != target && !data.composed.get() => false,
        seen => data.bubbles.get() || seen == node,
    };
    let candidates: Vec<_> =
        dom.flat_path(target).filter(|&node| dom.has_activation_behavior(node)).filter(is_reached).collect();
    let checkable = candidates.first().copied().filter(|&first| dom.input_type(first).is_checkable());
    drop(dom);
    let (check, trusted) =
        (checkable.map(|input| Check::begin(&mut cx.dom_mut(), input)), data.trusted.get());
    Some(Box::new(move |cx, canceled| {
        let result = match check {
            Some(check) => check.finish(cx, canceled),
            None if canceled => Ok(()),
            None if let Some(&input) = candidates.first().filter(|&&first| is_file_input(cx, first)) => {
                choice::open_chooser(cx, input)
            }
            None => {
                let action = candidates
                    .iter()
                    .find_map(|&element| Some((element, cx.dom().default_action(element, target)?)));
                action.map_or(Ok(()), |(element, action)| carry_out(cx, element, action, trusted))
            }
        };
        cx.flush_effects();
        result.unwrap_or_else(|error| cx.report_exception(error));
    }))
}

fn is_file_input(cx: &Realm, node: NodeId) -> bool {
    cx.dom().input_type(node) == InputType::File && !cx.dom().is_disabled(node)
}

/// A box changes before listeners run, and changes back if they cancel the click.
struct Check {
    input: NodeId,
    was_checked: bool,
    was_indeterminate: bool,
    previous_radio: Option<NodeId>,
}

impl Check {
    fn begin(dom: &mut Dom, input: NodeId) -> Self {
        let check = Self {
            input,
            was_checked: dom.checked(input),
            was_indeterminate: dom.control(input).is_some_and(|state| state.indeterminate),
            previous_radio: dom.checked_radio(input).filter(|_| dom.input_type(input) == InputType::Radio),
        };
        dom.click_checkable(input);
        check
    }

    fn finish(self, cx: &Realm, canceled: bool) -> Result<()> {
        let mut dom = cx.dom_mut();
        if canceled {
            dom.control_mut(self.input).indeterminate = self.was_indeterminate;
            dom.set_checked(self.input, self.was_checked);
            self.previous_radio.inspect(|&radio| dom.set_checked(radio, true));
            return Ok(());
        }
        let announces = dom.is_connected(self.input) && dom.checked(self.input) != self.was_checked;
        drop(dom);
        if announces { choice::announce(cx, self.input) } else { Ok(()) }
    }
}

fn carry_out(cx: &Realm, element: NodeId, action: DefaultAction, trusted: bool) -> Result<()> {
    match action {
        DefaultAction::Follow(link) => {
            let navigation = cx.dom().follow_link(link);
            if let Some((mut navigation, window)) = navigation.zip(cx.page.realm_of(link)) {
                if trusted && cx.page.state::<Input>().asks_for_tab.get() {
                    navigation.target = "_blank".into();
                }
                window.navigate(navigation);
            }
        }
        DefaultAction::Forward(control) => {
            if trusted {
                focus::focus(cx, control)?;
            }
            unless_running(cx, "label", element, || simulated_click(cx, control, trusted))?;
        }
        DefaultAction::Submit(submission) => submission::request(cx, submission)?,
        DefaultAction::Reset(form) => submission::reset(cx, form)?,
        DefaultAction::ToggleDetails(details) => {
            cx.dom_mut().toggle_details(details);
            set_outcome(cx, Activation::Toggled);
        }
        DefaultAction::Invoke(target, command) => invoke(cx, element, target, command)?,
        // It became a box only while the click was being dispatched.
        DefaultAction::Check(_) => {}
    }
    Ok(())
}

/// <https://html.spec.whatwg.org/multipage/form-elements.html#attr-button-command>
fn invoke(cx: &Realm, button: NodeId, target: NodeId, command: Command) -> Result<()> {
    let attribute = |name| cx.dom().attr(button, name).map(String::from);
    if let Some(name) = attribute("commandfor").and(attribute("command")) {
        let event = Event::new("command")
            .of(&COMMAND_EVENT)
            .cancelable()
            .with("command", name)
            .with("source", button);
        if !event.fire(cx, target)? {
            return Ok(());
        }
    }
    let (is_dialog, is_shown) = (cx.dom().tag(target) == "dialog", cx.dom().is_popover_open(target));
    set_outcome(cx, Activation::Toggled);
    match command {
        Command::TogglePopover => popover::set_open(cx, target, !is_shown),
        Command::ShowPopover | Command::HidePopover => {
            popover::set_open(cx, target, command == Command::ShowPopover)
        }
        Command::ShowModal if is_dialog && !cx.dom().has_attr(target, "open") => {
            dialog::show(cx, target, true)
        }
        Command::Close if is_dialog => dialog::close(cx, target, attribute("value")),
        Command::RequestClose if is_dialog => dialog::request_close(cx, target, attribute("value")),
        _ => Ok(()),
    }
}
