//! The mouse: moving onto an element, clicking it, and turning the wheel.
//!
//! <https://w3c.github.io/pointerevents/#compatibility-mapping-with-mouse-events>

use ::dom::Activation;

use super::hit_test::hit;
use super::{Input, choice, focus, set_outcome, text_field};
use crate::bindings::*;
use crate::events::{Event, MOUSE_EVENT, POINTER_EVENT, WHEEL_EVENT};
use crate::geometry;
use crate::html::popover;

/// What the specification gives a mouse with a button down.
const PRESSURE: f64 = 0.5;

/// <https://w3c.github.io/pointerevents/#pointer-capture>
pub(super) static CAPTURE: &[Member] = &[
    method("hasPointerCapture", 1, |c| c.ret(c.page.state::<Input>().capture.get() == Some(c.node()))),
    method("setPointerCapture", 1, |c| set_capture(c, |_| Some(c.node()))),
    method("releasePointerCapture", 1, |c| set_capture(c, |held| held.filter(|&held| held != c.node()))),
];

fn set_capture(c: &Call, update: impl FnOnce(Option<NodeId>) -> Option<NodeId>) -> Result {
    c.page.state::<Input>().capture.update(update);
    c.ret(())
}

/// The mouse, at the centre of an element.
struct Mouse<'a> {
    cx: &'a Realm,
    client: [f64; 2],
    offset: [f64; 2],
    scroll: [f64; 2],
}

impl<'a> Mouse<'a> {
    fn at(cx: &'a Realm, element: NodeId) -> Result<Self> {
        let rect = geometry::client_rect(cx, element);
        let offset = [rect.width, rect.height].map(|size| f64::from(size / 2.0).floor());
        let client = [f64::from(rect.x).round() + offset[0], f64::from(rect.y).round() + offset[1]];
        let scrolled = |name| Ok::<_, Error>(cx.get(&cx.global, name)?.as_number().unwrap_or(0.0));
        Ok(Self { cx, client, offset, scroll: [scrolled("scrollX")?, scrolled("scrollY")?] })
    }

    fn event(&self, kind: &str) -> Event {
        let ([x, y], is_down) = (self.client, kind.ends_with("down"));
        let is_button = is_down || kind.ends_with("up") || kind == "click";
        let mut event = Event::new(kind).of(&MOUSE_EVENT).with("view", self.cx.global.clone());
        let positions = [
            ("clientX", x),
            ("clientY", y),
            ("screenX", x),
            ("screenY", y),
            ("pageX", x + self.scroll[0]),
            ("pageY", y + self.scroll[1]),
            ("offsetX", self.offset[0]),
            ("offsetY", self.offset[1]),
        ];
        for (name, value) in positions {
            event = event.with(name, value);
        }
        let is_pointer = kind.contains("pointer");
        if is_pointer || kind == "click" {
            event = event
                .of(&POINTER_EVENT)
                .with("pointerId", 1)
                .with("pointerType", "mouse")
                .with("isPrimary", is_pointer)
                .with("pressure", if is_down { PRESSURE } else { 0.0 });
        }
        if !kind.ends_with("enter") && !kind.ends_with("leave") {
            event = event.bubbles().cancelable().composed();
        }
        event
            .with("button", if is_pointer && !is_button { -1 } else { 0 })
            .with("buttons", u8::from(is_down))
            .with("which", u8::from(is_button))
            .with("detail", u8::from(is_button && !is_pointer))
    }

    fn fire(&self, kind: &str, target: NodeId) -> Result<bool> {
        self.event(kind).fire(self.cx, target)
    }

    fn move_to(&self, new: NodeId) -> Result<()> {
        let old = self.cx.dom().info(new).hovered;
        if old != Some(new) {
            self.cx.dom_mut().info_mut(new).hovered = Some(new);
            self.cross("pointer", old, new)?;
            self.cross("mouse", old, new)?;
        }
        self.fire("pointermove", new)?;
        self.fire("mousemove", new).map(drop)
    }

