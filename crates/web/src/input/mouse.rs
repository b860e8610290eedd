//! The mouse as a device: it moves, and its buttons go down and up. Clicks follow from that.
//!
//! <https://w3c.github.io/pointerevents/#compatibility-mapping-with-mouse-events>

use std::cell::{Cell, RefCell};

use ::dom::Activation;

use super::mouse_events::{Reading, bit};
use super::{Button, Click, Modifiers, activation, choice, drag_and_drop, editing, focus, set_outcome};
use crate::bindings::*;
use crate::geometry::{client_rect, with_layout};
use crate::html::popover;

/// How far the mouse moves with its button down before a drag starts, in pixels.
const DRAG_THRESHOLD: f32 = 4.0;

/// Where the mouse is: over an element, at a point of the viewport of that element's document.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub target: NodeId,
    pub point: [f32; 2],
}

impl Spot {
    /// What lies at a point of a document's viewport, inside frames too.
    pub fn at(cx: &Realm, document: NodeId, point: [f32; 2]) -> Self {
        let topmost = with_layout(cx, |layout| layout.elements_at(document, point)).first().copied();
        let target = topmost.or_else(|| cx.dom().document_element(document)).unwrap_or(document);
        let Some(inner) = cx.dom().content_document(target) else { return Self { target, point } };
        let content = with_layout(cx, |layout| layout.content_box(target)).unwrap_or_default();
        let origin = content.moved(client_rect(cx, target).origin());
        Self::at(cx, inner, [point[0] - origin.x, point[1] - origin.y])
    }
}

#[derive(Default)]
struct Mouse {
    point: Cell<Option<[f32; 2]>>,
    /// As `MouseEvent.buttons`.
    buttons: Cell<u8>,
    press: RefCell<Option<Press>>,
    /// The element that asks for the pointer's events, and the one that has been told that it gets them.
    capture: Cell<Option<NodeId>>,
    captor: Cell<Option<NodeId>>,
}

#[derive(Clone)]
struct Press {
    /// Which of `path` got the press.
    pressed: NodeId,
    /// The element and its ancestors. A listener may take it away, which leaves one of those.
    path: Vec<NodeId>,
    point: [f32; 2],
    /// False once `pointerdown` has been cancelled.
    sends_mouse_events: bool,
    /// False once `mousedown` or `dragstart` has been cancelled.
    may_drag: bool,
}

pub(super) fn holds(page: &Page, hold: &mut dyn FnMut(NodeId)) {
    let mouse = page.state::<Mouse>();
    mouse.press.borrow().iter().flat_map(|press| &press.path).for_each(|&node| hold(node));
    mouse.capture.get().into_iter().chain(mouse.captor.get()).for_each(hold);
}

/// <https://w3c.github.io/pointerevents/#pointer-capture>
pub(super) static CAPTURE: &[Member] = &[
    method("hasPointerCapture", 1, |c| c.ret(c.page.state::<Mouse>().capture.get() == Some(c.node()))),
    method("setPointerCapture", 1, |c| set_capture(c, |_| Some(c.node()))),
    method("releasePointerCapture", 1, |c| set_capture(c, |held| held.filter(|&held| held != c.node()))),
];

fn set_capture(c: &Call, update: impl FnOnce(Option<NodeId>) -> Option<NodeId>) -> Result {
    c.page.state::<Mouse>().capture.update(update);
    c.ret(())
}

/// Tells of a change of capture, and gives the element that has it.
fn process_capture(cx: &Realm, reading: &Reading) -> Result<Option<NodeId>> {
    let mouse = cx.page.state::<Mouse>();
    let new = mouse.capture.get().filter(|&new| mouse.press.borrow().is_some() && cx.dom().is_connected(new));
    let old = mouse.captor.replace(new);
    if old != new {
        old.map(|old| reading.fire(cx, "lostpointercapture", old)).transpose()?;
        new.map(|new| reading.fire(cx, "gotpointercapture", new)).transpose()?;
    }
    Ok(new)
}

fn end_press(cx: &Realm, reading: &Reading) -> Result<()> {
    let mouse = cx.page.state::<Mouse>();
    mouse.press.take();
    mouse.capture.take();
    process_capture(cx, reading).map(drop)
}

/// Puts the mouse at `point`, and gives what its events say there.
fn read(cx: &Realm, point: [f32; 2], click: Click) -> Reading {
    let mouse = cx.page.state::<Mouse>();
    let before = mouse.point.replace(Some(point)).unwrap_or(point);
    Reading {
        point,
        movement: [0, 1].map(|axis| point[axis] - before[axis]),
        buttons: mouse.buttons.get(),
        click,
    }
}

pub(super) fn first_connected(cx: &Realm, path: &[NodeId]) -> NodeId {
    path.iter().copied().find(|&node| cx.dom().is_connected(node)).unwrap_or(path[0])
}

pub(super) fn move_to(cx: &Realm, spot: Spot, modifiers: Modifiers) -> Result<()> {
    let reading = read(cx, spot.point, Click { modifiers, ..Click::default() });
    if drag_and_drop::is_under_way(cx) {
        return drag_and_drop::move_over(cx, spot.target, &reading);
    }
    let target = process_capture(cx, &reading)?.unwrap_or(spot.target);
    hover(cx, target, &reading)?;
    reading.fire(cx, "pointermove", target)?;
    let press = cx.page.state::<Mouse>().press.borrow().clone();
    if press.as_ref().is_none_or(|press| press.sends_mouse_events) {
        reading.fire(cx, "mousemove", target)?;
    }
    press.filter(|press| press.may_drag).map_or(Ok(()), |press| drag(cx, press, &reading))
}

