//! `details` and `dialog`. <https://html.spec.whatwg.org/multipage/interactive-elements.html>

use super::reflect::*;
use super::{element_interface as element, popover, toggle};
use crate::bindings::*;
use crate::events::Event;
use crate::input::focus;

pub(super) static DETAILS: Interface = element("HTMLDetailsElement", &[string("name"), flag("open")]);

pub(super) static DIALOG: Interface = element(
    "HTMLDialogElement",
    &[
        flag("open"),
        attribute("returnValue", |c| c.ret(c.dom().return_value(c.node())), set_return_value),
        attribute("closedBy", closed_by, set_string),
        method("show", 0, |c| c.ret(show(c, c.node(), false)?)),
        method("showModal", 0, |c| c.ret(show(c, c.node(), true)?)),
        method("close", 0, |c| c.ret(close(c, c.node(), c.optional(0)?)?)),
        method("requestClose", 0, |c| c.ret(request_close(c, c.node(), c.optional(0)?)?)),
    ],
);

fn closed_by(c: &Call) -> Result {
    let dom = c.dom();
    let written =
        ["any", "closerequest", "none"].into_iter().find(|word| dom.attr_is(c.node(), "closedby", word));
    c.ret(written.unwrap_or(if dom.is_modal(c.node()) { "closerequest" } else { "none" }))
}

fn set_return_value(c: &Call) -> Result {
    let value = c.text(0)?;
    c.dom_mut().set_return_value(c.node(), value);
    c.ret(())
}

fn is_open(cx: &Realm, dialog: NodeId) -> bool {
    cx.dom().has_attr(dialog, "open")
}

fn obstacle_to_modality(cx: &Realm, dialog: NodeId) -> Option<&'static str> {
    if !cx.dom().is_connected(dialog) || !cx.page.realm_of(dialog).is_some_and(|window| window.is_active()) {
        return Some("The dialog is not in an active document.");
    }
    cx.dom().is_popover_open(dialog).then_some("The dialog is open as a popover.")
}

pub fn show(cx: &Realm, dialog: NodeId, modal: bool) -> Result<()> {
    if is_open(cx, dialog) && cx.dom().is_modal(dialog) != modal {
        return Err(dom_error("InvalidStateError", "The dialog is already open in the other mode."));
    }
    if is_open(cx, dialog) {
        return Ok(());
    }
    let obstacle = || obstacle_to_modality(cx, dialog).filter(|_| modal);
    if let Some(obstacle) = obstacle() {
        return Err(dom_error("InvalidStateError", obstacle));
    }
    if !toggle::announce(cx, dialog, true)? || is_open(cx, dialog) || obstacle().is_some() {
        return Ok(());
    }
    toggle::queue(cx, dialog, toggle::Kind::OpenAttribute, false)?;
    cx.dom_mut().show_dialog(dialog, modal);
    popover::dismiss_unrelated(cx, dialog)?;
    focus::enter_overlay(cx, dialog)
}

pub fn close(cx: &Realm, dialog: NodeId, result: Option<String>) -> Result<()> {
    if !is_open(cx, dialog) || !toggle::announce(cx, dialog, false)? || !is_open(cx, dialog) {
        return Ok(());
    }
    toggle::queue(cx, dialog, toggle::Kind::OpenAttribute, true)?;
    cx.dom_mut().close_dialog(dialog, result);
    let target = cx.wrap(dialog)?;
    cx.queue_task(move |cx| Event::new("close").fire(cx, &target).map(drop));
    focus::leave_overlay(cx, dialog)
}

/// Closes the dialog unless the page cancels that.
pub fn request_close(cx: &Realm, dialog: NodeId, result: Option<String>) -> Result<()> {
    if is_open(cx, dialog) && Event::new("cancel").cancelable().fire(cx, dialog)? {
        close(cx, dialog, result)?;
    }
    Ok(())
}