    fn cross(&self, family: &str, old: Option<NodeId>, new: NodeId) -> Result<()> {
        let path = |node| self.cx.dom().flat_path(node).collect::<Vec<_>>();
        let (mut left, mut entered) = (old.map(path).unwrap_or_default(), path(new));
        while !left.is_empty() && left.last() == entered.last() {
            left.pop();
            entered.pop();
        }
        let leaving =
            old.map(|old| ("out", old)).into_iter().chain(left.into_iter().map(|node| ("leave", node)));
        let entering =
            std::iter::once(("over", new)).chain(entered.into_iter().rev().map(|node| ("enter", node)));
        for ((verb, target), related) in
            leaving.map(|step| (step, Some(new))).chain(entering.map(|step| (step, old)))
        {
            self.event(&format!("{family}{verb}")).with("relatedTarget", related).fire(self.cx, target)?;
        }
        Ok(())
    }
}

/// Brings `element` into view and the mouse onto it. Gives the element that is hit.
fn approach(cx: &Realm, element: NodeId) -> Result<(Mouse<'_>, NodeId)> {
    geometry::scroll_into_view(cx, element);
    let (mouse, target) = (Mouse::at(cx, element)?, hit(cx, element));
    mouse.move_to(target)?;
    Ok((mouse, target))
}

pub(super) fn hover(cx: &Realm, element: NodeId) -> Result<()> {
    approach(cx, element).map(drop)
}

pub(super) fn click(cx: &Realm, element: NodeId) -> Result<()> {
    let (mouse, target) = approach(cx, element)?;
    if cx.dom().ignores_clicks(target) {
        set_outcome(cx, Activation::Disabled);
        return Ok(());
    }
    // A listener may take the target away, which leaves its nearest ancestor under the mouse.
    let path: Vec<_> = cx.dom().flat_path(target).collect();
    let under_mouse = || path.iter().copied().find(|&node| cx.dom().is_connected(node)).unwrap_or(target);
    let input = cx.page.state::<Input>();
    input.capture.take();
    let sends_mouse_events = mouse.fire("pointerdown", under_mouse())?;
    if !sends_mouse_events || mouse.fire("mousedown", under_mouse())? {
        focus_by_click(cx, under_mouse())?;
    }
    popover::dismiss_unrelated(cx, under_mouse())?;
    choice::click_option(cx, target)?;
    let captor = input.capture.get().filter(|&captor| cx.dom().is_connected(captor));
    let released_on = || captor.unwrap_or_else(under_mouse);
    captor.map(|captor| mouse.fire("gotpointercapture", captor)).transpose()?;
    mouse.fire("pointerup", released_on())?;
    if sends_mouse_events {
        mouse.fire("mouseup", released_on())?;
    }
    input.capture.take();
    captor.map(|captor| mouse.fire("lostpointercapture", captor)).transpose()?;
    mouse.fire("click", released_on()).map(drop)
}

fn focus_by_click(cx: &Realm, target: NodeId) -> Result<()> {
    let area = cx.dom().flat_path(target).find_map(|node| focus::focusable_area(cx, node));
    if let Some(area) = area {
        text_field::move_caret_to_end(cx, area);
    }
    focus::move_focus(cx, target, area)
}

/// Scrolls by `pages` viewports, unless the page takes over the wheel.
pub(super) fn wheel(cx: &Realm, pages: f64) -> Result<()> {
    let target =
        cx.dom().info(cx.document).hovered.or_else(|| cx.dom().body(cx.document)).unwrap_or(cx.document);
    let page_height = cx.get(&cx.global, "innerHeight")?.as_number().unwrap_or(0.0);
    if Mouse::at(cx, target)?
        .event("wheel")
        .of(&WHEEL_EVENT)
        .with("deltaY", pages * page_height)
        .fire(cx, target)?
    {
        geometry::scroll_by_pages(cx, pages);
    }
    Ok(())
}
