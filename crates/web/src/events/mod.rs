//! Events: their classes, targets and dispatch, handler attributes, and abort signals.
//! <https://dom.spec.whatwg.org/#events>

mod abort;
mod builder;
mod classes;
mod dispatch;
mod event;
mod fields;
mod handler_names;
mod handlers;
mod target;
mod ui_classes;

pub use self::abort::ABORT_SIGNAL;
pub use self::builder::Event;
pub use self::classes::*;
pub use self::dispatch::{Target, dispatch, dispatch_for_document};
pub use self::event::{EVENT, EventData};
pub(crate) use self::handlers::adopt_attributes;
pub use self::handlers::handlers;
pub(crate) use self::target::Listeners;
pub use self::target::{EVENT_TARGET, Listening, erase_listeners, listeners_of};
pub use self::ui_classes::*;
use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .interfaces(&[
        &EVENT_TARGET,
        &EVENT,
        &abort::ABORT_CONTROLLER,
        &ABORT_SIGNAL,
        &ANIMATION_EVENT,
        &BEFORE_UNLOAD_EVENT,
        &CLOSE_EVENT,
        &COMMAND_EVENT,
        &CUSTOM_EVENT,
        &ERROR_EVENT,
        &FORM_DATA_EVENT,
        &HASH_CHANGE_EVENT,
        &MEDIA_QUERY_LIST_EVENT,
        &MESSAGE_EVENT,
        &PAGE_TRANSITION_EVENT,
        &POP_STATE_EVENT,
        &PROGRESS_EVENT,
        &PROMISE_REJECTION_EVENT,
        &STORAGE_EVENT,
        &SUBMIT_EVENT,
        &TOGGLE_EVENT,
        &TRANSITION_EVENT,
        &CLIPBOARD_EVENT,
        &DEVICE_MOTION_EVENT,
        &DEVICE_ORIENTATION_EVENT,
        &UI_EVENT,
        &COMPOSITION_EVENT,
        &DRAG_EVENT,
        &FOCUS_EVENT,
        &INPUT_EVENT,
        &KEYBOARD_EVENT,
        &MOUSE_EVENT,
        &POINTER_EVENT,
        &TEXT_EVENT,
        &WHEEL_EVENT,
    ])
    .partials(&[
        (
            "Window",
            &[
                handlers(handler_names::GLOBAL),
                handlers(handler_names::WINDOW),
                replaceable("event", dispatch::current_event),
            ],
        ),
        (
            "Document",
            &[
                handlers(handler_names::GLOBAL),
                handlers(handler_names::DOCUMENT),
                method("createEvent", 1, event::create_event),
            ],
        ),
        ("HTMLElement", &[handlers(handler_names::GLOBAL)]),
        ("SVGElement", &[handlers(handler_names::GLOBAL)]),
        ("MathMLElement", &[handlers(handler_names::GLOBAL)]),
        ("HTMLBodyElement", &[handlers(handler_names::WINDOW)]),
        ("HTMLFrameSetElement", &[handlers(handler_names::WINDOW)]),
    ])
    .libraries(&[&HELPERS])
    .effects(handlers::follow_attributes);

static HELPERS: Library = library!("events/helpers.js").natives(&[
    method("fire", 2, |c| {
        c.data_arg::<EventData>(1, &EVENT)?.trusted.set(true);
        c.ret(dispatch(c, &c.value(1), c.value(0))?)
    }),
    method("setParent", 2, |c| {
        c.instance(0, &EVENT_TARGET).inspect(|target| target.set_slot("parent", c.value(1)))
    }),
    method("getHandler", 2, |c| handlers::get(c, &c.instance(0, &EVENT_TARGET)?, &c.text(1)?)),
    method("setHandler", 3, |c| handlers::set(c, &c.instance(0, &EVENT_TARGET)?, &c.text(1)?, c.value(2))),
    method("queueTask", 1, |c| {
        let callback = c.callback(0)?;
        c.queue_task(move |cx| {
            cx.invoke(&callback, &Value::UNDEFINED, &[]);
            Ok(())
        });
        c.ret(())
    }),
    method("queueFiring", 1, |c| {
        let steps = c.value(0);
        c.ret(c.queue_task(move |cx| fire_each(cx, &steps)))
    }),
    method("reportError", 1, report_error),
]);

fn fire_each(cx: &Realm, steps: &Value) -> Result<()> {
    let mut outcome = Value::UNDEFINED;
    loop {
        let pair = cx.get(&cx.call_method(steps, "next", &[outcome])?, "value")?;
        if !pair.is_array() {
            return Ok(());
        }
        let event = cx.get(&pair, 1)?;
        let data = event.data::<EventData>().ok_or_else(|| type_error("The value is not an Event."))?;
        data.trusted.set(true);
        let cancelled = !dispatch(cx, &event, cx.get(&pair, 0)?)?;
        outcome =
            cx.record(&[("cancelled", cancelled.into()), ("threw", data.listener_threw.get().into())])?;
    }
}

pub(crate) fn report_error(c: &Call) -> Result {
    c.report_exception(Error::Thrown(c.value(0)));
    c.ret(())
}
