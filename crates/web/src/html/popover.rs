//! Popovers. <https://html.spec.whatwg.org/multipage/popover.html>

use ::dom::PopoverKind;

use super::reflect::set_nullable;
use super::toggle;
use crate::bindings::*;
use crate::input::focus;

pub(super) static MEMBERS: &[Member] = &[
    attribute("popover", kind, set_nullable),
    method("showPopover", 0, |c| request(c, true).and_then(|_| c.ret(()))),
    method("hidePopover", 0, |c| request(c, false).and_then(|_| c.ret(()))),
    method("togglePopover", 0, toggle_popover),
];

fn kind(c: &Call) -> Result {
    c.ret(c.dom().popover_kind(c.node()).map(|kind| match kind {
        PopoverKind::Auto => "auto",
        PopoverKind::Hint => "hint",
        PopoverKind::Manual => "manual",
    }))
}

fn toggle_popover(c: &Call) -> Result {
    let force = if c.value(0).is_object() { c.dictionary(0)?.get("force")? } else { c.optional(0)? };
    request(c, force.unwrap_or_else(|| !c.dom().is_popover_open(c.node())))
}

/// Gives the state that results.
fn request(c: &Call, open: bool) -> Result {
    if c.dom().popover_kind(c.node()).is_none() {
        return Err(dom_error("NotSupportedError", "The element has no 'popover' attribute."));
    }
    if open && !c.dom().is_connected(c.node()) {
        return Err(dom_error("InvalidStateError", "The popover is not in a document."));
    }
    if open && c.dom().is_modal(c.node()) {
        return Err(dom_error("InvalidStateError", "The popover is open as a modal dialog."));
    }
    set_open(c, c.node(), open)?;
    c.ret(c.dom().is_popover_open(c.node()))
}

pub fn set_open(cx: &Realm, popover: NodeId, open: bool) -> Result<()> {
    let would_change =
        || cx.dom().popover_kind(popover).is_some() && cx.dom().is_popover_open(popover) != open;
    if !would_change() || !toggle::announce(cx, popover, open)? {
        return Ok(());
    }
    if open && cx.dom().popover_kind(popover) == Some(PopoverKind::Auto) {
        dismiss_unrelated(cx, popover)?;
    }
    if !would_change() || open && !cx.dom().is_connected(popover) {
        return Ok(());
    }
    cx.dom_mut().set_popover_open(popover, open);
    toggle::queue(cx, popover, toggle::Kind::Popover, !open)?;
    if open { focus::enter_overlay(cx, popover) } else { focus::leave_overlay(cx, popover) }
}

/// Hides the popovers that `node` is not in and does not control.
pub fn dismiss_unrelated(cx: &Realm, node: NodeId) -> Result<()> {
    let dismissed = cx.dom().popovers_dismissed_by(node);
    dismissed.into_iter().try_for_each(|popover| set_open(cx, popover, false))
}
