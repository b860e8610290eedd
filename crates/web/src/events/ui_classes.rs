//! The classes of events from a pointer or a keyboard. <https://w3c.github.io/uievents/>

use super::EVENT;
use super::classes::class;
use super::fields::Field::*;
use super::fields::{field, initializer};
use crate::bindings::*;

static MODIFIERS: &[Member] = &[
    field("altKey", &Flag),
    field("ctrlKey", &Flag),
    field("metaKey", &Flag),
    field("shiftKey", &Flag),
    method("getModifierState", 1, modifier_state),
];

pub static UI_EVENT: Interface = class("UIEvent", &EVENT).members(&[
    field("detail", &Integer),
    field("view", &Instance("Window")),
    field("which", &Unsigned),
    initializer("initUIEvent", "view detail"),
]);

pub static COMPOSITION_EVENT: Interface = class("CompositionEvent", &UI_EVENT)
    .members(&[field("data", &Text), initializer("initCompositionEvent", "view data")]);

pub static TEXT_EVENT: Interface = Interface::new("TextEvent")
    .extends(&UI_EVENT)
    .members(&[field("data", &Text), initializer("initTextEvent", "view data")]);

pub static FOCUS_EVENT: Interface =
    class("FocusEvent", &UI_EVENT).members(&[field("relatedTarget", &Instance("EventTarget"))]);

pub static INPUT_EVENT: Interface = class("InputEvent", &UI_EVENT).members(&[
    field("data", &NullableText),
    field("dataTransfer", &Any),
    field("inputType", &Text),
    field("isComposing", &Flag),
    method("getTargetRanges", 0, |c| Ok(c.this.slot("targetRanges").unwrap_or_else(|| c.array(Vec::new())))),
]);

pub static KEYBOARD_EVENT: Interface = class("KeyboardEvent", &UI_EVENT).members(&[
    field("charCode", &Unsigned),
    field("code", &Text),
    field("isComposing", &Flag),
    field("key", &Text),
    field("keyCode", &Unsigned),
    field("location", &Unsigned),
    field("repeat", &Flag),
    include(MODIFIERS),
    constant("DOM_KEY_LOCATION_STANDARD", 0),
    constant("DOM_KEY_LOCATION_LEFT", 1),
    constant("DOM_KEY_LOCATION_RIGHT", 2),
    constant("DOM_KEY_LOCATION_NUMPAD", 3),
    initializer("initKeyboardEvent", "view key location ctrlKey altKey shiftKey metaKey"),
]);

pub static MOUSE_EVENT: Interface = class("MouseEvent", &UI_EVENT).members(&[
    field("button", &Integer),
    field("buttons", &Unsigned),
    field("clientX", &Number(0.0)),
    field("clientY", &Number(0.0)),
    field("movementX", &Number(0.0)),
    field("movementY", &Number(0.0)),
    field("relatedTarget", &Instance("EventTarget")),
    field("screenX", &Number(0.0)),
    field("screenY", &Number(0.0)),
    include(MODIFIERS),
    coordinate("x", "clientX"),
    coordinate("y", "clientY"),
    coordinate("pageX", "clientX"),
    coordinate("pageY", "clientY"),
    coordinate("offsetX", "clientX"),
    coordinate("offsetY", "clientY"),
    coordinate("layerX", "clientX"),
    coordinate("layerY", "clientY"),
    initializer(
        "initMouseEvent",
        "view detail screenX screenY clientX clientY ctrlKey altKey shiftKey metaKey button relatedTarget",
    ),
]);

pub static DRAG_EVENT: Interface = class("DragEvent", &MOUSE_EVENT).members(&[field("dataTransfer", &Any)]);

pub static POINTER_EVENT: Interface = class("PointerEvent", &MOUSE_EVENT).members(&[
    field("height", &Number(1.0)),
    field("isPrimary", &Flag),
    field("pointerId", &Integer),
    field("pointerType", &Text),
    field("pressure", &Number(0.0)),
    field("tangentialPressure", &Number(0.0)),
    field("tiltX", &Integer),
    field("tiltY", &Integer),
    field("twist", &Integer),
    field("width", &Number(1.0)),
    method("getCoalescedEvents", 0, |c| Ok(c.array(Vec::new()))),
]);

pub static WHEEL_EVENT: Interface = class("WheelEvent", &MOUSE_EVENT).members(&[
    field("deltaMode", &Unsigned),
    field("deltaX", &Number(0.0)),
    field("deltaY", &Number(0.0)),
    field("deltaZ", &Number(0.0)),
    constant("DOM_DELTA_PIXEL", 0),
    constant("DOM_DELTA_LINE", 1),
    constant("DOM_DELTA_PAGE", 2),
]);

/// A position that is the `client` one, unless whoever fired the event gave it a slot of its own.
const fn coordinate(name: &'static str, client: &'static str) -> Member {
    getter(name, |c| {
        Ok(c.this.slot(c.member().name).or_else(|| c.this.slot(c.member().key)).unwrap_or(0.into()))
    })
    .key(client)
}

fn modifier_state(c: &Call) -> Result {
    let slot = match c.text(0)?.as_str() {
        "Alt" => "altKey",
        "Control" => "ctrlKey",
        "Meta" => "metaKey",
        "Shift" => "shiftKey",
        _ => return c.ret(false),
    };
    Ok(c.this.slot(slot).unwrap_or(false.into()))
}
