//! `History`, and the events of moving within a document. The entries are the tab's.
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-history-interface>

use std::cell::RefCell;
use std::rc::Rc;

use browsing::{Place, Step};
use url::{Position, Url};

use crate::bindings::*;
use crate::events::{self, Event};
use crate::{clone, frames};

/// Firefox's limit on one state. History keeps fifty of them, outside the script heap.
const MAX_STATE_BYTES: usize = 16 << 20;

pub static HISTORY: Interface = Interface::new("History").members(&[
    getter("length", |c| c.ret(c.frame().tab.history.borrow().length())),
    getter("state", |c| state(c)),
    attribute(
        "scrollRestoration",
        |c| Ok(c.this.slot("scrollRestoration").unwrap_or_else(|| c.string("auto"))),
        |c| {
            let mode = c.text(0)?;
            if matches!(&*mode, "auto" | "manual") {
                c.this.set_slot("scrollRestoration", c.string(&mode));
            }
            c.ret(())
        },
    ),
    method("go", 0, |c| go(c, c.arg(0)?)),
    method("back", 0, |c| go(c, -1)),
    method("forward", 0, |c| go(c, 1)),
    method("pushState", 2, |c| add_state(c, false)),
    method("replaceState", 2, |c| add_state(c, true)),
]);

/// `history.state`, which is one object for as long as the frame is at one place.
#[derive(Default)]
struct State(RefCell<Option<(Rc<Place>, Value)>>);

fn state(cx: &Realm) -> Result {
    let (known, place) = (cx.state::<State>(), cx.frame().place());
    if let Some((_, state)) = known.0.borrow().as_ref().filter(|(known, _)| Rc::ptr_eq(known, &place)) {
        return Ok(state.clone());
    }
    let stored = place.state.as_ref().filter(|_| cx.is_active());
    let state = stored.map_or(Ok(Value::NULL), |stored| clone::from_stored(cx, stored))?;
    known.0.replace(Some((place, state.clone())));
    Ok(state)
}

fn add_state(c: &Call, replace: bool) -> Result {
    let state = (!c.value(0).is_null()).then(|| clone::to_stored(c, &c.value(0))).transpose()?;
    if state.as_ref().is_some_and(|state| state.len() > MAX_STATE_BYTES) {
        return Err(dom_error("DataCloneError", "The state is too large."));
    }
    let (here, written) = (c.url(), c.arg::<Option<String>>(2)?.filter(|url| !url.is_empty()));
    let fixed = if here.has_host() { Position::BeforePath } else { Position::AfterQuery };
    let url = written
        .as_deref()
        .map_or(Some(here.clone()), |url| c.parse_url(url))
        .filter(|url| url[..fixed] == here[..fixed] && c.is_active());
    let refusal = || {
        dom_error(
            "SecurityError",
            format!(
                "A history state with the URL '{}' cannot be created in this document.",
                written.unwrap_or_default()
            ),
        )
    };
    let url = url.ok_or_else(refusal)?;
    c.ret(c.page.tree.move_within(&mut c.dom_mut(), c.frame(), url, state.map(Into::into), replace))
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-fragid>
pub(super) fn go_to_fragment(cx: &Realm, url: Url, replace: bool) {
    let old = cx.url();
    if old != url {
        cx.page.tree.move_within(&mut cx.dom_mut(), cx.frame(), url, None, replace);
        announce(cx, old);
    }
    crate::geometry::scroll_to_fragment(cx);
}

fn announce(cx: &Realm, old: Url) {
    let (url, state) = (cx.url(), state(cx).unwrap_or(Value::NULL));
    Event::new("popstate").of(&events::POP_STATE_EVENT).with("state", state).fire(cx, &cx.global).ok();
    if old.fragment() != url.fragment() {
        let event = Event::new("hashchange")
            .of(&events::HASH_CHANGE_EVENT)
            .with("oldURL", String::from(old))
            .with("newURL", String::from(url));
        cx.queue_task(|cx| event.fire(cx, &cx.global).map(drop));
    }
}

pub fn take_steps(page: &Page, steps: Vec<Step>) {
    for step in steps {
        match step {
            Step::Load(frame, visit) => frames::navigate(page, &frame, *visit),
            Step::Within(frame, place) => {
                let Some(window) = page.window_in(&frame) else { continue };
                let old = window.url();
                frame.enter(&mut window.dom_mut(), place);
                announce(&window, old);
            }
        }
    }
}

fn go(cx: &Realm, delta: i32) -> Result {
    cx.queue_task(move |cx| {
        let index = cx.frame().tab.history.borrow().index(delta as isize);
        if delta == 0 {
            super::navigation::reload(cx);
        } else if let Some(index) = index {
            let mut steps = cx.page.tree.traverse(&cx.frame().top(), index);
            steps.retain(|step| step.is_open_to(cx.frame()));
            take_steps(&cx.page, steps);
        }
        Ok(())
    });
    cx.ret(())
}
