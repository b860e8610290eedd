//! What a document is told before it goes.
//! <https://html.spec.whatwg.org/multipage/document-lifecycle.html#unloading-documents>

use std::rc::Rc;

use browsing::{Permission, Refusal};

use super::dialogs;
use crate::bindings::*;
use crate::events::{self, Event};

/// The window, and those of the frames in it.
fn with_descendants(window: &Realm) -> Vec<Rc<Realm>> {
    let is_inside =
        |other: &Rc<Realm>| other.frame().ancestors().any(|above| Rc::ptr_eq(&above, window.frame()));
    let mut windows = window.page.realms();
    windows.retain(|other| other.global == window.global || (!other.is_worker() && is_inside(other)));
    windows
}

/// Fires `beforeunload`, and asks the user if a listener objects.
pub fn may_unload(window: &Realm) -> bool {
    let objects = |cx: &Rc<Realm>| {
        let event = Event::new("beforeunload").of(&events::BEFORE_UNLOAD_EVENT).cancelable().build(cx);
        let is_cancelled = event.and_then(|event| {
            let goes_on = events::dispatch_for_document(cx, &event)?;
            Ok(!goes_on || cx.to_bool(&cx.get(&event, "returnValue")?))
        });
        is_cancelled.unwrap_or(false) && cx.environment().sandbox.allows(Permission::Modals)
    };
    let objections = with_descendants(window).into_iter().filter(objects).count();
    let may_go = objections == 0 || dialogs::confirm(window, "beforeunload", "Leave this page?".into());
    if !may_go {
        window.emit(Refusal::Leaving);
    }
    may_go
}

/// Fires `pagehide` and `unload`. A navigation that their listeners start is dropped.
pub fn unload(window: &Realm) {
    for cx in with_descendants(window).iter().filter(|cx| !cx.frame().is_initial()) {
        for event in [Event::new("pagehide").of(&events::PAGE_TRANSITION_EVENT), Event::new("unload")] {
            event.build(cx).and_then(|event| events::dispatch_for_document(cx, &event)).ok();
        }
    }
    window.page.tree.cancel_load(window.frame());
}
