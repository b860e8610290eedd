//! The `beforetoggle` and `toggle` events of `details`, dialogs and popovers.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#the-toggleevent-interface>

use crate::bindings::*;
use crate::events::{Event, TOGGLE_EVENT};

/// Set on an element's wrapper while its `toggle` event is queued.
const QUEUED: &str = "toggle queued";

fn event(kind: &'static str, was_open: bool, is_open: bool) -> Event {
    let state = |open| if open { "open" } else { "closed" };
    Event::new(kind).of(&TOGGLE_EVENT).with("oldState", state(was_open)).with("newState", state(is_open))
}

/// Announces a change, and tells whether it may go ahead. Only opening can be cancelled.
pub fn announce(cx: &Realm, element: NodeId, opening: bool) -> Result<bool> {
    let event = event("beforetoggle", !opening, opening);
    if opening { event.cancelable() } else { event }.fire(cx, element)
}

/// Queues `toggle`. Changes before it fires are folded into it.
pub fn queue(cx: &Realm, element: NodeId, was_open: bool) -> Result<()> {
    let wrapper = cx.wrap(element)?;
    if wrapper.slot(QUEUED).is_none() {
        wrapper.set_slot(QUEUED, true.into());
        cx.queue_task(move |cx| {
            wrapper.take_slot(QUEUED);
            let is_open = cx.dom().is_popover_open(element) || cx.dom().has_attr(element, "open");
            event("toggle", was_open, is_open).fire(cx, element).map(drop)
        });
    }
    Ok(())
}