/// The default action of a move with the left button down.
fn drag(cx: &Realm, press: Press, reading: &Reading) -> Result<()> {
    let (mouse, pressed) = (cx.page.state::<Mouse>(), first_connected(cx, &press.path));
    choice::slide(cx, pressed, reading.point)?;
    let is_far = (0..2).any(|axis| (reading.point[axis] - press.point[axis]).abs() >= DRAG_THRESHOLD);
    let Some(source) = drag_and_drop::source(&cx.dom(), pressed).filter(|_| is_far) else { return Ok(()) };
    if !drag_and_drop::start(cx, source, &Reading { point: press.point, ..*reading })? {
        mouse.press.replace(Some(Press { may_drag: false, ..press }));
        return Ok(());
    }
    reading.fire(cx, "pointercancel", pressed)?;
    end_press(cx, reading)
}

fn hover(cx: &Realm, new: NodeId, reading: &Reading) -> Result<()> {
    let old = cx.dom_mut().record_hover(new);
    if old == Some(new) {
        return Ok(());
    }
    let path = |node| cx.dom().flat_path(node).collect::<Vec<_>>();
    let (mut left, mut entered) = (old.map(path).unwrap_or_default(), path(new));
    while !left.is_empty() && left.last() == entered.last() {
        left.pop();
        entered.pop();
    }
    let leaving = old.map(|old| ("out", old)).into_iter().chain(left.into_iter().map(|node| ("leave", node)));
    let entering =
        std::iter::once(("over", new)).chain(entered.into_iter().rev().map(|node| ("enter", node)));
    let steps: Vec<_> =
        leaving.map(|step| (step, Some(new))).chain(entering.map(|step| (step, old))).collect();
    for family in ["pointer", "mouse"] {
        for &((verb, target), related) in &steps {
            reading
                .event(cx, &format!("{family}{verb}"), target)
                .with("relatedTarget", related)
                .fire(cx, target)?;
        }
    }
    Ok(())
}

pub(super) fn press(cx: &Realm, spot: Spot, click: Click) -> Result<()> {
    let mouse = cx.page.state::<Mouse>();
    hover(cx, spot.target, &read(cx, spot.point, click))?;
    mouse.buttons.update(|buttons| buttons | bit(click.button));
    let reading = read(cx, spot.point, click);
    end_press(cx, &reading)?;
    if cx.dom().ignores_clicks(spot.target) {
        set_outcome(cx, Activation::Disabled);
        return Ok(());
    }
    let path: Vec<_> = cx.dom().flat_path(spot.target).collect();
    let under_mouse = || first_connected(cx, &path);
    let pressed = under_mouse();
    let sends_mouse_events = reading.fire(cx, "pointerdown", pressed)?;
    // Menus cancel `pointerdown` to keep the focus that they have just taken.
    let is_allowed = sends_mouse_events && reading.fire(cx, "mousedown", under_mouse())?;
    let is_left = click.button == Button::Left;
    if is_allowed {
        let target = under_mouse();
        let area = cx.dom().flat_path(target).find_map(|node| focus::focusable_area(cx, node));
        editing::place_caret(cx, area, target, click.count)?;
        focus::move_focus(cx, target, area)?;
    }
    popover::dismiss_unrelated(cx, under_mouse())?;
    if is_left && is_allowed {
        choice::click_option(cx, spot.target, click.modifiers)?;
        choice::slide(cx, spot.target, spot.point)?;
    } else if click.button == Button::Right {
        reading.fire(cx, "contextmenu", under_mouse())?;
    }
    let may_drag = is_left && is_allowed;
    mouse.press.replace(Some(Press { pressed, path, point: spot.point, sends_mouse_events, may_drag }));
    Ok(())
}

pub(super) fn release(cx: &Realm, spot: Spot, click: Click) -> Result<()> {
    let mouse = cx.page.state::<Mouse>();
    mouse.buttons.update(|buttons| buttons & !bit(click.button));
    let reading = read(cx, spot.point, click);
    if drag_and_drop::is_under_way(cx) {
        return drag_and_drop::finish(cx, &reading);
    }
    let captor = process_capture(cx, &reading)?;
    let (press, target) = (mouse.press.borrow().clone(), captor.unwrap_or(spot.target));
    if cx.dom().ignores_clicks(target) {
        return end_press(cx, &reading);
    }
    let mut path: Vec<_> = cx.dom().flat_path(target).collect();
    reading.fire(cx, "pointerup", target)?;
    if press.as_ref().is_none_or(|press| press.sends_mouse_events) {
        reading.fire(cx, "mouseup", first_connected(cx, &path))?;
    }
    end_press(cx, &reading)?;
    let Some(press) = press else { return Ok(()) };
    choice::end_slide(cx)?;
    // The click goes to the nearest element that was under the mouse both times.
    path.retain(|node| captor.is_some() || press.path.contains(node));
    // An option that closes its list when pressed must not click whatever is around the list.
    if path.is_empty() || (captor.is_none() && !cx.dom().is_connected(press.pressed)) {
        return Ok(());
    }
    activation::click_from_mouse(cx, first_connected(cx, &path), &reading)?;
    if click.count == 2 && click.button == Button::Left {
        reading.fire(cx, "dblclick", first_connected(cx, &path))?;
    }
    Ok(())
}
