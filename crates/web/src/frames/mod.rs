//! Frames: each document in one has a realm of its own, on the page's heap and event loop.
//! <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#the-iframe-element>
//!
//! A script gets another window's real global only if the two have the same origin; see `foreign`.

mod foreign;
mod loading;
mod messages;

use std::rc::Rc;

pub(crate) use self::loading::{document_loaded, navigate, stop_navigation};

use crate::bindings::*;
use crate::window::Name;

pub static MODULE: Module = Module::new()
    .interfaces(&[&foreign::FOREIGN_WINDOW])
    .partials(&[("Window", WINDOW), ("HTMLIFrameElement", FRAME), ("HTMLFrameElement", FRAME)])
    .effects(loading::follow);

static WINDOW: &[Member] = &[
    getter("top", |c| relative(c, c, true)).unforgeable(),
    replaceable("parent", |c| relative(c, c, false)),
    replaceable("length", |c| c.ret(children(c).len())),
    getter("frameElement", |c| {
        let frame = c.dom().frame_element(c.document);
        c.ret(frame.filter(|_| parent(c).is_some_and(|parent| parent.origin() == c.origin())))
    }),
    method("postMessage", 1, |c| messages::post(c, &caller(c), c)),
];

static FRAME: &[Member] = &[
    getter("contentWindow", |c| window_of_frame(c, c.node())),
    getter("contentDocument", |c| {
        c.ret(
            content(c, c.node()).filter(|window| window.origin() == c.origin()).map(|window| window.document),
        )
    }),
];

/// The window that holds this one's frame.
pub(crate) fn parent(window: &Realm) -> Option<Rc<Realm>> {
    let frame = window.dom().frame_element(window.document)?;
    window.page.realm_of(frame)
}

/// The window now in a frame.
fn content(cx: &Realm, frame: NodeId) -> Option<Rc<Realm>> {
    let document = cx.dom().content_document(frame)?;
    cx.page.realm_of(document)
}

/// The frames in a window's own tree, in order.
fn children(window: &Realm) -> Vec<NodeId> {
    let (dom, mut frames) = (window.dom(), loading::frames_in(window));
    frames.retain(|&frame| dom.containing_shadow_root(frame).is_none());
    frames.sort_by(|&a, &b| dom.tree_order(a, b).unwrap_or(a.cmp(&b)));
    frames
}

/// The frame that `window[key]` means, by index or by name.
pub(crate) fn child_by_key(window: &Realm, key: &str) -> Option<NodeId> {
    let is_named = |&frame: &NodeId| {
        content(window, frame).is_some_and(|child| *child.state::<Name>().0.borrow() == key)
    };
    match key.parse::<usize>() {
        Ok(index) => children(window).get(index).copied(),
        Err(_) => children(window).into_iter().find(is_named).filter(|_| !key.is_empty()),
    }
}

/// The realm of the script that is using a window of its own origin.
pub(crate) fn caller(window: &Realm) -> Rc<Realm> {
    let entered = window.page.event_loop.entered.borrow().upgrade();
    entered
        .filter(|realm| realm.origin() == window.origin() && !realm.is_worker())
        .unwrap_or_else(|| window.handle())
}

/// What stands for `window` in the scripts of `viewer`.
pub(crate) fn window_as_seen(viewer: &Realm, window: &Realm) -> Result {
    if viewer.origin() == window.origin() {
        return Ok(window.global.clone());
    }
    let frame = window.dom().frame_element(window.document);
    if frame.is_none() && window.document != window.page.top().document {
        Ok(Value::NULL)
    } else {
        foreign::stand_in(viewer, frame)
    }
}

pub(crate) fn window_of_frame(viewer: &Realm, frame: NodeId) -> Result {
    match content(viewer, frame) {
        // Scripts keep this while the frame loads, so it must already be what it will become.
        Some(_) if loading::is_bound_elsewhere(viewer, frame) => foreign::stand_in(viewer, Some(frame)),
        Some(window) => window_as_seen(viewer, &window),
        None => Ok(Value::NULL),
    }
}

/// `window.top` or `window.parent`.
fn relative(viewer: &Realm, window: &Realm, is_top: bool) -> Result {
    if !window.is_active() {
        return Ok(Value::NULL);
    }
    window_as_seen(viewer, &parent(window).filter(|_| !is_top).unwrap_or_else(|| window.page.top()))
}
