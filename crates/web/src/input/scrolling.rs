//! Scrolling as a user does it: with the wheel, a screen at a time, so that lazy parts wake on the way.

use std::time::Duration;

use super::mouse::Spot;
use super::mouse_events::Reading;
use super::{Click, Modifiers, pause};
use crate::bindings::*;
use crate::events::WHEEL_EVENT;
use crate::geometry::{client_rect, scroll_into_view, scroll_to, with_layout};

/// Long enough for a throttled listener.
const PER_SCREEN: Duration = Duration::from_millis(100);
/// A longer way is covered in this many longer strides.
const MAX_STEPS: f32 = 200.0;
/// A feed that grows ahead of the reader has no end, so "the end" is at most this many times as far as it seemed.
const GROWTH: f32 = 2.0;

/// Whether a user can scroll `node` along `axis`.
fn is_pane(cx: &Realm, node: NodeId, axis: usize) -> bool {
    let overflow = || cx.styles().computed_value(&cx.dom(), node, ["overflow-x", "overflow-y"][axis]);
    let is_element = cx.dom().is_element(node);
    is_element
        && with_layout(cx, |layout| layout.scroll_range(node))[axis] > 0.0
        && matches!(&*overflow(), "auto" | "scroll" | "overlay")
}

fn main_scroller(cx: &Realm, document: NodeId) -> NodeId {
    with_layout(cx, |layout| layout.main_scroller(document))
}

/// The pane that `element` stands for: itself, its frame's page, or one that takes up most of it, as in a grid.
fn own_pane(cx: &Realm, element: NodeId) -> Option<NodeId> {
    let dom = cx.dom();
    let is_whole_page = matches!(dom.tag(element), "html" | "body").then(|| dom.owner(element));
    if let Some(document) = dom.content_document(element).or(is_whole_page) {
        return Some(main_scroller(cx, document));
    }
    let area = |node| client_rect(cx, node).size().into_iter().product::<f32>();
    let mut inside = std::iter::once(element).chain(super::focus::flat_elements(&dom, element));
    inside.find(|&node| is_pane(cx, node, 1) && area(node) * 2.0 >= area(element))
}

fn pane_around(cx: &Realm, node: NodeId, axis: usize) -> NodeId {
    let dom = cx.dom();
    dom.flat_path(node).find(|&node| is_pane(cx, node, axis)).unwrap_or(dom.owner(node))
}

fn offset(cx: &Realm, pane: NodeId) -> f32 {
    with_layout(cx, |layout| layout.scroll_offset(pane))[1]
}

fn left_to_scroll(cx: &Realm, pane: NodeId) -> f32 {
    with_layout(cx, |layout| layout.scroll_range(pane))[1] - offset(cx, pane)
}

fn screen(cx: &Realm, pane: NodeId) -> f32 {
    with_layout(cx, |layout| layout.scrollport(pane)).unwrap_or_default().height.max(1.0)
}

/// Gives whether the pane moved.
fn scroll_by(cx: &Realm, pane: NodeId, delta: [f32; 2]) -> bool {
    let before = with_layout(cx, |layout| layout.scroll_offset(pane));
    scroll_to(cx, pane, [0, 1].map(|axis| before[axis] + delta[axis]));
    before != with_layout(cx, |layout| layout.scroll_offset(pane))
}

/// False if the page takes the wheel over.
fn announce(cx: &Realm, spot: Spot, delta: [f32; 2], modifiers: Modifiers) -> Result<bool> {
    let reading =
        Reading { point: spot.point, click: Click { modifiers, ..Click::default() }, ..Reading::default() };
    let event = reading.event(cx, "wheel", spot.target).of(&WHEEL_EVENT);
    event.with("deltaX", f64::from(delta[0])).with("deltaY", f64::from(delta[1])).fire(cx, spot.target)
}

/// One turn of the wheel, which moves the innermost pane that can still go that way.
pub(super) fn wheel(cx: &Realm, spot: Spot, delta: [f32; 2], modifiers: Modifiers) -> Result<()> {
    if announce(cx, spot, delta, modifiers)? {
        let (axis, dom) = (usize::from(delta[1].abs() >= delta[0].abs()), cx.dom());
        let outwards = |&node: &NodeId| dom.flat_parent(node).or_else(|| dom.frame_element(node));
        let panes: Vec<_> = std::iter::successors(Some(spot.target), outwards)
            .filter(|&node| dom.is_document(node) || is_pane(cx, node, axis))
            .collect();
        drop(dom);
        panes.into_iter().find(|&pane| scroll_by(cx, pane, delta));
    }
    Ok(())
}

/// Page Up and Page Down.
pub(super) fn turn_page(cx: &Realm, focused: NodeId, screens: f32) {
    let pane = pane_around(cx, focused, 1);
    let pane = if cx.dom().is_document(pane) { main_scroller(cx, pane) } else { pane };
    scroll_by(cx, pane, [0.0, screen(cx, pane) * screens]);
}

pub(super) fn scroll(cx: &Realm, element: Option<NodeId>, screens: Option<f64>) -> Result<()> {
    let pane = match element.map(|element| (element, own_pane(cx, element))) {
        None => main_scroller(cx, cx.document),
        Some((element, Some(pane))) => {
            scroll_into_view(cx, element);
            pane
        }
        Some((element, None)) if screens.is_none() => return bring_into_view(cx, element),
        Some((element, None)) => pane_around(cx, element, 1),
    };
    let to_the_end = GROWTH * left_to_scroll(cx, pane) + screen(cx, pane);
    travel(cx, pane, screens.map_or(to_the_end, |screens| screens as f32 * screen(cx, pane)))
}

fn bring_into_view(cx: &Realm, element: NodeId) -> Result<()> {
    let pane = pane_around(cx, element, 1);
    let top = if cx.dom().is_document(pane) { 0.0 } else { client_rect(cx, pane).y };
    let screens_away = ((client_rect(cx, element).y - top) / screen(cx, pane)).trunc();
    travel(cx, pane, screens_away * screen(cx, pane))?;
    scroll_into_view(cx, element);
    Ok(())
}

/// Scrolls `pane` by `distance`, or until it first comes to its end.
fn travel(cx: &Realm, pane: NodeId, distance: f32) -> Result<()> {
    let room = if distance < 0.0 { offset(cx, pane) } else { left_to_scroll(cx, pane) };
    let stride = screen(cx, pane).max(distance.abs().min(room) / MAX_STEPS);
    let mut left = distance;
    for _ in 0..=(GROWTH * MAX_STEPS) as usize {
        let delta = left.clamp(-stride, stride);
        if delta == 0.0 {
            break;
        }
        left -= delta;
        let is_ours = announce(cx, middle_of(cx, pane), [0.0, delta], Modifiers::default())?;
        let is_over =
            is_ours && (!scroll_by(cx, pane, [0.0, delta]) || delta > 0.0 && left_to_scroll(cx, pane) <= 0.0);
        if is_over || !pause(cx, PER_SCREEN, &[pane]) {
            break;
        }
    }
    Ok(())
}

fn middle_of(cx: &Realm, pane: NodeId) -> Spot {
    let port = with_layout(cx, |layout| layout.scrollport(pane)).unwrap_or_default();
    let body = cx.dom().body(pane).filter(|_| cx.dom().is_document(pane));
    let origin = if cx.dom().is_document(pane) { [0.0; 2] } else { client_rect(cx, pane).origin() };
    Spot { target: body.unwrap_or(pane), point: [0, 1].map(|axis| origin[axis] + port.size()[axis] / 2.0) }
}
