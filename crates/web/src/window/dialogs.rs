//! Dialogs. The user has answered them beforehand, by default as one who wants to go on.

use browsing::{Dialog, Happening, Permission, Refusal};

use crate::bindings::*;
use crate::inspector;
use crate::realm::shortened;

pub static MEMBERS: &[Member] = &[
    method("alert", 0, alert),
    method("confirm", 0, |c| c.ret(confirm(c, "confirm", c.optional(0)?.unwrap_or_default()))),
    method("prompt", 0, prompt),
    method("print", 0, |c| show(c, "cancel").map(|_| Value::UNDEFINED)),
];

fn alert(c: &Call) -> Result {
    inspector::dialog(c, "alert", &c.optional::<String>(0)?.unwrap_or_default(), "");
    show(c, "ok").map(|_| Value::UNDEFINED)
}

fn prompt(c: &Call) -> Result {
    let (user, default) = (&c.page.host.user, c.optional::<String>(1)?.unwrap_or_default());
    let asked = inspector::dialog(c, "prompt", &c.optional::<String>(0)?.unwrap_or_default(), &default);
    let answer = asked
        .unwrap_or_else(|| user.prompt_answer.borrow().clone().or((!user.declines.get()).then_some(default)));
    let was_shown = show(c, answer.as_deref().unwrap_or("cancel"))?;
    c.ret(answer.filter(|_| was_shown))
}

/// Whether the user agrees.
pub fn confirm(cx: &Realm, kind: &'static str, message: String) -> bool {
    let asked = inspector::dialog(cx, kind, &message, "");
    let agrees = asked.map_or(!cx.page.host.user.declines.get(), |answer| answer.is_some());
    tell(cx, kind, message, if agrees { "ok" } else { "cancel" }) && agrees
}

fn show(c: &Call, answer: &str) -> Result<bool> {
    Ok(tell(c, c.member().name, c.optional(0)?.unwrap_or_default(), answer))
}

/// False if the window may show no dialogs.
fn tell(cx: &Realm, kind: &'static str, message: String, answer: &str) -> bool {
    let is_allowed = cx.environment().sandbox.allows(Permission::Modals);
    cx.emit(match is_allowed {
        true => {
            Happening::Dialog(Dialog { kind, message: shortened(message), answer: shortened(answer.into()) })
        }
        false => Refusal::Sandbox(Permission::Modals).into(),
    });
    is_allowed
}
