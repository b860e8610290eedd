//! What a user does with the mouse to an element: hovering, clicking and dragging, made of moves and presses.

use std::time::Duration;

use super::hit_test::hit;
use super::mouse::{self, Spot};
use super::{Click, Modifiers, keyboard, pause};
use crate::bindings::*;
use crate::geometry::{client_rect, scroll_into_view};

/// Sortable lists want a press to be held for a moment, and a long press takes more than this.
const HOLD: Duration = Duration::from_millis(300);
const BETWEEN_MOVES: Duration = Duration::from_millis(60);
/// Past the distance at which any library starts a drag, in pixels.
const FIRST_MOVE: f32 = 12.0;
const MOVES: u8 = 4;

pub(super) fn centre(cx: &Realm, element: NodeId) -> [f32; 2] {
    let rect = client_rect(cx, element);
    [0, 1].map(|axis| rect.origin()[axis].round() + (rect.size()[axis] / 2.0).floor())
}

/// Brings `element` into view and the mouse onto it.
pub(super) fn approach(cx: &Realm, element: NodeId, modifiers: Modifiers) -> Result<Spot> {
    scroll_into_view(cx, element);
    let spot = Spot { target: hit(cx, element), point: centre(cx, element) };
    mouse::move_to(cx, spot, modifiers)?;
    Ok(spot)
}

pub(super) fn click(cx: &Realm, element: NodeId, click: Click) -> Result<()> {
    keyboard::holding(cx, click.modifiers, || {
        let spot = approach(cx, element, click.modifiers)?;
        let path: Vec<_> = cx.dom().flat_path(spot.target).collect();
        let under_mouse = || Spot { target: mouse::first_connected(cx, &path), ..spot };
        for count in 1..=click.count {
            mouse::press(cx, under_mouse(), Click { count, ..click })?;
            mouse::release(cx, under_mouse(), Click { count, ..click })?;
            // A second click would send the form or open the window again.
            if cx.page.tree.has_requests() {
                break;
            }
        }
        Ok(())
    })
}

pub(super) fn drag(cx: &Realm, from: NodeId, to: NodeId) -> Result<()> {
    // Where both fit on the screen, nothing has to scroll in mid-drag.
    scroll_into_view(cx, to);
    let start = approach(cx, from, Modifiers::default())?;
    mouse::press(cx, start, Click::default())?;
    pause(cx, HOLD, &[start.target, to]);
    let step = |spot: Spot| {
        mouse::move_to(cx, spot, Modifiers::default())?;
        pause(cx, BETWEEN_MOVES, &[]);
        Ok::<_, Error>(())
    };
    let heading = [0, 1].map(|axis| (centre(cx, to)[axis] - start.point[axis]).clamp(-1.0, 1.0));
    for distance in [FIRST_MOVE / 2.0, FIRST_MOVE] {
        step(Spot { point: [0, 1].map(|axis| start.point[axis] + heading[axis] * distance), ..start })?;
    }

    // Lists make room as the mouse passes, so the goal is where `to` stood. They swap once its middle is passed.
    scroll_into_view(cx, to);
    let (document, middle) = (cx.dom().owner(to), centre(cx, to));
    let goal = [0, 1].map(|axis| middle[axis] + heading[axis]);
    for done in (1..MOVES).map(|count| f32::from(count) / f32::from(MOVES)) {
        let point = [0, 1].map(|axis| start.point[axis] + (goal[axis] - start.point[axis]) * done);
        step(Spot::at(cx, document, point))?;
    }
    let arrival = || {
        let spot = Spot::at(cx, document, goal);
        let is_expected = cx.dom().flat_path(spot.target).any(|node| node == to || node == from);
        // Boxes are estimates: what only seems to lie over `to` must not take the drop.
        let is_still_there = centre(cx, to) == middle;
        if is_still_there && !is_expected { Spot { target: hit(cx, to), ..spot } } else { spot }
    };
    step(arrival())?;
    pause(cx, HOLD, &[]);
    step(arrival())?;
    mouse::release(cx, arrival(), Click::default())
}
