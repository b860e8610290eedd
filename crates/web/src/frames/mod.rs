//! Frames and pop-ups: each document has a realm of its own, on the page's heap and event loop.
//! <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#the-iframe-element>
//!
//! `browsing` has the tree and its rules. A script gets another window's real global only if the two have the
//! same origin; see `proxy`.

mod loading;
mod messages;
mod proxy;

use std::rc::Rc;

use browsing::Frame;

pub(crate) use self::loading::{
    attach, document_loaded, has_too_many_windows, navigate, show, start_blank, stop_navigation, sweep,
};
pub(crate) use self::proxy::unwrap;
use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .interfaces(&[&proxy::WINDOW_PROXY])
    .partials(&[("Window", WINDOW), ("HTMLIFrameElement", FRAME), ("HTMLFrameElement", FRAME)])
    .effects(loading::follow);

static WINDOW: &[Member] = &[
    getter("top", |c| relative(c, c.frame(), "top")).unforgeable(),
    replaceable("parent", |c| relative(c, c.frame(), "parent")),
    attribute("opener", |c| relative(c, c.frame(), "opener"), set_opener),
    replaceable("length", |c| c.ret(children(c, c.frame()).len())),
    getter("closed", |c| c.ret(is_closed(c, c.frame()))),
    getter("frameElement", |c| {
        let is_familiar = c.frame().parent.as_ref().is_some_and(|parent| is_same_origin(c, parent));
        c.ret(c.frame().element.filter(|_| is_familiar && c.is_active()))
    }),
    method("postMessage", 1, |c| messages::post(c, &caller(c), c.frame())),
    method("close", 0, |c| c.ret(close(c, c.frame()))),
];

static FRAME: &[Member] = &[
    getter("contentWindow", |c| {
        c.page.tree.frame_in(c.node()).map_or(Ok(Value::NULL), |frame| window_of(c, &frame))
    }),
    getter("contentDocument", |c| {
        c.ret(
            c.page
                .tree
                .frame_in(c.node())
                .filter(|frame| is_same_origin(c, frame))
                .and_then(|frame| frame.document()),
        )
    }),
];

fn is_same_origin(viewer: &Realm, frame: &Frame) -> bool {
    frame.environment().origin() == viewer.environment().origin()
}

fn is_closed(cx: &Realm, frame: &Frame) -> bool {
    frame.tab.is_closed() || !cx.page.tree.contains(frame)
}

/// Scripts may close only a window that a page opened.
fn close(cx: &Realm, frame: &Rc<Frame>) {
    if frame.parent.is_none() && frame.tab.opened_by.is_some() && !is_closed(cx, frame) {
        frame.tab.close();
        cx.page.tree.request(browsing::Request::Close(frame.clone()));
    }
}

fn set_opener(c: &Call) -> Result {
    match c.value(0) {
        value if value.is_null() => drop(c.frame().opener.take()),
        value => c.define(&c.global, "opener", value, Flags::PLAIN)?,
    }
    c.ret(())
}

/// The frames in a document's own tree, in the order of their insertion, as in Chromium.
fn children(cx: &Realm, parent: &Frame) -> Vec<Rc<Frame>> {
    let mut frames = cx.page.tree.children(parent);
    frames.retain(|frame| {
        frame.element.is_some_and(|element| cx.dom().containing_shadow_root(element).is_none())
    });
    frames
}

/// The frame that `window[key]` means, by index or by name.
pub(crate) fn child_by_key(cx: &Realm, parent: &Frame, key: &str) -> Option<Rc<Frame>> {
    let mut frames = children(cx, parent).into_iter();
    match key.parse::<usize>() {
        Ok(index) => frames.nth(index),
        Err(_) => frames.find(|frame| !key.is_empty() && *frame.name.borrow() == key),
    }
}

/// The realm of the script that is using a window of its own origin.
pub(crate) fn caller(window: &Realm) -> Rc<Realm> {
    let entered = window.page.event_loop.entered.borrow().upgrade();
    entered
        .filter(|realm| realm.origin() == window.origin() && realm.is_active() && !realm.is_worker())
        .unwrap_or_else(|| window.handle())
}

/// What stands for a frame's window in the scripts of `viewer`.
pub(crate) fn window_of(viewer: &Realm, frame: &Rc<Frame>) -> Result {
    // Scripts keep this while the frame loads or a pop-up goes from page to page, so it must be able to follow.
    let is_settled = frame.tab.id == viewer.frame().tab.id && !loading::is_bound_elsewhere(viewer, frame);
    match viewer.page.window_in(frame) {
        Some(window) if window.global == viewer.global => Ok(window.global.clone()),
        Some(window) if is_settled && is_same_origin(viewer, frame) && !proxy::exists(viewer, frame) => {
            Ok(window.global.clone())
        }
        _ => proxy::of(viewer, frame),
    }
}

/// A frame's `top`, `parent` or `opener`.
fn relative(viewer: &Realm, frame: &Rc<Frame>, name: &str) -> Result {
    let relative = match name {
        _ if !viewer.page.tree.contains(frame) => None,
        "opener" => frame.opener.borrow().upgrade().filter(|opener| viewer.page.tree.contains(opener)),
        "parent" if frame.parent.is_some() => frame.parent.clone(),
        _ => Some(frame.top()),
    };
    relative.map_or(Ok(Value::NULL), |relative| window_of(viewer, &relative))
}
