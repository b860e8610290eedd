//! The fields of mouse, pointer, wheel and drag events, as Chromium sets them.

use super::{Button, Click, with_modifiers};
use crate::bindings::*;
use crate::events::{Event, MOUSE_EVENT, POINTER_EVENT};
use crate::geometry::{client_rect, with_layout};

/// What the specification gives a mouse with a button down.
const PRESSURE: f64 = 0.5;

/// The button's bit in `MouseEvent.buttons`.
pub(super) fn bit(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Right => 2,
        Button::Middle => 4,
    }
}

/// The state of the mouse at one moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub point: [f32; 2],
    pub movement: [f32; 2],
    pub buttons: u8,
    /// The modifiers, and the button that is going down or up if one is.
    pub click: Click,
}

impl Reading {
    pub fn fire(&self, cx: &Realm, kind: &str, target: NodeId) -> Result<bool> {
        self.event(cx, kind, target).fire(cx, target)
    }

    pub fn event(&self, cx: &Realm, kind: &str, target: NodeId) -> Event {
        let is_pointer = kind.contains("pointer");
        let is_click = matches!(kind, "click" | "auxclick" | "contextmenu");
        let is_of_button = is_click || kind == "dblclick" || kind.ends_with("down") || kind.ends_with("up");
        let view = cx.page.realm_of(target).map(|window| window.global.clone());
        let mut event = Event::new(kind).of(&MOUSE_EVENT).with("view", view);
        event = self.with_positions(cx, event, target, kind.ends_with("move"));
        if is_pointer || is_click {
            event = event
                .of(&POINTER_EVENT)
                .with("pointerId", 1)
                .with("pointerType", "mouse")
                .with("isPrimary", is_pointer)
                .with("pressure", if self.buttons == 0 { 0.0 } else { PRESSURE });
        }
        event = match kind {
            "pointerenter" | "pointerleave" | "mouseenter" | "mouseleave" => event,
            "pointercancel" | "gotpointercapture" | "lostpointercapture" | "dragleave" | "dragend" => {
                event.bubbles().composed()
            }
            _ => event.bubbles().cancelable().composed(),
        };
        let button = match is_of_button {
            true => self.click.button as i32,
            false if is_pointer => -1,
            false => 0,
        };
        let is_counted = is_of_button && !is_pointer && kind != "contextmenu";
        with_modifiers(event, self.click.modifiers)
            .with("button", button)
            .with("buttons", self.buttons)
            .with("which", if is_of_button || self.buttons != 0 { button + 1 } else { 0 })
            .with("detail", if is_counted { self.click.count } else { 0 })
    }

    fn with_positions(&self, cx: &Realm, mut event: Event, target: NodeId, has_moved: bool) -> Event {
        let document = cx.dom().owner(target);
        let scroll = with_layout(cx, |layout| layout.scroll_offset(document));
        let origin = client_rect(cx, target).origin();
        let from_target = [0, 1].map(|axis| self.point[axis] - origin[axis]);
        let positions = [
            (["clientX", "clientY"], self.point),
            (["screenX", "screenY"], self.point),
            (["pageX", "pageY"], [0, 1].map(|axis| self.point[axis] + scroll[axis])),
            (["offsetX", "offsetY"], from_target),
            (["movementX", "movementY"], if has_moved { self.movement } else { [0.0; 2] }),
        ];
        for (names, values) in positions {
            for (name, value) in names.into_iter().zip(values) {
                event = event.with(name, f64::from(value.floor()));
            }
        }
        event
    }
}
