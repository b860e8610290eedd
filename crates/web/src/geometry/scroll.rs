//! Scrolling of elements and viewports. Every scroll is instant.
//!
//! <https://drafts.csswg.org/cssom-view/#scrolling>

use std::cell::RefCell;

use style::ScrollAlign;

use super::{scrolling_box, with_layout};
use crate::bindings::*;
use crate::events::Event;

/// Brings an element into view as a user would before acting on it: not at all if it is there already.
pub fn scroll_into_view(cx: &Realm, element: NodeId) {
    reveal(cx, element, [ScrollAlign::IfNeeded; 2]);
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#scroll-to-the-fragment-identifier>
pub fn scroll_to_fragment(cx: &Realm) {
    let target = cx.dom_mut().reveal_fragment_target(cx.document);
    cx.flush_effects();
    match (target, cx.url().fragment()) {
        (Some(target), _) => reveal(cx, target, [ScrollAlign::Nearest, ScrollAlign::Start]),
        (None, Some("" | "top")) => scroll_to(cx, cx.document, [0.0; 2]),
        (None, _) => {}
    }
}

fn reveal(cx: &Realm, element: NodeId, align: [ScrollAlign; 2]) {
    with_layout(cx, |layout| layout.scroll_into_view(element, align))
        .into_iter()
        .for_each(|moved| note(cx, moved));
}

pub fn scroll_to(cx: &Realm, scroller: NodeId, offset: [f32; 2]) {
    if with_layout(cx, |layout| layout.scroll_to(scroller, offset)) {
        note(cx, scroller);
    }
}

/// The elements and documents that have scrolled since the last rendering.
#[derive(Default)]
struct Scrolled(RefCell<Vec<Value>>);

fn note(cx: &Realm, scroller: NodeId) {
    let (Some(realm), Ok(target)) = (cx.page.realm_of(scroller), cx.wrap(scroller)) else { return };
    let scrolled = realm.state::<Scrolled>();
    let mut targets = scrolled.0.borrow_mut();
    if !targets.contains(&target) {
        targets.push(target);
        super::request_rendering(&realm);
    }
}

/// <https://drafts.csswg.org/cssom-view/#scrolling-events>
pub(super) fn announce(cx: &Realm) {
    for target in cx.state::<Scrolled>().0.take() {
        for name in ["scroll", "scrollend"] {
            let event = if target.node() == Some(cx.document) {
                Event::new(name).bubbles()
            } else {
                Event::new(name)
            };
            if let Err(error) = event.fire(cx, &target) {
                cx.report_exception(error);
            }
        }
    }
}

/// The `key` of members that work on the window's viewport, and not on `this`.
const VIEWPORT: &str = "viewport";

fn scroller(c: &Call) -> NodeId {
    if c.member().key == VIEWPORT { c.document } else { scrolling_box(c) }
}

fn axis(c: &Call) -> usize {
    usize::from(
        c.member().name.ends_with("Top") || c.member().name.contains('Y') || c.member().name == "height",
    )
}

fn offset(c: &Call) -> [f32; 2] {
    let scroller = scroller(c);
    with_layout(c, |layout| layout.scroll_offset(scroller))
}

fn get_offset(c: &Call) -> Result {
    c.ret(offset(c)[axis(c)])
}

fn finite_or_zero(number: f64) -> f32 {
    if number.is_finite() { number as f32 } else { 0.0 }
}

fn set_offset(c: &Call) -> Result {
    let wanted = finite_or_zero(c.arg(0)?);
    let mut offset = offset(c);
    offset[axis(c)] = wanted;
    scroll_to(c, scroller(c), offset);
    c.ret(())
}

/// `scroll()`, `scrollTo()` and `scrollBy()`, with two numbers or a dictionary.
fn scroll(c: &Call) -> Result {
    let given: [Option<f64>; 2] = match c.count() {
        0 | 1 => c.dictionary(0).and_then(|options| Ok([options.get("left")?, options.get("top")?]))?,
        _ => [Some(c.arg(0)?), Some(c.arg(1)?)],
    };
    let current = offset(c);
    let base = if c.member().name == "scrollBy" { current } else { [0.0; 2] };
    scroll_to(
        c,
        scroller(c),
        [0, 1].map(|axis| given[axis].map_or(current[axis], |given| base[axis] + finite_or_zero(given))),
    );
    c.ret(())
}

fn into_view(c: &Call) -> Result {
    let parse = |keyword| match keyword {
        "start" => ScrollAlign::Start,
        "center" => ScrollAlign::Center,
        "end" => ScrollAlign::End,
        _ => ScrollAlign::Nearest,
    };
    let keywords = if c.value(0).is_object() || c.value(0).is_nullish() {
        let options = c.dictionary(0)?;
        [
            options.choice("inline", &["nearest", "start", "center", "end"])?,
            options.choice("block", &["start", "center", "end", "nearest"])?,
        ]
    } else {
        ["nearest", if c.flag(0) { "start" } else { "end" }]
    };
    reveal(c, c.node(), keywords.map(parse));
    c.ret(())
}

pub(super) static OF_ELEMENT: &[Member] = &[
    attributes(&["scrollLeft", "scrollTop"], get_offset, set_offset),
    method("scroll", 0, scroll),
    method("scrollTo", 0, scroll),
    method("scrollBy", 0, scroll),
    method("scrollIntoView", 0, into_view),
    method("scrollIntoViewIfNeeded", 0, |c| {
        scroll_into_view(c, c.node());
        c.ret(())
    }),
];

pub(super) static OF_WINDOW: &[Member] = &[
    replaceable("scrollX", get_offset).key(VIEWPORT),
    replaceable("scrollY", get_offset).key(VIEWPORT),
    replaceable("pageXOffset", get_offset).key(VIEWPORT),
    replaceable("pageYOffset", get_offset).key(VIEWPORT),
    method("scroll", 0, scroll).key(VIEWPORT),
    method("scrollTo", 0, scroll).key(VIEWPORT),
    method("scrollBy", 0, scroll).key(VIEWPORT),
    replaceable("visualViewport", |c| c.same_object(|| c.create(&VISUAL_VIEWPORT, ()))),
];

fn viewport_size(c: &Call) -> Result {
    c.ret(with_layout(c, |layout| layout.scrollport(c.document)).unwrap_or_default().size()[axis(c)])
}

/// Nothing zooms, so it is always the layout viewport.
pub(super) static VISUAL_VIEWPORT: Interface =
    Interface::new("VisualViewport").extends(&EVENT_TARGET).members(&[
        getter("offsetLeft", |c| c.ret(0)),
        getter("offsetTop", |c| c.ret(0)),
        getter("pageLeft", get_offset).key(VIEWPORT),
        getter("pageTop", get_offset).key(VIEWPORT),
        getter("width", viewport_size),
        getter("height", viewport_size),
        getter("scale", |c| c.ret(1)),
        handlers(&["onresize", "onscroll", "onscrollend"]),
    ]);
