//! The mouse. It is only pressed where Chrome confirms that it is over the element, so a click never lands on
//! something else.

use std::time::Duration;

use browsing::{Button, Click, Modifiers};
use dom::{InputError, NodeId, Ref};
use serde_json::{Value, json};
use style::Concealment;

use super::Handle;
use super::keyboard::bits;
use crate::connection::items;
use crate::error::unless_outdated;
use crate::{Driver, Result};

type Point = [f64; 2];
/// Left, top, width and height, in the top-level viewport.
type Rect = [f64; 4];

/// Where in its box an element is tried, as shares of its sides.
const SPOTS: [Point; 3] = [[0.5, 0.5], [0.15, 0.25], [0.85, 0.75]];
/// A link that wraps has a box for each line.
const MAX_BOXES: usize = 2;
/// For a transition to end, or for a new frame to be drawn, before the element is tried again.
const SECOND_LOOK: Duration = Duration::from_millis(150);

/// Sortable lists want a press to be held for a moment, and a long press takes more than this.
const HOLD: Duration = Duration::from_millis(300);
const BETWEEN_MOVES: Duration = Duration::from_millis(60);
/// Past the distance at which any library starts a drag, in pixels.
const FIRST_MOVE: f64 = 12.0;
const MOVES: u8 = 4;

fn rect_of(quad: &Value, offset: Point) -> Rect {
    let along = |axis: usize| items(quad).iter().skip(axis).step_by(2).filter_map(Value::as_f64);
    let [[left, right], [top, bottom]] =
        [0, 1].map(|axis| [along(axis).fold(f64::MAX, f64::min), along(axis).fold(f64::MIN, f64::max)]);
    [left + offset[0], top + offset[1], right - left, bottom - top]
}

fn spot_in([x, y, width, height]: Rect, spot: Point) -> Point {
    [x + width * spot[0], y + height * spot[1]]
}

