//! The event classes that are not about user input.

use super::EVENT;
use super::fields::Field::*;
use super::fields::{construct, field, initializer};
use crate::bindings::*;

pub(super) const fn class(name: &'static str, parent: &'static Interface) -> Interface {
    Interface::new(name).extends(parent).constructor(1, construct)
}

pub static ANIMATION_EVENT: Interface = class("AnimationEvent", &EVENT).members(&[
    field("animationName", &Text),
    field("elapsedTime", &Number(0.0)),
    field("pseudoElement", &Text),
]);

pub static BEFORE_UNLOAD_EVENT: Interface =
    Interface::new("BeforeUnloadEvent").extends(&EVENT).members(&[attribute(
        "returnValue",
        |c| Ok(c.this.slot("returnValue").unwrap_or_else(|| c.string(""))),
        |c| {
            c.this.set_slot("returnValue", c.stringified(&c.value(0))?);
            c.ret(())
        },
    )]);

pub static CLIPBOARD_EVENT: Interface =
    class("ClipboardEvent", &EVENT).members(&[field("clipboardData", &Any)]);

pub static CLOSE_EVENT: Interface = class("CloseEvent", &EVENT).everywhere().members(&[
    field("code", &Unsigned),
    field("reason", &Text),
    field("wasClean", &Flag),
]);

pub static COMMAND_EVENT: Interface =
    class("CommandEvent", &EVENT).members(&[field("command", &Text), field("source", &Instance("Element"))]);

pub static CUSTOM_EVENT: Interface = class("CustomEvent", &EVENT)
    .everywhere()
    .members(&[field("detail", &Any), initializer("initCustomEvent", "detail")]);

pub static DEVICE_MOTION_EVENT: Interface = class("DeviceMotionEvent", &EVENT).members(&[
    field("acceleration", &Any),
    field("accelerationIncludingGravity", &Any),
    field("interval", &Number(0.0)),
    field("rotationRate", &Any),
]);

pub static DEVICE_ORIENTATION_EVENT: Interface = class("DeviceOrientationEvent", &EVENT).members(&[
    field("absolute", &Flag),
    field("alpha", &Any),
    field("beta", &Any),
    field("gamma", &Any),
]);

pub static ERROR_EVENT: Interface = class("ErrorEvent", &EVENT).everywhere().members(&[
    field("colno", &Unsigned),
    field("error", &AnyOrUndefined),
    field("filename", &Text),
    field("lineno", &Unsigned),
    field("message", &Text),
]);

pub static FORM_DATA_EVENT: Interface =
    class("FormDataEvent", &EVENT).members(&[field("formData", &Required)]);

pub static HASH_CHANGE_EVENT: Interface =
    class("HashChangeEvent", &EVENT).members(&[field("newURL", &Text), field("oldURL", &Text)]);

pub static MEDIA_QUERY_LIST_EVENT: Interface =
    class("MediaQueryListEvent", &EVENT).members(&[field("matches", &Flag), field("media", &Text)]);

pub static MESSAGE_EVENT: Interface = class("MessageEvent", &EVENT).everywhere().members(&[
    field("data", &Any),
    field("lastEventId", &Text),
    field("origin", &Text),
    field("ports", &List),
    field("source", &Any),
    initializer("initMessageEvent", "data origin lastEventId source ports"),
]);

pub static PAGE_TRANSITION_EVENT: Interface =
    class("PageTransitionEvent", &EVENT).members(&[field("persisted", &Flag)]);

pub static POP_STATE_EVENT: Interface =
    class("PopStateEvent", &EVENT).members(&[field("hasUAVisualTransition", &Flag), field("state", &Any)]);

pub static PROGRESS_EVENT: Interface = class("ProgressEvent", &EVENT).everywhere().members(&[
    field("lengthComputable", &Flag),
    field("loaded", &Number(0.0)),
    field("total", &Number(0.0)),
]);

pub static PROMISE_REJECTION_EVENT: Interface = class("PromiseRejectionEvent", &EVENT)
    .everywhere()
    .members(&[field("promise", &Required), field("reason", &AnyOrUndefined)]);

pub static STORAGE_EVENT: Interface = class("StorageEvent", &EVENT).members(&[
    field("key", &NullableText),
    field("newValue", &NullableText),
    field("oldValue", &NullableText),
    field("storageArea", &Instance("Storage")),
    field("url", &Text),
    initializer("initStorageEvent", "key oldValue newValue url storageArea"),
]);

pub static SUBMIT_EVENT: Interface =
    class("SubmitEvent", &EVENT).members(&[field("submitter", &Instance("HTMLElement"))]);

pub static TOGGLE_EVENT: Interface = class("ToggleEvent", &EVENT).members(&[
    field("newState", &Text),
    field("oldState", &Text),
    field("source", &Instance("Element")),
]);

pub static TRANSITION_EVENT: Interface = class("TransitionEvent", &EVENT).members(&[
    field("elapsedTime", &Number(0.0)),
    field("propertyName", &Text),
    field("pseudoElement", &Text),
]);
