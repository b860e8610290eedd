//! `Event` itself. <https://dom.spec.whatwg.org/#interface-event>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::dispatch::{self, Step};
use super::fields;
use crate::bindings::*;

/// What all events have. The targets, and the fields of derived classes, are slots of the wrapper.
#[derive(Default)]
pub struct EventData {
    pub(super) kind: RefCell<Rc<str>>,
    pub bubbles: Cell<bool>,
    pub cancelable: Cell<bool>,
    pub composed: Cell<bool>,
    pub trusted: Cell<bool>,
    pub canceled: Cell<bool>,
    /// Made by `createEvent`, and not yet given a type.
    pub(super) blank: Cell<bool>,
    pub(super) dispatching: Cell<bool>,
    pub(super) in_passive_listener: Cell<bool>,
    pub(super) listener_threw: Cell<bool>,
    pub(super) stopped: Cell<bool>,
    pub(super) stopped_immediately: Cell<bool>,
    pub(super) phase: Cell<u32>,
    pub(super) path: RefCell<Rc<[Step]>>,
    /// The step of the path whose listeners are running.
    pub(super) position: Cell<usize>,
    time_stamp: f64,
}

pub(super) const CAPTURING: u32 = 1;
pub(super) const AT_TARGET: u32 = 2;
pub(super) const BUBBLING: u32 = 3;

impl EventData {
    pub(super) fn new(cx: &Realm, kind: &str) -> Self {
        Self { kind: RefCell::new(kind.into()), time_stamp: cx.now(), ..Self::default() }
    }

    /// The event's type.
    pub fn kind(&self) -> Rc<str> {
        self.kind.borrow().clone()
    }

    pub(super) fn cancel(&self) {
        if self.cancelable.get() && !self.in_passive_listener.get() {
            self.canceled.set(true);
        }
    }
}

fn data(c: &Call) -> Result<Rc<EventData>> {
    c.this()
}

fn change(c: &Call, change: impl FnOnce(&EventData)) -> Result {
    change(&*data(c)?);
    c.ret(())
}

pub static EVENT: Interface =
    Interface::new("Event").everywhere().constructor(1, fields::construct).members(&[
        constant("NONE", 0),
        constant("CAPTURING_PHASE", CAPTURING),
        constant("AT_TARGET", AT_TARGET),
        constant("BUBBLING_PHASE", BUBBLING),
        getter("type", |c| c.ret(&*data(c)?.kind())),
        slot_getter("target"),
        getter("srcElement", |c| c.ret(c.this.slot("target"))),
        slot_getter("currentTarget"),
        method("composedPath", 0, |c| dispatch::composed_path(c, &*data(c)?)),
        getter("eventPhase", |c| c.ret(data(c)?.phase.get())),
        method("stopPropagation", 0, |c| change(c, |event| event.stopped.set(true))),
        attribute(
            "cancelBubble",
            |c| c.ret(data(c)?.stopped.get()),
            |c| change(c, |event| event.stopped.update(|stopped| stopped || c.flag(0))),
        ),
        method("stopImmediatePropagation", 0, |c| {
            change(c, |event| {
                event.stopped.set(true);
                event.stopped_immediately.set(true);
            })
        }),
        getter("bubbles", |c| c.ret(data(c)?.bubbles.get())),
        getter("cancelable", |c| c.ret(data(c)?.cancelable.get())),
        attribute(
            "returnValue",
            |c| c.ret(!data(c)?.canceled.get()),
            |c| if c.flag(0) { c.ret(()) } else { change(c, EventData::cancel) },
        ),
        method("preventDefault", 0, |c| change(c, EventData::cancel)),
        getter("defaultPrevented", |c| c.ret(data(c)?.canceled.get())),
        getter("composed", |c| c.ret(data(c)?.composed.get())),
        getter("isTrusted", |c| c.ret(data(c)?.trusted.get())).unforgeable(),
        getter("timeStamp", |c| c.ret(data(c)?.time_stamp)),
        fields::initializer("initEvent", ""),
    ]);

/// <https://dom.spec.whatwg.org/#dom-document-createevent>
pub(super) fn create_event(c: &Call) -> Result {
    use super::{classes::*, ui_classes::*};
    let name = c.text(0)?;
    let interface = match name.to_ascii_lowercase().as_str() {
        "event" | "events" | "htmlevents" | "svgevents" => &EVENT,
        "mouseevent" | "mouseevents" => &MOUSE_EVENT,
        "uievent" | "uievents" => &UI_EVENT,
        "beforeunloadevent" => &BEFORE_UNLOAD_EVENT,
        "compositionevent" => &COMPOSITION_EVENT,
        "customevent" => &CUSTOM_EVENT,
        "devicemotionevent" => &DEVICE_MOTION_EVENT,
        "deviceorientationevent" => &DEVICE_ORIENTATION_EVENT,
        "dragevent" => &DRAG_EVENT,
        "focusevent" => &FOCUS_EVENT,
        "hashchangeevent" => &HASH_CHANGE_EVENT,
        "keyboardevent" => &KEYBOARD_EVENT,
        "messageevent" => &MESSAGE_EVENT,
        "storageevent" => &STORAGE_EVENT,
        "textevent" => &TEXT_EVENT,
        _ => return Err(dom_error("NotSupportedError", format!("The event type '{name}' is invalid."))),
    };
    c.create(interface, EventData { blank: Cell::new(true), ..EventData::new(c, "") })
}
