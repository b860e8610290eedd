//! Validating, submitting and resetting a form, with their events.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-algorithm>

use ::dom::{Activation, Entry, Submission};
use browsing::{Permission, Refusal};

use super::{focus, set_outcome, unless_running};
use crate::bindings::*;
use crate::events::{Event, FORM_DATA_EVENT, SUBMIT_EVENT};
use crate::file::{create_form_data, entries_of};
use crate::html::dialog;

#[derive(Default)]
struct Problems {
    messages: Vec<(NodeId, String)>,
    /// The first control whose `invalid` event was not cancelled.
    first_unhandled: Option<NodeId>,
}

fn validate(cx: &Realm, controls: &[NodeId]) -> Result<Problems> {
    let mut problems = Problems::default();
    for &control in controls {
        let Some(message) = cx.dom().validation_message(control) else { continue };
        problems.messages.push((control, message));
        if Event::new("invalid").cancelable().fire(cx, control)? {
            problems.first_unhandled.get_or_insert(control);
        }
    }
    Ok(problems)
}

pub fn check_validity(cx: &Realm, controls: &[NodeId]) -> Result<bool> {
    Ok(validate(cx, controls)?.messages.is_empty())
}

/// Like `check_validity`, but the user is told of the problems.
pub fn report_validity(cx: &Realm, controls: &[NodeId]) -> Result<bool> {
    let Problems { messages, first_unhandled } = validate(cx, controls)?;
    if messages.is_empty() {
        return Ok(true);
    }
    set_outcome(cx, Activation::Invalid(messages));
    first_unhandled.map_or(Ok(()), |control| focus::focus(cx, control))?;
    Ok(false)
}

/// The submission that a script names, if the submitter is a submit button of the form.
pub fn checked(cx: &Realm, form: NodeId, submitter: Option<NodeId>) -> Result<Submission> {
    let dom = cx.dom();
    match submitter {
        Some(button) if !dom.is_submit_button(button) => {
            Err(type_error("The submitter is not a submit button."))
        }
        Some(button) if dom.form_owner(button) != Some(form) => {
            Err(dom_error("NotFoundError", "The submitter does not belong to this form."))
        }
        _ => Ok(Submission { form, submitter }),
    }
}

/// Validates, fires `submit`, and sends the form.
pub fn request(cx: &Realm, submission: Submission) -> Result<()> {
    let Submission { form, submitter } = submission;
    if !cx.dom().is_connected(form) {
        return Ok(());
    }
    let may_send = unless_running(cx, "submit", form, || {
        let controls =
            if submission.validates(&cx.dom()) { cx.dom().form_controls(form) } else { Vec::new() };
        let event =
            Event::new("submit").of(&SUBMIT_EVENT).bubbles().cancelable().with("submitter", submitter);
        let sandbox = cx.page.realm_of(form).map(|window| window.environment().sandbox).unwrap_or_default();
        if !sandbox.allows(Permission::Forms) {
            cx.emit(Refusal::Sandbox(Permission::Forms));
            return Ok(false);
        }
        if !report_validity(cx, &controls)? {
            return Ok(false);
        }
        cx.frame().tab.note_submission(&cx.dom(), form);
        event.fire(cx, form)
    })?;
    if may_send == Some(true) { send(cx, submission) } else { Ok(()) }
}

/// Sends the form without validation or a `submit` event, as `form.submit()` does.
pub fn send(cx: &Realm, submission: Submission) -> Result<()> {
    let Some(window) = cx.page.realm_of(submission.form).filter(|_| cx.dom().is_connected(submission.form))
    else {
        return Ok(());
    };
    let Some(entries) = entry_list(&window, submission)? else { return Ok(()) };
    if submission.closes_dialog(&cx.dom()) {
        let closing = submission.dialog_result(&cx.dom());
        set_outcome(cx, Activation::Toggled);
        return closing.map_or(Ok(()), |(dialog, result)| dialog::close(cx, dialog, result));
    }
    let navigation = submission.navigation(&cx.dom(), &entries);
    if let Some(navigation) = navigation {
        window.navigate(navigation);
    }
    Ok(())
}

/// The entries after `formdata` listeners have had their say; `None` from within such a listener.
fn entry_list(cx: &Realm, Submission { form, submitter }: Submission) -> Result<Option<Vec<Entry>>> {
    unless_running(cx, "formdata", form, || {
        let entries = cx.dom().form_entries(form, submitter);
        let data = create_form_data(cx, entries)?;
        Event::new("formdata")
            .of(&FORM_DATA_EVENT)
            .bubbles()
            .with("formData", data.clone())
            .fire(cx, form)?;
        Ok(entries_of(cx, &data)?.unwrap_or_default())
    })
}

/// What `new FormData(form, submitter)` holds.
pub fn form_data(cx: &Realm, form: NodeId, submitter: Option<NodeId>) -> Result<Vec<Entry>> {
    entry_list(cx, checked(cx, form, submitter)?)?
        .ok_or_else(|| dom_error("InvalidStateError", "The form is already making its entry list."))
}

pub fn reset(cx: &Realm, form: NodeId) -> Result<()> {
    unless_running(cx, "reset", form, || {
        if Event::new("reset").bubbles().cancelable().fire(cx, form)? {
            cx.dom_mut().reset_form(form);
            set_outcome(cx, Activation::Toggled);
        }
        Ok(())
    })
    .map(drop)
}
