//! Sending the form that has just been filled in, as its user would.

use browsing::{Action, Click};
use dom::{NodeId, Ref};
use reader::Page;

use super::controls::{self, is_displayed};
use super::fields::describe;
use super::{Actor, Attempt, Failure};

/// Sends the form of `field`, and says how, and whether anything came of it.
pub(crate) fn send_form_of(actor: &mut Actor, field: Ref) -> Attempt<String> {
    let way = actor.look_at(field, way_to_send)?;
    let (action, how) = way.map_err(|why| Failure::Refused(format!("the fields are set, but {why}")))?;
    let traffic = |actor: &Actor| {
        let activity = actor.cx.records.activity.borrow();
        (actor.page().id(), activity.requests.len(), activity.submitted)
    };
    let before = traffic(actor);
    actor.perform(action).map_err(|failure| failure.reworded(|why| format!("{how}, but {why}")))?;
    let after = traffic(actor);
    Ok(match () {
        () if after == before => format!("{how}; no form or request was sent"),
        () if (after.0, after.1) == (before.0, before.1) => {
            format!("{how}; the page's scripts took the form, and made no request")
        }
        () => how,
    })
}

pub(super) fn has_button(page: &Page, field: NodeId) -> bool {
    controls::form_of(page.dom, field).is_some_and(|form| page.dom.default_button(form).is_some())
}

fn way_to_send(page: &Page, field: NodeId) -> Result<(Action<Ref>, String), String> {
    let dom = page.dom;
    let enter = || (Action::Press(Some(dom.reference(field)), "Enter".into()), "pressed Enter".to_owned());
    let is_scripted = dom.info(field).scripting;
    let Some(form) = controls::form_of(dom, field) else {
        // Apps without a form element listen for Enter.
        return is_scripted.then(enter).ok_or_else(|| "are in no form; the page needs exec_scripts".into());
    };
    let is_button = |&control: &NodeId| dom.input_type(control).is_button() && is_displayed(page, control);
    match dom.default_button(form) {
        Some(button) if dom.is_disabled(button) => {
            Err(format!("the form's button {} is disabled", describe(page, button)))
        }
        Some(button) => Ok((
            Action::Click(dom.reference(button), Click::default()),
            format!("pressed {}", describe(page, button)),
        )),
        // Its buttons are for scripts, and sending it the plain way would only load the page again.
        None if is_scripted
            && !dom.has_attr(form, "action")
            && dom.form_controls(form).iter().any(is_button) =>
        {
            Ok(enter())
        }
        None => {
            Ok((Action::Submit(dom.reference(form), None), "submitted the form, which has no button".into()))
        }
    }
}
