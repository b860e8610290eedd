//! The `beforetoggle` and `toggle` events of `details`, dialogs and popovers.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#the-toggleevent-interface>

use crate::bindings::*;
use crate::events::{Event, TOGGLE_EVENT};

/// What opens and closes. A dialog that is also a popover has both.
#[derive(Clone, Copy)]
pub enum Kind {
    OpenAttribute,
    Popover,
}

fn event(kind: &'static str, was_open: bool, is_open: bool) -> Event {
    let state = |open| if open { "open" } else { "closed" };
    Event::new(kind).of(&TOGGLE_EVENT).with("oldState", state(was_open)).with("newState", state(is_open))
}

/// Announces a change, and tells whether it may go ahead. Only opening can be cancelled.
pub fn announce(cx: &Realm, element: NodeId, opening: bool) -> Result<bool> {
    let event = event("beforetoggle", !opening, opening);
    if opening { event.cancelable() } else { event }.fire(cx, element)
}

/// Queues `toggle`, in the place of one that is still queued, whose old state it takes over.
pub fn queue(cx: &Realm, element: NodeId, kind: Kind, was_open: bool) -> Result<()> {
    let slot = match kind {
        Kind::OpenAttribute => "queued toggle",
        Kind::Popover => "queued popover toggle",
    };
    let wrapper = cx.wrap(element)?;
    let first_state = wrapper.slot(slot).map_or(Ok(was_open.into()), |earlier| cx.get(&earlier, 0))?;
    let ticket = cx.array(vec![first_state.clone()]);
    wrapper.set_slot(slot, ticket.clone());
    cx.queue_task(move |cx| {
        if wrapper.slot(slot) != Some(ticket) {
            return Ok(());
        }
        wrapper.take_slot(slot);
        let is_open = match kind {
            Kind::OpenAttribute => cx.dom().has_attr(element, "open"),
            Kind::Popover => cx.dom().is_popover_open(element),
        };
        event("toggle", cx.to_bool(&first_state), is_open).fire(cx, element).map(drop)
    });
    Ok(())
}