impl Driver<'_> {
    pub(super) fn click(&mut self, element: NodeId, click: Click) -> Result<()> {
        let handle = self.handle(element)?;
        // The list of a `select` is a window of its own, which would take the next keys.
        let is_list = matches!(self.tabs.page().group.dom.borrow().tag(element), "select" | "option");
        let point = if is_list { None } else { self.approach(element, &handle, click.modifiers)? };
        let Some(point) = point else {
            self.refuse_if_covered(element, &handle)?;
            let Modifiers { alt, control, meta, shift } = click.modifiers;
            let how = json!({"button": click.button as u8, "altKey": alt, "ctrlKey": control, "metaKey": meta, "shiftKey": shift});
            return unless_outdated(handle.call("click", json!([how, click.count]))).map(drop);
        };
        self.holding(click.modifiers, || {
            for count in 1..=click.count {
                self.mouse("mousePressed", point, Click { count, ..click })?;
                self.mouse("mouseReleased", point, Click { count, ..click })?;
                // A second click would send the form or open the window again.
                if self.with_target(|target| target.is_leaving())? {
                    break;
                }
            }
            Ok(())
        })
    }

    pub(super) fn hover(&mut self, element: NodeId) -> Result<()> {
        let handle = self.handle(element)?;
        match self.approach(element, &handle, Modifiers::default())? {
            Some(_) => Ok(()),
            None => handle.call("hover", json!([])).map(drop),
        }
    }

    pub(super) fn drag(&mut self, from: NodeId, to: NodeId) -> Result<()> {
        let (source, goal) = (self.handle(from)?, self.handle(to)?);
        let out_of_reach =
            |node| self.tabs.page().group.dom.borrow().wrong_element(node, "is hidden or covered");
        // Where both fit on the screen, nothing has to scroll in mid-drag.
        self.boxes(to, &goal)?.first().ok_or_else(|| out_of_reach(to))?;
        let Some(start) = self.approach(from, &source, Modifiers::default())? else {
            self.refuse_if_covered(from, &source)?;
            return Err(out_of_reach(from).into());
        };
        self.with_target(|target| target.drag = None)?;
        self.send("Input.setInterceptDrags", json!({"enabled": true}))?;
        self.mouse("mousePressed", start, Click::default())?;
        self.pass(HOLD)?;

        // Once HTML's drag and drop has begun, the page hears of that and no longer of the mouse.
        let drag = |kind: &str, [x, y]: Point| match self.with_target(|target| target.drag.clone())? {
            Some(data) => self
                .send("Input.dispatchDragEvent", json!({"type": kind, "x": x, "y": y, "data": data}))
                .map(|()| true),
            None => Ok(false),
        };
        let step = |point: Point| {
            if !(drag("dragEnter", point)? && drag("dragOver", point)?) {
                self.mouse("mouseMoved", point, Click { count: 0, ..Click::default() })?;
            }
            self.pass(BETWEEN_MOVES)
        };
        for distance in [FIRST_MOVE / 2.0, FIRST_MOVE] {
            step([start[0] + distance, start[1] + distance / 2.0])?;
        }
        // Lists make room as the mouse passes, so the goal is where `to` stood. They swap once its middle is passed.
        let middle = self.boxes(to, &goal)?.first().map_or(start, |&rect| spot_in(rect, SPOTS[0]));
        let end = [0, 1].map(|axis| middle[axis] + (middle[axis] - start[axis]).clamp(-1.0, 1.0));
        for done in (1..=MOVES).map(|count| f64::from(count) / f64::from(MOVES)) {
            step([0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * done))?;
        }
        self.pass(HOLD)?;
        step(end)?;
        if !drag("drop", end)? {
            self.mouse("mouseReleased", end, Click::default())?;
        }
        self.send("Input.setInterceptDrags", json!({"enabled": false}))
    }

    /// The box around an element, once that is in view.
    pub(crate) fn bounds(&self, element: Ref) -> Result<Rect> {
        let node = self.tabs.page().node(element).ok_or(tab::Error::StaleRef(element))?;
        let union = |a: Rect, b: Rect| {
            let (x, y) = (a[0].min(b[0]), a[1].min(b[1]));
            [x, y, (a[0] + a[2]).max(b[0] + b[2]) - x, (a[1] + a[3]).max(b[1] + b[3]) - y]
        };
        let bounds = self.boxes(node, &self.handle(node)?)?.into_iter().reduce(union);
        Ok(bounds
            .ok_or_else(|| self.tabs.page().group.dom.borrow().wrong_element(node, "is not displayed"))?)
    }

    /// Brings an element into view and the mouse onto it. `None` if no part of it is within reach.
    fn approach(&self, element: NodeId, handle: &Handle, modifiers: Modifiers) -> Result<Option<Point>> {
        for is_retry in [false, true] {
            let boxes = self.boxes(element, handle)?;
            for spot in boxes.iter().take(MAX_BOXES).flat_map(|&rect| SPOTS.map(|spot| spot_in(rect, spot))) {
                let [x, y] = spot.map(|at| at.max(0.0));
                self.send(
                    "Input.dispatchMouseEvent",
                    json!({"type": "mouseMoved", "x": x, "y": y, "modifiers": bits(modifiers)}),
                )?;
                if handle.call("isUnderMouse", json!([]))? == true {
                    return Ok(Some([x, y]));
                }
            }
            if is_retry || boxes.is_empty() {
                break;
            }
            // Out from under a sticky header.
            handle.call("centre", json!([]))?;
            self.pass(SECOND_LOOK)?;
        }
        Ok(None)
    }

    /// Scrolls an element into view, and gives its boxes.
    fn boxes(&self, element: NodeId, handle: &Handle) -> Result<Vec<Rect>> {
        let object = json!({"objectId": handle.object});
        unless_outdated(handle.channel.call("DOM.scrollIntoViewIfNeeded", object.clone(), &handle.wait))?;
        let quads = unless_outdated(handle.channel.call("DOM.getContentQuads", object, &handle.wait))?
            .unwrap_or_default();
        let offset = self.process_offset(element)?;
        let rects = items(&quads["quads"]).iter().map(|quad| rect_of(quad, offset));
        Ok(rects.filter(|rect| rect[2] >= 1.0 && rect[3] >= 1.0).collect())
    }

    /// Chrome measures from the outermost frame in the element's process.
    fn process_offset(&self, element: NodeId) -> Result<Point> {
        let dom = self.tabs.page().group.dom.borrow();
        let (mut offset, mut inner) = ([0.0; 2], self.remote(element)?);
        for frame in std::iter::successors(dom.frame_element(element), |&frame| dom.frame_element(frame)) {
            let outer = self.remote(frame)?;
            if outer.channel.session != inner.channel.session {
                let model =
                    outer.channel.call("DOM.getBoxModel", json!({"backendNodeId": outer.node}), &self.wait());
                offset = spot_in(
                    rect_of(&unless_outdated(model)?.unwrap_or_default()["model"]["content"], offset),
                    [0.0; 2],
                );
            }
            inner = outer;
        }
        Ok(offset)
    }

    /// A modal dialog that scripts draw makes nothing inert: its backdrop catches the mouse.
    fn refuse_if_covered(&self, element: NodeId, handle: &Handle) -> Result<()> {
        let dialog = self.tabs.page().peek(|page| {
            let dom = page.dom;
            let is_shown = |node| {
                dom.flat_path(node).all(|node| page.styles.concealment(dom, node) != Concealment::NoBox)
            };
            let is_modal = |&node: &NodeId| dom.attr(node, "aria-modal") == Some("true") && is_shown(node);
            let dialog = dom.descendants(dom.owner(element)).filter(is_modal).last()?;
            dom.flat_path(element).all(|node| node != dialog).then(|| dom.reference(dialog))
        });
        match dialog {
            Some(dialog) if handle.call("isUnderBackdrop", json!([]))? == true => {
                Err(InputError::Covered(dialog).into())
            }
            _ => Ok(()),
        }
    }

    fn mouse(&self, kind: &str, [x, y]: Point, click: Click) -> Result<()> {
        let Click { count, button, modifiers } = click;
        let (button, bit) = match button {
            Button::Left => ("left", 1),
            Button::Right => ("right", 2),
            Button::Middle => ("middle", 4),
        };
        let buttons = if kind == "mouseReleased" { 0 } else { bit };
        let event = json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count,
            "modifiers": bits(modifiers)});
        self.send("Input.dispatchMouseEvent", event)
    }
}
